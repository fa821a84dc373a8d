"""The public corpora, from the folder that WENBAI_DATA names."""

import gzip
import json
import os
import random
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from classifier.engine.examples import Example
from classifier.engine.text.positions import titled
from classifier.formats import Record, path_sources, read

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("WENBAI_DATA", ROOT.parent / "shared" / "data"))
WENYAN_TRAIN = DATA / "wenyan" / "train"
ALL_TRAIN = WENYAN_TRAIN, DATA / "registers" / "train"
REGISTERS_DEV = DATA / "registers" / "dev"
TASKS = "sms", "email-zh", "waimai", "thucnews", "langid"


def examples(path: Path) -> list[Example]:
    return [
        (row.label, titled(row.title, row.text))
        for row in read(path_sources([path]))
        if isinstance(row, Record)
    ]


@cache
def wenyan_train() -> list[Example]:
    """Return the training rows shuffled, because fastText learns in the order of its file."""
    rows = examples(WENYAN_TRAIN)
    random.Random(0).shuffle(rows)
    return rows


def wenyan_dev(name: str) -> list[Example]:
    return examples(DATA / "wenyan" / "dev" / f"{name}.tsv")


def texts_of(rows: Iterable[Example], label: str) -> list[str]:
    return [text for row_label, text in rows if row_label == label]


def as_tsv(rows: Iterable[Example]) -> bytes:
    """Return the rows as a file to import, with a header."""
    lines = (f"{label}\t{text}\n" for label, text in rows)
    return ("label\ttext\n" + "".join(lines)).encode()


def genres() -> list[Example]:
    return examples(REGISTERS_DEV / "genres.tsv")


def pages() -> list[Example]:
    """Return runs of paragraphs from sources that are in no training file."""
    with gzip.open(DATA / "pages" / "pages.jsonl.gz") as lines:
        return [(row["label"], row["text"]) for row in map(json.loads, lines)]


def task(name: str, part: str) -> list[Example]:
    rows = examples(next((DATA / "tasks" / name).glob(f"{part}.*")))
    random.Random(0).shuffle(rows)
    return rows
