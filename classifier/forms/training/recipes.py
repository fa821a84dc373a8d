"""The advanced settings of training, for the page and the `train` command alike. Blank keeps the preset's."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.engine.scoring.event_models.registry import EVENT_MODELS, event_model_of
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.patterns import MAX_PATTERNS
from classifier.engine.training.presets import settings_of
from classifier.forms.training.rules import RULE_NAMES, PercentField, RuleForm

EVENT_MODEL_NAMES = {name: _(kind.title) for name, kind in EVENT_MODELS.items()}
GROUPS = {
    _("Method"): ["event_model", "smoothing", "flexibility", "bayes_share", "prior", "prior_shares"],
    _("Language model"): ["by_word", "order", "kneser_ney"],
    _("Kinds of feature"): [
        *(
            "character_orders",
            "any_script",
            "edges",
            "jieba",
            "alphabetic_words",
            "word_order",
            "punctuation",
        ),
        "patterns",
    ],
    _("Size and position"): [
        *("min_count", "strongest", "max_documents_per_class", "title_weight", "first_sentence_weight"),
    ],
    _("Decision rule"): [
        "rule",
        "confidence",
        "target_accuracy",
        "ratio",
        "target",
        "k",
        "threshold",
        "votes",
    ],
}
_UNSET: Any = object()


class OptionField(forms.TypedChoiceField):
    """Each option is its typed name, the recipe's value and its description."""

    def __init__(self, label: Any, *options: tuple[str, Any, Any], help_text: Any = "") -> None:
        self.descriptions = {value: description for _name, value, description in options}
        values = {name: value for name, value, _description in options}
        choices = [("", _("As the preset")), *((name, description) for name, _value, description in options)]
        super().__init__(
            label=label,
            help_text=help_text,
            required=False,
            choices=choices,
            coerce=values.get,
            empty_value=_UNSET,
        )


def _named(label: Any, names: Mapping[str, Any], help_text: Any = "") -> OptionField:
    return OptionField(
        label, *((name, name, description) for name, description in names.items()), help_text=help_text
    )


def _yes_or_no(label: Any, help_text: Any = "") -> OptionField:
    return OptionField(label, ("yes", True, _("Yes")), ("no", False, _("No")), help_text=help_text)


def _count(label: Any, help_text: Any = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=1, max_value=10**9, help_text=help_text)


def _number(label: Any, lowest: float, highest: float, help_text: Any = "") -> forms.FloatField:
    return forms.FloatField(
        label=label, required=False, min_value=lowest, max_value=highest, help_text=help_text
    )


_RANGES = [(first, last) for first in (1, 2, 3) for last in range(first, 4)]
_RANGE_NAMES = {(first, last): f"{first}-{last}" if first < last else str(first) for first, last in _RANGES}


