import pytest
from hypothesis import given
from hypothesis import strategies as st

import classifier
from classifier.engine.text.layout import without_layout
from classifier.engine.training.presets import FAST, recipes, train_best
from classifier.engine.training.trainers import train
from tests.samples import CLASSICAL, VERNACULAR, topics

CLEAN = "今天下午关门"
LAID_OUT = [
    "今 天 下 午 关 门",
    "今\u3000天\u3000下\u3000午\u3000关\u3000门",
    "今天 下午 关门",
    "今\u200b天\u200b下\u2060午\ufeff关\xad门",
    "今(jīn)天(tiān)下(xià)午(wǔ)关(guān)门(mén)",
    "今（jin1）天（tian1）下（xia4）午（wu3）关（guan1）门（men2）",
    "今jīn天tiān下xià午wǔ关guān门mén",
    "今(ㄐㄧㄣ)天(ㄊㄧㄢ)下午关门",
    "<ruby>今<rt>jīn</rt></ruby>天下午关门",
    "今天/t 下午/t 关门/v",
]


@pytest.mark.parametrize("name", ["default", "registers"])
@pytest.mark.parametrize("text", LAID_OUT)
def test_layout_does_not_change_the_verdict(name, text):
    model = classifier.load(name)
    assert without_layout(text)[0] == CLEAN
    assert model.classify(text).probabilities == pytest.approx(model.classify(CLEAN).probabilities)


@pytest.mark.parametrize(
    "text", ["山不在高 有仙则名 水不在深 有龙则灵", "我用 Python 写程序", "a b c d", "今天\n下午"]
)
def test_a_space_that_parts_clauses_or_foreign_words_stays(text):
    assert without_layout(text)[0] == text


def test_a_wider_space_among_spaced_characters_still_parts_clauses():
    assert without_layout("山 不 在 高   有 仙 则 名")[0].split() == ["山不在高", "有仙则名"]


@given(st.text("今天下，。 \u3000\u200b\n(jīn)a/", max_size=30))
def test_offsets_lead_back_to_the_text_and_no_han_character_is_lost(text):
    left, offsets = without_layout(text)
    assert "".join(text[offset] for offset in offsets) == left
    assert [left.count(each) for each in "今天下\n"] == [text.count(each) for each in "今天下\n"]


@pytest.mark.parametrize("gap", [" ", "\u200b", "(yī)"])
def test_evidence_lands_on_the_users_own_characters(gap):
    model, clean = classifier.load(), "我们约好了在图书馆门口见面"
    text = gap.join(clean)
    found = [(text[each.start : each.end].replace(gap, ""), each.bits) for each in model.evidence(text)]
    assert found == [(each.text, each.bits) for each in model.evidence(clean)]


def test_a_spaced_document_is_split_as_the_clean_one_is():
    text = " ".join(CLASSICAL + VERNACULAR)
    pieces = classifier.load().split(text)
    found = [(each.label, text[each.start : each.end].replace(" ", "")) for each in pieces]
    assert found == [("文言", CLASSICAL), ("白话", VERNACULAR)]


def test_a_recipe_without_the_setting_reads_a_space_as_a_boundary():
    spaced, parted, clean = train(topics(90), FAST).classify(["海 浪 船", "海，浪，船", "海浪船"])
    assert spaced == parted != clean


@pytest.mark.parametrize("preset", ["fast", "auto"])
def test_training_sees_through_layout_too(preset):
    rows, choices = topics(40), recipes(preset, {"ignore_layout": True})
    spaced = train_best([(label, " ".join(text)) for label, text in rows], choices)
    (one, other) = spaced.classify(["海浪船", "海 浪 船"])
    assert one == other
    assert any(len(spaced.counts.vocabulary.text(row)) == 2 for row in range(len(spaced.counts.vocabulary)))
