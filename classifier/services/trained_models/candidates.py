"""What a report can test: a stored model, a built-in one, or a preset."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from django.db.models import QuerySet
from msgspec import structs

from classifier.common.errors import GoneError, InputError
from classifier.common.messages import Message, ModelMessage, TitleMessage, TrainingMessage
from classifier.engine.arrays import Integers
from classifier.engine.multi_label import recipe as multi_label
from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.feature_config import FeatureConfig, as_seed_words
from classifier.engine.training import presets
from classifier.models import Label, Project, TrainedModel, WordList
from classifier.services.corpora import seed_words
from classifier.services.corpora.labels import names_of_classes
from classifier.services.trained_models import trained_models
from classifier.workflows import built_in


@dataclass(frozen=True)
class _BaseCandidate:
    name: Message
    recipes: dict[str, Recipe]  # several where `auto` chooses among them
    model: AnyModel | None = None
    stored: TrainedModel | None = None
    trained_on: Integers | None = None  # the fingerprints of its training texts
    class_names: tuple[str, ...] = ()  # what the tested rows call the model's classes now

    def with_training_texts(self) -> Self:
        """Return a copy that holds the fingerprints of its training texts, if they are known."""
        return replace(self, trained_on=trained_models.seen_texts(self.stored) if self.stored else None)

    def with_class_names(self, labels: QuerySet[Label]) -> Self:
        """Return a copy that follows any renaming or merging of these labels since the model was trained."""
        if not self.model or self.class_names:
            return self
        names = names_of_classes(labels, self.model.labels, self.stored.label_ids if self.stored else {})
        recipes = {key: _with_seed_labels(recipe, names) for key, recipe in self.recipes.items()}
        return replace(self, class_names=tuple(names.values()), recipes=recipes)


@dataclass(frozen=True)
class Candidate(_BaseCandidate):
    """A single-label model, or a recipe for one."""

    model: Model | None = None


@dataclass(frozen=True)
class MultiLabelCandidate(_BaseCandidate):
    model: MultiLabelModel | None = None


AnyCandidate = Candidate | MultiLabelCandidate


def trained_any(project: Project, key: str) -> AnyCandidate:
    """Return the stored model that has `key` as its id, or the built-in model that has it as its name."""
    if key in built_in.PATHS:
        shipped = built_in.load(key)
        return Candidate(Message(built_in.TITLES[key]), {key: shipped.recipe}, shipped)
    stored = project.trained_models.filter(pk=key).first() if trained_models.is_id(key) else None
    if not stored:
        raise GoneError
    model = trained_models.load_any(stored)
    name = Message(TitleMessage.OWN_NAME, name=stored)
    recipes = {stored.preset: model.recipe}
    if isinstance(model, MultiLabelModel):
        return MultiLabelCandidate(name, recipes, model, stored)
    if stored.preset == "auto" and stored.params:
        # The choice among recipes is part of training, so each fold makes it again.
        lists = {kind.value: getattr(model.recipe.features, kind) for kind in WordList.MODEL_KINDS}
        recipes = presets.recipes("auto", stored.params["changes"] | lists)
    return Candidate(name, recipes, model, stored)


def trained(project: Project, key: str) -> Candidate:
    """Return the model that `trained_any` finds, and refuse a multi-label one."""
    candidate = trained_any(project, key)
    if isinstance(candidate, MultiLabelCandidate):
        raise InputError(ModelMessage.NEEDS_SINGLE_LABEL_MODEL)
    return candidate


def any_model_of(project: Project, key: str) -> AnyModel:
    model = trained_any(project, key).model
    assert model
    return model


def recipe(project: Project, key: str, *, for_label_sets: bool) -> AnyCandidate:
    """Return the preset named `key`, or else the model that `trained_any` finds by it.

    Rows with label sets have one method, which stands in for every preset, as it does in training.
    """
    if key == multi_label.PRESET or (for_label_sets and key in presets.PRESETS):
        recipes = {multi_label.PRESET: multi_label.recipe({})}
        return MultiLabelCandidate(Message(TitleMessage.MULTI_LABEL_RECIPE), recipes)
    if key in presets.PRESETS:
        return Candidate(Message(presets.PRESETS[key].title), presets.recipes(key, {}))
    return trained_any(project, key)


def with_and_without(
    base: AnyCandidate, word_list: WordList, labels: QuerySet[Label]
) -> tuple[AnyCandidate, AnyCandidate]:
    """Return the candidate with the list's words added to its recipes, and with them taken out.

    `labels` are those of the corpora to test on, whose present names any seed words take.
    """
    if not word_list.is_for_models:
        raise InputError(TrainingMessage.ALLOWED_WORDS_CHANGE_NO_MODEL)
    base = base.with_class_names(labels)
    words: set[Any] = set(
        seed_words.of_classes(seed_words.pairs_of(word_list), labels)
        if word_list.has_seed_words
        else word_list.words
    )

    def variant(title: TitleMessage, *, is_added: bool) -> AnyCandidate:
        recipes = {}
        for name, base_recipe in base.recipes.items():
            present = set(getattr(base_recipe.features, word_list.kind))
            changed = present | words if is_added else present - words
            recipes[name] = _with_features(base_recipe, {word_list.kind: tuple(sorted(changed))})
        title_message = Message(title, name=base.name, list=word_list)
        return replace(base, name=title_message, recipes=recipes, stored=None)

    return variant(TitleMessage.WITH_LIST, is_added=True), variant(TitleMessage.WITHOUT_LIST, is_added=False)


def _with_seed_labels(recipe: Recipe, names: Mapping[str, str]) -> Recipe:
    """Return the recipe with its seed words under the names that `names` gives their classes."""
    by_class = recipe.features.seed_words_as_in(list(names))
    pairs = as_seed_words((names.get(label, label), word) for label, word in by_class)
    return _with_features(recipe, {"seed_words": pairs})


def _with_features(recipe: Recipe, changes: dict[str, Any]) -> Recipe:
    # Built anew rather than copied, so that an impossible combination is refused.
    features = FeatureConfig(**structs.asdict(recipe.features) | changes)
    fields: dict[str, Any] = structs.asdict(recipe) | {"features": features}
    return Recipe(**fields)
