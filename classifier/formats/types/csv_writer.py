"""Writes CSV and TSV."""

import codecs
import csv
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO

from classifier.formats.tables.formulas import RISKY_OPENINGS, guard

CHUNK_CHARACTERS = 2**16


def csv_chunks(
    rows: Iterable[Sequence[object]], separator: str = ",", *, for_excel: bool = True
) -> Iterator[bytes]:
    """Yield CSV in which no text is a formula. `for_excel` adds the mark that tells Excel it is UTF-8."""
    yield codecs.BOM_UTF8 if for_excel else b""
    buffer = StringIO()
    write = csv.writer(buffer, delimiter=separator).writerow
    for row in rows:
        for cell in row:
            # Chinese text lies between the risky openings, and comparing is quicker than slicing.
            if isinstance(cell, str) and not "、" <= cell < "＋" and cell[:1] in RISKY_OPENINGS:
                row = [guard(value) if isinstance(value, str) else value for value in row]
                break
        write(row)
        if buffer.tell() >= CHUNK_CHARACTERS:
            yield buffer.getvalue().encode(errors="replace")
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode(errors="replace")
