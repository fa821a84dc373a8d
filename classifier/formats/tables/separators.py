"""Whether a text file is a table, and what separates its cells."""

import csv
import re
from collections import Counter
from itertools import islice

from classifier.common.errors import InputError
from classifier.common.messages import TableMessage
from classifier.formats.files.text_file import TextFile
from classifier.formats.plan import Plan
from classifier.formats.tables.column_names import SPLIT_NAMES, fold, is_short_phrase, role_of
from classifier.formats.tables.header import count_title_rows, count_wide_rows, find_named_header
from classifier.formats.tables.label_sets.splitting import holds_lists

SEPARATORS = "\t,;|，"
TABLE_SUFFIXES = {".csv": ",", ".tsv": "\t"}
SPELLED_OUT = {"\\t": "\t", "tab": "\t", "space": " "}
# Matches a first line that tells Excel the separator, such as sep=; does.
EXCEL_HINT = re.compile(r'(?i)"?sep=([^"\r\n])"?[\r\n]')
# Matches a comma between digits, as in 1,5.
DECIMAL_COMMA = re.compile(r"\d,\d")
MAX_SEPARATOR_LENGTH = 20
# Matches a separator of several characters, such as _!_, ||| or [SEP].
LONG_SEPARATOR = re.compile(r"(?i)\[sep\]|<sep>|(?!!!|__)[_!|#@:;~^$=+&%]{2,9}|---+")
# Matches what parts the words of a file's name, such as the _ of news_train.
_WORD_BREAK = re.compile(r"[\W_]")
SAMPLE_LINES = 200
SAMPLE_CELLS = 200


def find_separator(file: TextFile, plan: Plan) -> str | None:
    """Return the separator, or None for plain text."""
    if plan.options.separator:
        return _given(plan.options.separator)
    hint = EXCEL_HINT.match(file.head)
    if hint:
        return hint[1]
    tables = {mark: _split(file, mark) for mark in SEPARATORS if mark in file.head}
    is_table = file.suffix in TABLE_SUFFIXES or bool(plan.options.header_row)
    name_counts = {
        mark: _count_header_names(rows, plan, expect_table=is_table or mark == "\t")
        for mark, rows in tables.items()
    }
    if any(name_counts.values()):
        return max(name_counts, key=lambda mark: name_counts[mark])
    if not plan.has_texts:
        return _long_separator(file) or _commonest(tables, SEPARATORS) or " "
    if not is_table and _may_be_dialogue(file, plan, tables.get("\t", [])):
        return None
    for mark, rows in tables.items():
        # Without a header, a full-width comma is just Chinese.
        has_labels = _has_label_column(rows) or (mark == "\t" and _has_list_column(rows))
        if mark != "，" and has_labels and (mark == "\t" or not _is_prose(file, mark)):
            return mark
    long_separator = None if plan.is_document else _long_separator(file)
    if long_separator:
        return long_separator
    if is_table or set(plan.options.columns) & {"text", "label"}:
        marks = "\t" if file.suffix == ".tsv" else "\t,;"
        return _commonest(tables, marks) or TABLE_SUFFIXES.get(file.suffix)
    return None if plan.is_document else _commonest(tables, "\t")


def _may_be_dialogue(file: TextFile, plan: Plan, rows: list[list[str]]) -> bool:
    """Say whether what stands before a tab may be a speaker. In a class's folder it is seldom a label."""
    is_in_class = plan.plain_label_from == "folder" and plan.label_from in ("auto", "folder")
    is_named_for_split = not SPLIT_NAMES.isdisjoint(_WORD_BREAK.split(fold(file.source.path.stem)))
    if not is_in_class or plan.options.columns or is_named_for_split:
        return False
    if plan.is_document or not rows:
        return True
    edges = ({row[0] for row in rows}, {row[-1] for row in rows})
    has_labels = any(edge == {plan.plain_label} or all(map(str.isdecimal, edge)) for edge in edges)
    return not has_labels


