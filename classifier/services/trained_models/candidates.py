"""What a report can test: a stored model, a built-in one, or a preset."""

from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from classifier.common.errors import GoneError, InputError
from classifier.common.messages import Message, TitleMessage, TrainingMessage
from classifier.engine.arrays import Integers
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.training import presets
from classifier.models import Project, TrainedModel, WordList
from classifier.services.trained_models import trained_models
from classifier.workflows import built_in


@dataclass(frozen=True)
class Candidate:
    name: Message
    recipes: dict[str, Recipe]  # several where `auto` chooses among them
    model: Model | None = None
    stored: TrainedModel | None = None
    trained_on: Integers | None = None  # the fingerprints of its training texts

    def with_training_texts(self) -> "Candidate":
        return replace(self, trained_on=trained_models.seen_texts(self.stored) if self.stored else None)


def trained(project: Project, key: str) -> Candidate:
    """`key` is a stored model's id, or a built-in model's name."""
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
        lists = {kind.value: getattr(model.recipe.features, kind) for kind in WordList.FEATURE_KINDS}
        recipes = presets.recipes("auto", stored.params["changes"] | lists)
    return Candidate(Message(TitleMessage.OWN_NAME, name=stored), recipes, model, stored)


def model_of(project: Project, key: str) -> Model:
    model = trained(project, key).model
    assert model
    return model


def recipe(project: Project, key: str) -> Candidate:
    """`key` may also be a preset's name."""
    if key in presets.PRESETS:
        return Candidate(Message(presets.PRESETS[key].title), presets.recipes(key, {}))
    return trained(project, key)


def with_and_without(base: Candidate, word_list: WordList) -> tuple[Candidate, Candidate]:
    def changed(title: TitleMessage, *, added: bool) -> Candidate:
        recipes = {name: _with_list(each, word_list, added) for name, each in base.recipes.items()}
        return replace(
            base, name=Message(title, name=base.name, list=word_list), recipes=recipes, stored=None
        )

    return (
        changed(TitleMessage.WITH_LIST, added=True),
        changed(TitleMessage.WITHOUT_LIST, added=False),
    )


def _with_list(recipe: Recipe, word_list: WordList, added: bool) -> Recipe:
    if not word_list.is_for_models:
        raise InputError(TrainingMessage.ALLOWED_WORDS_CHANGE_NO_MODEL)
    present, listed = set(getattr(recipe.features, word_list.kind)), set(word_list.words)
    words = tuple(sorted(present | listed if added else present - listed))
    # Built anew rather than copied, so that an impossible combination is refused.
    features: dict[str, Any] = structs.asdict(recipe.features) | {word_list.kind: words}
    fields: dict[str, Any] = structs.asdict(recipe) | {"features": FeatureConfig(**features)}
    return Recipe(**fields)
