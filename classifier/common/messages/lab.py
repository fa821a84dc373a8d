"""Messages from the lab."""

from classifier.common.messages.template import Template, gettext_noop


class LabMessage(Template):
    NO_ALPHABETIC_WORDS = gettext_noop("The texts hold no words of an alphabetic script to count.")
    WORD_TOO_LONG = gettext_noop(
        "The word that begins “%(start)s” at character %(place)s has %(length)s letters, and the limit is "
        "%(limit)s."
    )
    TOO_MANY_WORDS_AND_TAGS = gettext_noop(
        "There are too many different words and tags. Learn from a smaller file."
    )
    TOO_MANY_TAGS = gettext_noop(
        "There are more than %(limit)s different tags. Does each tag follow its word?"
    )
    NOT_A_TABLE = gettext_noop(
        "%(file)s is not a table. It needs two columns or more, and rows under their names."
    )
    TABLE_TOO_LARGE = gettext_noop(
        "%(file)s is too large for the lab, which takes %(rows)s rows, %(columns)s columns and about 2 MB."
    )
    EXTRA_CELLS = gettext_noop("%(file)s, line %(line)s: the row has more cells than the header has names.")
    AMBIGUOUS_NUMBER = gettext_noop(
        "%(file)s, line %(line)s: “%(cell)s” in the column “%(column)s” could be two numbers. Write it "
        "without a comma."
    )
    NOT_A_NUMBER = gettext_noop(
        "%(file)s, line %(line)s: “%(cell)s” in the column “%(column)s” is not a number. Correct or empty "
        "the cell, or make the column categorical."
    )
    TAGGED_WORD_TOO_LONG = gettext_noop(
        "%(file)s, line %(line)s: “%(word)s…” is too long for a word with its tag."
    )
    NO_TAGGED_WORDS = gettext_noop("%(file)s holds no tagged words.")
    WORD_WITHOUT_TAG = gettext_noop(
        "%(file)s, line %(line)s: “%(word)s” has no tag. Write word/TAG, or use CoNLL-U."
    )
    BAD_CONLLU_LINE = gettext_noop(
        "%(file)s, line %(line)s: a CoNLL-U line has ten cells with tabs between, and starts with the "
        "word's number."
    )
    SENTENCE_TOO_LONG = gettext_noop(
        "%(file)s, line %(line)s: the sentence is too long. Split it at “%(word)s”."
    )
    ALL_COLUMNS_IGNORED = gettext_noop("Every other column is ignored. Make one categorical or numeric.")
    TOO_MANY_VALUES = gettext_noop(
        "There are too many different values. Ignore the columns that seldom repeat."
    )
    MISSING_COLUMNS = gettext_noop("%(file)s lacks these columns of the first table: %(columns)s.")
    TOO_MANY_UNKNOWN_WORDS = gettext_noop(
        "More than %(limit)s words are unknown. Is the text in the language of the counts?"
    )
    NO_TABLE_CHOSEN = gettext_noop("Choose the table to classify first.")
