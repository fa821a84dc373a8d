from hashlib import sha256
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from msgspec import structs

from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Prior, Rule
from classifier.engine.text.positions import TITLE_END, titled
from classifier.forms.fields import LimitedTextField
from classifier.forms.training.rules import RuleForm

# A prior typed class by class stops being usable beyond this.
_MAX_PRIOR_FIELDS = 12
_MAX_TITLE_LENGTH = 1_000


class TextForm(forms.Form):
    text = LimitedTextField(label=_("Text"), required=False)
    title = forms.CharField(label=_("Title (optional)"), required=False, max_length=_MAX_TITLE_LENGTH)

    def __init__(self, data: Any) -> None:
        if data and TITLE_END in data.get("text", ""):  # A report sends a row's title and text as one.
            title, _end, text = data["text"].partition(TITLE_END)
            data = {**data.dict(), "title": title[:_MAX_TITLE_LENGTH], "text": text}
        super().__init__(data)

    def whole_text(self) -> str:
        return titled(self.cleaned_data["title"], self.cleaned_data["text"])


class ClassifyForm(TextForm, RuleForm):
    """A blank setting means the model's own, which shows as its placeholder."""

    def __init__(self, data: Any, *, model: Model) -> None:
        super().__init__(data)
        self._model = model
        rule = model.recipe.rule
        placeholders = {
            "ratio": rule.ratio,
            "confidence": 100 * rule.confidence,
            "k": rule.k,
            "votes": rule.votes,
        }
        for name, value in placeholders.items():
            self.fields[name].widget.attrs["placeholder"] = f"{value:.12g}"
        targets = [("", _("Automatic")), *((label, label) for label in model.labels)]
        self.fields["target"].widget = forms.Select(choices=targets)
        self._model_prior = dict(zip(model.labels, 100 * 2 ** model.prior_bits(), strict=True))
        # The last class takes whatever share the others leave.
        self._prior_labels = model.labels[:-1] if len(model.labels) <= _MAX_PRIOR_FIELDS else ()
        for label in self._prior_labels:
            self.fields[f"prior-{label}"] = forms.FloatField(
                label=_("Prior for %(label)s (%%)") % {"label": label},
                required=False,
                min_value=0.0001,
                max_value=99.9999,
                help_text=_("How much of your text you expect to be in this class, before reading it."),
                widget=forms.NumberInput({"placeholder": f"{self._model_prior[label]:.4g}"}),
            )

    def prior_fields(self) -> list[forms.BoundField]:
        return [self[f"prior-{label}"] for label in self._prior_labels]

    def clean(self) -> None:
        super().clean()
        typed = self._typed_prior()
        if sum(typed.values()) >= 100:
            raise forms.ValidationError(
                _("The priors must add up to less than 100, to leave some for the rest.")
            )

    def _typed_prior(self) -> dict[str, float]:
        typed = {label: self.cleaned_data.get(f"prior-{label}") for label in self._prior_labels}
        return {label: share for label, share in typed.items() if share is not None}

    def prior(self) -> Prior | None:
        """Return the typed shares. The other classes divide the rest in their own proportions."""
        typed = self._typed_prior()
        if not typed:
            return None
        rest = {label: share for label, share in self._model_prior.items() if label not in typed}
        scale = (100 - sum(typed.values())) / sum(rest.values())
        return typed | {label: share * scale for label, share in rest.items()}

    def decision_rule(self) -> Rule:
        return structs.replace(self._model.recipe.rule, **self.rule_changes())

    def unused_fields(self) -> list[Any]:
        return self.unused_by(self.decision_rule().name) if self.is_valid() else []

    def is_adjusted(self) -> bool:
        return self.is_valid() and bool(self._typed_prior() or self.rule_changes())

    def clean_target(self) -> str:
        """Forget a class that was chosen under another model."""
        return self.cleaned_data["target"] if self.cleaned_data["target"] in self._model.labels else ""


class MultiLabelClassifyForm(TextForm):
    """A label's button sends `label`. The result sends that choice back, for a reload or another model."""

    label = forms.CharField(required=False)
    shown_label = forms.CharField(required=False)
    shown_for = forms.CharField(required=False)  # the digest of the text that it was shown for

    def text_digest(self) -> str:
        return sha256(self.whole_text().encode(errors="surrogatepass")).hexdigest()[:16]

    def chosen_label(self) -> str:
        """Return the label to explain, or "" for the likeliest. A choice does not outlast its text."""
        if self.cleaned_data["label"]:
            return self.cleaned_data["label"]
        return (
            self.cleaned_data["shown_label"] if self.cleaned_data["shown_for"] == self.text_digest() else ""
        )

    def has_single_label_settings(self) -> bool:
        """Say whether a prior or a decision rule was sent, as it is on changing from a single-label model."""
        names = [name for name in self.data if name in RuleForm.declared_fields or name.startswith("prior-")]
        return any(self.data[name] for name in names)
