"""The names that reports and studies give to the model, preset or word list that they used."""

from classifier.common.messages.template import Template, gettext_noop


class TitleMessage(Template):
    OWN_NAME = "%(name)s"  # A name that a user gave is not translated.
    DEFAULT_MODEL = gettext_noop("Default (most accurate)")
    REGISTERS_MODEL = gettext_noop("Four registers (with early vernacular and Cantonese)")
    CLASSIC_MODEL = gettext_noop("Classic (check by hand)")
    FAST_PRESET = gettext_noop("Fast preset")
    AUTO_PRESET = gettext_noop("Automatic preset")
    FEW_LABELS_PRESET = gettext_noop("Few labels preset")
    CLASSIC_PRESET = gettext_noop("Classic preset")
    SPAM_PRESET = gettext_noop("Spam preset")
    SENTIMENT_PRESET = gettext_noop("Sentiment preset")
    TOPICS_PRESET = gettext_noop("News topics preset")
    LANGUAGE_PRESET = gettext_noop("Language preset")
    WENYAN_PRESET = gettext_noop("文言/白话 preset")
    MULTI_LABEL_RECIPE = gettext_noop("Multi-label recipe")
    WITH_LIST = gettext_noop("%(name)s with “%(list)s”")
    WITHOUT_LIST = gettext_noop("%(name)s without “%(list)s”")
    CLASSICAL_WORDS = gettext_noop("Function words of 文言")
    EARLY_WORDS = gettext_noop("Function words of 近代白话")
    MODERN_WORDS = gettext_noop("Function words of 现代白话")
    CANTONESE_WORDS = gettext_noop("Function words of 粤语")
