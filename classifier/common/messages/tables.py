"""Messages about tables and their rows."""

from classifier.common.messages.template import Template, gettext_noop


class TableMessage(Template):
    SHEET_LEFT_OUT = gettext_noop(
        "The sheet “%(sheet)s” was left out. To read it, save it as a file of its own."
    )
    HIDDEN_SHEET = gettext_noop("The hidden sheet “%(sheet)s” was left out. To read it, unhide it.")
    SHEET_HIDDEN = gettext_noop("The sheet “%(sheet)s” was not read, because it is hidden.")
    SHEET_NOT_CHOSEN = gettext_noop("The sheet “%(sheet)s” was not read, because it was not chosen.")
    SHEET_OF_NOTES = gettext_noop(
        "The sheet “%(sheet)s” was not read, because its name or heading suggests notes or a summary."
    )
    SHEET_LACKS_COLUMN = gettext_noop(
        "The sheet “%(sheet)s” was not read, because it has no rows under a column “%(column)s”."
    )
    SHEET_UNLIKE = gettext_noop(
        "The sheet “%(sheet)s” was not read, because its rows are unlike those of the sheets that were."
    )
    UNREAD_SHEETS = gettext_noop(
        "A sheet that is not read gets no verdicts, and a filtered result leaves it out."
    )
    NO_SUCH_SHEET = gettext_noop("%(file)s has no sheet “%(sheet)s” with rows. Choose among: %(sheets)s.")
    WORDS_WITHOUT_FIGURES = gettext_noop(
        "The lines hold numbers or tags beside the words, so only the words were taken: “%(line)s” gave "
        "“%(word)s”."
    )
    WORDS_SPLIT = gettext_noop("Lines that hold several words were split at commas, semicolons and spaces.")
    WORDS_IN_A_ROW = gettext_noop("The table has one row, so each of its cells was taken as a word.")
    NEEDS_XLSX = gettext_noop("%(file)s has several sheets, so write it as xlsx.")
    NO_LABEL_COLUMN = gettext_noop(
        "%(file)s has no label column. Name the column, or take the label from elsewhere."
    )
    NO_SUCH_COLUMN = gettext_noop("%(file)s has no column “%(column)s”. Choose one of: %(columns)s.")
    TEXT_COLUMN_SHARED = gettext_noop("The text needs a column of its own. Choose different columns.")
    NO_TEXT_COLUMN = gettext_noop(
        "No column of %(file)s seems to hold texts. Name the text column: %(columns)s."
    )
    TOO_MANY_KEPT_COLUMNS = gettext_noop(
        "Only %(limit)s other columns are kept, so “%(column)s” and those after it were left out."
    )
    BAD_SEPARATOR = gettext_noop(
        "“%(separator)s” cannot separate columns. Give what stands between them, or the word tab."
    )
    TOO_MANY_CELLS = gettext_noop(
        "%(file)s, line %(line)s: the row has more than %(limit)s cells. Read the file as plain text."
    )
    GUESSED_LABEL_COLUMN = gettext_noop("The labels were taken from the column headed “%(column)s”.")
    LABELS_ALL_DIFFER = gettext_noop(
        "Every row of %(file)s differs in the column “%(column)s”, so it may not hold labels. Name the "
        "label column, or read the file as one text a line."
    )
    MAYBE_HEADER = gettext_noop(
        "The first row, “%(cell)s”, was read as a text. If it names the column, say so."
    )
    UNLABELLED = gettext_noop("No column looks like labels, so the texts in “%(column)s” are unlabelled.")
    BAD_HEADER_ROW = gettext_noop("Row %(row)s of %(file)s is empty, or too far down to be its header.")
    COLUMNS_AS_CLASSES = gettext_noop(
        "The columns %(columns)s were read as a class each. To read only one, name it as the text column."
    )
    NO_CLASS_COLUMNS = gettext_noop("%(file)s has no two columns of texts, under names, to read as classes.")
    SHEET_AS_LABEL = gettext_noop("The sheet's name, “%(label)s”, was taken as its rows' label.")
    SEVERAL_LABEL_COLUMNS = gettext_noop(
        "Several columns of %(file)s could hold the labels: %(columns)s. Name the label column, or say "
        "that there is none."
    )
    OPEN_QUOTATION = gettext_noop(
        "%(file)s, line %(line)s: a cell opens with a quotation mark and does not end with one. Put the "
        "whole cell in quotation marks, and double those inside it."
    )
    TOO_MANY_FIELDS = gettext_noop(
        "%(file)s, line %(line)s: there are too many different fields. Give each row as an object with a "
        "text and a label."
    )
    INVALID_JSON = gettext_noop(
        "%(file)s, line %(line)s: this is not valid JSON. Look there for a missing or extra comma, "
        "bracket or quotation mark."
    )
    JSON_TOO_LARGE = gettext_noop(
        "%(file)s, line %(line)s: this JSON value is too large to read at once. Save the rows as JSON "
        "Lines, or as one array."
    )
    NOT_AN_OBJECT = gettext_noop("%(file)s, line %(line)s: this row is not an object like the others.")
    WEB_PAGE = gettext_noop(
        "%(file)s is a web page, not a table. Open it in a spreadsheet and save it as xlsx."
    )
    SHEET_TOO_LARGE = gettext_noop("%(file)s spans too many cells. Copy the table alone into a new workbook.")
    WORD_COLUMN = gettext_noop("The words were taken from the column “%(column)s”.")
    TEXT_COLUMN = gettext_noop("%(table)s: the text is the column “%(text)s”.")
    TEXT_AND_TITLE_COLUMNS = gettext_noop(
        "%(table)s: the text is the column “%(text)s”, and “%(title)s” is scored with it as its title."
    )
    SHEET_WITHOUT_TEXT = gettext_noop(
        "The sheet “%(sheet)s” has no such text column, so it gets no verdicts, and a filtered result "
        "leaves it out."
    )


