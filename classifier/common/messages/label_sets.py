"""Messages about files that give a row several labels."""

from classifier.common.messages.template import Template, gettext_noop


class LabelSetMessage(Template):
    LIST_IN_A_CELL = gettext_noop("%(file)s, line %(line)s: “%(labels)s” seems to be a list of labels.")
    LABEL_COLUMNS_SEEN = gettext_noop("%(file)s seems to give a row several labels, under: %(columns)s.")
    REPEATED_TEXTS = gettext_noop(
        "%(file)s seems to have one row for each label: %(share)s of the texts are repeated with different "
        "labels."
    )
    OWN_EXPORT = gettext_noop("%(file)s seems to be an export of a multi-label corpus.")
    LABEL_COLUMNS_READ = gettext_noop("The labels were taken from these columns: %(columns)s.")
    NOT_YES_OR_NO = gettext_noop(
        "%(file)s, line %(line)s: “%(cell)s” in the column “%(column)s” is neither yes nor no. Write 1 or 0 "
        "there, or name the label columns without this one."
    )
    ROWS_MERGED = gettext_noop(
        "Rows that repeat a text to give it another label: %(count)s. Each text became one row, with all "
        "its labels and the other cells of its first row."
    )
    NEVER_SEVERAL = gettext_noop(
        "No row has more than one label. If the cells hold several, give the mark that separates them."
    )
    BLANK_ROWS = gettext_noop(
        "Rows whose labels are blank: %(count)s. They were read as not labelled yet. If they have none of "
        "the labels, say so."
    )
    EMPTY_SETS = gettext_noop(
        "Rows that have none of the labels: %(count)s. A model learns that from them. If they are only not "
        "labelled yet, say so."
    )
