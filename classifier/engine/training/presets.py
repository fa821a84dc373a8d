"""Named recipes, and changes to them."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from msgspec import structs

from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS
from classifier.common.messages import TitleMessage, TrainingMessage, gettext_noop
from classifier.engine.examples import Example
from classifier.engine.progress import OnProgress, unwatched, within
from classifier.engine.scoring.event_models.language_model import LanguageModel
from classifier.engine.scoring.event_models.registry import event_model_named, event_model_of
from classifier.engine.scoring.hyperparameters import LanguageModelConfig, LogisticConfig
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe, Rule
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.training.auto import candidate_score, train_auto
from classifier.engine.training.fitting import Stage, train
from classifier.engine.training.semi_supervised import MAX_CLASSES, UnlabelledSample, train_semi_supervised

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
    features=FeatureConfig(edges=True, alphabetic_words=False, min_count=3, ignore_layout=True),
    event_model="nb-logistic",
    logistic=LogisticConfig(flexibility=0.05),
    prior="uniform",
    rule=Rule("confidence", confidence=0.9),
    fragments=1,
    flag_scrambled=True,
    flag_junk=True,
)

_EVERYTHING = FeatureConfig(edges=True, jieba="precise", any_script=True, punctuation=True, word_order=2)
_REPEATED = structs.replace(_EVERYTHING, min_count=2)
_WORDS = FeatureConfig(character_orders=(), jieba="precise")

FEW_LABELS = Recipe(
    FeatureConfig((1, 2), jieba="precise", min_count=3, punctuation=True, patterns=("url", "phone", "money")),
    "em",
    smoothing=0.03,
)
_EM_NAME, _MAX_LABELS_FOR_EM = "few labels", 10_000  # in `auto`

_BLENDED = Recipe(_REPEATED, "nb-logistic-binary", logistic=LogisticConfig(0.3, 0.2))
# By the name that a model file's leaderboard stores: each recipe's title, and the recipe.
_AUTO = {
    "characters and words": (
        gettext_noop("Naive Bayes on characters and words"),
        Recipe(_EVERYTHING, "binary", smoothing=0.2),
    ),
    "words": (gettext_noop("Naive Bayes on words"), Recipe(_WORDS, "multinomial", smoothing=0.5)),
    "regression with naive Bayes": (gettext_noop("Regression blended with naive Bayes"), _BLENDED),
    "regression alone": (
        gettext_noop("Regression alone"),
        structs.replace(_BLENDED, logistic=LogisticConfig(1.5, 0)),
    ),
}
AUTO = {name: recipe for name, (_, recipe) in _AUTO.items()}
AUTO_TITLES = {name: title for name, (title, _) in _AUTO.items()} | {
    _EM_NAME: gettext_noop("Naive Bayes with the unlabelled rows")
}


class Preset(NamedTuple):
    title: TitleMessage
    description: str
    recipe: Recipe | None  # None for `auto`, which chooses among AUTO


PRESETS = {
    "fast": Preset(
        TitleMessage.FAST_PRESET, gettext_noop("Fast: plain counting, for a first try on any text."), FAST
    ),
    "auto": Preset(
        TitleMessage.AUTO_PRESET,
        gettext_noop(
            "Automatic: tries several recipes and keeps the best. Take it when accuracy matters most."
        ),
        None,
    ),
    "few-labels": Preset(
        TitleMessage.FEW_LABELS_PRESET,
        gettext_noop(
            "Few labels: learns from the unlabelled rows too. Take it for up to some hundred labels."
        ),
        FEW_LABELS,
    ),
    "classic": Preset(
        TitleMessage.CLASSIC_PRESET,
        gettext_noop("Classic: Chinese words, for checking a verdict by hand."),
        CLASSIC,
    ),
    "spam": Preset(
        TitleMessage.SPAM_PRESET,
        gettext_noop("Spam: for messages, where titles, links, phone numbers and money are telling."),
        Recipe(
            structs.replace(
                _WORDS, patterns=("url", "phone", "money"), title_weight=2, first_sentence_weight=1.5
            ),
            "mixed",
        ),
    ),
    "sentiment": Preset(
        TitleMessage.SENTIMENT_PRESET,
        gettext_noop("Sentiment: for reviews, where a phrase such as 不好 matters more than its words."),
        _BLENDED,
    ),
    "news": Preset(
        TitleMessage.TOPICS_PRESET,
        gettext_noop("News topics: for headlines and articles in many classes."),
        Recipe(FeatureConfig((1, 2), jieba="precise"), "complement", smoothing=0.3, prior="uniform"),
    ),
    "language": Preset(
        TitleMessage.LANGUAGE_PRESET,
        gettext_noop("Language: tells languages apart by the order of their letters."),
        Recipe(
            FeatureConfig(edges=True, alphabetic_words=False, any_script=True),
            "language-model",
            prior="uniform",
        ),
    ),
    "wenyan": Preset(
        TitleMessage.WENYAN_PRESET,
        gettext_noop("文言/白话: the default model's recipe, for registers in large Chinese corpora."),
        WENYAN,
    ),
}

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
    "ignore_layout",
    "flag_junk",
    *Rule.__struct_fields__,
}


def recipes(preset: str, changes: Mapping[str, Any]) -> dict[str, Recipe]:
    """The preset's recipe, or all of `auto`'s. Changes are named as in `settings_of`."""
    if recipe := PRESETS[preset].recipe:
        return {preset: adjusted(recipe, changes)}
    if changes.keys() - _OPEN_IN_AUTO:
        raise InputError(TrainingMessage.AUTOMATIC_CHOOSES)
    return {name: adjusted(recipe, changes) for name, recipe in AUTO.items()}


def adjusted(recipe: Recipe, changes: Mapping[str, Any]) -> Recipe:
    settings = {**settings_of(recipe), "by_word": not recipe.features.character_orders, **changes}
    event_model = event_model_named(settings["event_model"])
    if changes.keys() & set(LanguageModel.settings) - set(event_model.settings):
        raise InputError(TrainingMessage.NEEDS_LANGUAGE_MODEL)
    settings |= {**event_model.implied_settings(settings), **changes}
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


def reads_unlabelled(choices: Mapping[str, Recipe]) -> bool:
    return len(choices) > 1 or any(event_model_of(each).reads_unlabelled for each in choices.values())


def train_best(
    examples: Iterable[Example],
    choices: Mapping[str, Recipe],
    *,
    picked: Container[str] = (),
    max_classes: int = DEFAULT_LIMITS.classes,
    on_stage: Callable[[Stage], None] = lambda stage: None,
    on_progress: OnProgress = unwatched,
) -> Model:
    """Train the only recipe of `choices`, or the best of several.

    A label may be empty only where `reads_unlabelled`. The `picked` texts teach the model, and never
    calibrate or measure it.
    """
    recipe = next(iter(choices.values()))
    if not reads_unlabelled(choices):
        return train(
            examples,
            recipe,
            picked=picked,
            max_classes=max_classes,
            on_stage=on_stage,
            on_progress=on_progress,
        )
    with_unlabelled = partial(train_semi_supervised, picked=picked, on_stage=on_stage)
    if len(choices) == 1:
        return with_unlabelled(examples, recipe, on_progress=on_progress)[0]
    on_stage(Stage.COUNTING)
    sample = UnlabelledSample()
    labelled, unlabelled = list(sample.sifted(examples)), sample.rows()
    is_few = len(labelled) <= _MAX_LABELS_FOR_EM and len({label for label, _ in labelled}) <= MAX_CLASSES
    middle = 0.5 if unlabelled and is_few else 1
    best = train_auto(
        labelled,
        choices,
        picked=picked,
        max_classes=max_classes,
        on_stage=on_stage,
        on_progress=within(on_progress, 0, middle),
    )
    if middle == 1 or not best.leaderboard:
        return best
    em = adjusted(FEW_LABELS, {name: settings_of(recipe).get(name) for name in _OPEN_IN_AUTO})
    if not recipe.features.character_orders:  # listed keywords only
        em = structs.replace(em, features=recipe.features)
    rival, held_out = with_unlabelled(labelled + unlabelled, em, on_progress=within(on_progress, middle, 1))
    scores = sorted([*best.leaderboard, candidate_score(_EM_NAME, held_out)], key=lambda each: each.log_loss)
    return replace(rival if scores[0].name == _EM_NAME else best, leaderboard=tuple(scores))
