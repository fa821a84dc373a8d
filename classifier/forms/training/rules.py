"""The decision rule's fields, which the classify page and training share. A blank field changes nothing."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

RULE_NAMES = {
    "confidence": _("By probability"),
    "ratio": _("By ratio"),
    "best": _("Always the higher score"),
    "top-k": _("Top-k: by the k strongest words"),
    "vote": _("By the sentences' vote"),
}
# The fields that each rule reads.
RULE_FIELDS = {
    "confidence": ("confidence", "target_accuracy"),
    "ratio": ("ratio",),
    "best": (),
    "top-k": ("k", "threshold", "target"),
    "vote": ("votes", "target"),
}
_FIELDS = list(dict.fromkeys(name for names in RULE_FIELDS.values() for name in names))


def percent_text(share: float) -> str:
    """Return a share as the percentage that was typed, with no rounding."""
    return f"{100 * share:.12g}"


class PercentField(forms.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, min_value=0, max_value=100, **options)

    def clean(self, value: Any) -> float | None:
        percent = super().clean(value)
        if percent and percent < 1:  # 0.9 is far likelier to mean 90% than 0.9%.
            raise forms.ValidationError(_("This is a percentage. Write 90 for 0.9."))
        return None if percent is None else percent / 100


class RuleForm(forms.Form):
    rule = forms.ChoiceField(
        label=_("Decision rule"),
        required=False,
        choices=[("", _("Automatic")), *RULE_NAMES.items()],
        help_text=_("Automatic follows the threshold that you type, or else the model's own rule."),
    )
    ratio = forms.FloatField(
        label=_("Ratio threshold"),
        required=False,
        min_value=1,
        max_value=1e300,
        help_text=_("How many times as likely the winner must be, by the raw scores."),
    )
    confidence = PercentField(
        label=_("Probability threshold (%)"), help_text=_("Below this, the verdict is undecided.")
    )
    target = forms.CharField(
        label=_("Target class"),
        required=False,
        max_length=100,
        help_text=_("The class that the strongest words or the vote look for. By default, the rarest."),
    )
    k = forms.IntegerField(label=_("Words in each block (k)"), required=False, min_value=1, max_value=500)
    threshold = forms.FloatField(
        label=_("Threshold for their sum"),
        required=False,
        help_text=_("By default, fitted on held-out rows."),
    )
    votes = forms.IntegerField(label=_("Sentences to exceed"), required=False, min_value=0, max_value=10**6)

    def _typed(self) -> list[str]:
        return [name for name in _FIELDS if self.cleaned_data.get(name) not in (None, "")]

    def _implied_rules(self) -> dict[str, str]:
        """Return each rule that has had a threshold typed, with the name of a field that was typed in."""
        typed = set(self._typed()) - {"target"}
        return {rule: name for rule, names in RULE_FIELDS.items() for name in names if name in typed}

    def clean(self) -> None:
        implied = self._implied_rules()
        if len(implied) > 1 and not self.cleaned_data.get("rule"):
            self.refuse_together(implied.values())

    def refuse_together(self, names: Iterable[str]) -> None:
        labels = " · ".join(str(self.fields[name].label) for name in names)
        self.add_error(
            None, _("Only one of these can apply, so leave the others blank: %(names)s.") % {"names": labels}
        )

    def unused_by(self, rule: str) -> list[Any]:
        """Return the labels of the fields that were typed in, but that this rule does not read."""
        return [self.fields[name].label for name in self._typed() if name not in RULE_FIELDS[rule]]

    def rule_changes(self) -> dict[str, Any]:
        """Return the settings that were filled in, by the names of Rule's fields."""
        changes = {name: self.cleaned_data[name] for name in self._typed() if name != "target_accuracy"}
        name = self.cleaned_data.get("rule") or next(iter(self._implied_rules()), None)
        if name:
            changes["name"] = name
        return changes
