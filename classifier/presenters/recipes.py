"""A recipe in the words of the training form: every setting that has an effect, and no other."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from classifier.engine.multi_label.recipe import SETTINGS as MULTI_LABEL_SETTINGS
from classifier.engine.scoring.event_models.registry import EVENT_MODELS, event_model_of
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.training.presets import settings_of
from classifier.forms.training.recipes import GROUPS, OptionField, RecipeForm, shares_text
from classifier.forms.training.rules import RULE_FIELDS, RULE_NAMES, PercentField, percent_text

_FIELDS = {name: RecipeForm.declared_fields[name] for names in GROUPS.values() for name in names}


def described(recipe: Recipe, model: Model | None = None) -> list[tuple[Any, Any]]:
    """Return the label and value of each setting that acts. With the model, include what training fitted."""
    features = recipe.features
    rule = recipe.rule
    unused = _unused(recipe)
    settings = settings_of(recipe) | {"rule": RULE_NAMES[rule.name], "by_word": not features.character_orders}
    if model:
        settings |= {"target": model.labels[model.target_of(rule)], "threshold": model.top_k_threshold(rule)}
    elif recipe.target_accuracy is not None:  # Each fold fits a threshold of its own.
        unused.add("confidence")
    lines = [
        (field.label, _in_words(field, settings[name]))
        for name, field in _FIELDS.items()
        if name not in unused and (isinstance(field, OptionField) or settings.get(name) not in (None, ()))
    ]
    if features.keywords and not (features.character_orders or features.has_words or features.patterns):
        lines.append((_("Use the listed keywords and no other features"), _("Yes")))
    if recipe.fragments and event_model_of(recipe).learned:
        lines.append((_("Short excerpts of each text, as more rows"), recipe.fragments))
    if recipe.flag_scrambled:
        lines.append((_("Check for scrambled text"), _("Yes")))
    return lines


def described_multi_label(recipe: Recipe) -> list[tuple[Any, Any]]:
    """Return the label and value of each setting that acts on a multi-label model."""
    fixed = [field.label for name, field in _FIELDS.items() if name not in MULTI_LABEL_SETTINGS]
    return [(label, value) for label, value in described(recipe) if label not in fixed]


def ignored(recipe: Recipe, changes: Mapping[str, Any]) -> list[Any]:
    """Return the labels of the settings that the user changed, but that have no effect."""
    names = _unused(recipe) & {name for name, value in changes.items() if value is not None}
    return [field.label for name, field in _FIELDS.items() if name in names]


def _unused(recipe: Recipe) -> set[str]:
    event_model = event_model_of(recipe)
    features = recipe.features
    unused = {name for kind in EVENT_MODELS.values() for name in kind.settings}
    unused |= {name for names in RULE_FIELDS.values() for name in names}
    unused -= {*event_model.settings, *RULE_FIELDS[recipe.rule.name]}
    applies = {
        "any_script": features.character_orders,
        "edges": features.character_orders or features.word_order > 1,
        "word_order": features.has_words,
        "punctuation": features.character_orders or features.has_words,
    }
    return (
        unused | event_model.ignored_settings(recipe) | {name for name, does in applies.items() if not does}
    )


def _in_words(field: forms.Field, value: Any) -> Any:
    if isinstance(value, dict):
        return shares_text(value)
    if isinstance(field, OptionField):
        return field.descriptions.get(value, value)
    if isinstance(field, PercentField):
        return percent_text(value)
    if isinstance(value, float):
        return f"{value:.6g}"
    return " · ".join(value) if isinstance(value, tuple) else value
