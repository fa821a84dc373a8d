"""Messages about seed words."""

from classifier.common.messages.template import Template, gettext_noop


class SeedWordMessage(Template):
    NO_LABELS = gettext_noop(
        "These words have no labels. Write each class on a line, as in “taste: tasty, bland”, or make a "
        "table with the columns “label” and “word”."
    )
    LINE_WITHOUT_LABEL = gettext_noop(
        "Line %(line)s, “%(text)s”, needs both a label and a word, as in “taste: tasty, bland”."
    )
    ROWS_OR_COLUMNS = gettext_noop(
        "The labels may be in the first column (%(column)s) or in the first row (%(row)s). Put a colon "
        "after each label, or add a header row with “label” and “word”."
    )
    PHRASE_OR_WORDS = gettext_noop(
        "“%(text)s” may be one phrase or several words. Put commas between words, or quotation marks "
        "round a phrase."
    )
    NOT_WORDS = gettext_noop("“%(label)s” needs a word or a list of words, as in “taste”: [“tasty”].")
    LABEL_TOO_LONG = gettext_noop("The label “%(start)s…” is over %(limit)s characters long.")
    READ_AS_PHRASE = gettext_noop(
        "“%(text)s” was read as one phrase. If it is several words, put commas between them."
    )
    READ_BY_ROW = gettext_noop(
        "Each row was read as a label and its word: “%(label)s” has “%(word)s”. If each column is a class, "
        "put a colon after the labels in the first row."
    )
    READ_BY_COLUMN = gettext_noop("Each column was read as a class: %(labels)s.")
    LABELS_COME_SECOND = gettext_noop("The labels were taken from the second column: %(labels)s.")
    COLUMN_LEFT_OUT = gettext_noop("The column “%(column)s” was left out, as it seems to hold no seed words.")
    TITLE_LEFT_OUT = gettext_noop("Line %(line)s, “%(text)s”, was left out as a title above the table.")
    LABEL_WITHOUT_WORDS = gettext_noop("“%(label)s” has no words, so it was left out.")
    NO_SUCH_CLASS = gettext_noop(
        "There are seed words for “%(label)s”, which is not a class. Correct it in the word list. The "
        "classes are: %(labels)s."
    )
    PAIRS_IN_PLAIN_LIST = gettext_noop("Only a list of seed words can hold pairs of label and word.")
    NEEDS_LABEL = gettext_noop("A seed word needs a label, so add it on the list's own page.")
    KIND_IN_USE = gettext_noop(
        "The queue of “%(corpus)s” takes its seed words from this list, so its kind cannot change."
    )
    LABELS_WOULD_BE_WORDS = gettext_noop(
        "Only seed words have labels. The box now holds the words without them. Check it, and save again."
    )
    LIST_CHANGED_MEANWHILE = gettext_noop(
        "Someone has just chosen another list of seed words. Your words are not saved yet: check them, and "
        "save again."
    )
