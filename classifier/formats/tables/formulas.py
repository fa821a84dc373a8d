"""An apostrophe keeps a spreadsheet from running a CSV cell as a formula. Reading takes it off again."""

import re

# Matches the start of a cell that could run as a formula, such as =1+1 or @x, but not a number such as -1.
# Apostrophes already there get one more, so that unguard can always undo guard.
NEEDS_GUARD = re.compile(r"(?![-+][0-9]+(\.[0-9]+)?\Z)'*(\s*[-=+@－＝＋＠]|[\t\r])")
# A quick first test, for writers of many cells. The last white space is U+3000.
RISKY_OPENINGS = frozenset("'-=+@－＝＋＠").union(filter(str.isspace, map(chr, range(0x3001))))


def guard(cell: str) -> str:
    return "'" + cell if NEEDS_GUARD.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and NEEDS_GUARD.match(cell[1:]) else cell
