from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
from classifier.forms.training.rules import PercentField
from classifier.models import Project
from classifier.workflows.annotating.annotations import AnnotationParams


class BatchUploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_(
            "A table (Excel, CSV, JSON, Parquet), a text (txt, docx, EPUB, HTML), or a zip of these."
        ),
    )
    model = forms.ChoiceField(label=_("Model"))

    def __init__(self, data: Any, files: Any, *, project: Project, built_in: dict[str, str]) -> None:
        super().__init__(data, files)
        stored = {str(model.pk): str(model) for model in project.trained_models.all()}
        self.fields["model"].choices = stored | built_in


class BatchChoicesForm(forms.Form):
    keep = forms.TypedChoiceField(label=_("Rows to keep"), required=False, empty_value=None)
    min_probability = PercentField(
        label=_("Probability threshold (%)"),
        help_text=_("Leave it empty to keep the rows that the model decides."),
    )
    bare = forms.BooleanField(label=_("Only filter: add no columns"), required=False)

    keep_wording = _("Only %(label)s")
    adds_shares = True

    def __init__(self, data: Any, *, labels: Sequence[str], last: AnnotationParams) -> None:
        percent = "" if last.min_probability is None else f"{last.min_probability * 100:.10g}"
        initial = {"keep": last.keep, "min_probability": percent, "bare": not last.add_columns}
        super().__init__(data, initial=initial)
        self.fields["keep"].choices = [
            ("", _("All rows")),
            *((label, self.keep_wording % {"label": label}) for label in labels),
        ]

    def params(self) -> AnnotationParams:
        chosen = self.cleaned_data
        return AnnotationParams(
            chosen["keep"], chosen["min_probability"], add_columns=not chosen["bare"], shares=self.adds_shares
        )


class MultiLabelChoicesForm(BatchChoicesForm):
    min_probability = PercentField(
        label=_("Probability threshold (%)"),
        help_text=_("Leave it empty to keep the rows to which the model gives that label."),
    )

    keep_wording = _("Rows that have %(label)s")
    adds_shares = False


def choices_form(data: Any, model: AnyModel | None, last: AnnotationParams) -> BatchChoicesForm:
    """Return the form that suits the file's model, which may have been deleted. It shows the last choices."""
    form = MultiLabelChoicesForm if isinstance(model, MultiLabelModel) else BatchChoicesForm
    return form(data, labels=model.labels if model else (), last=last)
