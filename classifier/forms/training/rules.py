"""The decision rule's fields, which the classify page and training share. A blank field changes nothing."""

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
# Typing one of these chooses its rule, unless a rule is named.
_RULE_OF = {"confidence": "confidence", "ratio": "ratio", "k": "top-k", "threshold": "top-k", "votes": "vote"}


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

    def rule_changes(self) -> dict[str, Any]:
        """By the names of Rule's fields."""
        typed = {name: self.cleaned_data.get(name) for name in (*_RULE_OF, "target")}
        changes = {name: value for name, value in typed.items() if value not in (None, "")}
        implied = [rule for name, rule in _RULE_OF.items() if name in changes]
        if name := self.cleaned_data.get("rule") or (implied and implied[-1]):
            changes["name"] = name
        return changes