def _long_separator(file: TextFile) -> str | None:
    """Return a run of signs, such as _!_, that parts nearly every line into the same number of cells."""
    lines = file.filled_head_lines()[:SAMPLE_LINES]
    for mark, _ in Counter(LONG_SEPARATOR.findall("\n".join(lines))).most_common(3):
        rows = [line.split(mark) for line in lines]
        [(width, count)] = Counter(map(len, rows)).most_common(1)
        if width > 1 and count >= max(2, 0.9 * len(rows)) and _share_split(rows) > 0.9:
            return mark
    return None


def _commonest(tables: dict[str, list[list[str]]], marks: str) -> str | None:
    """Return the mark that splits the most rows, and of equals the one that gives the most rows one width."""

    def rank(mark: str) -> tuple[float, int, bool]:
        widths = Counter(len(row) for row in tables[mark] if len(row) > 1)
        # Where all else is equal, a comma between digits is a decimal comma.
        is_decimal = mark == "," and all(DECIMAL_COMMA.search(",".join(row)) for row in tables[mark])
        return _share_split(tables[mark]), max(widths.values()), not is_decimal

    return max((mark for mark in marks if _share_split(tables.get(mark, [])) > 0.5), key=rank, default=None)


def _given(separator: str) -> str:
    """Return the separator that the user typed or spelled out, or refuse it."""
    separator = SPELLED_OUT.get(separator.lower(), separator)
    if len(separator) > MAX_SEPARATOR_LENGTH or any(character in separator for character in '"\r\n'):
        raise InputError(TableMessage.BAD_SEPARATOR, separator=separator)
    return separator


def _split(file: TextFile, separator: str) -> list[list[str]]:
    """Return the file's first rows as this separator would part them."""
    lines = list(islice(filter(str.strip, file.head_lines), SAMPLE_LINES))
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=separator == "\t"))
    except csv.Error:
        rows = [line.split(separator) for line in lines]
    return [[cell.strip() for cell in row[:SAMPLE_CELLS]] for row in rows if "".join(row).strip()]


def _share_split(rows: list[list[str]]) -> float:
    """Return the share of rows with two cells or more. A tab that indents a paragraph does not make two."""
    return count_wide_rows(rows) / max(len(rows), 1)


def _count_header_names(rows: list[list[str]], plan: Plan, *, expect_table: bool) -> int:
    """Return how many known names head these rows, or 0 if they have no header."""
    place = find_named_header(rows, plan.options)
    if place is None or len(rows[place]) < 2:
        return 0
    header = rows[place]
    below = rows[place + 1 :]
    known = sum(role_of(cell, loosely=True) is not None for cell in header)
    most_fit = sum(len(row) >= len(header) for row in below) >= len(below) / 2
    if expect_table:
        is_header = known > 1 or most_fit
    elif known > 1:
        is_header = most_fit and all(map(is_short_phrase, header))
    else:  # prose may well begin "Review, then decide"
        is_header = len(below) > 2 and all(len(row) == len(header) for row in below)
    return max(known, 1) if is_header else 0


def _has_label_column(rows: list[list[str]]) -> bool:
    """Say whether nearly every row starts, or ends, with one of a few short values."""
    rows = rows[count_title_rows(rows) :]
    split = [row for row in rows if len(row) > 1]
    if len(split) < max(4, 0.9 * len(rows)):
        return False
    for edge in ([row[0] for row in split], [row[-1] for row in split]):
        values = set(edge)
        are_few = 1 < len(values) <= len(edge) / 2 + 1 and all(map(is_short_phrase, values))
        are_codes = all(value.isdecimal() and len(value) < 3 for value in values)
        if all(edge) and (are_few or are_codes):
            return True
    return False


def _has_list_column(rows: list[list[str]]) -> bool:
    """Say whether every row starts, or ends, with a list of labels, whose commas part no cells."""
    if len(rows) < 4 or any(len(row) < 2 for row in rows):
        return False
    return holds_lists([row[0] for row in rows]) or holds_lists([row[-1] for row in rows])


def _is_prose(file: TextFile, mark: str) -> bool:
    """Say whether a space follows every mark, as in prose. "Yes, I do." and "No, I don't." are not rows."""
    return file.suffix not in TABLE_SUFFIXES and file.head.count(mark) == file.head.count(mark + " ")
