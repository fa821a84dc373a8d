"""The columns in which an export marks its model-labelled and picked rows."""

import re

from classifier.formats.events import Record
from classifier.formats.tables.column_names import fold

LABELLER_COLUMN = "labelled_by"
PICKED_COLUMN = "was_picked"
PICKED_CELL = "yes"  # Excel would turn "true" into a word of its own language.

# These two match the columns' folded names. An export adds a number, as in labelled_by_2,
# to a name that a kept column has taken.
_LABELLER_NAME = re.compile(r"labelled[ _]by(_\d+)?")
_PICKED_NAME = re.compile(r"was[ _]picked(_\d+)?")
# Matches a labeller that is a model, such as "model: Reviews", and captures its name.
_MODEL_CELL = re.compile(r"(?is)model\s*[:：]\s*(.*)")
_OWN_NAMES = "label", "labels"  # of an export's first column
_NOT_PICKED = {"", "no", "n", "false", "0", "0.0", "否"}


def model_cell(name: str) -> str:
    return f"model: {name}"


def is_labeller_column(name: str) -> bool:
    return bool(_LABELLER_NAME.fullmatch(fold(name)))


class MarkColumns:
    """Finds a table's columns of marks, and reads each row's marks from them."""

    def __init__(self, header: list[str], roles: dict[str, int]) -> None:
        names = {place: fold(name) for place, name in enumerate(header) if place not in roles.values()}
        self.labellers = [place for place, name in names.items() if _LABELLER_NAME.fullmatch(name)]
        self.picked = [place for place, name in names.items() if _PICKED_NAME.fullmatch(name)]
        # Rows that were saved from the API have `split` and `labeller` instead of `labelled_by`.
        places = {name: place for place, name in names.items()}
        self._api_labeller = places.get("labeller")
        self._api_split = None if self._api_labeller is None else places.get("split")
        self.places = {*self.labellers, *self.picked}
        if self._api_split is not None:
            self.places.add(self._api_split)
        # The marks are about the export's own labels, and not about another column that was chosen instead.
        is_own_column = "label" in roles and fold(header[roles["label"]]) in _OWN_NAMES
        has_own_column = not places.keys().isdisjoint(_OWN_NAMES)
        self.are_about_labels = is_own_column or ("label" in roles and not has_own_column)

    def marked(self, record: Record, cells: list[str], kept: dict[int, str]) -> Record:
        """Return the record with its marks. A cell that became a mark is no longer a kept column's."""
        if not record.is_labelled:
            return record
        was_picked = any(cells[place].strip().casefold() not in _NOT_PICKED for place in self.picked)
        model, used = self._model(cells)
        if model is None and not was_picked:
            return record
        used_names = {kept.get(place) for place in used}
        columns = {name: cell for name, cell in record.columns.items() if name not in used_names}
        return record._replace(model=model, was_picked=was_picked, columns=columns)

    def _model(self, cells: list[str]) -> tuple[str | None, list[int]]:
        """Return the name of the model that gave the label, if one did, and the places that say so."""
        split_at = self._api_split
        labeller_at = self._api_labeller
        if split_at is not None and labeller_at is not None and fold(cells[split_at]) == "model":
            return cells[labeller_at].strip(), [split_at, labeller_at]
        for place in reversed(self.labellers):  # The last column is the newest.
            cell = cells[place].strip()
            if cell:
                model = _MODEL_CELL.fullmatch(cell)
                return (model[1], [place]) if model else (None, [])
        return None, []
