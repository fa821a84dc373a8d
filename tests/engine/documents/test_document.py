from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.common.errors import InputError
from classifier.engine.documents import pieces
from classifier.engine.documents.hmm import smoothed, smoothed_with_fitted_transitions
from classifier.engine.documents.pieces import classify_document
from classifier.engine.text import sentences
from classifier.engine.training import presets
from classifier.engine.training.sampling import unpunctuated
from classifier.engine.training.trainers import train
from classifier.workflows import built_in
from tests.samples import CLASSICAL, PEACH_BLOSSOM, REGISTERS, VERNACULAR, topics

MODERN = "".join(text for _, text in REGISTERS[3:])
any_text = st.text(st.sampled_from("之乎的了a B1。！？.…，“”‘’「」\"'《》\n\r \u3000𠮷\ud800"), max_size=120)


def judged(text, **options):
    return [
        (each.text, each.label)
        for each in classify_document(built_in.load("default"), text, **options).verdicts()
    ]


@pytest.mark.parametrize(
    ("split", "marked"),
    [
        (sentences.sentences, "他说：“师曰：‘善哉！’”|我笑了。|真的？！|好"),
        (sentences.sentences, "“好！”，他说。|读《为什么？》一书。"),
        (sentences.sentences, '他走了。|"好。"|我说。'),
        (sentences.sentences, "Dr. J. Li paid 3.5 at a.com, e.g. today.| Really?| Yes...| 好.|行"),
        (sentences.sentences, "床前明月光，|\r\n疑是地上霜|\n\n1. 注释。"),
        (sentences.sentences, "## 标题|\n**粗体。**|后文"),
        (sentences.quoted_parts, "他说|“师曰|‘善’|而已”，|I don’t know。"),
        (sentences.clauses, "天寒，|砚冰坚；|得1,000钱——|甲、乙| 丙丁。"),
    ],
)
def test_a_text_is_cut_where_a_reader_would_cut_it(split, marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in split(text)] == [piece.strip() for piece in marked.split("|")]


@given(any_text, st.sampled_from(["sentence", "clause"]), st.booleans(), st.integers(0, 60))
def test_pieces_are_in_order_and_hold_everything_but_white_space(text, unit, neighbours, run):
    text += "之的" * run
    pieces = classify_document(built_in.load("default"), text, unit=unit, neighbours=neighbours).verdicts()
    assert all(a.end <= b.start for a, b in pairwise(pieces))
    assert all(
        each.text == text[each.start : each.end] and len(each.text.splitlines()) == 1 for each in pieces
    )
    assert "".join("".join(each.text for each in pieces).split()) == "".join(text.split())


def test_a_quotation_is_set_apart_only_if_it_is_of_another_class():
    assert judged("孔子说“学而时习之，不亦说乎”，这句话我们从小就会背了。") == [
        ("孔子说", "白话"),
        ("“学而时习之，不亦说乎”，", "文言"),
        ("这句话我们从小就会背了。", "白话"),
    ]
    assert len(judged("妈妈说“你快点回来吃饭吧”，我就跑回去了。")) == 1


def test_the_clause_view_finds_the_one_vernacular_phrase():
    found = judged(f"{PEACH_BLOSSOM}余登其山，风景真的很好看，至暮乃归。", unit="clause")
    assert [text for text, label in found if label == "白话"] == ["风景真的很好看，"]


def test_unpunctuated_text_is_cut_where_its_class_changes():
    old, new = unpunctuated([PEACH_BLOSSOM + CLASSICAL, MODERN])
    found = classify_document(built_in.load("default"), old + new + old)
    assert abs(len(found.text_of(1).strip()) - len(new)) <= 3
    assert (found.ends - found.starts).max() <= 40


def test_neighbours_tip_an_unsure_sentence_either_way_and_say_so():
    for around, label in ((PEACH_BLOSSOM * 3, "文言"), (MODERN * 3, "白话")):
        pieces = classify_document(built_in.load("default"), f"{around}全长三十里。OK. {around}").verdicts()
        unsure, blank = pieces[9:11]
        assert (unsure.label, blank.label) == (label, None)
        assert (unsure.own_label or label) == judged("全长三十里。")[0][1]


def test_each_class_s_text_keeps_its_lines_and_loses_nothing():
    found = classify_document(built_in.load("default"), f"{CLASSICAL}\r\n(1)\r\n{CLASSICAL}{VERNACULAR}")
    assert (found.text_of(0), found.text_of(1)) == (f"{CLASSICAL}\n(1)\n{CLASSICAL}\n", f"{VERNACULAR}\n")


def test_smoothing_sums_over_every_path():
    chance = np.random.default_rng(0)
    own, switch, expected = chance.dirichlet([1] * 3, 5), chance.random(5), np.zeros((5, 3))
    for path in product(range(3), repeat=5):
        steps = [1 - switch[n] if a == b else switch[n] / 2 for n, (a, b) in enumerate(pairwise(path), 1)]
        expected[range(5), path] += own[range(5), path].prod() * np.prod(steps)
    np.testing.assert_allclose(smoothed(own, switch), expected / expected.sum(axis=1, keepdims=True))


def test_each_stretch_of_a_long_text_is_read_by_its_own_habit():
    truth = np.array([0] * 700 + [0, 1] * 350)
    own = np.where(np.eye(2)[truth], 0.99, 0.01)
    own[[255, 256, 1024, 1201]] = np.where(np.eye(2)[truth[[255, 256, 1024, 1201]]], 0.4, 0.6)
    assert (
        smoothed_with_fitted_transitions(own, np.zeros(len(truth), bool)).argmax(axis=1).tolist()
        == truth.tolist()
    )


@pytest.mark.parametrize(
    "changes",
    [{}, {"event_model": "language-model"}, {"event_model": "bernoulli"}, {"smoothing": 0}, {"name": "vote"}],
)
def test_any_model_can_judge_a_document(changes):
    model = train(topics(300, purity=0.9), presets.adjusted(presets.FAST, changes))
    found = classify_document(model, "海浪船鱼盐潮。山石松云峰岭。" + "街楼车店桥灯" * 9 + "海浪船鱼盐潮" * 9)
    labels = [each.label for each in found.verdicts()]
    assert (labels[:3], labels[-1]) == (["sea", "hill", "town"], "sea")


def test_more_pieces_than_memory_allows_are_refused(monkeypatch):
    monkeypatch.setattr(pieces, "MAX_CELLS", 10)
    with pytest.raises(InputError, match="at most 5 pieces"):
        judged("之。" * 6)
