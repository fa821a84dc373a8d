from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.forms.lab.tables import SmoothingField

CLASSES = (0, 1)
MAX_WORDS = 12


class WordCounts(NamedTuple):
    word: str
    is_present: bool
    counts: list[int]


class CountsForm(forms.Form):
    """Two classes, and how many messages of each have each word."""

    smoothing = SmoothingField()

    def __init__(self, data: Any) -> None:
        super().__init__(_example() if data is None else data)
        for column in CLASSES:
            self._add(f"class{column}", forms.CharField(label=_("Class"), max_length=30))
            self._add(f"size{column}", _count(_("Messages"), least=1, required=True))
        for row in range(MAX_WORDS):
            self._add(f"word{row}", forms.CharField(label=_("Word"), max_length=30, required=False))
            self._add(f"present{row}", forms.BooleanField(label=_("In the new message"), required=False))
            for column in CLASSES:
                self._add(
                    f"count{row}_{column}", _count(_("Messages with the word"), least=0, required=False)
                )

    def _add(self, name: str, field: forms.Field) -> None:
        field.widget.attrs["aria-label"] = field.label
        self.fields[name] = field

    def pair(self, name: str) -> list[forms.BoundField]:
        return [self[f"{name}{column}"] for column in CLASSES]

    def lines(self) -> list[list[forms.BoundField]]:
        """Return the fields of the words so far, and two lines for more."""
        used = max((row + 1 for row in range(MAX_WORDS) if self.data.get(f"word{row}")), default=0)
        return [
            [self[f"word{row}"], *self.pair(f"count{row}_"), self[f"present{row}"]]
            for row in range(min(used + 2, MAX_WORDS))
        ]

    def head(self) -> list[list[forms.BoundField]]:
        return [self.pair("class"), self.pair("size")]

    def clean(self) -> None:
        if self.errors:
            return
        for word, _is_present, counts in self.words():
            for column, count in enumerate(counts):
                size = self.cleaned_data[f"size{column}"]
                if count > size:
                    raise forms.ValidationError(
                        _("“%(word)s” cannot be in %(count)s messages of a class that has %(size)s."),
                        params={"word": word, "count": count, "size": size},
                    )

    def words(self) -> list[WordCounts]:
        given = self.cleaned_data
        words = []
        for row in range(MAX_WORDS):
            if given[f"word{row}"]:
                counts = [given[f"count{row}_{column}"] or 0 for column in CLASSES]
                words.append(WordCounts(given[f"word{row}"], given[f"present{row}"], counts))
        return words


def _count(label: Any, *, least: int, required: bool) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=10**9, required=required)


def _example() -> dict[str, Any]:
    classes = {"class0": str(_("spam")), "class1": str(_("ham")), "size0": 4, "size1": 6}
    first_word = {"word0": "免费", "count0_0": 3, "count0_1": 1, "present0": "on"}
    second_word = {"word1": "中奖", "count1_0": 3, "count1_1": 0, "present1": "on"}
    return {"smoothing": 1, **classes, **first_word, **second_word}
