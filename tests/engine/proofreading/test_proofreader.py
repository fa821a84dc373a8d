"""The built-in proofreader. The sentences are model-written, or in the public domain."""

from itertools import pairwise

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

import classifier
from classifier.common.checkpoints import checked_by
from classifier.common.messages import ExplanationMessage
from classifier.engine.proofreading.everyday_words import ACCEPTED
from classifier.engine.proofreading.lexicon import MAX_SUGGESTIONS, MAX_WORD_LENGTH
from classifier.engine.proofreading.marks import LEVELS
from classifier.engine.proofreading.proofreader import PART_CHARACTERS, RawFlags
from classifier.engine.proofreading.reading import word_spans
from classifier.engine.proofreading.rules import RULES
from classifier.engine.text.normalise import normalise
from classifier.workflows.marking.built_in_proofreader import FOLDER, built_in_proofreader
from tests.samples import GARBLED

SOUND = "晋太元中，武陵人捕鱼为业。缘溪行，忘路之远近。忽逢桃花林，夹岸数百步，中无杂树。"


def flags(text, **choices):
    return classifier.proofreader(**choices).proofread(text).flags


def marked(text, **choices):
    return [flag.text for flag in flags(text, **choices)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("吾之爸爸乃医生也。", ["爸爸", "医生"]),
        ("余觉得此言甚善。", ["觉得"]),
        ("余覺得此言甚善。", ["覺得"]),
        ("余 觉 得 此 言 甚 善", ["觉 得"]),
        ("𠮷翁曰：汝为什么不归？", ["为什么"]),
        ("余因为贫，不能购书。", ["因为"]),
        ("既归，因为文以记之。", []),
        (SOUND, []),
        ("余与友游于公园。", []),
        ("得一古琴，余甚好之。", []),
        ("《论语》之言，不可忘也。", []),
        ("学而时习之，不亦说乎？", []),
        ("王磊、李华与小明皆至。", []),
        ("余读《我们的学校》，与张建国、王美丽游北京大学。", []),
        ("我们的学校\n七年级 李小明\n校在城东，余日往焉。", []),
    ],
)
def test_whole_vernacular_words_are_marked_and_nothing_else(text, words):
    assert marked(text) == words


def test_a_sentence_of_everyday_words_is_marked_word_by_word():
    slips = [each.text for each in flags("余今天与妈妈去超市，买了苹果，然后回家。") if each.kind != "clause"]
    assert {"今天", "妈妈", "超市", "了", "回家"} <= set(slips)
    assert not {"余", "与"} & set(slips)


@pytest.mark.parametrize(
    ("text", "slip", "kind", "cause", "suggestion"),
    [
        ("其人甚胖之，好食矣", "之", "particle", "zhi", ""),
        ("吾昨日往书肆乎。", "乎", "particle", "hu", ""),
        ("吾有一友，之甚好学。", "之", "particle", "zhi_as_subject", "彼"),
        ("此诚吾之良师也乎哉。", "也乎哉", "particle", "stacked_particles", "也"),
        ("吾们皆喜。", "吾们", "pattern", "plural", "吾等"),
        ("吾們皆喜。", "吾們", "pattern", "plural", "吾輩"),
        ("当吾至山顶之时，日已西。", "当吾至山顶之时", "pattern", "when", "及吾至山顶"),
        ("當吾至山頂之時，日已西。", "當吾至山頂之時", "pattern", "when", "及吾至山頂"),
        ("当吾看见山顶之时，日已西。", "当", "pattern", "when", "及"),
        ("吾见一个老翁立于门。", "一个", "pattern", "measure_word", "一"),
        ("此乃吾的书也。", "的", "word", "de", "之"),
        ("余买了一书而归。", "了", "word", "le", ""),
        ("母之頭髮盡白。", "頭髮", "word", "word", "髮"),
        ("母之头发尽白。", "头发", "word", "word", "发"),
    ],
)
def test_a_slip_has_its_kind_its_explanation_and_a_way_to_mend_it(text, slip, kind, cause, suggestion):
    (flag,) = (each for each in flags(text) if each.text == slip)
    assert (flag.kind, flag.cause) == (kind, cause)
    assert flag.explanation == ExplanationMessage[cause.upper()] % {"word": slip}
    assert suggestion in flag.suggestions


