from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from msgspec import structs

from classifier.engine.model import Model
from classifier.engine.recipe import Prior, Rule
from classifier.forms.fields import LimitedTextField

# A prior typed class by class stops being usable beyond this.
_MOST_PRIOR_FIELDS = 12


class ClassifyForm(forms.Form):
    """A blank setting means the model's own, which shows as its placeholder."""

    text = LimitedTextField(label=_("Text"), required=False)
    rule = forms.ChoiceField(
        label=_("Decision rule"),
        required=False,
        choices=[
            ("", _("Automatic")),
            ("confidence", _("By probability")),
            ("ratio", _("By ratio")),
            ("best", _("Always the higher score")),
        ],
        help_text=_("Automatic follows the threshold that you type, or else the model's own rule."),
    )
    ratio = forms.FloatField(
        label=_("Ratio needed"),
        required=False,
        min_value=1,
        help_text=_("How many times as likely the winner must be, by the raw scores."),
    )
    confidence = forms.FloatField(
        label=_("Probability needed (%)"),
        required=False,
        min_value=0,
        max_value=100,
        help_text=_("Below this, the verdict is undecided."),
    )

    def __init__(self, data: Any, *, model: Model) -> None:
        super().__init__(data)
        self._model = model
        rule = model.recipe.rule
        self.fields["ratio"].widget.attrs["placeholder"] = f"{rule.ratio:g}"
        self.fields["confidence"].widget.attrs["placeholder"] = f"{100 * rule.confidence:.4g}"
        self._own_prior = dict(zip(model.labels, 100 * 2 ** model.prior_bits(), strict=True))
        # The last class takes whatever share the others leave.
        self._prior_labels = model.labels[:-1] if len(model.labels) <= _MOST_PRIOR_FIELDS else ()
        for label in self._prior_labels:
            self.fields[f"prior-{label}"] = forms.FloatField(
                label=_("Prior for %(label)s (%%)") % {"label": label},
                required=False,
                min_value=0.0001,
                max_value=99.9999,
                help_text=_("How much of your text you expect to be in this class, before reading it."),
                widget=forms.NumberInput({"placeholder": f"{self._own_prior[label]:.4g}"}),
            )

    def prior_fields(self) -> list[forms.BoundField]:
        return [self[f"prior-{label}"] for label in self._prior_labels]

    def clean(self) -> None:
        typed = self._typed_prior()
        if sum(typed.values()) >= 100:
            raise forms.ValidationError(
                _("The priors must add up to less than 100, to leave some for the rest.")
            )

    def _typed_prior(self) -> dict[str, float]:
        typed = {label: self.cleaned_data.get(f"prior-{label}") for label in self._prior_labels}
        return {label: share for label, share in typed.items() if share is not None}

    def prior(self) -> Prior | None:
        """The typed shares. The other classes divide the rest in their own proportions."""
        typed = self._typed_prior()
        if not typed:
            return None
        rest = {label: share for label, share in self._own_prior.items() if label not in typed}
        scale = (100 - sum(typed.values())) / sum(rest.values())
        return typed | {label: share * scale for label, share in rest.items()}

    def decision_rule(self) -> Rule:
        rule = self._model.recipe.rule
        name, ratio, confidence = (self.cleaned_data[field] for field in ("rule", "ratio", "confidence"))
        if confidence is not None:
            rule = structs.replace(rule, name="confidence", confidence=confidence / 100)
        if ratio is not None:
            rule = structs.replace(rule, name="ratio", ratio=ratio)
        return structs.replace(rule, name=name or rule.name)
