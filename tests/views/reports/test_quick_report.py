import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.pages import soup, table_rows, texts
from tests.samples import CLASSICAL, REGISTERS, VERNACULAR, as_tsv

pytestmark = pytest.mark.django_db

ALL_RIGHT = [[label, "3", "3", "0", "0", *["100.00%"] * 3] for label in ("文言", "白话")]


def report(client, **fields):
    return soup(client.post("/report/", fields))


def test_pasted_rows_give_counts_accuracies_and_the_rows_to_look_at(client):
    rows = as_tsv([*REGISTERS, ("文言", VERNACULAR), ("白话", "<i>OK</i>")])
    assert texts(report(client, rows=rows * 5), ".figures dd") == ["75.00%", "85.71%", "87.50%", "80.36%"]
    page = report(client, rows=rows)
    assert [row[:5] for row in table_rows(page, "#classes")] == [
        ["文言", "4", "3", "1", "0"],
        ["白话", "4", "3", "0", "1"],
    ]
    assert (texts(page, ".figures dd"), "%" in texts(page, ".plain-summary")[0]) == ([], False)
    assert "from 30 rows up" in texts(page, "#no-accuracy")[0]
    assert texts(page, "#wrong summary .reading") == [VERNACULAR]
    assert texts(page, "#undecided summary .reading") == ["<i>OK</i>"]


@pytest.mark.parametrize("memory", [10**6, 1], ids=["small uploads", "uploads on disk"])
def test_one_file_of_lines_for_each_class(client, settings, memory):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = memory
    files = [
        SimpleUploadedFile(f"{name}.txt", "\r\n".join(text for _, text in rows).encode("gbk"))
        for name, rows in (("文言", REGISTERS[:3]), ("白話", REGISTERS[3:]))
    ]
    assert table_rows(report(client, uploads=files), "#classes") == ALL_RIGHT


def test_other_labels_are_mapped_before_any_figure_is_given(client):
    rows = as_tsv(
        [({"文言": "wenyan", "白话": "0"}[label], text) for label, text in REGISTERS] + [("other", CLASSICAL)]
    )
    page = report(client, rows=rows)
    assert not page.select("#classes")
    assert [select["name"] for select in page.select("#result select")] == [
        "map-wenyan",
        "map-0",
        "map-other",
    ]
    page = report(
        client, rows=rows, **{"map-wenyan": "class-文言", "map-0": "class-白话", "map-other": "leave-out"}
    )
    assert table_rows(page, "#classes") == ALL_RIGHT
    assert "Rows that you left out: 1" in page.get_text()


def test_a_skipped_row_is_reported_with_its_line(client):
    page = report(client, rows=as_tsv([*REGISTERS, ("", CLASSICAL)]))
    assert table_rows(page, "#classes") == ALL_RIGHT
    assert texts(page, "details.notice li") == ["Pasted text, line 7, was skipped. The row has no label."]


@pytest.mark.parametrize(("rows", "cause"), [("", "Paste some rows"), (CLASSICAL, "No row has a label")])
def test_input_that_is_no_test_set_is_explained(client, rows, cause):
    assert cause in texts(report(client, rows=rows), "#result .problem")[0]


def test_an_upload_past_the_limit_is_refused(client, limit):
    limit(upload_bytes=1_000)
    assert (
        client.post("/report/", {"uploads": SimpleUploadedFile("big.txt", bytes(2_000))}).status_code == 413
    )


def test_rows_with_a_space_for_the_tab_are_named_and_the_rest_are_tested(client):
    lines = as_tsv((REGISTERS * 4)[:20]).splitlines()
    for place in (2, 9, 15):
        lines[place] = lines[place].replace("\t", " ")
    page = report(client, rows="\n".join(lines))
    assert sum(int(row[1]) for row in table_rows(page, "#classes")) == 17
    assert "No row has a label" not in page.text


def test_a_column_can_be_named_where_the_page_asks_for_one(client):
    table = "甲,乙,丙\n" + "".join(f"{text[::-1]}也许吧,{label},{text}\n" for label, text in REGISTERS)
    page = report(client, rows=table, header="True", text_column="丙", label_column="2")
    assert table_rows(page, "#classes") == ALL_RIGHT


def test_a_visitor_has_a_smaller_upload_limit_which_the_page_states(team, limit):
    limit(visitor_upload_bytes=2048)
    visitor, rows = team.client("visitor"), as_tsv(REGISTERS * 10).encode()
    assert "Upload at most 2.0\xa0KB" in visitor.get("/report/").text
    refused = visitor.post("/report/", {"uploads": SimpleUploadedFile("a.tsv", rows)})
    assert (refused.status_code, "Sign in to send larger files" in refused.text) == (413, True)
    assert report(team.client(), uploads=SimpleUploadedFile("a.tsv", rows)).select("#classes")