def test_every_rule_and_everyday_word_has_an_explanation_and_can_be_matched():
    everyday = built_in_proofreader().finder.everyday
    causes = {each.cause for each in [*RULES, *everyday.values()]} - {ACCEPTED}
    assert {cause.upper() for cause in causes} <= set(ExplanationMessage.__members__)
    assert [rule.example for rule in RULES if not rule.pattern.search(rule.example)] == []
    assert [word for word in everyday if normalise(word) != word or len(word) > MAX_WORD_LENGTH] == []
    assert max(len(each.replacements) for each in everyday.values()) == MAX_SUGGESTIONS


def test_a_doubtful_place_is_likelier_a_slip_where_the_writer_makes_others():
    def probability(text):
        return next((each.probability for each in flags(text, strictness="strict") if each.text == "然后"), 0)

    doubtful = "余洗菜，然后切之。"
    assert probability(SOUND * 3 + doubtful) + 0.3 < probability("我们觉得非常高兴。妈妈也笑了。" + doubtful)


def test_a_suggestion_has_the_translators_count_and_phrases_or_else_a_count_of_0():
    (flag,) = flags("余觉得此言甚善。")
    assert flag.suggestions == [each.word for each in flag.matches]
    first = flag.matches[0]
    assert (first.word, first.count > 1) == ("以为", True)
    assert first.phrases
    assert all("以为" in phrase for phrase in first.phrases)
    assert "以為" in flags("余覺得此言甚善。")[0].suggestions
    (father,) = flags("吾之爸爸乃农夫也。")
    assert [(each.word, each.count) for each in father.matches] == [("父", 0), ("家父", 0), ("家严", 0)]


def test_a_modern_thing_gets_a_softer_note_and_casts_no_doubt_on_its_clause():
    found = flags("余乘地铁至博物馆，以手机摄之。")
    assert [(each.text, each.is_modern_thing) for each in found] == [
        ("地铁", True),
        ("博物馆", True),
        ("手机", True),
    ]


def test_a_flag_that_was_stored_without_a_cause_gets_the_explanation_of_its_kind():
    stored = {
        "start": 1,
        "end": 3,
        "text": "觉得",
        "kind": "word",
        "probability": 0.9,
        "strictness": "normal",
    }
    (flag,) = msgspec.convert([[stored], None], RawFlags).flags
    assert flag.explanation.startswith("“觉得” is a 白话 word.")


def test_a_long_text_is_read_in_parts_and_can_be_stopped_between_them():
    paragraph = SOUND * 5 + "吾之爸爸闻之。"
    copies = 2 * PART_CHARACTERS // len(paragraph) + 2
    found = flags(paragraph * copies)
    first = paragraph.index("爸爸")
    assert [(each.start, each.text) for each in found] == [
        (first + copy * len(paragraph), "爸爸") for copy in range(copies)
    ]

    def stop():
        raise InterruptedError

    with checked_by(stop), pytest.raises(InterruptedError):
        flags(paragraph * copies)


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
            st.sampled_from(
                [
                    *"之也余的了很，。《》 \n\r𠮷a\ud800\0",
                    "觉得",
                    "我们",
                    "因为",
                    "爸爸",
                    "当吾",
                    "之时",
                    "乎",
                    "“",
                ]
            )
        ).map("".join),
        max_size=4,
    )
)
def test_flags_point_into_the_text_and_grow_with_strictness(texts):
    results = [built_in_proofreader().proofread(texts, level) for level in LEVELS]
    assert results[1] == [classifier.proofreader().proofread(text) for text in texts]
    for text, lenient, normal, strict in zip(texts, *results, strict=True):
        assert all(text[each.start : each.end] == each.text != "" for each in strict.flags)
        slips = [each for each in strict.flags if each.kind != "clause"]
        assert all(first.end <= second.start for first, second in pairwise(slips))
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
    assert "陈平" not in [each.word for each in classifier.proofreader().renderings("平").renderings]
    assert classifier.proofreader().renderings("电脑").renderings == []


def test_the_counts_are_small_and_hold_no_sentence():
    entries = built_in_proofreader().lexicon.entries.values()
    assert max(len(phrase) for entry in entries for each in entry.suggestions for phrase in each.phrases) <= 4
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 8e6
