"""Users' files in and out. See docs/file-formats.md."""

from .documents import read_text, read_words
from .events import Event, Layout, Notice, Record, Skipped
from .lines import read_lines
from .options import NO_COLUMN, ReadOptions
from .reader import read
from .sources import Source, pasted_source, path_sources

__all__ = [
    "NO_COLUMN",
    "Event",
    "Layout",
    "Notice",
    "ReadOptions",
    "Record",
    "Skipped",
    "Source",
    "pasted_source",
    "path_sources",
    "read",
    "read_lines",
    "read_text",
    "read_words",
]
