import numpy as np
import pytest
from opencc import OpenCC
from scipy.optimize import minimize_scalar
from scipy.stats import binomtest

import classifier
from classifier.engine.degree.function_words import FunctionWords
from classifier.engine.degree.mixture import Mixture
from classifier.engine.degree.scale import MIN_WORDS
from classifier.workflows.degree_scale import degree_file, degree_scale, has_degree
from tests.degree_texts import AT_THE_STATION, ON_TEACHERS
from tests.samples import CLASSICAL

MIXED = ON_TEACHERS + AT_THE_STATION


def test_a_word_is_not_counted_inside_its_compounds_or_across_texts():
    words = FunctionWords({"者": ["患者"], "的": ["目的", "的确"], "着": []})
    texts = ["患者的目的", "", "患", "者的確看著", "患 者 的 目 的 是 看 着"]
    assert words.count(texts).tolist() == [[0, 1, 0], [0, 0, 0], [0, 0, 0], [1, 0, 1], [0, 1, 1]]
    assert words.count([]).shape == (0, 3)


def test_the_weight_is_the_one_that_scipy_finds():
    mixture = Mixture(np.array([0.7, 0.29, 0.01]), np.array([0.1, 0.3, 0.6]))
    counts = np.array([[5, 3, 2], [40, 1, 0], [0, 2, 9], [11, 30, 25]])

    def best(row):
        def loss(weight):
            return -row @ np.log(weight * mixture.first + (1 - weight) * mixture.second)

        return minimize_scalar(loss, bounds=(0, 1)).x

    assert mixture.likeliest_weights(counts) == pytest.approx([best(row) for row in counts], abs=1e-3)


def test_with_two_telltale_words_the_interval_is_that_of_a_binomial_share():
    mixture = Mixture(np.array([1 - 1e-9, 1e-9]), np.array([1e-9, 1 - 1e-9]))
    lows, highs = mixture.intervals(np.array([[120, 280]]), np.array([0.3]), deviance=1.96**2)
    assert (lows[0], highs[0]) == pytest.approx(binomtest(120, 400).proportion_ci(method="wilson"), abs=1e-3)


def test_the_registers_lie_at_the_ends_and_a_mix_between_them():
    classical, mixed, modern = classifier.degrees([ON_TEACHERS, MIXED, AT_THE_STATION])
    assert (classical.value, modern.value) == (1, 0)
    assert mixed.interval[0] < len(ON_TEACHERS) / len(MIXED) < mixed.interval[1] < 1
    assert mixed.words == classical.words + modern.words
    assert classifier.degree(MIXED) == mixed


@pytest.mark.parametrize("standard", ["s2t", "s2tw", "s2hk"])
def test_both_scripts_give_the_same_degree(standard):
    text = MIXED + "其馀的事，他都很了解。"
    assert classifier.degree(OpenCC(standard).convert(text)) == classifier.degree(text)


def test_modern_words_that_hold_a_function_character_do_not_move_it():
    assert classifier.degree(MIXED + "记者、患者、目的、共和、原则、或者、由于") == classifier.degree(MIXED)


def test_a_short_text_and_junk_have_no_degree():
    english = "It was the best of times, and it was the worst of times. " * 30 + ON_TEACHERS
    assert classifier.degrees(["", CLASSICAL, "之乎者也" * 50, english, "\ud800" * 30]) == [None] * 5
    counts = np.zeros(len(degree_scale().words), int)
    counts[0] = MIN_WORDS - 1
    assert degree_scale().measure(counts) is None
    counts[0] += 1
    assert degree_scale().measure(counts).words == MIN_WORDS


@pytest.mark.parametrize("mistake", [lambda: classifier.degrees(MIXED), lambda: classifier.degree(b"text")])
def test_a_wrong_type_is_named(mistake):
    with pytest.raises(TypeError, match="text"):
        mistake()


def shipped_distributions():
    rows = degree_file().words.values()
    counts = np.array([(row.classical, row.translated, row.modern) for row in rows])
    classical, translated, modern = (counts / counts.sum(axis=0)).T
    return classical, (translated + modern) / 2


def test_the_interval_of_one_text_holds_when_words_come_in_like_pairs():
    chance = np.random.default_rng(0)
    classical, vernacular = shipped_distributions()
    held = []
    for truth in chance.uniform(0.1, 0.9, 400):
        degree = degree_scale().measure(
            2 * chance.multinomial(60, truth * classical + (1 - truth) * vernacular)
        )
        held.append(degree.interval[0] <= truth <= degree.interval[1])
    assert 0.92 <= np.mean(held) <= 0.98


def test_a_chapters_influence_is_what_leaving_it_out_would_change():
    chance = np.random.default_rng(0)
    classical, vernacular = shipped_distributions()
    own = chance.beta(6, 4, (30, 1))
    chapters = chance.multinomial(600, own * classical + (1 - own) * vernacular)
    scale = degree_scale()
    whole = chapters.sum(axis=0)
    changes = [scale.estimate(whole) - scale.estimate(whole - chapter) for chapter in chapters]
    assert np.ptp(changes) > 0.01
    assert scale.influences(chapters) == pytest.approx(changes, abs=1e-3)


def test_only_a_model_of_classical_chinese_has_a_degree():
    assert has_degree(["白話", "文言文"])
    assert not has_degree(["spam", "ham"])
