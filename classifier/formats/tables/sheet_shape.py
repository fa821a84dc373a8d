"""How a sheet is laid out, for comparing it with the other sheets of its workbook."""

import re
from collections.abc import Iterator

from classifier.formats.events import Layout
from classifier.formats.plan import Plan
from classifier.formats.tables.column_names import fold, is_short_phrase
from classifier.formats.tables.numbers import looks_numeric
from classifier.formats.tables.rows import Row
from classifier.formats.tables.table import TableHead

# Matches the folded name or title of a sheet that is about the data, such as 填写说明, 成绩汇总表 or Notes.
ABOUT_THE_DATA = re.compile(
    r"(.{0,12}([说說]明|[备備][注註]|[汇匯彙][总總]|[统統][计計]|目[录錄]|名[单單]|[须須]知|注意事[项項]|"
    r"[评評]分[标標][准準]|[合总總][计計]|封面)表?|"
    r"(.* )?(notes?|read ?me|summary|instructions?|about|legend|totals?))"
    r"[ \d():]*"
)
_LONGEST_NAME = 5  # of a column of texts, when little else shows that the row is a header


class SheetShape:
    """Describes a sheet's columns. Making one raises InputError if the sheet has no column of texts."""

    def __init__(self, rows: Iterator[Row], layout: Layout, plan: Plan) -> None:
        head = TableHead(rows, layout, plan)
        self.columns = columns = head.columns
        self.roles = columns.assign(plan.options)
        self.text_place = self.roles["text"]
        self.text_name = columns.header[self.text_place]
        self.has_header = any(columns.header)
        self.may_have_header = self.has_header or bool(head.notices)
        self.first_line, first_cells = head.sample[0]
        self.first_row = [fold(cell) for cell in first_cells]
        self.filled_places = [place for place, values in enumerate(columns.values) if values]
        texts = columns.values[self.text_place]
        self.has_sentences = 3 * sum(not is_short_phrase(text) for text in texts) > len(texts)

    @property
    def weight(self) -> int:
        return self.columns.weight(self.text_place)

    def has_title_of_notes(self) -> bool:
        """Say whether the texts stand under a name such as 说明."""
        texts = self.columns.values[self.text_place]
        return bool(ABOUT_THE_DATA.fullmatch(fold(self.text_name or "".join(texts[:1]))))

    def shares_header_with(self, other: "SheetShape") -> bool:
        """Say whether the first row is a header of unknown names, as it is if another sheet opens with it."""
        row = self.first_row
        if self.has_header or self.columns.row_count < 2 or not all(map(is_short_phrase, row)):
            return False
        other_row = list(map(fold, other.columns.header)) if other.has_header else other.first_row
        shared = [
            place
            for place, (name, other_name) in enumerate(zip(row, other_row, strict=False))
            if name and name == other_name and not looks_numeric(name) and self._is_only_at_top(place)
        ]
        if shared == self.filled_places:
            return self.has_sentences or len(shared) > 1
        has_short_name = len("".join(row[self.text_place : self.text_place + 1])) <= _LONGEST_NAME
        return self.has_sentences and has_short_name and 2 * len(shared) >= len(self.filled_places)

    def is_like(self, data: "SheetShape") -> bool:
        """Say whether this sheet is laid out as a sheet of data is, whatever it calls its texts."""
        if self.has_header and self.columns.header == data.columns.header:
            return True
        if self.has_sentences != data.has_sentences or self.has_title_of_notes():
            return False
        has_same_places = (self.text_place, self.filled_places) == (data.text_place, data.filled_places)
        if self.has_header and data.has_header:
            if self.has_sentences:
                return has_same_places or bool(self._other_names() & data._other_names())
            return has_same_places and self._other_names() == data._other_names()
        if data.has_header and not self.may_have_header:
            # Notes have no header either, but they have one column, or explain the data's columns by name.
            cells = {fold(cell) for values in self.columns.values for cell in values}
            if len(self.filled_places) == 1 or not cells.isdisjoint(map(fold, data.columns.header)):
                return False
        return has_same_places

    def _other_names(self) -> set[str]:
        return set(map(fold, self.columns.header)) - {fold(self.text_name), ""}

    def _is_only_at_top(self, place: int) -> bool:
        """Say whether the first row's cell comes only once in its column, as a name does and no label."""
        return list(map(fold, self.columns.values[place])).count(self.first_row[place]) == 1
