"""Predictions and their charts, for the tests of both."""

import numpy as np

from classifier.engine.evaluation.curves import curves_of
from classifier.engine.evaluation.row_results import RowResults
from classifier.engine.training import presets
from classifier.engine.training.trainers import train
from classifier.presenters.reports.report_charts import report_charts
from tests.samples import topics

MODEL = train(topics(300, classes=4), presets.FAST)
ROWS = topics(1500, classes=4, purity=0.3, seed=1)
NO_EVIDENCE = [("sea", "？"), ("hill", "！"), ("hill", "")]


def predicted(rows, model=MODEL):
    truth = np.array([model.labels.index(label) for label, _ in rows])
    texts = [text for _, text in rows]
    return RowResults(model.labels, truth).fill(model, texts, np.arange(len(rows)), explained=False)


def curves_for(rows, sources=None):
    return curves_of(predicted(rows), [len(text) for _, text in rows], sources or [""] * len(rows))


def worked(truth, probabilities, labels=("a", "b")):
    """Two classes, from each row's probability of the second."""
    results, probabilities = RowResults(labels, np.array(truth)), np.array(probabilities)
    results.probabilities = np.column_stack([1 - probabilities, probabilities])
    results.favoured = results.likeliest = results.probabilities.argmax(axis=1)
    results.confidence = results.p_max = results.probabilities.max(axis=1)
    return results


def four_rows(labels=("a", "b"), sources="xxyy"):
    """Right at 99%, 95% and 75%, and wrong at 65%."""
    return curves_of(worked([0, 1, 1, 0], [0.01, 0.95, 0.75, 0.65], labels), [3, 4, 7, 8], sources)


def charts_of(curves, labels=("a", "b")):
    return report_charts(curves, labels, coverage=0.5, accuracy_decided=1)
