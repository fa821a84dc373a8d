"""Messages about the files that users bring and take away."""

from classifier.common.messages.template import Template, gettext_noop


class FileMessage(Template):
    ABOUT_FILE = gettext_noop("%(file)s: %(notice)s")
    ABOUT_LINE = gettext_noop("%(file)s, line %(line)s: %(problem)s")
    SKIPPED = gettext_noop("%(file)s was skipped. %(reason)s")
    LINE_SKIPPED = gettext_noop("%(file)s, line %(line)s, was skipped. %(reason)s")
    EMPTY = gettext_noop("%(file)s holds no texts.")
    UNSUPPORTED = gettext_noop(
        "%(file)s is not a kind of file that can be read here. Save its contents as plain text or CSV."
    )
    DAMAGED = gettext_noop("%(file)s is damaged or incomplete. Save or download it again.")
    TOO_LARGE = gettext_noop("%(file)s is too large to read at once. Split it into smaller files.")
    LOCKED = gettext_noop("%(file)s has a password. Save a copy without one.")
    TEXT_TOO_LONG = gettext_noop(
        "%(file)s, line %(line)s: the text is longer than the limit of %(limit)s characters. Split it "
        "into shorter texts."
    )
    UNPACKS_TOO_LARGE = gettext_noop(
        "%(file)s unpacks to more than the limit of %(limit)s MB. Split it into smaller files."
    )
    CANNOT_OPEN = gettext_noop("%(file)s cannot be opened: %(cause)s.")
    CAN_BE_SKIPPED = gettext_noop(
        "%(problem)s To go on without this file, choose to skip files that cannot be read."
    )
    DESCRIBES_DATA = gettext_noop(
        "The file seems to describe the data, as a list of classes does. To read it, give it alone."
    )
    NONE_GIVEN = gettext_noop("There is no file to read.")
    LINK = gettext_noop("%(file)s is a link, not a file.")
    PATH_OUTSIDE_ARCHIVE = gettext_noop(
        "%(file)s names a path outside itself: %(path)s. Unpack it and zip the folder again."
    )
    UNREADABLE_MEMBER = gettext_noop(
        "%(file)s has a password or an unusual compression. Unpack it and zip it again without."
    )
    TOO_MANY_MEMBERS = gettext_noop(
        "%(file)s holds more than the limit of %(limit)s files. Split it into smaller ones."
    )
    INCOMPLETE_OR_TOO_LARGE = gettext_noop(
        "%(file)s is incomplete, or unpacks to more than the limit of %(limit)s MB. Download it again, or "
        "split it into smaller files."
    )
    COLUMN_NOT_UTF8 = gettext_noop(
        "%(file)s has strings in “%(column)s” that are not UTF-8. Write the file again with valid text."
    )
    LONG_WINDOW = gettext_noop(
        "%(file)s was packed with a zstd window of over 128 MB, which takes too much memory here. Pack it "
        "again without --long, or read it with a command."
    )
    NESTED_ARCHIVE = gettext_noop("%(file)s is an archive inside an archive. Unpack the outer one first.")
    UNKNOWN_ENCODING = gettext_noop(
        "“%(encoding)s” is not a usable encoding. Try utf-8, gb18030, big5 or utf-16."
    )
    LINE_TOO_LONG = gettext_noop("The line is longer than the limit of %(limit)s characters.")
    LINE_NOT_TEXT = gettext_noop(
        "The line holds bytes that are not text. Name the encoding, such as gb18030 or big5."
    )
    EMPTY_FOLDER = gettext_noop("The folder %(path)s holds no files.")
    NOT_FOUND = gettext_noop("There is no file or folder at %(path)s.")
    ENCODING_UNCLEAR = gettext_noop(
        "The encoding of %(file)s cannot be told, perhaps because a few bytes are damaged. Name it: "
        "gb18030 is usual for simplified Chinese, big5 for traditional, and utf-8 for newer files."
    )
    BAD_BYTES_MARKED = gettext_noop(
        "Bytes that are not %(encoding)s text: %(count)s, the first on line %(line)s. Each is marked with "
        "�, and the characters just after it may be wrong."
    )
    BAD_BYTES = gettext_noop(
        "%(file)s, line %(line)s: this is not valid %(encoding)s text. Name another encoding, or choose "
        "to mark the bad bytes and go on."
    )
    MIXED_ENCODINGS = gettext_noop(
        "This file was read as %(second)s, and an earlier one as %(first)s. If it is garbled, name the "
        "encoding."
    )
    MAYBE_SIDE_FILE = gettext_noop(
        "Its name became the class “%(label)s”, unlike the rest of the data. If it is a note or a list of "
        "classes, leave it out."
    )
    NOT_A_SHARD = gettext_noop("%(file)s is neither JSON nor Parquet, in spite of its name.")
    NOT_IN_A_FOLDER = gettext_noop("%(file)s is not in a folder, so no folder can give its label.")
    WORD_LIST_TOO_LONG = gettext_noop(
        "%(file)s is longer than the limit of %(limit)s characters for a word list."
    )
    NEEDS_ZIP_NAME = gettext_noop("%(file)s holds several files. End its name with .zip.")


