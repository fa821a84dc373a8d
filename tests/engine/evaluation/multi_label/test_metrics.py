import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from classifier.engine.evaluation.multi_label.metrics import Answer, Tally

LABELS = np.array(list("abcde"))


def guessed(rows):
    """Return true and given labels as arrays of shape (rows, labels). Easy and hard rows are mixed."""
    random = np.random.default_rng(1)
    truth = np.random.default_rng(0).random((rows, len(LABELS))) < [0.5, 0.3, 0.2, 0.1, 0.05]
    return truth, truth ^ (random.random(truth.shape) < 0.2 * random.random((rows, 1)))


def tally(truth, given):
    return Tally(
        Answer(tuple(LABELS[t].tolist()), tuple(LABELS[g].tolist()))
        for t, g in zip(truth, given, strict=True)
    )


def test_the_figures_are_scikit_learns():
    truth, given = guessed(2_500)
    evaluation = tally(truth, given).evaluation()
    assert evaluation.macro_f1 == pytest.approx(metrics.f1_score(truth, given, average="macro"))
    assert (evaluation.micro_precision, evaluation.micro_recall, evaluation.micro_f1) == pytest.approx(
        metrics.precision_recall_fscore_support(truth, given, average="micro")[:3]
    )
    assert evaluation.exact_match == pytest.approx(metrics.accuracy_score(truth, given))
    ours = [(result.precision, result.recall, result.f1, result.total) for result in evaluation.classes]
    assert np.allclose(ours, np.transpose(metrics.precision_recall_fscore_support(truth, given)))


@pytest.mark.parametrize("rows", [400, 8_000], ids=["row by row", "in groups"])
def test_the_intervals_are_those_of_resampling_rows_even_when_the_rows_are_sorted(rows):
    truth, given = guessed(rows)
    order = np.argsort((truth != given).sum(axis=1), kind="stable")
    evaluation = tally(truth[order], given[order]).evaluation()
    hits, mistakes = (truth & given).astype(float), (truth != given).astype(float)
    draws = np.random.default_rng(1).multinomial(rows, np.full(rows, 1 / rows), 1_000)
    hits, mistakes = 2 * draws @ hits, draws @ mistakes
    micro = hits.sum(axis=1) / (hits + mistakes).sum(axis=1)
    macro = (hits / (hits + mistakes)).mean(axis=1)
    for ours, drawn in ((evaluation.micro_f1_interval, micro), (evaluation.macro_f1_interval, macro)):
        low, high = np.quantile(drawn, [0.025, 0.975])
        assert ours == pytest.approx((low, high), abs=(high - low) / 10)


def test_rows_added_in_parts_give_the_same_intervals():
    truth, given = guessed(4_500)
    answers = [Answer(tuple(LABELS[t]), tuple(LABELS[g])) for t, g in zip(truth, given, strict=True)]
    in_parts = Tally(answers[:2_345])
    in_parts.add(answers[2_345:])
    assert in_parts.evaluation() == Tally(answers).evaluation()


def test_a_perfect_score_is_not_certain():
    evaluation = Tally([Answer(("a",), ("a",))] * 29).evaluation()
    assert evaluation.micro_f1_interval == pytest.approx((0.883, 1), abs=0.001)


def test_rows_with_none_of_the_labels_and_rows_with_no_evidence_are_counted():
    answers = [Answer((), ()), Answer((), ("a",)), Answer(("b",), (), has_evidence=False), Answer(("b",), ())]
    evaluation = Tally(answers).evaluation()
    assert (evaluation.rows_with_no_label, evaluation.no_label_right, evaluation.undecided) == (2, 1, 1)
    a, b = evaluation.classes
    assert (a.total, a.wrongly_given, a.precision, a.recall) == (0, 1, 0, None)
    assert (b.total, b.wrong, b.undecided, b.missed, b.precision, b.recall) == (2, 1, 1, 2, None, 0)


def test_there_is_no_f1_without_any_label():
    evaluation = Tally([Answer((), ())] * 40).evaluation()
    assert (evaluation.micro_f1, evaluation.macro_f1, evaluation.exact_match) == (None, None, 1)
    assert not evaluation.has_enough_rows


@pytest.mark.parametrize(("only_first", "only_second"), [(0, 0), (4, 0), (12, 3), (20, 18)])
def test_with_one_label_a_row_the_paired_test_is_mcnemars(only_first, only_second):
    right, wrong = Answer(("a",), ("a",)), Answer(("a",), ("b",))
    first = Tally([right] * (50 + only_first) + [wrong] * only_second)
    second = Tally([right] * 50 + [wrong] * only_first + [right] * only_second)
    expected = stats.binomtest(only_first, only_first + only_second).pvalue if only_first else 1
    assert first.compared_with(second).p_value == pytest.approx(expected, rel=0.2)
