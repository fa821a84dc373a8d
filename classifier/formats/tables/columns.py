"""Which columns of a table hold the text, the label, the title and the source."""

import re
from collections import Counter
from collections.abc import Iterator

from classifier.common.errors import InputError
from classifier.common.messages import TableMessage
from classifier.formats.options import NO_COLUMN, ReadOptions
from classifier.formats.tables.cells import padded
from classifier.formats.tables.column_names import (
    BOOKKEEPING,
    KnownName,
    are_numbers,
    fold,
    fold_path,
    is_provenance,
    is_short_phrase,
    parallel_pair,
    role_of,
    text_weight,
)

FEW_ROWS = 10
_PEOPLE = {"姓名", "学号", "學號", "学生", "學生"}  # Such a column is no label unless its values repeat.
# Matches a name of two or three characters that opens with a common surname, in either script.
_PERSONAL_NAME = re.compile(
    "[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林高罗羅郑鄭梁谢謝宋唐许許韩韓邓鄧冯馮曹彭曾肖萧蕭田董"
    "潘袁蔡蒋蔣余于杜叶葉程魏苏蘇吕呂丁任卢盧姚沈钟鍾姜崔谭譚陆陸范汪廖石贾賈夏韦韋傅方邹鄒孟熊秦邱江尹薛阎閻段雷"
    "侯龙龍史陶黎贺賀顾顧毛郝龚龔邵万萬钱錢严嚴戴莫孔汤湯][\u4e00-\u9fff]{1,2}"
)