class DocumentMessage(Template):
    HIDDEN_TEXT = gettext_noop("Hidden characters that were left out: %(count)s.")
    TEXT_BOXES = gettext_noop(
        "Text boxes: %(count)s. Each was read after the paragraph that it is attached to."
    )
    COPY_PROTECTED = gettext_noop("%(file)s is copy-protected, so its text cannot be read.")
    RARE_CHARACTERS = gettext_noop("Characters that have no Unicode form, and were read as □: %(count)s.")
    NOTES_LEFT_OUT = gettext_noop("Footnotes, endnotes or comments that were left out: %(count)s.")
    PICTURES_LEFT_OUT = gettext_noop("Pictures that were left out, with any text in them: %(count)s.")
    PICTURED_CHARACTERS = gettext_noop(
        "Pictures inside a line that were read as the character they stand for, or as □: %(count)s."
    )
    UNREADABLE_CHARACTERS = gettext_noop("Characters that are missing, and were read as □: %(count)s.")
    PLACEHOLDERS_LEFT_OUT = gettext_noop("Prompts in unfilled form fields that were left out: %(count)s.")
    PAGES_LEFT_OUT = gettext_noop("Pages outside the book's reading order that were left out: %(count)s.")
    EMBEDDED_LEFT_OUT = gettext_noop(
        "Embedded documents that could not be read: %(count)s. Open the file in Word and save it again."
    )
    APPARATUS_LEFT_OUT = gettext_noop("Variant readings and editors' marks that were left out: %(count)s.")
    LINE_NUMBERS_LEFT_OUT = gettext_noop("Line numbers that were left out: %(count)s.")
    SAVE_AS_DOCX = gettext_noop(
        "%(file)s is in the %(format)s format, which cannot be read here. Open it in Word or WPS and "
        "save it as .docx."
    )
    BROKEN_MARKUP = gettext_noop(
        "%(file)s, line %(line)s: the markup is broken. Look for a missing tag or a bare &."
    )
    MAYBE_LABELLED = gettext_noop(
        "The lines were read whole, with no labels. If each starts with its label, give “%(separator)s” "
        "as the separator."
    )
    MAYBE_TABLE = gettext_noop(
        "Its lines have tabs, as a dialogue may, and were read whole. If it is a table, give “tab” as the "
        "separator."
    )
    UNWRAPPED = gettext_noop(
        "The lines seem to be broken at a fixed width, so they were joined into paragraphs. To keep them "
        "apart, read the file as one text a line."
    )
    MAYBE_BOOK = gettext_noop("It seems to have chapters. For a row for each, read it as a book.")
    NOT_TEI = gettext_noop(
        "This XML is not TEI, so the text of each element was read as a line, without the tags. If it "
        "holds labelled rows, save them as CSV or JSON."
    )


class ExportMessage(Template):
    MIXED_PARQUET_COLUMN = gettext_noop(
        "%(file)s cannot be written, because a Parquet column has one type (%(cause)s). Write JSON Lines."
    )
    NAN_AS_NULL = gettext_noop(
        "JSON has no NaN or infinity, so those in “%(column)s” are null in %(file)s. Write Parquet to keep "
        "them."
    )
    BYTES_AS_BASE64 = gettext_noop(
        "The values of “%(column)s” that are not UTF-8 text are in base64 in %(file)s. Write Parquet to "
        "keep them as bytes."
    )
    VALUES_AS_JSON = gettext_noop(
        "No Parquet type holds every value of “%(column)s”, so some are JSON text in %(file)s. Write JSON "
        "Lines to keep them as they are."
    )
    ENUM_AS_CATEGORY = gettext_noop(
        "“%(column)s” is a plain category in %(file)s, because a Polars Enum would list the values of the "
        "rows that were left out."
    )
    PASSAGES_NEED_STRINGS = gettext_noop("To be cut into passages, the text must be a column of strings.")
    FASTTEXT_CAVEAT = gettext_noop(
        "fastText lines keep no other columns or line breaks, and spaces in labels become underscores. "
        "Model-labelled rows are written without their labels. Picked rows keep their labels but lose "
        "their mark, so do not test a model on this file."
    )
    WORKBOOK_CAVEAT = gettext_noop(
        "A workbook comes back as values only: formulas become their results, and formatting is lost."
    )
    TOO_MANY_XLSX_ROWS = gettext_noop(
        "An xlsx sheet holds at most %(limit)s rows. Export as CSV or JSON Lines instead."
    )
    XLSX_WOULD_ALTER = gettext_noop(
        "Row %(row)s holds codes like _x000D_ that xlsx would alter. Export it as CSV instead."
    )
    XLSX_CELL_TOO_LONG = gettext_noop(
        "Row %(row)s is longer than the %(limit)s characters that an xlsx cell holds. Export as CSV or "
        "JSON Lines instead."
    )
    SHEET_RENAMED = gettext_noop(
        "The sheet “%(sheet)s” is renamed “%(name)s”, because Excel does not allow its name."
    )
