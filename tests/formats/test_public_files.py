import gzip
import json
from collections import Counter

import pytest

from classifier.common.errors import InputError
from classifier.formats import path_sources, read_words
from tests.formats.helpers import Reading
from tests.needs import shared_data


def read_shared(relative):
    return Reading(path_sources([shared_data(relative)]))


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("SMSSpamCollection", {"ham": 4827, "spam": 747}),
        ("spam.csv", {"ham": 4825, "spam": 747}),
        ("headlines-gbk.csv", {"0": 653, "1": 872}),
        ("reviews-bom.csv", dict.fromkeys("1245", 500)),
        ("hotel-fasttext.txt", {"0": 236, "1": 261}),
        ("big5", {"正面詞無重複_9365詞": 9365, "負面詞無重複_11230詞": 11230}),
    ],
)
def test_files_as_people_saved_them_need_no_options(name, labels):
    assert Counter(label for label, _ in read_shared(f"user-files/{name}").rows) == labels


def test_a_text_first_file_without_a_header_keeps_every_row():
    rows = read_shared("user-files/titles-text-first.txt").rows
    assert (len(rows), {label for label, _ in rows}) == (3000, set("0123456789"))


def test_spilled_rows_and_lines_without_text_are_reported():
    assert any("no name: 50," in notice for notice in read_shared("user-files/spam.csv").notices)
    assert len(read_shared("user-files/hotel-fasttext.txt").skipped) == 2


def test_forms_that_broke_other_tools_give_the_expected_rows():
    expected = json.loads(shared_data("user-files/cases/expected.json").read_bytes())
    found = {name: [list(row) for row in read_shared(f"user-files/cases/{name}").rows] for name in expected}
    assert [name for name in expected if found[name] != expected[name]] == []


@pytest.mark.parametrize(
    ("name", "header_lines"),
    [
        ("user-files/SMSSpamCollection", 0),
        ("wenyan/train/dialogue.tsv.gz", 1),
        ("wenyan/train/encyclopedia.tsv.gz", 1),
        ("wenyan/dev/independent.tsv", 1),
        ("tasks/sms/test.tsv", 1),
        ("tasks/waimai/test.tsv", 1),
    ],
)
def test_quotation_marks_in_public_tsv_files_are_text(name, header_lines):
    data = shared_data(name).read_bytes()
    lines = (gzip.decompress(data) if name.endswith(".gz") else data).decode().split("\n")[header_lines:-1]
    assert read_shared(name).rows == [tuple(cell.strip() for cell in line.split("\t")[:2]) for line in lines]


def test_mail_keeps_its_titles():
    name = "tasks/email-zh/test.jsonl"
    mails = [json.loads(line) for line in shared_data(name).read_bytes().splitlines()]
    assert [record[:3] for record in read_shared(name).records] == [
        (mail["text"].strip(), mail["label"], mail["title"].strip()) for mail in mails
    ]


def test_stopword_lists_are_read_entry_for_entry():
    for source in path_sources([shared_data("stopwords")]):
        with source.open() as stream:
            entries = {line.strip() for line in stream.read().decode().split("\n")} - {""}
        assert sorted(read_words(source)) == sorted(entries)


def test_files_from_other_tools_give_the_expected_rows():
    cases = json.loads(shared_data("user-files/more/expected.json").read_bytes())
    plain = {name: case["expect"] for name, case in cases.items() if case["command"][2:] == ["--dry-run"]}
    wrong = []
    for name, expected in plain.items():
        if {"rows", "texts", "label_counts"}.isdisjoint(expected):
            continue
        if name == "several-labels.csv":
            with pytest.raises(InputError, match="seems to be a list of labels"):
                read_shared(f"user-files/more/{name}")
            continue
        reading = read_shared(f"user-files/more/{name}")
        found = {
            "rows": [list(row) for row in reading.rows],
            "texts": [text for _, text in reading.rows],
            "label_counts": Counter(label for label, _ in reading.rows),
        }
        is_right = all(found[key] == expected[key] for key in found.keys() & expected.keys())
        wrong += [] if is_right or (expected.get("or_notice") and reading.notices) else [name]
    assert len(plain) > 15
    assert wrong == []


def test_a_workbook_with_a_password_says_so():
    with pytest.raises(InputError, match="has a password"):
        read_shared("user-files/more/locked.xlsx")
