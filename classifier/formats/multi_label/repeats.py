"""Files with one row for each label, in which a text with several labels is repeated."""

from array import array
from collections import defaultdict

import numpy as np

from classifier.common.messages import LabelSetMessage
from classifier.formats.events import Record
from classifier.formats.tables.label_sets.question import SHOWN_EXAMPLES, SeveralLabelsError, Sighting

_SAMPLED_TEXTS = 20_000
# Fewer repeats than these are taken for the slips that most single-label files have.
_MANY_TEXTS, _SHARE_OF_MANY = 10, 0.05
_FEW_TEXTS, _SHARE_OF_FEW = 3, 0.3


def text_key(record: Record) -> int:
    return hash((record.title, record.text)) if record.title else hash(record.text)


class RepeatSample:
    """Measures how many texts come with different labels, on a sample of texts that never grows large."""

    def __init__(self) -> None:
        # A text is in the sample if its hash has none of these bits.
        self.mask = 0
        self._first_labels: dict[tuple[int, int], str] = {}  # by the hashes of the text and the title
        self._repeated: set[tuple[int, int]] = set()
        self._examples: list[Sighting] = []
        self._file = ""

    def add(self, record: Record) -> None:
        """Note a record whose text is in the sample. The caller tests that, to spare most rows a call."""
        key = hash(record.text), hash(record.title)
        first_label = self._first_labels.setdefault(key, record.label)
        if first_label != record.label and key not in self._repeated:
            self._repeated.add(key)
            if len(self._examples) < SHOWN_EXAMPLES:
                self._examples.append(Sighting([first_label, record.label], record.text))
                self._file = self._file or record.file
        if len(self._first_labels) > _SAMPLED_TEXTS:
            self._halve()

    def _halve(self) -> None:
        self.mask = 2 * self.mask + 1
        self._first_labels = {
            (text, title): label
            for (text, title), label in self._first_labels.items()
            if not text & self.mask
        }
        self._repeated &= self._first_labels.keys()

    def ask_if_common(self) -> None:
        count = len(self._repeated)
        share = count / max(len(self._first_labels), 1)
        # Two classes are nearly always opposites, so a text that has both is a disagreement.
        has_many_labels = len(set(self._first_labels.values())) > 2
        are_many = has_many_labels and count >= _MANY_TEXTS and share >= _SHARE_OF_MANY
        if are_many or (count >= _FEW_TEXTS and share >= _SHARE_OF_FEW):
            raise SeveralLabelsError(
                LabelSetMessage.REPEATED_TEXTS, self._examples, file=self._file, share=f"{share:.0%}"
            )


class RepeatIndex:
    """Remembers each row's text and labels as numbers, in 16 bytes a row, to find the repeated texts."""

    def __init__(self) -> None:
        self._keys = array("q")
        self._files = array("i")
        self._cells = array("i")

    def add(self, record: Record, file_number: int, cell_number: int) -> None:
        self._keys.append(text_key(record))
        self._files.append(file_number)
        self._cells.append(cell_number)

    def repeated(self, file_numbers: list[int]) -> dict[int, set[int]]:
        """Return the cells of each text that these files give with different cells, by the text's key."""
        is_wanted = np.isin(self._files, file_numbers)
        keys = np.array(self._keys)[is_wanted]
        cells = np.array(self._cells)[is_wanted]
        order = np.argsort(keys)
        keys, cells = keys[order], cells[order]
        differs = (keys[1:] == keys[:-1]) & (cells[1:] != cells[:-1])
        is_repeated = np.isin(keys, keys[1:][differs])
        found = defaultdict(set)
        for key, cell in zip(keys[is_repeated].tolist(), cells[is_repeated].tolist(), strict=True):
            found[key].add(cell)
        return dict(found)
