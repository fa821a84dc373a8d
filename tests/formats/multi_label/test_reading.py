import json
from io import BytesIO

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from classifier.common.errors import InputError
from classifier.formats import SeveralLabelsError
from tests.formats.helpers import read_file, read_files, xlsx

LABELS = ["口味", "服务", "配送"]
ROWS = [
    (("口味", "配送"), "面很好吃，送得也快。"),
    (("服务",), "店员的态度特别好。"),
    (("口味",), "汤有一点咸了。"),
    (("口味", "服务", "配送"), "好吃，热情，而且准时。"),
    (("配送",), "等了两个小时才到。"),
    (("口味", "配送"), "到得很早，味道一般。"),
    (("服务", "配送"), "骑手迟到，客服不理人。"),
]
NEITHER = (), "今天是星期三。"
UNSEEN = None, "还没有人看过这一条。"


def sets(name, content, **options):
    reading = read_file(name, content, multi_label=True, **options)
    assert not reading.skipped
    assert not any(record.label for record in reading.records)
    return [(record.labels, record.text) for record in reading.records]


def asks_and_reads(name, content, rows=ROWS):
    with pytest.raises(SeveralLabelsError) as asked:
        read_file(name, content)
    assert asked.value.examples
    assert sets(name, content) == rows


def table(header, rows):
    return "".join(
        ",".join('"' + str(cell).replace('"', '""') + '"' for cell in row) + "\n" for row in [header, *rows]
    )


def json_lines(items):
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items)


@pytest.mark.parametrize("mark", [*",，、;；|#/\n+ ", ", ", " / ", " | "])
@pytest.mark.parametrize("name", ["标签", "方面"])
def test_any_usual_mark_separates_labels_in_any_order(mark, name):
    rows = [(text, mark.join(labels[:: -1 if len(text) % 2 else 1])) for labels, text in ROWS]
    asks_and_reads("a.csv", table(["评论", name], rows))


def test_lists_in_a_table_without_a_header_are_not_taken_for_its_columns():
    rows = [row for row in ROWS if len(row[0]) > 1]
    for mark in ",，":
        asks_and_reads("a.txt", "".join(f"{mark.join(labels)}\t{text}\n" for labels, text in rows), rows)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["a，b、c", "a; b,", "b|c"], ["a b c", "a b", "b c"]),
        (
            ["['a', 'b']", '["a","b"]', "['a' 'b']", "[a, b]", "{a,b}", "('a',)", "[“a”，“b”]"],
            ["a b"] * 5 + ["a", "a b"],
        ),
        (["[1, 4]", "[1 4]", "[0, 1, 0, 1]", "{'choices': 1}x"], ["1 4", "1 4", "1 3", "{'choices':_1}x"]),
        (["very good,cheap", "good", "very bad"], ["cheap very_good", "good", "very_bad"]),
        (["Sci/Tech,World", "World/Sports", "Sports"], ["Sci/Tech World", "Sports World", "Sports"]),
        (
            ["财经/交易-涨价 灾害/意外-车祸", "财经/交易-涨价", "灾害/意外-车祸"],
            ["灾害/意外-车祸 财经/交易-涨价", "财经/交易-涨价", "灾害/意外-车祸"],
        ),
        (["Arts, Culture|Sports", "Sports"], ["Arts,_Culture Sports", "Sports"]),
        (["C#,C++", "F#", "其他（甲、乙）、C#"], ["C# C++", "F#", "C# 其他（甲、乙）"]),
        (['["a, b", "c"]', "a, b"], ["a,_b c", "a,_b"]),
        (["口味 配送", "服务"], ["口味 配送", "服务"]),
    ],
)
def test_a_mark_inside_a_name_is_told_from_a_separator(cells, expected):
    content = table(["text", "label"], enumerate(cells))
    found = [" ".join(label.replace(" ", "_") for label in labels) for labels, _ in sets("a.csv", content)]
    assert found == expected


def test_a_given_separator_is_the_only_one():
    content = table(["text", "label"], [("x", "a,b-c d")])
    assert sets("a.csv", content, label_separator="-") == [(("a,b", "c d"), "x")]
    assert sets("a.csv", content, label_separator="space") == [(("a,b-c", "d"), "x")]
    assert sets("a.csv", content, label_separator="none") == [(("a,b-c d",), "x")]


@pytest.mark.parametrize(
    "classes",
    [
        ["very good", "good", "bad", "very bad"],
        ["Sci/Tech", "World", "R&D", "C#", "C++", "C"],
        ["组织关系-裁员", "财经/交易-出售/收购", "财经/交易-涨价", "其他（甲、乙）"],
        [
            f"{degree} {side}"
            for degree in ("strongly", "somewhat", "slightly")
            for side in ("agree", "disagree")
        ],
        ["Computer Science", "Science Fiction", "Science", "[other]"],
    ],
)
def test_ordinary_class_names_raise_no_question(classes):
    rows = [(label, f"第{number}句。") for number, label in enumerate(classes * 3)]
    assert read_file("a.csv", table(["label", "text"], rows)).rows == rows


