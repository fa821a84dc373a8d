"""The advanced settings of training, for the page and the `train` command alike. Blank keeps the preset's."""

from collections.abc import Collection, Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.common.errors import InputError
from classifier.engine.scoring.event_models.registry import EVENT_MODELS
from classifier.engine.text.pattern_syntax import to_re2
from classifier.engine.text.patterns import MAX_PATTERNS
from classifier.forms.training.rules import PercentField, RuleForm, percent_text

EVENT_MODEL_NAMES = {name: _(kind.title) for name, kind in EVENT_MODELS.items()}
GROUPS = {
    _("Method"): ["event_model", "smoothing", "flexibility", "bayes_share", "prior", "prior_shares"],
    _("Language model"): ["by_word", "order", "kneser_ney"],
    _("Kinds of feature"): [
        "character_orders",
        "any_script",
        "edges",
        "jieba",
        "alphabetic_words",
        "word_order",
        "punctuation",
        "patterns",
        "ignore_layout",
    ],
    _("Size and position"): [
        "min_count",
        "strongest",
        "max_documents_per_class",
        "title_weight",
        "first_sentence_weight",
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
        "flag_junk",
        "flag_mixed",
    ],
}
_UNSET: Any = object()


class OptionField(forms.TypedChoiceField):
    """Each option is its typed name, the recipe's value and its description."""

    def __init__(self, label: Any, *options: tuple[str, Any, Any], help_text: Any = "") -> None:
        self.descriptions = {value: description for _name, value, description in options}
        self.names = {value: name for name, value, _description in options}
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


def shares_text(prior: Mapping[str, float]) -> str:
    return ", ".join(f"{label}={share:g}" for label, share in prior.items())


class RecipeForm(RuleForm):
    setting_names: Collection[str] = [name for names in GROUPS.values() for name in names]  # those it shows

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
        help_text=_(
            "One on each line: url, phone, money, or a regular expression such as 第.{1,3}章. Or just: none"
        ),
    )
    ignore_layout = _yes_or_no(
        _("Ignore spacing and pinyin"), _("Reads 今 天 and 今(jīn)天(tiān) as 今天. For scans and textbooks.")
    )
    flag_junk = _yes_or_no(
        _("Refuse what is not Chinese prose"),
        _("Garbled text, repetition and other languages stay undecided."),
    )
    flag_mixed = _yes_or_no(
        _("Call mixed texts mixed"),
        _("A text whose sentences clearly disagree stays undecided. For up to 12 classes."),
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
        groups = [
            (title, [self[name] for name in names if name in self.setting_names])
            for title, names in GROUPS.items()
        ]
        return [(title, fields) for title, fields in groups if fields]

    def clean_patterns(self) -> list[str] | None:
        lines = [line.strip() for line in self.cleaned_data["patterns"].splitlines() if line.strip()]
        if len(lines) > MAX_PATTERNS:
            raise forms.ValidationError(_("Give at most %(limit)s patterns."), params={"limit": MAX_PATTERNS})
        if lines == ["none"]:
            return []
        if not lines:
            return None
        try:
            return [to_re2(line) for line in lines]
        except InputError as error:
            raise forms.ValidationError(error.message.render(gettext)) from error

    def clean_prior_shares(self) -> dict[str, float] | None:
        share_field = forms.FloatField(
            min_value=1e-12, max_value=1e12, error_messages={"invalid": _("Such as: spam=1, ham=9")}
        )
        shares = {}
        for pair in self.cleaned_data["prior_shares"].replace("，", ",").split(","):
            label, _equals, number = pair.rpartition("=")
            if number.strip():
                shares[label.strip()] = share_field.clean(number)
        return shares or None

    def clean(self) -> None:
        super().clean()
        for pair in (("prior", "prior_shares"), ("confidence", "target_accuracy")):
            if all(self.cleaned_data.get(name) not in (None, _UNSET) for name in pair):
                self.refuse_together(pair)

    @classmethod
    def typed_as(cls, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Return what a user would type to make these changes. It is the inverse of `changes`."""
        typed = {}
        for name, value in changes.items():
            field = cls.declared_fields.get(name)
            if name == "name":
                typed["rule"] = value
            elif isinstance(value, dict):
                typed["prior_shares"] = shares_text(value)
            elif name == "patterns":
                typed[name] = "\n".join(value) or "none"
            elif isinstance(field, OptionField):
                typed[name] = field.names.get(tuple(value) if isinstance(value, list) else value)
            elif isinstance(field, PercentField) and value is not None:
                typed[name] = percent_text(value)
            else:
                typed[name] = value
        return typed

    def changes(self) -> dict[str, Any]:
        """Return the settings that were filled in, by the names that `presets.recipes` takes."""
        changes = self.rule_changes()
        for name, field in RecipeForm.declared_fields.items():
            blank = _UNSET if isinstance(field, OptionField) else None
            if name not in RuleForm.declared_fields and self.cleaned_data[name] is not blank:
                changes[name] = self.cleaned_data[name]
        if "prior_shares" in changes:
            changes["prior"] = changes.pop("prior_shares")
        return changes
