"""Named recipes, and changes to them."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from msgspec import structs

from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS
from classifier.common.messages import TitleMessage, TrainingMessage, gettext_noop
from classifier.engine.examples import Example, classes_of
from classifier.engine.progress import OnProgress, unwatched, within
from classifier.engine.scoring.event_models.language_model import LanguageModel
from classifier.engine.scoring.event_models.registry import event_model_named, event_model_of
from classifier.engine.scoring.hyperparameters import LanguageModelConfig, LogisticConfig
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe, Rule
from classifier.engine.text.feature_config import FeatureConfig, as_seed_words
from classifier.engine.training.auto import candidate_score, ranked, train_auto
from classifier.engine.training.fitting import OnStage, Stage, ignore_stage
from classifier.engine.training.semi_supervised import MAX_CLASSES, split_examples, train_semi_supervised
from classifier.engine.training.trainers import train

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
    flag_mixed=True,
    in_between=("近代白话",),
)

_EVERYTHING = FeatureConfig(edges=True, jieba="precise", any_script=True, punctuation=True, word_order=2)
_REPEATED = structs.replace(_EVERYTHING, min_count=2)
_WORDS = FeatureConfig(character_orders=(), jieba="precise")

FEW_LABELS = Recipe(
    FeatureConfig(
        character_orders=(1, 2),
        jieba="precise",
        min_count=3,
        punctuation=True,
        patterns=("url", "phone", "money"),
    ),
    "em",
    smoothing=0.03,
)
# `auto` tries that recipe too, under this name, unless more rows than this are labelled.
_EM_NAME = "few labels"
_MAX_LABELS_FOR_EM = 10_000

_BLENDED = Recipe(_REPEATED, "nb-logistic-binary", logistic=LogisticConfig(flexibility=0.3, bayes_share=0.2))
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
        structs.replace(_BLENDED, logistic=LogisticConfig(flexibility=1.5, bayes_share=0)),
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


DEFAULT = "fast"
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
        Recipe(
            FeatureConfig(character_orders=(1, 2), jieba="precise"),
            "complement",
            smoothing=0.3,
            prior="uniform",
        ),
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
    "seed_words",
    "keywords_only",
    "prior",
    "target_accuracy",
    "ignore_layout",
    "flag_junk",
    "flag_mixed",
    *Rule.__struct_fields__,
}


def recipes(preset: str, changes: Mapping[str, Any]) -> dict[str, Recipe]:
    """Return the preset's recipe, or all of `auto`'s, with changes that are named as in `settings_of`."""
    recipe = PRESETS[preset].recipe
    if recipe:
        return {preset: adjusted(recipe, changes)}
    if changes.keys() - _OPEN_IN_AUTO:
        raise InputError(TrainingMessage.AUTOMATIC_CHOOSES)
    return {name: adjusted(recipe, changes) for name, recipe in AUTO.items()}


def adjusted(recipe: Recipe, changes: Mapping[str, Any]) -> Recipe:
    """Return the recipe with these changes, and with any others that its event model then implies."""
    settings = {**settings_of(recipe), "by_word": not recipe.features.character_orders, **changes}
    event_model = event_model_named(settings["event_model"])
    inapplicable = set(LanguageModel.settings) - set(event_model.settings)
    if changes.keys() & inapplicable:
        raise InputError(TrainingMessage.NEEDS_LANGUAGE_MODEL)
    settings |= {**event_model.implied_settings(settings), **changes}
    settings["seed_words"] = as_seed_words(settings["seed_words"])
    if changes.get("keywords_only"):
        settings |= {
            "character_orders": (),
            "jieba": None,
            "alphabetic_words": False,
            "word_order": 1,
            "patterns": (),
        }
    if not (settings["edges"] and 2 in settings["character_orders"]):
        settings["flag_scrambled"] = False
    parts = {name: struct(**_fields_of(struct, settings)) for name, struct in _PARTS.items()}
    return Recipe(**_fields_of(Recipe, settings), **parts)


def _fields_of(struct: Any, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the flat settings that are this struct's own fields, with tuples in place of lists."""
    chosen = {name: settings[name] for name in struct.__struct_fields__ if name not in _PARTS}
    return {name: tuple(value) if isinstance(value, list) else value for name, value in chosen.items()}


def settings_of(recipe: Recipe) -> dict[str, Any]:
    """Return the settings of the recipe and of its parts, as one flat dictionary."""
    settings = structs.asdict(recipe)
    for name in _PARTS:
        settings |= structs.asdict(settings.pop(name))
    return settings


def reads_unlabelled(choices: Mapping[str, Recipe]) -> bool:
    """Say whether `train_best` takes unlabelled examples. Given several recipes, it tries EM as well."""
    return len(choices) > 1 or any(event_model_of(recipe).reads_unlabelled for recipe in choices.values())


def train_best(
    examples: Iterable[Example],
    choices: Mapping[str, Recipe],
    *,
    picked: Container[str] = (),
    max_classes: int = DEFAULT_LIMITS.classes,
    on_stage: OnStage = ignore_stage,
    on_progress: OnProgress = unwatched,
) -> Model:
    """Train the only recipe of `choices`, or the best of several.

    A label may be empty only where `reads_unlabelled`. The `picked` texts teach the model, and never
    calibrate or measure it.
    """
    first_recipe = next(iter(choices.values()))
    if len(choices) == 1:
        return train(
            examples,
            first_recipe,
            picked=picked,
            max_classes=max_classes,
            on_stage=on_stage,
            on_progress=on_progress,
        )

    on_stage(Stage.COUNTING)
    labelled, unlabelled = split_examples(examples)
    classes = len(classes_of((label for label, _ in labelled), first_recipe.features.seed_words))
    tries_em = bool(unlabelled) and len(labelled) <= _MAX_LABELS_FOR_EM and classes <= MAX_CLASSES
    supervised_end = 0.5 if tries_em else 1
    supervised = train_auto(
        labelled,
        choices,
        picked=picked,
        max_classes=max_classes,
        on_stage=on_stage,
        on_progress=within(on_progress, 0, supervised_end),
    )
    if not tries_em:
        return supervised

    em = train_semi_supervised(
        labelled + unlabelled,
        _em_recipe_like(first_recipe),
        picked=picked,
        max_classes=max_classes,
        on_stage=on_stage,
        on_progress=within(on_progress, supervised_end, 1),
    )
    # Held-out rows cannot choose if they are very few, or if a class has none. EM is at its best there.
    if supervised.calibration is None or not supervised.counts.documents.all():
        return em.model
    if not supervised.leaderboard:
        return supervised
    leaderboard = ranked([*supervised.leaderboard, candidate_score(_EM_NAME, em.held_out)])
    winner = em.model if leaderboard[0].name == _EM_NAME else supervised
    return replace(winner, leaderboard=leaderboard)


def _em_recipe_like(recipe: Recipe) -> Recipe:
    """Return the few-labels recipe, with the settings that the user chose for one of `auto`'s recipes."""
    settings = settings_of(recipe)
    em_recipe = adjusted(FEW_LABELS, {name: settings.get(name) for name in _OPEN_IN_AUTO})
    uses_keywords_only = not recipe.features.character_orders
    return structs.replace(em_recipe, features=recipe.features) if uses_keywords_only else em_recipe