def test_a_class_may_have_a_comma_and_a_list_of_one_is_one_label():
    content = table(["label", "text"], [("a, b", "x"), ("['c']", "y")])
    assert read_file("a.csv", content, multi_label=False).rows == [("a, b", "x"), ("c", "y")]
    assert read_file("a.jsonl", json_lines([{"text": "x", "labels": ["a"]}])).rows == [("a", "x")]


def test_the_question_comes_before_a_combination_and_is_never_skipped_as_unreadable():
    files = {"a.csv": "text,a,b\n很好吃。,1,1\n太慢了。,0,1\n", "b.csv": "text,label\nx,a\n"}
    with pytest.raises(SeveralLabelsError, match="under: a, b"):
        read_files(files, skip_unreadable=True)
    assert len(read_files(files, label_from="none").rows) == 3


def test_json_and_parquet_tell_an_empty_list_from_none():
    rows = [*ROWS, (("a, b",), "一个带逗号的标签。"), NEITHER, UNSEEN]
    items = [{"text": text, "labels": labels} for labels, text in rows]
    asks_and_reads("a.jsonl", json_lines([*items, {"text": "没有字段。"}]), [*rows, (None, "没有字段。")])
    out = BytesIO()
    pq.write_table(pa.Table.from_pylist(items), out)
    asks_and_reads("a.parquet", out.getvalue(), rows)


@pytest.mark.parametrize("kind", [int, float, bool])
def test_a_flag_for_each_of_two_labels_is_not_a_list_of_labels(kind):
    vectors = [[kind(flag) for flag in flags] for flags in ([0, 1], [1, 0], [1, 1], [0, 0])]
    rows = [(labels, f"第{number}句。") for number, labels in enumerate([("1",), ("0",), ("0", "1"), ()])]
    items = [{"text": text, "labels": vector} for vector, (_, text) in zip(vectors, rows, strict=True)]
    asks_and_reads("a.jsonl", json_lines(items), rows)
    asks_and_reads("a.csv", table(["text", "labels"], map(dict.values, items)), rows)


def test_lists_of_the_labels_0_and_1_are_not_flags():
    items = [{"text": "一", "labels": [0, 1]}, {"text": "二", "labels": [1]}]
    assert sets("a.jsonl", json_lines(items)) == [(("0", "1"), "一"), (("1",), "二")]


def test_labels_count_before_the_label_beside_them():
    items = [{"text": text, "label": labels[0], "labels": labels} for labels, text in ROWS]
    asks_and_reads("a.jsonl", json_lines(items))


@pytest.mark.parametrize(
    ("yes", "no"),
    [(1, 0), (1.0, 0.0), (True, False), ("TRUE", "FALSE"), ("是", "否"), ("Y", "n"), ("√", "x")],
)
def test_a_column_for_each_label_leaves_ids_and_ratings_out(yes, no):
    rows = [
        [
            number,
            text,
            number % 5 + 1,
            *("" if labels is None else yes if label in labels else no for label in LABELS),
        ]
        for number, (labels, text) in enumerate([*ROWS, NEITHER, UNSEEN])
    ]
    header = ["id", "评论", "评分", *LABELS]
    asks_and_reads("a.csv", table(header, rows), [*ROWS, NEITHER, UNSEEN])
    asks_and_reads("a.xlsx", xlsx(Sheet1=[header, *rows]), [*ROWS, NEITHER, UNSEEN])
    assert read_file("a.csv", table(header, rows), multi_label=True).records[0].columns == {
        "id": "0",
        "评分": "1",
    }


@pytest.mark.parametrize("tick", ["√", "x", "1"])
def test_a_row_without_a_tick_is_not_labelled_yet_unless_the_user_says_so(tick):
    rows = [
        [text, *(tick if label in labels else "" for label in LABELS)] for labels, text in [*ROWS, NEITHER]
    ]
    content = table(["text", *LABELS], rows)
    asks_and_reads("a.csv", content, [*ROWS, (None, NEITHER[1])])
    assert (
        "blank: 1. They were read as not labelled"
        in read_file("a.csv", content, multi_label=True).notices[-1]
    )
    assert sets("a.csv", content, empty_labels="none") == [*ROWS, NEITHER]


def test_a_label_that_is_first_ticked_far_down_is_found():
    rows = [[f"第{number}句。", "√", "√" * (number % 2), "√" * (number == 1200)] for number in range(1201)]
    assert sets("a.csv", table(["text", "a", "b", "c"], rows))[-1][0] == ("a", "c")


@pytest.mark.parametrize("slip", ["n/a", "11"])
def test_a_cell_that_is_neither_yes_nor_no_is_named_and_its_column_can_be_left_out(slip):
    rows = [[f"第{number}句。", 1, 0, slip if number == 7 else "1.00E+00"] for number in range(8)]
    content = table(["text", "a", "b", "c"], rows)
    with pytest.raises(InputError, match=f"line 9: “{slip}” in the column “c”"):
        sets("a.csv", content)
    assert sets("a.csv", content, label_columns=["a", "b"])[7][0] == ("a",)


