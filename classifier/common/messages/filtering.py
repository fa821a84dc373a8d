"""Messages about classifying and filtering the rows of files."""

from classifier.common.messages.template import Template, gettext_noop


class FilterMessage(Template):
    BAD_LINE = gettext_noop("%(file)s, line %(line)s: this is not a JSON object in UTF-8, so it is left out.")
    MORE_BAD_LINES = gettext_noop("%(file)s: and %(count)s more such lines.")
    NO_TEXT = gettext_noop("%(file)s: rows that have no text, and are left out: %(count)s. Lines: %(lines)s")
    TOO_LONG = gettext_noop(
        "%(file)s: texts of over %(limit)s characters, which get no verdict: %(count)s. Lines: %(lines)s"
    )
    TOO_MANY_UNREADABLE = gettext_noop(
        "%(file)s: %(count)s of %(rows)s rows cannot be read or have no text (%(causes)s), starting at "
        "line %(line)s. Mend the file, or go on without them by adding --max-unreadable %(share)s."
    )
    FAILED = gettext_noop("%(file)s could not be filtered. %(cause)s")
    RESULT_REPLACES = gettext_noop(
        "The result for %(file)s would replace %(path)s. Rename it, or choose another --out."
    )
    KEEPS_ONE_CLASS = gettext_noop("This model gives each text one label, so name only one class to keep.")
    NO_SHARES_OF_LABELS = gettext_noop(
        "A multi-label model judges each text whole, so it gives no shares and no passages."
    )
    TOO_MANY_LABELS_FOR_COLUMNS = gettext_noop(
        "The model has more than %(limit)s labels, so they are listed in one column, and not in one each."
    )
    NO_SAMPLE_OF_LABELS = gettext_noop(
        "A multi-label model's results cannot be checked by sample. Test the model with a report instead."
    )
    PIPE_TOO_LARGE = gettext_noop("Standard input is too large to hold. Name the file instead.")
