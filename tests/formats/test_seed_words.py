from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.formats import Source, read_seed_words
from classifier.formats.seed_words.lines import as_lines, tidy
from classifier.formats.seed_words.reading import as_csv, typed_seed_words
from classifier.formats.types.workbook_writer import USUAL_WIDTHS, write_workbook

PAIRS = [("口味", "好吃"), ("口味", "难吃"), ("口味", "咸"), ("配送", "很快"), ("配送", "迟到")]
ROWS = "口味\t好吃\n口味\t难吃\n口味\t咸\n配送\t很快\n配送\t迟到\n"


def read(name, content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    notices = []
    pairs = read_seed_words(Source(name, lambda: BytesIO(data)), on_notice=notices.append, **options)
    return pairs, " ".join(map(str, notices))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", ROWS),
        ("a.txt", ROWS.encode("utf-16")),
        ("a.txt", ROWS.replace("\t", " ")),
        ("a.txt", ROWS.replace("\t", "\u3000")),
        ("a.csv", ROWS.replace("\t", "，")),
        ("a.csv", ("类别,关键词\r\n" + ROWS.replace("\t", ",")).encode("gb18030")),
        ("a.csv", "word;label\n好吃;口味\n难吃;口味\n咸;口味\n很快;配送\n迟到;配送\n"),
        ("a.csv", "口味,好吃\n,难吃\n,咸\n配送,很快\n,迟到\n"),
        ("a.csv", "配送,很快,迟到,\n口味,好吃,难吃,咸\n"),
        ("a.csv", "标签,词1,词2\n口味,好吃,难吃,咸\n配送,很快,迟到\n"),
        ("a.csv", '口味,"好吃,难吃\n咸"\n配送,很快/迟到\n'),
        ("a.csv", "口味：好吃,难吃,咸\n配送：很快,迟到\n"),
        ("a.csv", "口味：,好吃,难吃,咸\n配送：,很快,迟到\n"),
        ("a.tsv", "口味\t好吃,难吃,咸\n配送\t很快,迟到\n"),
        ("a.txt", "口味：好吃、难吃 咸\n\n配送: 很快，迟到。\n"),
        ("a.txt", "- **口味**：好吃、难吃、咸\n- **配送：** 很快、迟到\n"),
        ("a.txt", "1. 口味：好吃 难吃 咸\n2. 配送：很快；迟到\n"),
        ("a.txt", "口味 好吃，难吃，咸\n配送 很快、迟到\n口味 咸"),
        ("a.txt", "口味：\n好吃\n难吃 咸\n配送：\n- 很快\n- 迟到\n"),
        ("a.md", "| 标签 | 种子词 |\n| --- | --- |\n| 口味 | 好吃、难吃、咸 |\n| 配送 | 很快、迟到 |\n"),
        ("a.json", '{"口味": ["好吃", "难吃", "咸"], "配送": "很快、迟到"}'),
        ("a.json", '[["口味", "好吃", "难吃", "咸"], ["配送", ["很快", "迟到"]]]'),
        (
            "a.jsonl",
            '{"words": ["好吃", "难吃", "咸"], "label": "口味"}\n{"label": "配送", "word": "很快 迟到"}',
        ),
    ],
)
def test_seed_words_read_the_same_however_they_are_saved(name, content):
    pairs, notices = read(name, content)
    assert (sorted(pairs), notices) == (sorted(PAIRS), "")


@pytest.mark.parametrize(
    ("content", "labels", "notice"),
    [
        ("口味,配送\n好吃,很快\n难吃,迟到\n咸,\n", ["口味", "配送"], "Each column was read as a class"),
        ("口味:,配送:\n好吃,很快\n难吃,迟到\n咸,\n", [], "Each column was read as a class"),
        ("好吃,口味\n难吃,口味\n咸,口味\n很快,配送\n迟到,配送\n", [], "from the second column"),
        (ROWS.replace("\t", ",").replace("\n", ",0.5\n"), [], "The column “3” was left out"),
        (ROWS.replace("\t", ",").replace("\n", ",已核\n"), [], "The column “3” was left out"),
        ("序号,标签,词,备注\n1,口味,好吃 难吃 咸,常见\n2,配送,很快 迟到,\n", [], "“备注” was left out"),
        ("外卖种子词\n" + ROWS.replace("\t", ","), [], "left out as a title"),
        (ROWS.replace("\t", ",") + "价格,\n", [], "“价格” has no words"),
    ],
)
def test_a_reading_that_leaves_out_or_turns_round_says_so(content, labels, notice):
    pairs, notices = read("a.csv", content, labels=labels)
    assert pairs == PAIRS
    assert notice in notices


