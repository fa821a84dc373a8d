"""Messages for people who label or check rows."""

from classifier.common.messages.template import Template, gettext_noop


class LabellingMessage(Template):
    NEARLY_A_CLASS_SEND_IS_NEW = gettext_noop(
        "“%(typed)s” is nearly “%(near)s”. If it is a class of its own, send is_new."
    )
    NEARLY_A_CLASS = gettext_noop(
        "“%(typed)s” is nearly “%(near)s”. Did you mean that? To make it a class of its own, send it again."
    )
    FORMER_NAME = gettext_noop(
        "“%(typed)s” is now called “%(near)s”. To make it a class of its own again, send it again."
    )
    NO_SUCH_CLASS = gettext_noop("The model has no class “%(label)s”. Its classes are: %(labels)s.")
    ROW_TAKEN = gettext_noop("That row was labelled, changed or deleted meanwhile, so it was left as it is.")
    NOT_LAST_ANSWER = gettext_noop("That is no longer your last decision, so nothing was undone.")
    HELD_FOR_SECOND_OPINION = gettext_noop(
        "You hold this row for a second opinion. Label or skip it in the queue first."
    )
    CLASSES_CHANGED_MEANWHILE = gettext_noop("Someone else has just changed the classes. Nothing was saved.")
    CLASS_COUNT = gettext_noop("Name from 2 to %(limit)s classes.")
    LABEL_COUNT = gettext_noop("Name from 1 to %(limit)s labels.")
    NOTHING_TICKED = gettext_noop("Tick the labels that apply, or tick “None of these”.")
    NONE_AND_SOME_TICKED = gettext_noop("“None of these” cannot go with a label. Untick one or the other.")
    TYPED_BUT_NOT_ADDED = gettext_noop("Press Add to give the row “%(typed)s”, or empty the box.")
    ONE_AT_A_TIME = gettext_noop("Type one label at a time.")
    SEND_LABELS = gettext_noop(
        "This corpus is multi-label. Send `labels`: a list, which is empty for none of them, or null to skip."
    )
    SEND_LABEL = gettext_noop("This corpus is single-label. Send `label`, which is empty to skip the row.")
    NOTHING_TO_LEARN = gettext_noop("There is nothing to learn from yet. Label a row, or add seed words.")
    NO_ROWS_TO_LEARN_FROM = gettext_noop("The corpus has no training rows. Import some texts first.")
    BAD_KEY = gettext_noop("“%(key)s” cannot be a key. Take a digit, or a letter other than F, L, S and U.")
    GIVEN_TWICE = gettext_noop("“%(value)s” is given to two classes.")
    TOO_FEW_TO_ACCEPT = gettext_noop(
        "Label at least 50 random rows and save the model, and it can then label the rows that it is sure "
        "of. With fewer, nobody can tell which suggestions are sure."
    )
    TOO_FEW_TO_ACCEPT_SETS = gettext_noop(
        "Label about 70 random rows and save the model, and it can then label the rows that it is sure "
        "of. With fewer, nobody can tell which suggestions are sure."
    )
    TOO_MANY_LABELS = gettext_noop(
        "The queue learns from at most %(limit)s labels, and now draws its rows at random. Train a model "
        "with the Automatic preset."
    )
    CHANGED_SINCE_ANSWER = gettext_noop(
        "That row has been changed or deleted since your decision, so it was left as it is. Undo again to "
        "take back the decision before it."
    )
    REVIEW_DELETED = gettext_noop("This review has been deleted.")
