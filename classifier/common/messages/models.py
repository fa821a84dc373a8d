"""Messages about models, training them and testing them."""

from classifier.common.messages.template import Template, gettext_noop


class ModelMessage(Template):
    UNREADABLE = gettext_noop("The model “%(name)s” cannot be opened. %(cause)s")
    DAMAGED = gettext_noop("The model file is damaged: it was cut short or altered. Copy or train it again.")
    NOT_SAVED = gettext_noop(
        "The model was not saved, because its file could not be read back. This is a fault in Wenbai. "
        "Another preset may work."
    )
    TOO_LARGE = gettext_noop("The model is too large: %(setting)s would have to be %(needed)s or more.")
    NEWER_FORMAT = gettext_noop(
        "The model file has the newer format %(found)s, and this Wenbai reads up to format %(known)s. "
        "Upgrade Wenbai."
    )
    NEEDS_SINGLE_LABEL_MODEL = gettext_noop(
        "This model gives a text any number of labels, but this needs a model that gives exactly one."
    )
    NOT_A_MODEL = gettext_noop("This is not a Wenbai model file.")
    TOO_MANY_PIECES = gettext_noop(
        "A model with so many classes can judge at most %(limit)s pieces. Split the text."
    )
    BAD_CLASS_NAME = gettext_noop("A class's name must be one line of at most %(limit)s characters.")
    NOT_TRAINED_HERE = gettext_noop("This model was not trained here, so it cannot be trained again.")
    IS_MULTI_LABEL = gettext_noop(
        "“%(name)s” is a multi-label model, and this needs a model that gives each text exactly one label. "
        "Choose another model."
    )
    SHARE_OUT_OF_RANGE = gettext_noop("A probability or a share must be between 0 and 1.")
    NO_CLASS_TO_KEEP = gettext_noop("Choose the class to keep, too.")


class TrainingMessage(Template):
    TOO_MANY_LABELS = gettext_noop(
        "There are more than %(limit)s different labels. Is the right column the label?"
    )
    NO_LABELLED_ROWS = gettext_noop("There are no labelled rows to train on.")
    ONE_CLASS = gettext_noop("Every row has the label “%(label)s”. Training needs at least two classes.")
    ONE_LABEL_SET = gettext_noop(
        "Every row has the same labels. Training needs some rows that have a label and some that lack it."
    )
    MIXED_KINDS = gettext_noop(
        "“%(multi_label)s” is a multi-label corpus, and “%(single_label)s” has one label for each row. "
        "One model cannot learn from both. Choose corpora of one kind."
    )
    NOT_FOR_MULTI_LABEL = gettext_noop("These settings do not apply to a multi-label model: %(settings)s.")
    COMPLEMENT_NEEDS_SMOOTHING = gettext_noop(
        "The complement model needs smoothing above 0, or a feature seen in one class is infinite."
    )
    LANGUAGE_MODEL_TAKES_NO_LISTS = gettext_noop(
        "The language model reads every token in order, so it takes no keyword list, patterns, position "
        "weights or limit on the number of features."
    )
    LANGUAGE_MODEL_TAKES_NO_SEED_WORDS = gettext_noop(
        "The language model reads every token in order, so it takes no seed words. Choose another method."
    )
    BLANK_SEED_WORD = gettext_noop("Each seed word needs a label and a word, and neither may be blank.")
    SEED_WORDS_NEED_SMOOTHING = gettext_noop(
        "Seed words need smoothing above 0, or a word that no labelled row has would rule out every class."
    )
    SEED_WORDS_OF_ONE_CLASS = gettext_noop(
        "Only “%(label)s” has seed words or labelled rows. Training needs them for at least two classes."
    )
    CHARACTERS_OR_WORDS = gettext_noop(
        "The language model reads either characters or words. Choose only one."
    )
    TOO_MANY_WORDS = gettext_noop("There are too many different words. Raise the minimum count.")
    UNKNOWN_EVENT_MODEL = gettext_noop("“%(name)s” is not an event model. Choose one of: %(names)s.")
    BAD_PRIOR = gettext_noop("The prior needs a number above zero for each of these classes: %(labels)s.")
    UNKNOWN_TARGET = gettext_noop("The target class “%(label)s” is not one of these: %(labels)s.")
    NO_KIND_OF_FEATURE = gettext_noop("A recipe needs at least one kind of feature.")
    OVERLAPPING_WORDS = gettext_noop(
        "Word n-grams need words that do not overlap: use precise mode, or alphabetic words."
    )
    NO_FEATURES = gettext_noop("The texts hold no words or characters that this recipe can learn from.")
    ONLY_STOPWORDS = gettext_noop(
        "Nothing is left of the texts after the stopwords. Use a shorter list, or none."
    )
    NO_KEYWORD_OCCURS = gettext_noop("None of the keywords occurs in the texts. Use another list, or none.")
    AUTOMATIC_CHOOSES = gettext_noop(
        "Automatic chooses the method and the features itself. Clear those, or take another preset."
    )
    NEEDS_LANGUAGE_MODEL = gettext_noop(
        "The language model's settings need the language model as the method."
    )
    ALLOWED_WORDS_CHANGE_NO_MODEL = gettext_noop("Allowed words are for proofreading, and change no model.")


