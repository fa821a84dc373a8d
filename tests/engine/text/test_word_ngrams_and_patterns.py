import re

import pytest
import re2
from hypothesis import given
from hypothesis import strategies as st

from classifier.common.errors import InputError
from classifier.engine.explanation.contributions import explain
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.pattern_syntax import to_re2
from classifier.engine.text.positions import titled
from classifier.engine.training.trainers import train
from tests.engine.text.test_features import found
from tests.engine.text.test_word_lists import features

NO_GRAMS = {"character_orders": ()}
ONLY_PATTERNS = {**NO_GRAMS, "alphabetic_words": False}


def test_runs_of_words_cross_spaces_but_not_punctuation():
    pairs = found("Not  good 的东西, ok", jieba="precise", word_order=3, **NO_GRAMS)
    assert [pair for pair in pairs if " " in pair[0]] == [
        *[("not good", "Not  good"), ("good 的", "good 的"), ("的 东西", "的东西")],
        *[("not good 的", "Not  good 的"), ("good 的 东西", "good 的东西")],
    ]


def test_a_stopwords_gap_ends_a_run_of_words():
    assert features("a the b c", Recipe(FeatureConfig((), word_order=2)), stopwords=["the"]) == [
        "a",
        "b",
        "b c",
        "c",
    ]


def test_punctuation_and_letters_can_be_evidence():
    assert [
        name
        for name, _ in found(
            "a好！", character_orders=(2,), any_script=True, punctuation=True, alphabetic_words=False
        )
    ] == ["a好", "好!"]
    assert [name for name, _ in found("don't！", punctuation=True, **NO_GRAMS)] == ["don't", "!"]


def test_patterns_find_links_phones_money_and_the_users_own():
    text = "見 HTTP://a.cn/x?y 打１３８１２３４５６７８ 付￥1,200 或 30万元 开發票"
    assert found(text, patterns=("url", "phone", "money", "[开代]發票"), **ONLY_PATTERNS) == [
        *[("url", "HTTP://a.cn/x?y"), ("phone", "１３８１２３４５６７８")],
        *[("money", "￥1,200"), ("money", "30万元"), ("[开代]發票", "开發票")],
    ]


@pytest.mark.parametrize("pattern", ["(a+)+b", "(a|aa)+c"])
def test_an_expression_that_would_make_a_backtracking_engine_hang_just_finds_nothing(pattern):
    assert found("a" * 100_000, patterns=(pattern,), **ONLY_PATTERNS) == []


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("(", "not a usable"), (r"(a)\1", "not a usable"), ("a*", "empty"), (".{999}", "too large")],
)
def test_an_unusable_expression_is_refused(pattern, cause):
    with pytest.raises(InputError, match=cause):
        FeatureConfig(patterns=(pattern,))


@pytest.mark.parametrize(("event_model", "times"), [("multinomial", 2 + 1.5 + 1 + 1.5), ("mixed", 2)])
def test_the_title_and_first_sentences_multiply_evidence(event_model, times):
    recipe = Recipe(FeatureConfig(title_weight=2, first_sentence_weight=1.5), event_model)
    model, text = train([("a", "win"), ("b", "home")], recipe), titled("Win", "Win now. Win!\nWin")
    assert explain(model, text).times.tolist() == [times]
    assert model.feature_sums([text]).sums == pytest.approx(times * model.feature_sums(["Now. Win"]).sums)


def test_the_strongest_features_are_those_that_tell_classes_apart():
    model = train(
        [("a", "x " * 9 + "same " * 50 + "rare"), ("b", "y " * 9 + "same " * 50)],
        Recipe(FeatureConfig(strongest=2)),
    )
    assert model.counts.vocabulary.terms == ["ax", "ay"]


@pytest.mark.parametrize(
    "han",
    [r"[\u4e00-\u9fa5]", r"[\u{4E00}-\u{9FFF}]", "[一-龥]", r"\p{Han}", r"\p{Script=Han}", r"\w", r"[\w-]"],
)
def test_the_usual_ways_to_write_han_all_match_it(han):
    matches = found("见 第十二章，第，章", patterns=(to_re2(f"第{han}+章"),), **ONLY_PATTERNS)
    assert [text for _, text in matches] == ["第十二章"]


@given(
    st.lists(
        st.sampled_from([r"\w", r"\W", r"[\w-]", r"[^\w]", r"[\W1]", r"\\", r"\u4e4b", "w", "之+"]),
        min_size=1,
    )
)
def test_a_rewritten_pattern_means_what_python_means_and_is_not_rewritten_twice(parts):
    typed, text = "".join(parts[:4]), "之w\\w，1-之之 乎_"
    assert re2.findall(to_re2(typed), text) == re.findall(typed, text)
    assert to_re2(to_re2(typed)) == to_re2(typed)


def test_a_stored_pattern_keeps_its_ascii_meaning():
    assert [text for _, text in found("第十章 第12章", patterns=(r"第\w+章",), **ONLY_PATTERNS)] == ["第12章"]
