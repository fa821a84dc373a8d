"""The forms of the queue's Seed words page."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.common.errors import InputError
from classifier.formats.seed_words.lines import as_box, require_clear_phrases, words_of
from classifier.forms.cards import IdField
from classifier.forms.fields import LimitedTextField
from classifier.models import Label, Project, WordList
from classifier.services.labelling.seed_words import Edit


class SeedWordsForm(forms.Form):
    """Has a box for each class. The page carries what each box held, so that only the changes are saved."""

    list_id = IdField(widget=forms.HiddenInput, required=False)
    original_boxes = forms.JSONField(widget=forms.HiddenInput, required=False)
    # The proposal that was pressed, as its class's id, a colon and the word.
    add = forms.RegexField(r"^\d{1,18}:.", required=False)

    def __init__(
        self,
        data: Any,
        *,
        classes: Sequence[Label],
        merged_ids: Mapping[int | None, int],
        words: Mapping[str, list[str]],
        list_id: int | None,
    ) -> None:
        boxes = {_box_name(label.pk): as_box(words.get(label.name, [])) for label in classes}
        super().__init__(data, initial={**boxes, "original_boxes": boxes, "list_id": list_id})
        self._classes = classes
        self._merged_ids = merged_ids
        for label in classes:
            field = LimitedTextField(label=label.name, rows=1, required=False)
            field.widget.attrs["autocomplete"] = "off"
            self.fields[_box_name(label.pk)] = field
        # A page that was opened before a merge still sends the merged class's box.
        for label_id in merged_ids:
            if data and _box_name(label_id) in data:
                self.fields[_box_name(label_id)] = LimitedTextField(required=False)

    def box_of(self, label: Label) -> forms.BoundField:
        return self[_box_name(label.pk)]

    def clean(self) -> None:
        for label in self._classes:
            try:
                require_clear_phrases([self.cleaned_data.get(_box_name(label.pk), "")])
            except InputError as error:
                self.add_error(_box_name(label.pk), error.message.render(gettext))

    def edits(self) -> dict[str, Edit]:
        """Return each class's words as the page had them, and as they were sent."""
        originals = self.cleaned_data["original_boxes"]
        if not isinstance(originals, dict):
            originals = {}
        pressed_id, _colon, pressed_word = self.cleaned_data["add"].partition(":")
        edits = {label.name: Edit([], []) for label in self._classes}
        names = {label.pk: label.name for label in self._classes}
        for label_id in [*names, *self._merged_ids]:
            box = _box_name(label_id)
            name = names.get(self._merged_ids.get(label_id, label_id or 0))
            if name and box in self.data:
                edits[name].before.extend(words_of(str(originals.get(box, ""))))
                edits[name].after.extend(words_of(self.cleaned_data[box]))
                if pressed_id == str(label_id):
                    edits[name].after.append(pressed_word)
        return edits

    def carry_over_to(self, list_id: int | None) -> None:
        """Let the typed words be added to another list when the form is sent again."""
        self.data = {**dict(self.data.items()), "list_id": list_id or "", "original_boxes": "{}"}


def _box_name(label_id: int | None) -> str:
    return f"words-{label_id}"


class SeedListForm(forms.Form):
    word_list = forms.ModelChoiceField(
        WordList.objects.none(), label=_("Word list"), required=False, empty_label=_("None")
    )

    def __init__(self, data: Any, *, project: Project, chosen: WordList | None) -> None:
        super().__init__(data, initial={"word_list": chosen})
        self.lists = project.word_lists.filter(kind=WordList.Kind.SEED_WORDS).defer("words")
        self.fields["word_list"].queryset = self.lists