class PatternMessage(Template):
    UNUSABLE = gettext_noop("“%(pattern)s” is not a usable expression: %(reason)s")
    UNPAIRED_BRACKETS = gettext_noop("its round brackets do not pair up.")
    OPEN_SQUARE_BRACKET = gettext_noop("a square bracket is not closed.")
    LOOK_AROUND = gettext_noop("look-around is not supported.")
    BACK_REFERENCE = gettext_noop("back-references are not supported.")
    NOTHING_TO_REPEAT = gettext_noop("a *, + or ? has nothing before it to repeat.")
    TOO_LARGE = gettext_noop(
        "The expression “%(pattern)s” is too large. Lower the numbers in its braces, or write *? in their "
        "place, for any distance within a line."
    )
    MATCHES_EMPTY = gettext_noop(
        "The expression “%(pattern)s” matches an empty text. Give it a part that must be there."
    )
    BAD_REPEAT = gettext_noop(
        "Braces take the smaller number first, and none over 1,000. Write *? in their place for any distance."
    )
    # Nothing raises these two any more, but stored jobs have them.
    TOO_LARGE_OR_EMPTY = gettext_noop("The expression “%(pattern)s” is too large, or matches an empty text.")
    UNSUPPORTED_SYNTAX = gettext_noop(
        "“%(pattern)s” is not a usable expression. Look-around and back-references are not allowed."
    )


class ReportMessage(Template):
    ONE_CLASS_IN_FOLD = gettext_noop(
        "Holding out one fold leaves a single class to learn from. Each class needs rows from several "
        "sources, or several different texts."
    )
    TOO_FEW_SOURCES = gettext_noop(
        "The rows need at least %(folds)s different sources for this, and have %(count)s."
    )
    TOO_FEW_TEXTS = gettext_noop(
        "The rows need at least %(folds)s different texts for this, and have %(count)s."
    )
    TOO_FEW_FOR_CURVE = gettext_noop(
        "A learning curve needs at least %(least)s labelled rows, and there are %(count)s."
    )
    NO_LABELLED_ROWS = gettext_noop("There are no labelled rows to test.")
    ALL_PICKED = gettext_noop(
        "Every one of these rows was labelled because a model doubted it or a search found it, so they "
        "cannot measure a model. Label some random rows with Label rows."
    )
    NO_FAIR_ROWS = gettext_noop(
        "No row is left to test on. Model-labelled rows: %(model_labelled)s. Picked rows: %(picked)s. "
        "Only rows that were drawn at random and labelled by a person can measure a model."
    )
    NO_SUCH_ROWS = gettext_noop("The corpus has no such labelled rows. Choose other rows, or add some.")
    CORPUS_HAS_SEVERAL_LABELS = gettext_noop(
        "%(name)s gives each text one label, so it cannot be tested on a multi-label corpus. Choose a "
        "multi-label model, or a single-label corpus."
    )
    FILE_HAS_SEVERAL_LABELS = gettext_noop(
        "%(reason)s This model gives each text one label, so it cannot be tested on rows that have several."
    )
    DIFFERENT_KINDS = gettext_noop("A single-label model cannot be compared with a multi-label one.")
    ONE_MULTI_LABEL_METHOD = gettext_noop(
        "A multi-label corpus has one recipe and no presets to compare. Compare it with a model's settings "
        "instead."
    )
    NO_KNOWN_LABEL = gettext_noop(
        "The model knows none of the rows' labels, which are: %(labels)s. Its own are: %(classes)s."
    )
    SINGLE_LABEL_ONLY = gettext_noop("Only the report of a single-label model offers this.")
    NO_COMMON_CLASS = gettext_noop("The two models have no class in common, so they cannot be compared.")