class RowMessage(Template):
    NO_TEXT = gettext_noop("The row has no text.")
    SEVERAL_LABELS = gettext_noop("The row has more than one label.")
    NO_LABEL = gettext_noop("The row has no label.")
    ALIKE_LABELS = gettext_noop(
        "The labels “%(first)s” and “%(second)s” (line %(line)s) look alike, and were read as different "
        "labels."
    )
    # Only previews that release 0.2.0 stored have this one.
    SEVERAL_LABELS_IN_A_CELL = gettext_noop(
        "“%(label)s” (line %(line)s) seems to be several labels in one cell, and was read as a class of "
        "its own. Such classes: %(count)s. A row can have only one label, so relabel or remove their "
        "rows."
    )
    SEPARATOR_IN_TEXT = gettext_noop(
        "Rows with a separator inside the text: %(count)s, the first on line %(line)s. They were kept whole."
    )
    SPILLED = gettext_noop(
        "Rows that spill into columns with no name: %(count)s, the first on line %(line)s. Those cells "
        "were left out, so the texts may be cut short."
    )
    MAYBE_REJECTED = gettext_noop(
        "Rows that seem to be marked as rejected: %(count)s, the first on line %(line)s. They were read "
        "with their labels. Filter the corpus by that column to remove them."
    )
    REPEATED_HEADER = gettext_noop("The row repeats the header.")
    EXTRA_CELLS = gettext_noop(
        "The row has more cells than the table has columns. Put its text in quotation marks."
    )
    NO_SEPARATOR = gettext_noop(
        "The row has no text. Is there a space where the other rows have a tab or a comma?"
    )
    REJECTED = gettext_noop("The annotator rejected or ignored the row's label.")
    ABOVE_TABLE = gettext_noop("The row seems to be a title above the table.")
    NOT_ONE_VALUE = gettext_noop("The row's text or label is a list or an object, not one value.")
    HALF_A_CHARACTER = gettext_noop("The row holds half of a character, such as an emoji cut in two.")
    LABEL_TOO_LONG = gettext_noop(
        "%(file)s, line %(line)s: the label is over %(limit)s characters. Check the column."
    )
