"""Named recipes, and changes to them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from msgspec import structs

from classifier.engine.examples import Example
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import LanguageModelConfig, LogisticConfig, Recipe, Rule
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.training.auto import train_auto
from classifier.engine.training.fitting import Stage, train
from classifier.errors import InputError, gettext_noop
from classifier.limits import DEFAULT_LIMITS

FAST = Recipe()

CLASSIC = Recipe(
    features=FeatureConfig(character_orders=(), jieba="full", alphabetic_words=False),
    event_model="presence",
    prior="uniform",
    rule=Rule("ratio", ratio=10),
    max_documents_per_class=100_000,
)

# Chosen on books held out of the training set: see docs/model-card.md.
WENYAN = Recipe(
    features=FeatureConfig(edges=True, alphabetic_words=False, min_count=3),
    event_model="nb-logistic",
    prior="uniform",
    rule=Rule("confidence", confidence=0.9),
    fragments=3,
    flag_scrambled=True,
)

_EVERYTHING = FeatureConfig(edges=True, jieba="precise", any_script=True, punctuation=True, word_order=2)
_REPEATED = structs.replace(_EVERYTHING, min_count=2)
_WORDS = FeatureConfig(character_orders=(), jieba="precise")

AUTO = {
    "characters and words": Recipe(_EVERYTHING, "binary", smoothing=0.2),
    "words": Recipe(_WORDS, "multinomial", smoothing=0.5),
    "regression with naive Bayes": Recipe(_REPEATED, "nb-logistic-binary", logistic=LogisticConfig(0.3, 0.2)),
    "regression alone": Recipe(_REPEATED, "nb-logistic-binary", logistic=LogisticConfig(1.5, 0)),
}

PRESETS = {
    "fast": FAST,
    "classic": CLASSIC,
    "spam": Recipe(
        structs.replace(
            _WORDS, patterns=("url", "phone", "money"), title_weight=2, first_sentence_weight=1.5
        ),
        "mixed",
    ),
    "sentiment": AUTO["regression with naive Bayes"],
    "news": Recipe(FeatureConfig((1, 2), jieba="precise"), "complement", smoothing=0.3, prior="uniform"),
    "language": Recipe(
        FeatureConfig(edges=True, alphabetic_words=False, any_script=True), "language-model", prior="uniform"
    ),
    "wenyan": WENYAN,
}
PRESET_NAMES = ["fast", "auto", *list(PRESETS)[1:]]

_PARTS = {
    "features": FeatureConfig,
    "logistic": LogisticConfig,
    "language": LanguageModelConfig,
    "rule": Rule,
}
# `auto` chooses the features and the event model itself.
_OPEN_IN_AUTO = {
    "stopwords",
    "keywords",
    "keywords_only",
    "prior",
    "target_accuracy",
    *Rule.__struct_fields__,
}


def recipes(preset: str, changes: Mapping[str, Any]) -> dict[str, Recipe]:
    """The preset's recipe, or all of `auto`'s. Changes are named as in `settings_of`."""
    if preset != "auto":
        return {preset: adjusted(PRESETS[preset], changes)}
    if changes.keys() - _OPEN_IN_AUTO:
        raise InputError(
            gettext_noop(
                "Automatic chooses the method and the features itself. Clear those, or take another preset."
            )
        )
    return {name: adjusted(recipe, changes) for name, recipe in AUTO.items()}


def adjusted(recipe: Recipe, changes: Mapping[str, Any]) -> Recipe:
    settings = settings_of(recipe)
    if changes.get("event_model", recipe.event_model) == "language-model":
        by_word = changes.get("by_word", not recipe.features.character_orders)
        settings |= _language_features(changes.get("order", recipe.language.order), by_word=by_word)
    elif changes.keys() & {"by_word", *LanguageModelConfig.__struct_fields__}:
        raise InputError(gettext_noop("The language model's settings need the language model as the method."))
    settings |= changes
    if changes.get("keywords_only"):
        settings |= {
            "character_orders": (),
            "jieba": None,
            "alphabetic_words": False,
            "word_order": 1,
            "patterns": (),
        }
    settings["flag_scrambled"] &= settings["edges"] and 2 in settings["character_orders"]

    def part(kind: Any) -> dict[str, Any]:
        chosen = {name: settings[name] for name in kind.__struct_fields__ if name not in _PARTS}
        return {name: tuple(value) if isinstance(value, list) else value for name, value in chosen.items()}

    return Recipe(**part(Recipe), **{name: kind(**part(kind)) for name, kind in _PARTS.items()})


def settings_of(recipe: Recipe) -> dict[str, Any]:
    """The recipe with its parts laid flat."""
    settings = structs.asdict(recipe)
    for name in _PARTS:
        settings |= structs.asdict(settings.pop(name))
    return settings


def _language_features(order: int, *, by_word: bool) -> dict[str, Any]:
    counted = max(order, 2)
    return {
        "edges": True,
        "any_script": True,
        "character_orders": () if by_word else tuple(range(1, counted + 1)),
        "jieba": "precise" if by_word else None,
        "alphabetic_words": by_word,
        "word_order": counted if by_word else 1,
    }


def train_best(
    examples: Iterable[Example],
    choices: Mapping[str, Recipe],
    *,
    max_classes: int = DEFAULT_LIMITS.classes,
    on_stage: Callable[[Stage], None] = lambda stage: None,
) -> Model:
    if len(choices) > 1:
        return train_auto(examples, choices, max_classes=max_classes, on_stage=on_stage)
    (recipe,) = choices.values()
    return train(examples, recipe, max_classes=max_classes, on_stage=on_stage)
