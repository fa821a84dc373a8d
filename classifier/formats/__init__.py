"""Users' files in and out. See docs/file-formats.md."""

from classifier.formats.documents import read_text
from classifier.formats.events import Event, Layout, Notice, Record, Skipped
from classifier.formats.files.lines import read_lines
from classifier.formats.files.sources import Source, pasted_source, path_sources
from classifier.formats.options import NO_COLUMN, ReadOptions
from classifier.formats.records import read
from classifier.formats.seed_words.reading import read_seed_words
from classifier.formats.tables.label_sets.question import SeveralLabelsError
from classifier.formats.word_lists import read_words

__all__ = [
    "NO_COLUMN",
    "Event",
    "Layout",
    "Notice",
    "ReadOptions",
    "Record",
    "SeveralLabelsError",
    "Skipped",
    "Source",
    "pasted_source",
    "path_sources",
    "read",
    "read_lines",
    "read_seed_words",
    "read_text",
    "read_words",
]
