"""The built-in proofreader. The sentences are model-written, or in the public domain."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import classifier
from classifier.engine.proofreading.marks import LEVELS
from classifier.engine.proofreading.reading import word_spans
from classifier.workflows.marking.built_in_proofreader import PATH, built_in_proofreader
from tests.samples import GARBLED

SOUND = "晋太元中，武陵人捕鱼为业。缘溪行，忘路之远近。忽逢桃花林，夹岸数百步，中无杂树。"


def flags(text, **choices):
    return classifier.proofreader(**choices).proofread(text).flags


def marked(text, **choices):
    return [flag.text for flag in flags(text, **choices)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("吾之爸爸乃医生也。", ["爸爸"]),
        ("余觉得此言甚善。", ["觉得"]),
        ("余覺得此言甚善。", ["覺得"]),
        ("余 觉 得 此 言 甚 善", ["觉 得"]),
        ("𠮷翁曰：汝为什么不归？", ["为什么"]),
        ("余因为贫，不能购书。", ["因为"]),
        ("既归，因为文以记之。", []),
        (SOUND, []),
        ("余读《我们的学校》，与张建国、王美丽游北京大学。", []),
        ("我们的学校\n七年级 李小明\n校在城东，余日往焉。", []),
    ],
)
def test_whole_vernacular_words_are_marked_and_nothing_else(text, words):
    assert marked(text) == words


def test_a_suggestion_has_its_count_and_phrases_in_the_text_s_script():
    (flag,) = flags("余觉得此言甚善。")
    assert "以为" in flag.suggestions == [each.word for each in flag.matches]
    assert all(
        each.count > 1 and all(each.word in phrase for phrase in each.phrases) for each in flag.matches
    )
    assert "以為" in flags("余覺得此言甚善。")[0].suggestions
    assert [(each.text, each.suggestions) for each in flags("余欲购电脑而无资。")] == [("电脑", [])]


def test_a_clause_is_marked_only_if_it_is_wholly_vernacular():
    text = "余与友人登山，风景真的很好看，遂坐而饮茶，余觉得甚乐。"
    assert [each.text for each in flags(text) if each.kind == "clause"] == ["风景真的很好看，"]


def test_a_vernacular_text_has_next_to_no_share_and_junk_has_none():
    texts = [
        "今天我和同学们一起去公园玩，大家都很开心。回到家里，我就开始写作业了。",
        SOUND,
        GARBLED,
        "Hello",
        "",
    ]
    vernacular, sound, *rest = classifier.proofreader().proofread_many(texts)
    assert (vernacular.share, sound.share) == (0, 1)
    assert [(each.share, bool(each.reason)) for each in rest] == [(None, True)] * 3


def test_an_allowed_word_or_name_is_not_marked_in_either_script():
    assert marked("吾之爸爸乃老師也。", allowed=["老师"]) == ["爸爸"]
    assert marked("余游快乐学校。") != marked("余游快乐学校。", allowed=["快乐学校"]) == []


@given(
    st.lists(
        st.lists(
            st.sampled_from([*"之也余的了很，。《》 \n\r𠮷a\ud800\0", "觉得", "我们", "因为", "爸爸", "天下"])
        ).map("".join),
        max_size=4,
    )
)
def test_flags_point_into_the_text_and_grow_with_strictness(texts):
    results = [built_in_proofreader().proofread(texts, level) for level in LEVELS]
    assert results[1] == [classifier.proofreader().proofread(text) for text in texts]
    for text, lenient, normal, strict in zip(texts, *results, strict=True):
        assert all(text[each.start : each.end] == each.text != "" for each in strict.flags)
        assert all(each in normal.flags for each in lenient.flags)
        assert all(each in strict.flags for each in normal.flags)


def test_a_reader_gets_a_word_s_renderings():
    text = "须臾，乃归"
    assert [text[a:b] for a, b in word_spans(text, built_in_proofreader().lexicon)] == [
        "须臾",
        "，",
        "乃",
        "归",
    ]
    found = classifier.proofreader().renderings("懼")
    assert found.renderings[0].word == "害怕"
    assert sum(each.count for each in found.renderings) <= found.total
    assert classifier.proofreader().renderings("电脑").renderings == []


def test_the_counts_are_small_and_hold_no_sentence():
    entries = built_in_proofreader().lexicon.entries.values()
    assert max(len(phrase) for entry in entries for each in entry.suggestions for phrase in each.phrases) <= 4
    assert PATH.stat().st_size < 8e6
