import jieba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opencc import OpenCC

from classifier.engine.scoring.counts import FeatureCounter
from classifier.engine.text.batch import batches
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.features import extract, prepared
from classifier.engine.text.key_index import SCRAMBLERS, KeyIndex
from classifier.engine.text.normalise import normalise

any_text = st.text(st.characters(exclude_categories=()))


def found(text, **features):
    """(feature, the characters under its span) pairs."""
    recipe = FeatureConfig(**features)
    vocabulary = FeatureCounter(recipe, once=False).add([("any", text)]).counts().vocabulary
    return [
        (vocabulary.text(feature), f"\n{text}\n"[start:end])
        for each in extract(next(prepared([text], recipe)), recipe)
        for feature, start, end in zip(
            vocabulary.find(each), each.starts, each.starts + each.lengths, strict=True
        )
        if feature < len(vocabulary)
    ]


def test_width_case_and_script_are_folded():
    assert normalise("學而時習之，ＡＢＣ Éa ⼈") == "学而时习之,abc éa 人"


def test_folding_agrees_with_opencc_on_a_passage():
    passage = "晉太元中武陵人捕魚為業緣溪行忘路之遠近這裡的麵條很好吃"
    assert normalise(passage) == OpenCC("t2s").convert(passage)


@given(any_text)
def test_folding_keeps_the_length_and_is_final(text):
    assert len(normalise(text)) == len(text)
    assert normalise(normalise(text)) == normalise(text)


def test_n_grams_stop_at_punctuation_and_point_into_the_original():
    assert found("學而，時𠮷也") == [
        *[("学", "學"), ("而", "而"), ("时", "時"), ("𠮷", "𠮷"), ("也", "也")],
        *[("学而", "學而"), ("时𠮷", "時𠮷"), ("𠮷也", "𠮷也"), ("时𠮷也", "時𠮷也")],
    ]


@pytest.mark.parametrize("text", ["善，然也", "“善！”  然也。", "善 12 然也\n"])
def test_every_kind_of_gap_is_the_same_edge(text):
    names = [name for name, _ in found(text, character_orders=(2, 3), edges=True, alphabetic_words=False)]
    assert names == ["│善", "善│", "│然", "然也", "也│", "│善│", "│然也", "然也│"]


def test_alphabetic_words_keep_single_letters_and_inner_apostrophes():
    assert found("I DON’T 'win' £50给Привет", character_orders=()) == [
        *[("i", "I"), ("don't", "DON’T"), ("win", "win"), ("50", "50"), ("привет", "Привет")]
    ]


@pytest.mark.parametrize("text", ["我来到北京清华大学", "哈哈哈哈中国科学院计算所之乎者也"])
@pytest.mark.parametrize("mode", ["precise", "full", "search"])
def test_jieba_words_are_jiebas_own_with_true_spans(text, mode):
    expected = jieba.lcut_for_search(text) if mode == "search" else jieba.lcut(text, cut_all=mode == "full")
    pairs = found(text, character_orders=(), jieba=mode)
    assert sorted(name for name, _ in pairs) == sorted(expected)
    assert all(name == span for name, span in pairs)


@given(st.lists(st.text(max_size=30)), st.integers(1, 50))
def test_batches_hold_every_text_once(texts, size):
    assert sum(batch.size for batch in batches(texts, size)) == len(texts)


@given(st.sets(st.integers(0, 2**63 - 1)), st.lists(st.integers(0, 2**63 - 1)))
def test_the_key_index_agrees_with_a_dictionary(keys, strangers):
    rows = {key: row for row, key in enumerate(sorted(keys))}
    asked = [*strangers, *keys]
    found_rows = KeyIndex(np.array(list(rows), np.int64), absent=len(rows)).find(np.array(asked, np.int64))
    assert found_rows.tolist() == [rows.get(key, len(rows)) for key in asked]


def test_a_large_key_index_finds_every_key_and_no_other():
    keys = np.unique(np.random.default_rng(0).integers(0, 2**63 - 1, 400_000))
    rows = KeyIndex(keys[::2].copy(), absent=200_000).find(keys)
    assert (rows[::2] == np.arange(200_000)).all()
    assert (rows[1::2] == 200_000).all()


def test_keys_that_share_one_slot_are_still_told_apart():
    inverse = pow(SCRAMBLERS[0], -1, 2**64)
    crowded = np.sort(
        np.array([hashed * inverse % 2**64 for hashed in range(2_000)], np.uint64).view(np.int64)
    )
    rows = KeyIndex(crowded[::2].copy(), absent=1_000).find(crowded)
    assert rows[::2].tolist() == list(range(1_000))
    assert set(rows[1::2]) == {1_000}
