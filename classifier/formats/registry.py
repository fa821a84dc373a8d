"""Every file format."""

from operator import attrgetter

from classifier.formats.base import Format, InputFile
from classifier.formats.types.delimited import Delimited
from classifier.formats.types.docx import Docx
from classifier.formats.types.fasttext import FastText
from classifier.formats.types.json_rows import Json
from classifier.formats.types.plain import PlainText
from classifier.formats.types.workbook import Workbook

# The first that matches a file reads it, so the binary ones come first and plain text last.
FORMATS: tuple[Format, ...] = (Docx(), Workbook(), FastText(), Json(), Delimited(), PlainText())

DATA_SUFFIXES = {suffix for each in FORMATS if not each.is_prose for suffix in each.suffixes}
PROSE_SUFFIXES = {suffix for each in FORMATS if each.is_prose for suffix in each.suffixes}
BINARY_SUFFIXES = {suffix for each in FORMATS if each.is_binary for suffix in each.suffixes}
OUTPUT_SUFFIXES = sorted({suffix for each in FORMATS for suffix in each.output_suffixes})
EXPORTS = {
    export.key: export
    for export in sorted(filter(None, (each.export for each in FORMATS)), key=attrgetter("title"))
}


def format_of(file: InputFile) -> Format:
    """A text file that the user calls plain stays plain, however much it looks like a table."""
    may_be_table = file.plan.options.plain == "auto"
    return next(
        each for each in FORMATS if (may_be_table or each.is_binary or each.is_prose) and each.matches(file)
    )