class RecipeForm(RuleForm):
    event_model = _named(_("Event model"), EVENT_MODEL_NAMES, _("How the counts of features become scores."))
    smoothing = _number(_("Smoothing (λ)"), 0, 1e6, _("Added to every count. 1 is Laplace; 0 is none."))
    flexibility = _number(
        _("Regularisation C"),
        1e-6,
        1e6,
        _("For the regression. A smaller C keeps weights smaller, against overfitting."),
    )
    bayes_share = _number(_("Regression's share of naive Bayes"), 0, 1)
    prior = _named(
        _("Prior"),
        {
            "empirical": _("Share of the rows"),
            "smoothed": _("Share of the rows, smoothed"),
            "uniform": _("Equal"),
        },
    )
    prior_shares = forms.CharField(
        label=_("Or type the prior"), required=False, help_text=_("Such as: spam=1, ham=9")
    )
    by_word = OptionField(_("Tokens"), ("no", False, _("Characters")), ("yes", True, _("Words")))
    order = OptionField(_("Order"), *((str(order), order, str(order)) for order in (1, 2, 3)))
    kneser_ney = OptionField(_("Smoothing method"), ("yes", True, "Kneser-Ney"), ("no", False, _("Add λ")))
    character_orders = OptionField(
        _("Character n-grams"),
        ("none", (), _("None")),
        *((name, tuple(range(first, last + 1)), name) for (first, last), name in _RANGE_NAMES.items()),
        help_text=_("An n-gram is n characters in a row: 不亦 is a 2-gram."),
    )
    any_script = _yes_or_no(_("Include letters and digits in n-grams"))
    edges = _yes_or_no(_("Mark starts and ends of clauses"))
    jieba = OptionField(
        _("Chinese words"),
        ("none", None, _("None")),
        ("precise", "precise", _("Precise mode")),
        ("full", "full", _("Full mode")),
        ("search", "search", _("Search mode")),
    )
    alphabetic_words = _yes_or_no(_("Alphabetic words"))
    word_order = OptionField(
        _("Word n-grams"),
        ("1", 1, _("None")),
        ("2", 2, "2"),
        ("3", 3, "2-3"),
        help_text=_("Words in a row, such as “not good”."),
    )
    punctuation = _yes_or_no(_("Punctuation is evidence"))
    patterns = forms.CharField(
        label=_("Patterns"),
        required=False,
        max_length=4_000,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("One on each line: url, phone, money, or a regular expression. Or just: none"),
    )
    min_count = _count(_("Minimum count"))
    strongest = _count(
        _("Feature selection (χ²)"),
        _("Keep only this many features: those that differ most between classes."),
    )
    max_documents_per_class = _count(_("Most rows for each class"))
    title_weight = _number(_("Weight of the title"), 0.01, 100)
    first_sentence_weight = _number(_("Weight of a paragraph's first sentence"), 0.01, 100)
    target_accuracy = PercentField(
        label=_("Or the accuracy to reach (%)"),
        help_text=_("Sets the probability threshold from held-out rows."),
    )

    def groups(self) -> list[tuple[Any, list[forms.BoundField]]]:
        return [(title, [self[name] for name in names]) for title, names in GROUPS.items()]

    def clean_patterns(self) -> list[str] | None:
        lines = [line.strip() for line in self.cleaned_data["patterns"].splitlines() if line.strip()]
        if len(lines) > MAX_PATTERNS:
            raise forms.ValidationError(_("Give at most %(limit)s patterns."), params={"limit": MAX_PATTERNS})
        return [] if lines == ["none"] else lines or None

    def clean_prior_shares(self) -> dict[str, float] | None:
        pairs = [
            pair.rpartition("=") for pair in self.cleaned_data["prior_shares"].replace("，", ",").split(",")
        ]
        share = forms.FloatField(
            min_value=1e-12, max_value=1e12, error_messages={"invalid": _("Such as: spam=1, ham=9")}
        )
        return {
            label.strip(): share.clean(number) for label, _equals, number in pairs if number.strip()
        } or None

    def changes(self) -> dict[str, Any]:
        """By the names that `presets.recipes` takes."""
        changes = self.rule_changes()
        for name, field in RecipeForm.declared_fields.items():
            blank = _UNSET if isinstance(field, OptionField) else None
            if name not in RuleForm.declared_fields and self.cleaned_data[name] is not blank:
                changes[name] = self.cleaned_data[name]
        if "prior_shares" in changes:
            changes["prior"] = changes.pop("prior_shares")
        if "target_accuracy" in changes:
            changes.setdefault("name", "confidence")
        return changes


def described(recipe: Recipe) -> list[tuple[Any, Any]]:
    """The settings that matter in this recipe, in the words of the form."""
    settings, unused = settings_of(recipe), {"ratio", "confidence", "target", "k", "threshold", "votes"}
    unused -= {"top-k": {"target", "k", "threshold"}, "vote": {"target", "votes"}}.get(
        recipe.rule.name, {recipe.rule.name}
    )
    unused |= {name for each in EVENT_MODELS.values() for name in each.settings}
    unused -= set(event_model_of(recipe).settings)
    lines = [(RecipeForm.declared_fields["rule"].label, RULE_NAMES[recipe.rule.name])]
    for name in (name for names in GROUPS.values() for name in names):
        field, value = RecipeForm.declared_fields[name], settings.get(name)
        if name not in unused and value not in (None, ()) and value is not False:
            lines.append((field.label, _in_words(field, value)))
    return [*lines[1:], lines[0]]


def _in_words(field: forms.Field, value: Any) -> Any:
    if isinstance(value, dict):
        return ", ".join(f"{label}={share:g}" for label, share in value.items())
    if isinstance(field, OptionField):
        return field.descriptions.get(value, value)
    if isinstance(field, PercentField):
        return f"{100 * value:.4g}"
    return ", ".join(value) if isinstance(value, tuple) else value
