from io import BytesIO

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from classifier.common.label_sets import label_set
from classifier.formats import SeveralLabelsError
from classifier.formats.registry import EXPORTS
from tests.formats.helpers import read_file

NAMES = "labels", "text", "title", "source"
PIECES = [*"ab01文 ,，、;|#/%'\"[]{}(\\=", "%20", "__label__", "[]"]
labels = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join).map(str.strip).filter(bool)
label_sets = st.none() | st.lists(labels, max_size=3).map(label_set)


def written(kind, rows, names=NAMES):
    out = BytesIO()
    EXPORTS[kind].write_label_sets(names, iter(rows), out)
    return f"a.{EXPORTS[kind].extension}", out.getvalue()


@pytest.mark.parametrize("kind", EXPORTS)
@settings(derandomize=True, deadline=None, max_examples=25)
@given(sets=st.lists(label_sets, min_size=1, max_size=6))
@example(sets=[None, (), ("a b",), ("a",), ("b",), ("[]",), ("a,",), ("0", "1"), ("a/b",)])
def test_an_export_reads_back_to_the_same_rows(kind, sets):
    rows = [(each, f"第{number}句", "", "") for number, each in enumerate(sets)]
    records = read_file(*written(kind, rows), multi_label=True).records
    assert [(record.labels, record.text, "", "") for record in records] == rows


@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl"])
def test_repeated_texts_kept_columns_and_marks_read_back(kind):
    names = *NAMES, "x", "y", "labelled_by", "was_picked"
    rows = [
        (("a",), "同一句", "", "", "1", "0", "", "yes"),
        (("b",), "同一句", "", "", "0", "1", "", ""),
        ((), "另一句", "", "", "1", "1", "model: M", ""),
    ]
    records = read_file(*written(kind, rows, names), multi_label=True).records
    assert [(record.labels, record.model, record.was_picked, record.columns) for record in records] == [
        (("a",), None, True, {"x": "1", "y": "0"}),
        (("b",), None, False, {"x": "0", "y": "1"}),
        ((), "M", False, {"x": "1", "y": "1"}),
    ]


@pytest.mark.parametrize("kind", EXPORTS)
def test_none_of_these_never_passes_unasked_for_not_labelled(kind):
    with pytest.raises(SeveralLabelsError):
        read_file(*written(kind, [(("a",), "一", "", ""), ((), "二", "", "")]))


def test_json_has_a_list_or_null():
    _name, content = written("jsonl", [(("a", "b"), "一", "", ""), ((), "二", "", ""), (None, "三", "", "")])
    assert [line.split(', "text"')[0] for line in content.decode().splitlines()] == [
        '{"labels": ["a", "b"]',
        '{"labels": []',
        '{"labels": null',
    ]
