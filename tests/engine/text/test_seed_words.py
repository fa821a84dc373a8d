import pytest

from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.features import FeatureKind, extract_terms, prepared

SEED_WORDS = (("bad", "不好吃"), ("bad", "慢"), ("good", "Nice"), ("good", "好吃"), ("good", "值得推薦的店"))


def terms_in(text, **settings):
    """Return each term with the part of the text that it covers."""
    features = FeatureConfig(**settings)
    (batch,) = prepared([text], features)
    return [
        (term, text[start - 1 : start - 1 + length])
        for found in extract_terms(batch, features)
        for term, start, length in zip(found.keys, found.starts, found.lengths, strict=True)
    ]


def seeds_in(text, seed_words=SEED_WORDS, **settings):
    terms = terms_in(text, seed_words=seed_words, **settings)
    return [(term[1:], word) for term, word in terms if term[0] == FeatureKind.SEED_WORD]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("好吃，就是慢，真慢", [("good", "好吃"), ("bad", "慢"), ("bad", "慢")]),
        ("ＮＩＣＥ, not nicely", [("good", "ＮＩＣＥ")]),
        ("是值得推荐的店", [("good", "值得推荐的店")]),
        ("不好吃", [("bad", "不好吃")]),
        ("一般", []),
    ],
)
def test_each_occurrence_of_a_seed_word_is_the_term_of_its_label(text, expected):
    assert seeds_in(text) == expected


def test_a_word_may_suggest_two_labels():
    assert seeds_in("太凉了", (("taste", "凉"), ("delivery", "涼"))) == [("delivery", "凉"), ("taste", "凉")]


def test_stopwords_do_not_erase_seed_words():
    assert seeds_in("慢，值得推荐的店", stopwords=("慢", "的")) == [("bad", "慢"), ("good", "值得推荐的店")]


def test_seed_words_change_no_other_term():
    text = "nice 这家很好吃"
    others = [pair for pair in terms_in(text, seed_words=SEED_WORDS, jieba="precise") if pair[0][0] != "s"]
    assert others == terms_in(text, jieba="precise")
