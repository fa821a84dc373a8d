"""Which columns of a table hold the text, the label, the title and the source."""

from collections import Counter

from classifier.common.errors import InputError
from classifier.common.messages import TableMessage
from classifier.formats.options import NO_COLUMN, ReadOptions
from classifier.formats.tables.column_names import (
    BOOKKEEPING,
    NUMBER,
    fold,
    is_short_phrase,
    parallel_pair,
    role_of,
    text_weight,
)

FEW_ROWS = 10


class Columns:
    """A table's columns, judged from its header (which may be empty) and its first rows."""

    def __init__(self, file: str, header: list[str], rows: list[list[str]], width: int) -> None:
        self.file = file
        self.header = (header + [""] * width)[:width]
        # A line that lacks its separator would look like one very long label.
        rows = [row for row in rows if len(row) > 1] or rows if width > 1 else rows
        self.values = [[row[n] for row in rows if n < len(row) and row[n]] for n in range(width)]
        self.row_count = len(rows)
        counts = Counter(map(fold, self.header))
        # A column goes by its name where that is enough to find it again, and else by its number.
        self.names = tuple(
            name if name.strip(NO_COLUMN) and not name.isdecimal() and counts[fold(name)] == 1 else str(n + 1)
            for n, name in enumerate(self.header)
        )

    def assign(self, options: ReadOptions) -> dict[str, int]:
        """Each role's column: the user's choice, else a known name. The text is found in any case."""
        chosen = options.columns
        roles = {role: self.find(name) for role, name in chosen.items() if name != NO_COLUMN}
        if list(roles.values()).count(roles.get("text", -1)) > 1:
            raise InputError(TableMessage.TEXT_COLUMN_SHARED)
        known = sorted(
            (found, n) for n, name in enumerate(self.header) if (found := role_of(name, loosely=True))
        )
        for (role, _), column in known:
            if (
                role not in chosen
                and column not in roles.values()
                and not (role == "text" and self._is_rating(column))
            ):
                roles.setdefault(role, column)
        if "text" not in roles:
            roles["text"] = self._guess_text(roles, chosen)
            roles = {role: n for role, n in roles.items() if role == "text" or n != roles["text"]}
        return roles

    def label_candidates(self, roles: dict[str, int]) -> list[int]:
        """The unused columns whose values look like labels."""
        unused = [n for n in self._guessable() if n not in roles.values()]
        short = [n for n in unused if _could_be_labels(self.values[n])]
        repeating = [n for n in short if len(set(self.values[n])) <= 0.8 * len(self.values[n])]
        # Remarks are filled in here and there, and labels nearly everywhere.
        filled = [n for n in repeating if 2 * len(self.values[n]) > self.row_count]
        found = filled or repeating or (short if self.row_count <= FEW_ROWS or not any(self.header) else [])
        named = [n for n in found if not all(map(NUMBER.fullmatch, self.values[n]))]
        is_coded_twice = len(named) == 1 and all(
            _are_alike(self.values[named[0]], self.values[n]) for n in found
        )
        return named if is_coded_twice else found

    def parallel(self, *, any_names: bool) -> list[int]:
        """Columns of texts side by side, each of which is a class."""
        pair = parallel_pair(self.header)
        places = pair or [n for n in self._guessable() if any_names and self.header[n]]
        texts = [n for n in places if _are_texts(self.values[n])]
        known = (role_of(name, loosely=True) for n, name in enumerate(self.header) if n not in pair)
        has_roles = any(role and role[0] in ("text", "label") for role in known)
        return texts if len(texts) > 1 and (any_names or not has_roles) else []

    def unused(self, roles: dict[str, int]) -> list[int]:
        return [n for n in self._guessable() if n not in roles.values() and not _counts_rows(self.values[n])]

    def _is_rating(self, column: int) -> bool:
        """评价 or `review` may head a column of stars, or of 好 and 差, beside the sentences."""
        values = self.values[column]
        is_coded = all(map(NUMBER.fullmatch, values)) or (
            _could_be_labels(values) and 3 * len(set(values)) <= len(values)
        )
        weights = {n: sum(map(text_weight, set(self.values[n]))) for n in self._guessable()}
        others = (weight for n, weight in weights.items() if n != column and not role_of(self.header[n]))
        return bool(values) and is_coded and max(others, default=0) > weights.get(column, 0)

    def _guessable(self) -> list[int]:
        has_header = any(self.header)
        return [
            n
            for n, name in enumerate(self.header)
            if self.values[n] and (name or not has_header) and not BOOKKEEPING.fullmatch(fold(name))
        ]

    def find(self, name: str) -> int:
        if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(self.header):
            return int(name) - 1
        for column, own in enumerate(self.header):
            if fold(own) == fold(name):
                return column
        raise InputError(
            TableMessage.NO_SUCH_COLUMN, file=self.file, column=name, columns=", ".join(self.names)
        )

    def _guess_text(self, roles: dict[str, int], chosen: dict[str, str]) -> int:
        # A table of headlines has only a title.
        taken = {n for role, n in roles.items() if role != "title" or role in chosen}
        weights = {n: sum(map(text_weight, set(self.values[n]))) for n in self._guessable() if n not in taken}
        if (not any(weights.values()) and len(self.header) > 1) or not weights or "text" in chosen:
            raise InputError(TableMessage.NO_TEXT_COLUMN, file=self.file, columns=", ".join(self.names))
        return max(weights, key=lambda n: (weights[n], n))


def _could_be_labels(values: list[str]) -> bool:
    return sum(map(is_short_phrase, values)) >= 0.9 * len(values) and not _counts_rows(values)


def _are_texts(values: list[str]) -> bool:
    weights = list(map(text_weight, set(values)))
    return sum(weights) > 2 * len(weights) and 2 * len(weights) > len(values)


def _are_alike(names: list[str], codes: list[str]) -> bool:
    """Whether two columns part the rows in the same way, as a class's name and its number do."""
    return len(names) == len(codes) and (
        len(set(names)) == len(set(codes)) == len(set(zip(names, codes, strict=True))) <= 0.8 * len(names)
    )


def _counts_rows(values: list[str]) -> bool:
    return len(values) > 4 and len(set(values)) == len(values) and all(map(NUMBER.fullmatch, values))
