import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from classifier.engine.evaluation import ClassResult, Evaluation
from classifier.engine.model import Verdict


def evaluated(rows):
    evaluation = Evaluation()
    evaluation.add(
        [truth for truth, _, _ in rows], [Verdict(label, decided, {}) for _, label, decided in rows]
    )
    return evaluation


def test_an_undecided_row_counts_by_its_lean_on_all_rows_and_not_at_all_on_decided_rows():
    evaluation = evaluated(
        [("a", "a", True), ("a", "b", True), ("a", "a", False), ("b", "b", True), ("b", None, False)]
    )
    assert evaluation.classes == [ClassResult("a", 3, 1, 1, 1), ClassResult("b", 2, 1, 0, 1)]
    assert (evaluation.accuracy, evaluation.coverage, evaluation.accuracy_decided) == (3 / 5, 3 / 5, 2 / 3)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd"), st.booleans()), min_size=1))
def test_accuracy_and_macro_f1_agree_with_scikit_learn(rows):
    truth, labels, _ = zip(*rows, strict=True)
    assert evaluated(rows).accuracy == pytest.approx(accuracy_score(truth, labels))
    assert evaluated(rows).macro_f1 == pytest.approx(f1_score(truth, labels, average="macro"))
