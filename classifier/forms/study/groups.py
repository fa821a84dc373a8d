from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.forms.study.base import work_field
from classifier.forms.study.group_by import column_choices
from classifier.models import Project, RowCount
from classifier.models.cells import MAX_FILTER_LENGTH
from classifier.services.corpora.row_counts import by_single_label
from classifier.services.study.groups import Group


class GroupForm(forms.Form):
    work = work_field()
    first = forms.IntegerField(
        label=_("From chapter"),
        help_text=_("Count from 1, whatever the headings say."),
        required=False,
        min_value=1,
        max_value=10**6,
    )
    last = forms.IntegerField(label=_("To chapter"), required=False, min_value=1, max_value=10**6)
    label = forms.ChoiceField(label=_("Label"), required=False)
    column = forms.ChoiceField(label=_("Column"), required=False)
    value = forms.CharField(
        label=_("Values or ranges"),
        required=False,
        max_length=MAX_FILTER_LENGTH,
        widget=forms.TextInput({"placeholder": "1900–1917, 1920"}),
    )

    def __init__(self, data: Any, *, project: Project, **options: Any) -> None:
        super().__init__(data, **options)
        counts = by_single_label(RowCount.objects.filter(corpus__project=project))
        labels = sorted({name for name, _split in counts})
        self.columns = column_choices(project)
        self.fields["label"].choices = [("", _("Any")), *((name, name) for name in labels)]
        self.fields["column"].choices = [("", _("Any")), *self.columns.items()]

    def clean(self) -> None:
        if self.cleaned_data.get("value") and self.cleaned_data.get("column") == "":
            raise forms.ValidationError(_("Choose the column that should have this value."))

    def group(self) -> Group:
        return Group(**{name: self.cleaned_data[name] for name in GroupForm.base_fields})
