"""The slip tagger's training data. Training itself needs PyTorch, which the tests do without."""

import random
from math import log1p

import numpy as np
import pytest

from classifier.engine.proofreading.bigrams import Alphabet
from classifier.engine.text.normalise import code_points
from classifier.workflows.marking.built_in_proofreader import built_in_proofreader
from scripts.slips.bigram_counts import count_bigrams
from scripts.slips.edits import SLIP, SOUND, edited, slip, translation_edits
from scripts.slips.slip_maker import Sentence, SlipMaker
from scripts.try_slip_settings import development_compositions


def test_a_translation_s_modern_words_go_where_the_translator_put_them():
    original = "王已杀其臣,民惧。"
    words = ["王", "已经", "杀", "了", "其", "臣", ",", "民", "害怕", "。"]
    edits = list(translation_edits(original, words, {"已经", "了", "害怕"}))
    assert edits == [slip(1, 2, "已经"), slip(3, 3, "了"), slip(7, 8, "害怕")]
    assert edited(original, edits) == ("王已经杀了其臣,民害怕。", "011010000110")


def test_an_edit_that_overlaps_an_earlier_one_is_left_out():
    assert edited("吾甚喜。", [slip(1, 3, "很开心"), slip(2, 3, "高兴")]).text == "吾很开心。"


def test_bigrams_are_counted_by_source_and_rare_ones_are_left_out():
    alphabet = Alphabet(np.sort(code_points("吾之书我的。")))
    bigrams = count_bigrams(
        alphabet, ["吾之书。"] * 20 + ["之之。"], ["我的书。"] * 50, {"我的": 400, "书": 90}
    )
    assert bigrams.log_counts(alphabet.ids("吾之之我的书")) == pytest.approx(
        np.array([[log1p(20), 0, 0], [0, 0, 0], [0, 0, 0], [0, log1p(50), log1p(400)], [0, log1p(50), 0]]),
        abs=1 / 8,
    )


def test_a_spoiled_sentence_has_a_label_for_each_character_and_is_sound_only_if_unchanged():
    finder = built_in_proofreader().finder
    maker = SlipMaker(finder.lexicon, finder.everyday, [["我", "很", "高兴"]], random.Random(0))
    sentence = Sentence("吾见一人于园,亦爱之,乃归矣。", "book")
    spoiled = [maker.spoil(sentence) for _ in range(500)]
    assert all(len(text) == len(labels) for text, labels in spoiled)
    assert all(set(labels) == {SOUND} for text, labels in spoiled if text == sentence.text)
    assert 0.5 < np.mean([SLIP in labels for _, labels in spoiled]) < 0.75


def test_the_development_compositions_slips_point_at_their_words():
    first = development_compositions()[0]
    assert [first.text[each.start : each.end] for each in first.slips[:3]] == ["昨天", "爸爸", "钓鱼"]
    assert not any("[" in each.text or "]" in each.text for each in development_compositions())
