"""A file's other columns stay with its rows."""

import pytest

from classifier.formats import ReadOptions, pasted_source
from classifier.formats.registry import EXPORTS
from classifier.services.corpora import kept_columns
from classifier.services.imports import imports, undoing
from classifier.services.imports.storing import ImportParams
from tests.formats.helpers import read_file
from tests.pages import soup, submitted, table_rows, texts
from tests.reports import report_on
from tests.samples import REGISTERS

# The last row has the wrong label.
ROWS = [*REGISTERS[:5], ("文言", REGISTERS[5][1])]
SHOPS = ["甲", "甲", "甲店", "=1+1", "", "甲店"]
COLUMNS = [{"id": f"00{n}"} | ({"shop": shop} if shop else {}) for n, shop in enumerate(SHOPS)]


@pytest.fixture
def import_(team):
    lines = [f"00{n}\t{label}\t{text}\t{SHOPS[n]}\n" for n, (label, text) in enumerate(ROWS)]
    return imports.import_now(
        team.project,
        user=team.owner,
        corpus_name="Shops",
        sources=[pasted_source("id\tlabel\ttext\tshop\n" + "".join(lines), "rows.tsv")],
        options=ReadOptions(),
        params=ImportParams(),
    )[0]


def stored(corpus):
    return [row.columns for row in corpus.rows.order_by("pk")]


@pytest.mark.parametrize("key", ["csv", "xlsx", "jsonl"])
def test_an_export_imports_again_to_the_same_columns(team, import_, key):
    response = team.client().get(f"{import_.corpus.get_absolute_url()}export/{key}/")
    records = read_file(f"a.{EXPORTS[key].extension}", response.getvalue()).records
    assert [record.columns for record in records] == stored(import_.corpus) == COLUMNS


@pytest.mark.parametrize(
    ("value", "places"), [("甲", [0, 1]), ("", [4]), ("001", []), ('甲","shop":"甲', [])]
)
def test_the_page_and_the_api_filter_by_a_whole_value(team, import_, value, places):
    query, expected = {"column": "shop", "value": value}, [ROWS[place][1] for place in places]
    page = team.client().get(import_.corpus.get_absolute_url(), query).text
    assert [text for _, text in ROWS if text in page] == expected
    rows = team.api().get(f"corpora/{import_.corpus_id}/rows", query).json()["items"]
    assert [(row["text"], row["columns"]) for row in rows] == [(ROWS[n][1], COLUMNS[n]) for n in places]


def test_editing_a_row_keeps_them(team, import_):
    row, client = import_.corpus.rows.earliest("pk"), team.client()
    address = f"{import_.corpus.get_absolute_url()}rows/{row.pk}/"
    submitted(client, soup(client.get(address)), "main form", address, text="改过了。")
    team.api().send("patch", f"corpora/{import_.corpus_id}/rows/{row.pk}", {"version": 2, "label": "白话"})
    row.refresh_from_db()
    assert (row.text, row.label_name, row.columns) == ("改过了。", "白话", COLUMNS[0])


def test_the_api_adds_columns_and_an_undo_takes_away_only_its_own(team, import_):
    address, api = f"corpora/{import_.corpus_id}/rows", team.api()
    assert api.post(address, {"rows": [{"text": "山", "columns": {"Text": "x"}}]}).status_code == 400
    api.post(address, {"rows": [{"text": "山", "columns": {"day": "5", "id": "9"}}]})
    assert api.get(f"corpora/{import_.corpus_id}").json()["columns"] == ["id", "shop", "day"]
    corpus = import_.corpus
    undoing.undo(import_, user=team.owner)
    assert (kept_columns.names_of(corpus), stored(corpus)) == (["id", "day"], [{"day": "5", "id": "9"}])


def test_a_report_gives_accuracy_by_column_and_opens_a_values_rows(team, import_):
    report, client = report_on(team, import_.corpus, "default"), team.client("viewer")
    import_.corpus.delete()
    page = soup(client.get(report.get_absolute_url(), {"by": "shop"}))
    assert [row[:3] for row in table_rows(page, "#by-column")] == [
        ["甲", "2", "2 / 2"],
        ["甲店", "2", "1 / 2"],
        ["=1+1", "1", "1 / 1"],
        ["(empty)", "1", "1 / 1"],
    ]
    rows = soup(client.get(page.select("#by-column tbody a")[1]["href"]))
    assert texts(rows, "main .reading") == [ROWS[5][1], ROWS[2][1]]
