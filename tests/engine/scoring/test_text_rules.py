from math import log2

import numpy as np
import pytest

from classifier.common.errors import InputError
from classifier.engine.scoring import top_k
from classifier.engine.scoring.recipe import Recipe, Rule
from classifier.engine.text.sentences import sentences
from classifier.engine.training.trainers import train
from tests.samples import topics

# Both classes have eight words, so the weights for spam are win 2, cash log₂ 3, now 0, and home −log₂ 6.
ROWS = [
    ("spam", "win win win cash cash now now now"),
    ("ham", "now now now"),
    ("ham", "home home home home home"),
]


@pytest.fixture(scope="module")
def model():
    return train(ROWS, Recipe())


def label(model, text, **rule):
    (verdict,) = model.classify([text], rule=Rule(**rule))
    return verdict.label


def test_fifty_characters_use_two_words_and_two_fifteenths_of_the_threshold(model):
    text, total = "home now win win cash".ljust(50), 2 + log2(3)
    blocks = model.top_k_blocks([text], Rule("top-k"))
    assert [model.counts.vocabulary.text(word) for word in blocks.word_ids] == ["win", "cash"]
    assert blocks.sums == pytest.approx([total])
    assert [label(model, text, name="top-k", threshold=total * 7.5 + step) for step in (-0.01, 0.01)] == [
        "spam",
        "ham",
    ]


def test_one_piece_is_enough_however_the_rest_reads(model):
    texts = ["home " * 300, "", "home " * 200 + "win cash".ljust(500) + "home " * 100]
    assert [v.label for v in model.classify(texts, rule=Rule("top-k", k=2, threshold=3))] == [
        "ham",
        None,
        "spam",
    ]
    assert label(model, texts[2], name="best") == "ham"


@pytest.mark.parametrize(
    ("spam", "ham", "expected"),
    [(4, 9, "spam"), (3, 1, "ham"), (2, 1, "spam"), (1, 1, "ham"), (1, 0, "spam")],
)
def test_the_vote_needs_more_than_m_or_most_of_a_short_text(model, spam, ham, expected):
    assert label(model, "Win cash! " * spam + "Home. " * ham, name="vote") == expected


def test_outside_the_target_the_label_is_the_best_of_the_others():
    model = train(topics(300, purity=0.8), Recipe())
    assert label(model, "海浪船鱼盐潮山石", name="top-k", target="sea", threshold=1e6) == "hill"


def test_sentences_end_at_stops_and_lines_but_not_inside_numbers():
    text = "他说：“好！”走了。Pay 3.5 at a.com now. Yes\n末行"
    assert [text[start:end] for start, end in sentences(text)] == [
        "他说：“好！”",
        "走了。",
        "Pay 3.5 at a.com now.",
        "Yes",
        "末行",
    ]


def test_the_fitted_threshold_lies_midway_where_it_sorts_best():
    assert top_k.fit_bits_per_word(np.array([0, 1, 3, 4.0]), np.array([False, False, True, True])) == 2


@pytest.mark.parametrize(
    "rule", [Rule("top-k", k=200, target="sea"), Rule("vote", target="sea")], ids=["top-k", "vote"]
)
def test_the_held_out_score_is_the_rules_own_and_holds_on_new_rows(rule):
    model = train(topics(1_500, classes=2, purity=0.6), Recipe(rule=rule))
    labels, texts = zip(*topics(1_000, classes=2, purity=0.6, seed=1), strict=True)
    accuracy = np.mean([v.label == truth for v, truth in zip(model.classify(texts), labels, strict=True)])
    assert accuracy > 0.85
    assert model.held_out.accuracy == pytest.approx(accuracy, abs=0.04)


def test_a_target_that_is_no_class_is_refused():
    with pytest.raises(InputError, match="“junk” is not one of these: ham, spam"):
        train(ROWS, Recipe(rule=Rule("vote", target="junk")))
