"""What a report can test: a stored model, a built-in one, or a preset."""

from dataclasses import dataclass, replace
from typing import Any

from django.db.models import QuerySet
from msgspec import structs

from classifier.common.errors import GoneError, InputError
from classifier.common.messages import Message, TitleMessage, TrainingMessage
from classifier.engine.arrays import Integers
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.training import presets
from classifier.models import Label, Project, TrainedModel, WordList
from classifier.services.corpora.labels import names_of_classes
from classifier.services.trained_models import trained_models
from classifier.workflows import built_in


@dataclass(frozen=True)
class Candidate:
    name: Message
    recipes: dict[str, Recipe]  # several where `auto` chooses among them
    model: Model | None = None
    stored: TrainedModel | None = None
    trained_on: Integers | None = None  # the fingerprints of its training texts
    class_names: tuple[str, ...] = ()  # what the tested rows call the model's classes now

    def with_training_texts(self) -> "Candidate":
        """Return a copy that holds the fingerprints of its training texts, if they are known."""
        return replace(self, trained_on=trained_models.seen_texts(self.stored) if self.stored else None)

    def with_class_names(self, labels: QuerySet[Label]) -> "Candidate":
        """Return a copy that follows any renaming or merging of these labels since the model was trained."""
        classes = self.model.labels if self.model else ()
        names = names_of_classes(labels, classes, self.stored.label_ids if self.stored else {})
        return replace(self, class_names=tuple(names.values()))


def trained(project: Project, key: str) -> Candidate:
    """Return the stored model that has `key` as its id, or the built-in model that has it as its name."""
    if key in built_in.PATHS:
        model = built_in.load(key)
        return Candidate(Message(built_in.TITLES[key]), {key: model.recipe}, model)
    stored = project.trained_models.filter(pk=key).first() if trained_models.is_id(key) else None
    if not stored:
        raise GoneError
    model = trained_models.load(stored)
    recipes = {stored.preset: model.recipe}
    if stored.preset == "auto" and stored.params:
        # The choice among recipes is part of training, so each fold makes it again.
        lists = {kind.value: getattr(model.recipe.features, kind) for kind in WordList.MODEL_KINDS}
        recipes = presets.recipes("auto", stored.params["changes"] | lists)
    return Candidate(Message(TitleMessage.OWN_NAME, name=stored), recipes, model, stored)


def model_of(project: Project, key: str) -> Model:
    model = trained(project, key).model
    assert model
    return model


def recipe(project: Project, key: str) -> Candidate:
    """Return the preset named `key`, or else the model that `trained` finds by it."""
    if key in presets.PRESETS:
        return Candidate(Message(presets.PRESETS[key].title), presets.recipes(key, {}))
    return trained(project, key)


def with_and_without(base: Candidate, word_list: WordList) -> tuple[Candidate, Candidate]:
    """Return the candidate with the list's words added to its recipes, and with them taken out."""

    def variant(title: TitleMessage, *, is_added: bool) -> Candidate:
        recipes = {
            name: _with_list(base_recipe, word_list, is_added=is_added)
            for name, base_recipe in base.recipes.items()
        }
        return replace(
            base, name=Message(title, name=base.name, list=word_list), recipes=recipes, stored=None
        )

    return variant(TitleMessage.WITH_LIST, is_added=True), variant(TitleMessage.WITHOUT_LIST, is_added=False)


def _with_list(recipe: Recipe, word_list: WordList, *, is_added: bool) -> Recipe:
    if not word_list.is_for_models:
        raise InputError(TrainingMessage.ALLOWED_WORDS_CHANGE_NO_MODEL)
    present = set(getattr(recipe.features, word_list.kind))
    changed = present.union(word_list.words) if is_added else present.difference(word_list.words)
    words = tuple(sorted(changed))
    # Built anew rather than copied, so that an impossible combination is refused.
    features: dict[str, Any] = structs.asdict(recipe.features) | {word_list.kind: words}
    fields: dict[str, Any] = structs.asdict(recipe) | {"features": FeatureConfig(**features)}
    return Recipe(**fields)
