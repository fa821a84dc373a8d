import io
import json
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from python_calamine import CalamineWorkbook

from tests.pages import table_rows
from tests.reports import report_on
from tests.samples import REGISTERS

HOSTILE = '=HYPERLINK("<script>")他们都回家去了'


@pytest.fixture
def download(team):
    report = report_on(team, team.corpus([*REGISTERS, ("文言", HOSTILE)]), "default", rival="classic")
    return lambda path: team.client("viewer").get(f"/reports/{report.pk}/{path}").getvalue()


def test_the_html_file_stands_alone(download):
    page = BeautifulSoup(download("download/html/"), "html.parser")
    assert table_rows(page, "#confusion") == [["文言", "3", "1", "0"], ["白话", "0", "3", "0"]]
    assert page.select("svg")
    assert HOSTILE in page.text
    assert not page.select("script, link, form, [src], [href]")


def test_the_json_file_has_the_figures_and_every_row(download):
    found = json.loads(download("download/json/"))
    assert (found["rows"], found["accuracy"], len(found["tested_rows"])) == (7, 6 / 7, 7)
    assert found["comparison"]["rows"] == 7
    (wrong,) = (row for row in found["tested_rows"] if row["result"] == "wrong")
    assert (wrong["text"], wrong["label"], wrong["evidence"][0]["for"]) == (HOSTILE, "文言", "白话")


def test_the_workbook_keeps_numbers_as_numbers_and_texts_as_texts(download):
    book = CalamineWorkbook.from_filelike(io.BytesIO(download("download/xlsx/")))
    assert book.get_sheet_by_name("Each class", load_merged_cells=False).to_python()[1] == pytest.approx(
        ["文言", 4, 3, 1, 0, 1, 0.75, 6 / 7]
    )
    assert HOSTILE in [
        line[4] for line in book.get_sheet_by_name("All rows", load_merged_cells=False).to_python()
    ]


def test_a_chart_is_a_file_of_its_own(download):
    assert ElementTree.fromstring(download("charts/calibration.svg")).tag == "{http://www.w3.org/2000/svg}svg"
