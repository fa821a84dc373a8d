import json

import msgspec
import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from classifier.engine.evaluation.curves import CURVE_POINTS, Curves, curves_of
from classifier.engine.evaluation.row_results import RowResults
from classifier.engine.scoring.recipe import Rule
from tests.charted import MODEL, NO_EVIDENCE, ROWS, curves_for, four_rows, predicted, worked

CASES = {
    "every class": ROWS,
    "a few rows": ROWS[:8],
    "an absent class": [row for row in ROWS[:200] if row[0] != "sea"],
    "one class": [row for row in ROWS[:200] if row[0] == "sea"],
    "some with no evidence": ROWS[:50] + NO_EVIDENCE,
    "all undecided": NO_EVIDENCE,
}
in_every_case = pytest.mark.parametrize("rows", CASES.values(), ids=CASES)


@in_every_case
def test_each_threshold_counts_what_the_confidence_rule_decides(rows):
    evidence = MODEL.feature_sums([text for _, text in rows])
    for each in curves_for(rows).thresholds:
        verdicts = MODEL.verdicts(MODEL.decide(evidence, rule=Rule("confidence", confidence=each.threshold)))
        right = [
            verdict.label == label
            for verdict, (label, _) in zip(verdicts, rows, strict=True)
            if verdict.decided
        ]
        assert (each.decided_rows, each.right_rows) == (len(right), sum(right))


def test_a_probability_a_rounding_error_short_of_a_threshold_is_decided():
    curves = curves_of(worked([1, 1], [0.9 - 1e-12, 0.9 - 1e-6]), [1, 1], "xx")
    assert [each.decided_rows for each in curves.thresholds if each.threshold == 0.9] == [1]


def assert_thinned_from(xs, ys, all_xs, all_ys):
    kept, every = np.column_stack([xs, ys]), np.column_stack([all_xs, all_ys]).round(6)
    assert len(kept) <= CURVE_POINTS
    assert set(map(tuple, kept)) <= set(map(tuple, every))
    assert np.array_equal(kept[[0, -1]], every[[0, -1]])
    assert len(every) > CURVE_POINTS or np.array_equal(kept, every)
    assert metrics.auc(xs, ys) == pytest.approx(metrics.auc(all_xs, all_ys), abs=0.005)


@in_every_case
def test_precision_recall_and_roc_equal_scikit_learns(rows):
    verdicts, classes = MODEL.classify([text for _, text in rows]), curves_for(rows).classes
    assert [each.label for each in classes] == list(MODEL.labels)
    for each in classes:
        truth = [label == each.label for label, _ in rows]
        probabilities = [verdict.probabilities[each.label] for verdict in verdicts]
        assert each.rows == sum(truth)
        if any(truth):
            precision, recall, _ = metrics.precision_recall_curve(truth, probabilities)
            assert each.average_precision == pytest.approx(
                metrics.average_precision_score(truth, probabilities)
            )
            assert_thinned_from(each.recall, each.precision, recall[::-1], precision[::-1])
        else:
            assert (each.average_precision, each.recall) == (None, ())
        if any(truth) and not all(truth):
            rates = metrics.roc_curve(truth, probabilities)[:2]
            assert each.roc_auc == pytest.approx(metrics.roc_auc_score(truth, probabilities))
            assert_thinned_from(each.false_positive_rate, each.true_positive_rate, *rates)
        else:
            assert (each.roc_auc, each.true_positive_rate) == (None, ())


@pytest.mark.parametrize("case", list(CASES)[:-1])
def test_calibration_equals_scikit_learns_on_the_rows_with_evidence(case):
    results = predicted([row for row in CASES[case] if row not in NO_EVIDENCE])
    accuracy, stated = calibration_curve(results.right, results.confidence, n_bins=10, pos_label=True)
    rows = np.histogram(results.confidence, 10, (0, 1))[0]
    curves = curves_for(CASES[case])
    assert [each.right_rows / each.rows for each in curves.calibration] == pytest.approx(accuracy)
    assert [each.mean_probability for each in curves.calibration] == pytest.approx(stated)
    error = np.average(abs(accuracy - stated), weights=rows[rows > 0])
    assert curves.expected_calibration_error == pytest.approx(error)


def test_without_evidence_there_is_no_calibration():
    curves = curves_for(NO_EVIDENCE)
    assert (curves.calibration, curves.expected_calibration_error) == ((), None)


def test_four_rows_give_the_worked_figures():
    curves = four_rows()
    assert curves.expected_calibration_error == pytest.approx((0.65 + 0.25 + 2 * 0.03) / 4)
    bands = [(each.shortest, each.longest, each.rows, each.right_rows) for each in curves.by_length]
    assert bands == [(2, 3, 1, 1), (4, 7, 2, 2), (8, 15, 1, 0)]
    assert curves.by_source[1].accuracy_interval_95 == pytest.approx((0.0945, 0.9055), abs=1e-4)


def test_the_commonest_sources_are_named_and_the_rest_counted_together():
    sources = [f"book {place % 20}" if place % 7 else f"leaf {place}" for place in range(len(ROWS))]
    curves, results = curves_for(ROWS, sources), predicted(ROWS)
    groups = [(each.source, each) for each in curves.by_source] + [("other", curves.other_sources)]
    names = np.array([name if name.startswith("book") else "other" for name in sources])
    assert len(groups) == 21
    for name, group in groups:
        truth, favoured = results.truth[names == name], results.favoured[names == name]
        assert group.rows == len(truth)
        assert group.right_rows == metrics.accuracy_score(truth, favoured, normalize=False)


@in_every_case
def test_curves_come_back_from_json_unchanged(rows):
    curves = curves_for(rows)
    assert msgspec.json.decode(msgspec.json.encode(curves), type=Curves) == curves
    json.dumps(msgspec.to_builtins(curves), allow_nan=False)


def test_many_rows_classes_and_sources_stay_small():
    random, size = np.random.default_rng(0), 20_000
    results = RowResults([f"class {place}" for place in range(30)], random.integers(30, size=size))
    results.probabilities = random.random((size, 10)) + (results.truth[:, None] == results.charted) / 2
    curves = curves_of(results, range(size), [str(place) for place in range(size)])
    assert len(curves.classes) == 10
    assert len(msgspec.json.encode(curves)) < 60_000
