import json

import pytest
from django.core.management import CommandError, call_command
from python_calamine import CalamineWorkbook

from tests.books import book
from tests.degree_texts import ON_TEACHERS
from tests.needs import shared_data
from tests.samples import CLASSICAL, VERNACULAR


@pytest.fixture
def path(tmp_path):
    (made := tmp_path / "甲书.txt").write_text(book(), "gb18030", newline="\n")
    return made


@pytest.fixture
def lines(capfd):
    def run(*arguments):
        call_command(*map(str, arguments))
        return capfd.readouterr().out.splitlines()

    return run


def test_profile(lines, path):
    found = list(map(json.loads, lines("profile", path, "--json", "--out", path.with_suffix(".xlsx"))))
    assert [each["shares"]["文言"] for each in found] == [1] * 6 + [0] * 4
    assert (found[0]["work"], found[0]["heading"]) == ("甲书", "第一回 客至")
    assert 0.5 < found[0]["intervals"]["文言"][0] < found[0]["intervals"]["文言"][1] == 1
    assert {"Chapters", "Method"} < set(CalamineWorkbook.from_path(path.with_suffix(".xlsx")).sheet_names)
    assert len(json.loads(lines("profile", path, "--json", "--model", "registers")[0])["shares"]) == 4


def test_profile_of_a_table_by_a_column(lines, tmp_path):
    rows = [("1917年", ON_TEACHERS), ("1917", ON_TEACHERS), ("", VERNACULAR), ("民国九年", VERNACULAR)]
    table = tmp_path / "报刊.csv"
    body = "".join(f"{year},申报,甲,{text}\n" for year, text in rows)
    table.write_text(f"年份,来源,label,正文\n{body}", "gbk")
    found = list(
        map(json.loads, lines("profile", table, "--by", "年份", "--json", "--out", tmp_path / "a.xlsx"))
    )
    figures = [(line["group"], line["documents"], line["shares"]["文言"]) for line in found]
    assert figures == [("1917", 2, 1), ("1920", 1, 0), ("", 1, 0)]
    assert found[0]["degree_interval"][0] <= found[0]["degree"] <= found[0]["degree_interval"][1]
    documents = (
        CalamineWorkbook.from_path(tmp_path / "a.xlsx")
        .get_sheet_by_name("All documents", load_merged_cells=False)
        .to_python()
    )
    assert {"年份", "来源", "label"} < set(documents[0])
    assert (
        json.loads(lines("profile", table, "--by", "来源", "--by", "label", "--json")[0])["group"]
        == "申报 · 甲"
    )
    assert len(lines("profile", table, "--json")) == 4
    with pytest.raises(CommandError, match="年份"):
        lines("profile", table, "--by", "year")


def test_concordance(lines, path):
    found = list(map(json.loads, lines("concordance", "讀書", path, "--json")))
    assert {book()[each["start"] : each["end"]] for each in found} == {"读书"}
    assert len(found) == len(lines("concordance", "读书", path)) == book().count("读书")


def test_stylometry(lines, path):
    (found,) = map(json.loads, lines("stylometry", path, "--json", "--out", path.with_suffix(".svg")))
    assert (found["best_split"], len(found["delta"])) == (6, 10)
    assert "甲书" in path.with_suffix(".svg").read_text("utf-8")
    assert "changes most after chapter 6" in lines("stylometry", path, "--words", "classical")[0]
    with pytest.raises(CommandError, match="features"):
        lines("stylometry", path, "--features", 1)


def test_a_long_text_gets_its_shares_beside_its_verdict(lines, tmp_path):
    (tmp_path / "a.csv").write_text(f"text\n{CLASSICAL}\n{CLASSICAL * 8}{VERNACULAR}\n", "utf-8")
    lines("classify", tmp_path / "a.csv", "--shares", "--out", tmp_path / "b.csv")
    cells = [line.split(",")[5] for line in (tmp_path / "b.csv").read_text("utf-8").splitlines()]
    assert cells == ["wenbai_shares", "", "文言 91.6% / 白话 8.4%"]


def test_the_dream_of_the_red_chamber_changes_most_after_chapter_80(lines):
    (novel,) = (each for each in shared_data("books").iterdir() if each.name.startswith(("红", "hong")))
    assert json.loads(lines("stylometry", novel, "--json")[0])["best_split"] == 80
