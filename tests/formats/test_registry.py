"""Every use of a file agrees on what it is, and a new format needs only its own class."""

import pytest

from classifier.common.limits import DEFAULT_LIMITS
from classifier.formats import ReadOptions, read_text, read_words, registry
from classifier.formats.base import Format, Table
from classifier.formats.data_table import read_data_table
from classifier.formats.events import Layout
from classifier.formats.grids import open_grids
from classifier.formats.types.prose.plain import DocumentFormat
from tests.formats.helpers import ROWS, lines, read_file, source
from tests.samples import docx


class Slashes(Format):
    def matches(self, file):
        return file.source.suffix == ".slashes"

    def tables(self, file):
        rows = [line.strip().split("/") for line in file.decoded.lines()]
        return [Table(Layout(file.name, "slashes"), lambda: enumerate(map(list, rows), 1))]


class Backwards(DocumentFormat):
    def matches(self, file):
        return file.source.suffix == ".backwards"

    def extract(self, file):
        return file.decoded.whole()[::-1]


@pytest.fixture(autouse=True)
def more_formats(monkeypatch):
    monkeypatch.setattr(registry, "FORMATS", (Slashes(), Backwards(), *registry.FORMATS))


def grid_rows(file):
    with open_grids([file], ReadOptions(), DEFAULT_LIMITS, pytest.fail) as files:
        return [tuple(cells) for _, cells in next(files).grids[0].rows()]


def lab_table(name, content):
    return read_data_table(source(name, content), encoding=None, limits=DEFAULT_LIMITS)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.slashes", "label/text\n" + lines("{label}/{text}")), ("a.txt", lines("__label__{label} {text}"))],
)
def test_a_table_is_the_same_to_an_import_to_classify_files_and_to_the_lab(name, content):
    assert read_file(name, content).rows == grid_rows(source(name, content)) == ROWS
    table = lab_table(name, content)
    assert (table.names, list(map(tuple, table.rows))) == (["label", "text"], ROWS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.backwards", "白明\n天今"),
        ("a.docx", docx("<w:p><w:r><w:t>今天</w:t></w:r></w:p><w:p><w:r><w:t>明白</w:t></w:r></w:p>")),
    ],
)
def test_a_document_goes_wherever_a_text_file_does(name, content):
    file = source(name, content)
    assert read_text(file) == "今天\n明白"
    assert read_words(file) == ["今天", "明白"]
    assert read_file(name, content).rows == [("", "今天"), ("", "明白")]
    assert grid_rows(file) == [("今天",), ("明白",)]


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("1,5;2,5;yes\n3,5;0,5;no\n", ["(1)", "(2)", "(3)"], 2),
        ("pet,gift\ndog,bone\ncat,book\ndog,ball\n", ["pet", "gift"], 3),
        ("Weather\nsky wind\nsunny calm\nrainy calm\n", ["sky", "wind"], 2),
        ("sunny，calm\nsunny，gusty\nrainy，calm\n", ["(1)", "(2)"], 3),
    ],
)
def test_the_shared_guessers_read_a_table_of_values(content, names, rows):
    table = lab_table("a.csv", content)
    assert (table.names, len(table.rows)) == (names, rows)