class Columns:
    """Judges a table's columns from its header, which may be empty, and its first rows."""

    def __init__(self, file: str, header: list[str], rows: list[list[str]], width: int) -> None:
        self.file = file
        self.header = padded(header, width)
        if width > 1:  # A line that lacks its separator would look like one very long label.
            rows = [row for row in rows if len(row) > 1] or rows
        # Each column's values are its cells that are not empty.
        self.values = [
            [row[column] for row in rows if column < len(row) and row[column]] for column in range(width)
        ]
        self.row_count = len(rows)
        self.names = _usable_names(self.header)

    def assign(self, options: ReadOptions) -> dict[str, int]:
        """Return each role's column: the user's choice, or else a known name. The text may be guessed."""
        chosen = options.columns
        roles = {role: self.find(name) for role, name in chosen.items() if name != NO_COLUMN}
        if "text" in roles and list(roles.values()).count(roles["text"]) > 1:
            raise InputError(TableMessage.TEXT_COLUMN_SHARED)
        for known, column in sorted(self._known_names()):
            if known.role in chosen or column in roles.values():
                continue
            if known.role != "text" or not self._is_rating(column):
                roles.setdefault(known.role, column)
        if "text" not in roles:
            text_column = self._guess_text(roles, chosen)
            roles = {role: column for role, column in roles.items() if column != text_column}
            roles["text"] = text_column
        return roles

    def label_candidates(self, roles: dict[str, int]) -> list[int]:
        """Return the unused columns whose values look like labels."""
        values = self.values
        taken = {*roles.values(), *self.provenance()}
        unused = [column for column in self._guessable() if column not in taken]
        short = [column for column in unused if _could_be_labels(values[column])]
        repeating = [column for column in short if _repeat(values[column])]
        # Remarks are filled in here and there, and labels nearly everywhere.
        filled = [column for column in repeating if len(values[column]) > self.row_count / 2]
        candidates = filled or repeating
        if not candidates and (self.row_count <= FEW_ROWS or not any(self.header)):
            candidates = [column for column in short if fold(self.header[column]) not in _PEOPLE]
        # A table may give each class twice, by its name and by its number.
        worded = [column for column in candidates if not are_numbers(values[column])]
        if len(worded) == 1 and all(_are_alike(values[worded[0]], values[column]) for column in candidates):
            return worded
        return candidates

    def tells_rows_apart(self, column: int) -> bool:
        """Say whether a column names each row, as pupils' names do, and so cannot hold classes.

        In a table of a few rows the classes need not repeat either, so there only personal names count.
        """
        values = self.values[column]
        if _repeat(values):
            return False
        name_count = sum(bool(_PERSONAL_NAME.fullmatch(value)) for value in values)
        return len(values) > FEW_ROWS or (len(values) > 1 and name_count > len(values) / 2)

    def provenance(self) -> list[int]:
        """Return the columns that say where documents come from, such as the year or the journal."""
        return [
            column for column in self._guessable() if is_provenance(self.header[column], self.values[column])
        ]

    def parallel(self, *, any_names: bool) -> list[int]:
        """Return the columns of texts side by side, each of which is a class.

        Unless `any_names` is set, they must be named as an original and its translation.
        """
        pair = parallel_pair(self.header)
        candidates = pair
        if any_names and not pair:
            candidates = [column for column in self._guessable() if self.header[column]]
        texts = [column for column in candidates if _are_texts(self.values[column])]
        other_roles = {known.role for known, column in self._known_names() if column not in pair}
        if len(texts) > 1 and (any_names or other_roles.isdisjoint({"text", "label"})):
            return texts
        return []

    def unused(self, roles: dict[str, int]) -> list[int]:
        """Return the columns that have no role, and hold more than bookkeeping."""
        return [
            column
            for column in self._guessable()
            if column not in roles.values() and not _counts_rows(self.values[column])
        ]

    def find(self, name: str) -> int:
        """Return the place of the column with this name, or with this number from 1."""
        if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(self.header):
            return int(name) - 1
        for column, heading in enumerate(self.header):
            if fold_path(heading) == fold_path(name):
                return column
        raise InputError(
            TableMessage.NO_SUCH_COLUMN, file=self.file, column=name, columns=", ".join(self.names)
        )

    def weight(self, column: int) -> int:
        """Return how much running text a column holds, counting a repeated value once."""
        return sum(map(text_weight, set(self.values[column])))

    def _known_names(self) -> Iterator[tuple[KnownName, int]]:
        """Yield what each known name in the header stands for, with its column."""
        for column, name in enumerate(self.header):
            known = role_of(name, loosely=True)
            if known:
                yield known, column

    def _is_rating(self, column: int) -> bool:
        """Say whether a column named 评价 or `review` holds stars, or 好 and 差, beside the sentences."""
        if fold(self.header[column]) in ("text", "文本"):
            return False
        values = self.values[column]
        are_few_labels = _could_be_labels(values) and len(set(values)) <= len(values) / 3
        if not values or not (are_numbers(values) or are_few_labels):
            return False
        weights = {other: self.weight(other) for other in self._guessable()}
        rating_weight = weights.pop(column, 0)
        return any(
            weight > rating_weight and not role_of(self.header[other]) for other, weight in weights.items()
        )

    def _guessable(self) -> list[int]:
        """Return the columns that may be given a role by their values."""
        has_header = any(self.header)
        return [
            column
            for column, name in enumerate(self.header)
            if self.values[column] and (name or not has_header) and not BOOKKEEPING.fullmatch(fold(name))
        ]

    def _guess_text(self, roles: dict[str, int], chosen: dict[str, str]) -> int:
        """Return the column with the most running text, and the last of them if several have as much."""
        # A table of headlines has only a title.
        taken = {column for role, column in roles.items() if role != "title" or role in chosen}
        weights = {column: self.weight(column) for column in self._guessable() if column not in taken}
        has_no_text = len(self.header) > 1 and not any(weights.values())
        if has_no_text or not weights or "text" in chosen:
            raise InputError(TableMessage.NO_TEXT_COLUMN, file=self.file, columns=", ".join(self.names))
        return max(weights, key=lambda column: (weights[column], column))


def _usable_names(header: list[str]) -> tuple[str, ...]:
    """Return each column's name where that is enough to find it again, and else its number."""
    uses = Counter(map(fold, header))
    return tuple(
        name if name.strip(NO_COLUMN) and not name.isdecimal() and uses[fold(name)] == 1 else str(number)
        for number, name in enumerate(header, 1)
    )


def _could_be_labels(values: list[str]) -> bool:
    return sum(map(is_short_phrase, values)) >= 0.9 * len(values) and not _counts_rows(values)


def _repeat(values: list[str]) -> bool:
    return len(set(values)) <= 0.8 * len(values)


def _are_texts(values: list[str]) -> bool:
    """Say whether the values are mostly different, and more than numbers or codes."""
    distinct = set(values)
    return sum(map(text_weight, distinct)) > 2 * len(distinct) and len(distinct) > len(values) / 2


def _are_alike(names: list[str], codes: list[str]) -> bool:
    """Say whether two columns part the rows in the same way, as a class's name and its number do."""
    if len(names) != len(codes):
        return False
    pairs = set(zip(names, codes, strict=True))
    return len(set(names)) == len(set(codes)) == len(pairs) and len(pairs) <= 0.8 * len(names)


def _counts_rows(values: list[str]) -> bool:
    """Say whether the values are numbers that all differ, as the rows' own numbers do."""
    return len(values) > 4 and len(set(values)) == len(values) and are_numbers(values)
