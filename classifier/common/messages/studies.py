"""Messages about books and studies of them."""

from classifier.common.messages.template import Template, gettext_noop


class StudyMessage(Template):
    QUERY_TOO_LONG = gettext_noop("Search for one line of at most %(limit)s characters.")
    EMPTY_GROUP = gettext_noop("Group %(group)s has no text. Choose other rows for it.")
    TOO_FEW_CHAPTERS = gettext_noop(
        "Style needs at least three chapters or texts of %(size)s characters or words. Import the books "
        "by chapter."
    )
    TOO_MANY_CHAPTERS = gettext_noop("Style takes at most %(limit)s chapters. Choose fewer works.")
    TOO_FEW_WORDS_DIFFER = gettext_noop(
        "Fewer than two of the words differ between the chapters. Choose another list."
    )
    TABLE_IS_NO_BOOK = gettext_noop(
        "%(file)s is a table, not a book. To study its rows, import it into a project."
    )
    BAD_BIN_WIDTH = gettext_noop(
        "A bin's width is a number above 0. For dates, give whole years, such as 10, or months, such as 6m."
    )
    NO_BINS_FOR_NAMES = gettext_noop(
        "Most values of “%(column)s” are not years, dates or numbers, so it cannot be cut into bins."
    )
    TOO_MANY_COLUMNS = gettext_noop("Group by one column, or by two different ones.")
    NO_COLUMN_TO_GROUP_BY = gettext_noop("Choose a column to group by.")
    NO_SUCH_COLUMN = gettext_noop("There is no column “%(column)s”. The columns are: %(columns)s.")
    TOO_MANY_GROUPS = gettext_noop(
        "That makes %(count)s groups, and a study takes %(limit)s. Choose wider bins, or another column."
    )
    ROWS_LEFT_OUT = gettext_noop(
        "Rows of %(file)s that were left out: %(count)s. The first is line %(line)s: %(reason)s"
    )
    TEXT_COLUMN_READ = gettext_noop("The texts of %(file)s were read from the column “%(column)s”.")
    NO_HEADINGS = gettext_noop(
        "No chapter headings were found, so it is taken as one chapter. You can add headings."
    )
    MISSING_CHAPTERS = gettext_noop(
        "No heading was found for these numbers: %(numbers)s. If the book has them, add them."
    )
    MISSING_FIRST_CHAPTER = gettext_noop(
        "The first heading that was found is “%(heading)s”. If the file has earlier chapters, add their "
        "headings, or no figure will count them."
    )
    MISSING_LAST_CHAPTER = gettext_noop(
        "The last heading that was found is “%(heading)s”, but another chapter seems to follow. If the file "
        "has it, add its heading."
    )
    POSSIBLE_HEADING = gettext_noop(
        "Line %(line)s may have a heading: “%(context)s”. To take it, add “%(entry)s”."
    )
    UNCLEAR_HEADING = gettext_noop("“%(entry)s” was not added, because its place is unclear. Choose a line.")
    NO_PLACE_FOR_HEADING = gettext_noop("“%(entry)s” was not added, because no line opens with it.")
    TOO_MANY_CORRECTIONS = gettext_noop(
        "“%(entry)s” and the headings after it were not added, because the search took too long. Give their "
        "line numbers."
    )
    NO_HEADING_TO_DROP = gettext_noop("“%(entry)s” was not dropped, because it is none of the headings.")
    TOO_LONG_FOR_PAGE = gettext_noop(
        "This page takes %(limit)s characters at a time. Import more into a project."
    )
    NO_FIRST_GROUP = gettext_noop("Say which rows are in group A.")
    STYLE_LIST_SIZE = gettext_noop("A list for style needs from 2 to %(limit)s words.")
    PATTERN_TOO_SLOW = gettext_noop(
        "This expression is too slow on these texts. Begin it with a word, or lower the numbers in its "
        "braces."
    )
    NO_SUCH_WORK = gettext_noop("These corpora have no work called “%(work)s”. The nearest are: %(works)s.")
    BACKWARD_RANGE = gettext_noop("The range “%(range)s” ends before it begins.")
    NO_ROWS = gettext_noop("There are no rows to study.")
    GROUPS_OVERLAP = gettext_noop("Some rows are in both groups. Choose groups that do not overlap.")
