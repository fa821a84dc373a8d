"""Every file format."""

from operator import attrgetter

from classifier.formats.base import Format, InputFile
from classifier.formats.types.delimited import Delimited
from classifier.formats.types.fasttext import FastText
from classifier.formats.types.objects.json_rows import Json
from classifier.formats.types.objects.parquet import Parquet
from classifier.formats.types.prose.cbeta import Cbeta
from classifier.formats.types.prose.docx import Docx
from classifier.formats.types.prose.epub import Epub
from classifier.formats.types.prose.html import Html
from classifier.formats.types.prose.mandoku import Mandoku
from classifier.formats.types.prose.plain import PlainText
from classifier.formats.types.prose.rtf import Rtf
from classifier.formats.types.prose.unreadable import UNREADABLE_SUFFIXES, UnreadableDocument
from classifier.formats.types.prose.web_archive import WebArchive
from classifier.formats.types.prose.word_xml import WordXml
from classifier.formats.types.prose.xml import Xml
from classifier.formats.types.web_tables import WebTables
from classifier.formats.types.workbook import Workbook

# The first that matches a file reads it, so the binary ones come first and plain text last.
FORMATS: tuple[Format, ...] = (
    UnreadableDocument(),
    Docx(),
    Rtf(),
    Epub(),
    Workbook(),
    Parquet(),
    WebTables(),
    WebArchive(),
    WordXml(),
    Html(),
    Xml(),
    Cbeta(),
    Mandoku(),
    FastText(),
    Json(),
    Delimited(),
    PlainText(),
)

DATA_SUFFIXES = {
    suffix for file_format in FORMATS if not file_format.is_prose for suffix in file_format.suffixes
}
PROSE_SUFFIXES = {
    suffix for file_format in FORMATS if file_format.is_prose for suffix in file_format.suffixes
}
BINARY_SUFFIXES = UNREADABLE_SUFFIXES | {
    suffix for file_format in FORMATS if file_format.is_binary for suffix in file_format.suffixes
}
MARKUP_SUFFIXES = PROSE_SUFFIXES - set(PlainText.suffixes)
OUTPUT_SUFFIXES = sorted({suffix for file_format in FORMATS for suffix in file_format.output_suffixes})
_exports = filter(None, (file_format.export() for file_format in FORMATS))
EXPORTS = {export.key: export for export in sorted(_exports, key=attrgetter("title"))}


def format_of(file: InputFile) -> Format:
    """Return the first format that matches. A text file that the user calls plain is never a table."""
    candidates = FORMATS
    if file.plan.options.plain != "auto":
        candidates = tuple(
            file_format for file_format in FORMATS if file_format.is_binary or file_format.is_prose
        )
    return next(file_format for file_format in candidates if file_format.matches(file))
