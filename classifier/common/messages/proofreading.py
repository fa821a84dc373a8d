"""Messages about compositions and their marking."""

from classifier.common.messages.template import Template, gettext_noop


class ProofreadingMessage(Template):
    COLUMNS = gettext_noop(
        "The compositions are in the column “%(text)s”, and the pupils' names in “%(name)s”."
    )
    NO_NAME_COLUMN = gettext_noop(
        "The compositions are in the column “%(text)s”. No column seems to hold names."
    )
    NOTHING_WRITTEN = gettext_noop("Row %(row)s (%(name)s) has no composition.")
    COMPOSITION_TOO_LONG = gettext_noop(
        "%(name)s is left out: a composition may have at most %(limit)s characters."
    )
    CLASS_TOO_LARGE = gettext_noop(
        "One class may have at most %(count)s compositions, with %(characters)s characters in all. Split "
        "the files."
    )
    REMARK_TOO_LONG = gettext_noop("A remark may have at most %(limit)s characters.")
    ASSIGNMENT_DELETED = gettext_noop("Someone has just deleted these compositions.")
    ALREADY_HERE = gettext_noop("Compositions that were here already, and were not added again: %(count)s.")
    CANNOT_WRITE_BACK = gettext_noop(
        "%(file)s is a kind of Word file that cannot be written back. Its copy has no formatting."
    )
    ORIGINAL_NEEDED = gettext_noop(
        "%(file)s is needed to keep its formatting. Go back and choose the files again: your notes will stay."
    )
    ONE_COMPOSITION_A_FILE = gettext_noop("A Word file takes one composition. For several, ask for a zip.")
    NO_SUCH_PLACE = gettext_noop("That place is not in the composition.")
    UNREADABLE_NOTES = gettext_noop("The notes that the page sent could not be read.")
    TOO_MANY_MARKS = gettext_noop(
        "Too many of your marks lie over one another. Remove some of the long ones."
    )
    NO_WORD_TO_MARK = gettext_noop(
        "Only a word or phrase of up to %(limit)s characters, on one line, can be marked everywhere."
    )
