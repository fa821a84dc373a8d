import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from classifier.common.checkpoints import checked_by
from classifier.engine.training.adagrad import Regression, batch_slices

ROWS, FEATURES = 2_000, 60


@pytest.fixture(scope="module")
def problem():
    chance = np.random.default_rng(0)
    values = (chance.random((ROWS, FEATURES)) < 0.2).astype(np.float32)
    odds = values @ chance.normal(0, 0.7, FEATURES)
    return sparse.csr_array(values), (odds + chance.logistic(size=ROWS) > 0).astype(int)


def fit(values, truth, flexibility=1.0, on_progress=lambda share: None):
    regression = Regression(((values[part], truth[part]) for part in batch_slices(ROWS)), FEATURES)
    return regression.fit(np.array([1]), np.ones((FEATURES, 1), np.float32), flexibility, on_progress)


@pytest.mark.parametrize(("flexibility", "tolerance"), [(0.03, 0.02), (1.0, 0.04)])
def test_it_comes_close_to_scikit_learns_optimum(problem, flexibility, tolerance):
    values, truth = problem
    weights, intercepts = fit(values, truth, flexibility)
    oracle = LogisticRegression(C=flexibility).fit(values, truth)
    probabilities = 1 / (1 + np.exp(-(values @ weights + intercepts)))
    assert np.abs(probabilities.ravel() - oracle.predict_proba(values)[:, 1]).mean() < tolerance


def test_the_same_rows_give_the_same_weights(problem):
    assert fit(*problem)[0].tobytes() == fit(*problem)[0].tobytes()


def test_it_reports_progress_and_stops_when_cancelled(problem):
    shares = []

    def cancel_half_way():
        if shares and shares[-1] >= 0.5:
            raise InterruptedError

    with checked_by(cancel_half_way), pytest.raises(InterruptedError):
        fit(*problem, on_progress=shares.append)
    assert shares == sorted(set(shares))
    assert (shares[0], shares[-1]) == (0, pytest.approx(0.5, abs=0.01))
