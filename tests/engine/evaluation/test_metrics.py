import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn import metrics

from classifier.engine.evaluation.metrics import Evaluation
from classifier.engine.evaluation.significance import McNemarResult, interval

NONE = "(none)"
judged_rows = st.lists(
    st.one_of(
        st.tuples(st.sampled_from("abc"), st.sampled_from("abd"), st.booleans()),
        st.tuples(st.sampled_from("abc"), st.none(), st.just(False)),
    ),
    min_size=1,
)


def evaluated(rows):
    return sum((Evaluation([(*row, 1)]) for row in rows), Evaluation())


def test_an_undecided_row_counts_by_its_lean_on_all_rows_and_not_at_all_on_decided_rows():
    evaluation = evaluated(
        [("a", "a", True), ("a", "b", True), ("a", "a", False), ("b", "b", True), ("b", None, False)]
    )
    counts = [(each.total, each.right, each.wrong, each.undecided) for each in evaluation.classes]
    assert counts == [(3, 1, 1, 1), (2, 1, 0, 1)]
    assert (evaluation.accuracy, evaluation.coverage, evaluation.accuracy_decided) == (3 / 5, 3 / 5, 2 / 3)
    assert (evaluation.majority_baseline, evaluation.strict().accuracy) == (3 / 5, 2 / 5)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("is_strict", [False, True])
@given(judged_rows)
@example([("a", "a", True), ("a", "d", True), ("c", "a", True)])  # d has no rows, and c is never given
@example([("a", "a", False), ("b", "a", False)])  # all undecided
@example([("a", None, False), ("b", None, False)])  # no evidence at all
def test_every_metric_is_scikit_learns(is_strict, rows):
    evaluation = evaluated(rows).strict() if is_strict else evaluated(rows)
    truth = [label for label, _, _ in rows]
    verdicts = [label if decided else NONE for _, label, decided in rows]
    given = verdicts if is_strict else [label or NONE for _, label, _ in rows]
    labels = sorted({*truth, *given} - {NONE})

    assert [each.label for each in evaluation.classes] == labels
    found = np.array([(c.precision, c.recall, c.f1, c.total) for c in evaluation.classes], float)
    oracle = metrics.precision_recall_fscore_support(truth, given, labels=labels, zero_division=np.nan)
    np.testing.assert_allclose(found.T, oracle)
    assert evaluation.accuracy == pytest.approx(metrics.accuracy_score(truth, given))
    assert evaluation.macro_f1 == pytest.approx(
        metrics.f1_score(truth, given, labels=labels, average="macro")
    )

    matrix = [[evaluation.confusion[a, b] for b in [*labels, None]] for a in labels]
    assert matrix == metrics.confusion_matrix(truth, verdicts, labels=[*labels, NONE])[:-1].tolist()
    decided = [pair for pair in zip(truth, verdicts, strict=True) if pair[1] != NONE]
    assert evaluation.coverage == len(decided) / len(rows)
    expected = pytest.approx(metrics.accuracy_score(*zip(*decided, strict=True))) if decided else None
    assert evaluation.accuracy_decided == expected


@pytest.mark.parametrize(("right", "rows"), [(81, 263), (0, 20), (29, 29)])
def test_the_interval_is_wilsons(right, rows):
    z, share = 1.959964, right / rows
    half = z * np.sqrt(share * (1 - share) / rows + z**2 / (4 * rows**2))
    expected = [(share + z**2 / (2 * rows) + sign * half) / (1 + z**2 / rows) for sign in (-1, 1)]
    assert interval(right, rows) == pytest.approx(expected, abs=1e-6)
    assert interval(0, 0) is None


def test_mcnemars_test_counts_only_the_rows_that_one_model_gets_right():
    mcnemar = McNemarResult(rows=100, both=80, only_first=9, only_second=1)
    assert mcnemar.p_value == pytest.approx(2 * (1 + 10) / 2**10)
    assert (mcnemar.difference, mcnemar.is_significant) == (0.08, True)
    assert McNemarResult(100, 80, 0, 0).p_value == McNemarResult(100, 80, 4, 4).p_value == 1