def test_flags_beside_a_named_label_raise_no_question():
    rows = [["甲乙"[number % 2], f"第{number}句。", number % 2, 1] for number in range(8)]
    assert read_file("a.csv", table(["label", "text", "is_new", "is_long"], rows)).rows[1] == (
        "乙",
        "第1句。",
    )


def test_numbered_columns_each_name_a_label():
    rows = [[text, *labels, "", ""][:4] for labels, text in ROWS]
    asks_and_reads("a.csv", table(["内容", "标签1", "标签2", "标签3"], rows))


@pytest.mark.parametrize("field", ["cats", "labels"])
def test_an_object_may_say_yes_or_no_for_each_label(field):
    items = [
        {"text": text, field: {} if labels is None else {label: float(label in labels) for label in LABELS}}
        for labels, text in [*ROWS, NEITHER, UNSEEN]
    ]
    asks_and_reads("a.jsonl", json_lines(items), [*ROWS, NEITHER, UNSEEN])


@pytest.mark.parametrize("order", [list, sorted])
def test_a_row_for_each_label_becomes_one_row(order):
    content = table(["label", "text"], order([(label, text) for labels, text in ROWS for label in labels]))
    with pytest.raises(SeveralLabelsError, match="57% of the texts"):
        read_file("a.csv", content)
    assert sorted(sets("a.csv", content)) == sorted(ROWS)
    assert "another label: 5." in read_file("a.csv", content, multi_label=True).notices[0]


def test_a_text_may_stand_in_the_files_of_several_labels():
    files = {f"{name}.txt": "\n".join(text for labels, text in ROWS if name in labels) for name in LABELS}
    records = read_files(files, multi_label=True).records
    assert sorted((record.labels, record.text) for record in records) == sorted(ROWS)


def test_repeats_are_measured_on_a_sample_and_a_few_raise_no_question(monkeypatch):
    monkeypatch.setattr("classifier.formats.multi_label.repeats._SAMPLED_TEXTS", 1000)
    rows = [("abc"[number % 3], f"第{number}句。") for number in range(3000)]
    assert (
        len(read_file("a.csv", table(["label", "text"], rows + [("d", text) for _, text in rows[:30]])).rows)
        == 3030
    )
    with pytest.raises(SeveralLabelsError):
        read_file("a.csv", table(["label", "text"], rows + [("d", text) for _, text in rows[:600]]))


def test_fasttext_lines_have_any_number_of_labels():
    content = "".join(
        "".join(f"__label__{label} " for label in labels or ()) + text + "\n"
        for labels, text in [*ROWS, UNSEEN]
    )
    asks_and_reads("a.txt", content, [*ROWS, UNSEEN])


def test_doccanos_exports():
    rows = list(enumerate(ROWS, 1))
    items = [{"id": number, "text": text, "label": labels, "Comments": []} for number, (labels, text) in rows]
    asks_and_reads("all.jsonl", json_lines(items))
    cells = [(number, text, "#".join(labels), "[]") for number, (labels, text) in rows]
    asks_and_reads("all.csv", table(["id", "text", "label", "Comments"], cells))
    # doccano writes [] for a row that nobody has seen.
    unseen = json_lines([{"text": UNSEEN[1], "label": []}])
    assert sets("all.jsonl", unseen, empty_labels="unlabelled") == [UNSEEN]


def test_label_studios_full_export():
    def annotations(labels):
        result = [{"type": "choices", "value": {"choices": labels}}] if labels else []
        return [{"was_cancelled": labels is None, "result": result}]

    rows = [*ROWS, NEITHER, UNSEEN]
    tasks = [{"id": 1, "annotations": annotations(labels), "data": {"text": text}} for labels, text in rows]
    tasks.append({"id": 2, "annotations": [], "data": {"text": "没有标注。"}})
    asks_and_reads("a.json", json.dumps(tasks), [*rows, (None, "没有标注。")])


@pytest.mark.parametrize("field", ["sentiment", "aspects"])
def test_label_studios_short_exports(field):
    rows = [*ROWS, NEITHER, UNSEEN]
    items = []
    for number, (labels, text) in enumerate(rows, 1):
        item = {"text": text, "id": number}
        if labels:
            item[field] = {"choices": labels} if len(labels) > 1 else labels[0]
        if labels is not None:
            item |= {"annotator": 1, "annotation_id": number, "lead_time": number * 1.5}
        items.append(item)
    asks_and_reads("a.json", json.dumps(items), rows)
    header = sorted(items[0])
    cells = [[item.get(name, "") for name in header] for item in items]
    cells = [[json.dumps(cell) if isinstance(cell, dict) else cell for cell in row] for row in cells]
    asks_and_reads("a.csv", table(header, cells), rows)
