"""Every file format."""

from operator import attrgetter

from classifier.formats.base import Format, InputFile
from classifier.formats.types.delimited import Delimited
from classifier.formats.types.fasttext import FastText
from classifier.formats.types.objects.json_rows import Json
from classifier.formats.types.objects.parquet import Parquet
from classifier.formats.types.prose.docx import Docx
from classifier.formats.types.prose.epub import Epub
from classifier.formats.types.prose.html import Html
from classifier.formats.types.prose.mandoku import Mandoku
from classifier.formats.types.prose.plain import PlainText
from classifier.formats.types.prose.xml import Xml
from classifier.formats.types.web_tables import WebTables
from classifier.formats.types.workbook import Workbook

# The first that matches a file reads it, so the binary ones come first and plain text last.
FORMATS: tuple[Format, ...] = (
    *(Docx(), Epub(), Workbook(), Parquet()),
    *(WebTables(), Html(), Xml(), Mandoku()),
    *(FastText(), Json(), Delimited(), PlainText()),
)

DATA_SUFFIXES = {suffix for each in FORMATS if not each.is_prose for suffix in each.suffixes}
PROSE_SUFFIXES = {suffix for each in FORMATS if each.is_prose for suffix in each.suffixes}
BINARY_SUFFIXES = {suffix for each in FORMATS if each.is_binary for suffix in each.suffixes}
MARKUP_SUFFIXES = PROSE_SUFFIXES - set(PlainText.suffixes)
OUTPUT_SUFFIXES = sorted({suffix for each in FORMATS for suffix in each.output_suffixes})
EXPORTS = {
    export.key: export
    for export in sorted(filter(None, (each.export() for each in FORMATS)), key=attrgetter("title"))
}


def format_of(file: InputFile) -> Format:
    """A text file that the user calls plain stays plain, however much it looks like a table."""
    may_be_table = file.plan.options.plain == "auto"
    return next(
        each for each in FORMATS if (may_be_table or each.is_binary or each.is_prose) and each.matches(file)
    )