def test_columns_of_uneven_length_in_a_workbook_are_classes():
    out = BytesIO()
    rows = [["价格", "配送", "口味"], ["贵", "很快", "好吃"], ["便宜", "迟到", "难吃"], ["划算", "", "咸"]]
    write_workbook({"Sheet1": iter(rows)}, out, USUAL_WIDTHS)
    pairs, _ = read("a.xlsx", out.getvalue())
    assert sorted(pairs) == sorted([*PAIRS, ("价格", "贵"), ("价格", "便宜"), ("价格", "划算")])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "service: rude, long wait\ntaste: not fresh"),
        ("a.txt", 'service: rude "long wait"\ntaste: not fresh'),
        ("a.tsv", "service\trude\nservice\tlong wait\ntaste\tnot fresh"),
        ("a.json", '{"service": ["rude", "long wait"], "taste": ["not fresh"]}'),
    ],
)
def test_an_english_phrase_stays_whole_where_a_separator_shows_it(name, content):
    assert read(name, content) == (
        [("service", "rude"), ("service", "long wait"), ("taste", "not fresh")],
        "",
    )


@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv", ",")])
def test_a_label_keeps_its_slash_and_its_colon(name, separator):
    pairs = [("人生：产子/女", "产子"), ("人生：婚礼", "婚礼")]
    assert read(name, "\n".join(map(separator.join, pairs)))[0] == pairs


def test_classes_that_sound_like_a_header_are_classes():
    pairs, _ = read("a.json", '{"情感": ["爱情"], "诗词": ["绝句"]}')
    assert pairs == [("情感", "爱情"), ("诗词", "绝句")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "好吃\n难吃\n咸\n", "a.txt: These words have no labels"),
        ("a.txt", "long wait\nnot fresh\n", "have no labels"),
        ("a.txt", "好吃、难吃、咸", "have no labels"),
        ("a.csv", "好吃,难吃,咸", "have no labels"),
        ("a.csv", "好吃,120\n难吃,80\n", "have no labels"),
        ("a.json", '["好吃", "难吃"]', "have no labels"),
        ("a.json", '{"口味": {"好吃": 1}}', "“口味” needs a word or a list"),
        ("a.txt", "口味：好吃\n很快\n", "Line 2, “很快”, needs both"),
        ("a.csv", "label,word\n,好吃\n", "Line 2, “好吃”, needs both"),
        ("a.txt", "taste: tasty bland salty\nservice: rude slow", "one phrase or several words"),
        ("a.csv", "口味,配送,价格\n好吃,很快,贵\n", r"first column \(口味, 好吃\) or in the first row"),
        ("a.csv", "label,word\n", "a.csv"),
    ],
)
def test_what_is_unclear_or_has_no_labels_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit of 100 characters"):
        read("a.tsv", ROWS * 100, limits=Limits(text_characters=100))


def test_rows_pasted_from_a_spreadsheet_may_follow_typed_lines():
    assert typed_seed_words("口味：好吃、难吃、咸\n配送\t很快\n配送\t迟到") == PAIRS


awkward = st.text("ab好吃 ,、:：\"“”'/-=[]1.。|*", min_size=1, max_size=6).map(tidy).filter(bool)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(awkward, awkward), min_size=1, max_size=4, unique=True))
def test_what_is_shown_or_downloaded_reads_back_the_same(pairs):
    assert sorted(typed_seed_words(as_lines(pairs))) == sorted(pairs)
    assert sorted(read("a.csv", as_csv(pairs))[0]) == sorted(pairs)
