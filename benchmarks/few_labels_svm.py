"""The peer for few labels: a linear SVM that may choose its rows, and may teach itself from the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.labelling_queue import STEP
from classifier.engine.examples import Example
from classifier.engine.labelling.drawing import FIRST_RANDOM

_LONGEST_NGRAMS = 2, 3
_SELF_TAUGHT_SHARES = 0.3, 0.6, 0.9
_ROUNDS = 5
_TUNING_SEED = 1_000  # not that of a measured draw


class Setting(NamedTuple):
    longest_ngram: int
    self_taught_share: float  # of the unlabelled rows, which it labels itself; 0 for a plain SVM


class FewLabelsSvm:
    """Holds the TF-IDF values of a task's rows, which need no labels and so serve every draw."""

    def __init__(self, train: Sequence[Example], test: Sequence[Example]) -> None:
        self._truth = np.array([label for label, _ in train])
        self._test_truth = np.array([label for label, _ in test])
        self._values = {}
        self._test_values = {}
        for longest in _LONGEST_NGRAMS:
            tfidf = TfidfVectorizer(analyzer="char", ngram_range=(1, longest), min_df=2, sublinear_tf=True)
            self._values[longest] = tfidf.fit_transform(text for _, text in train)
            self._test_values[longest] = tfidf.transform(text for _, text in test)

    def best_settings(self, labels: int) -> tuple[Setting, Setting]:
        """Return the best plain setting and the best self-training one, for this many random labels.

        Each is scored on the training rows whose labels it was not given.
        """
        order = np.random.default_rng(_TUNING_SEED).permutation(len(self._truth))
        given, hidden = order[:labels].tolist(), order[labels:]

        def accuracy(setting: Setting) -> float:
            model = self._fit(setting, given, random_rows=given)
            return model.score(self._values[setting.longest_ngram][hidden], self._truth[hidden])

        plain = [Setting(longest, 0) for longest in _LONGEST_NGRAMS]
        self_taught = [
            Setting(longest, share) for longest in _LONGEST_NGRAMS for share in _SELF_TAUGHT_SHARES
        ]
        return max(plain, key=accuracy), max(self_taught, key=accuracy)

    def right_at_random(self, setting: Setting, order: list[int], labels: int) -> np.ndarray:
        """Return which test rows it gets right, with the labels of the first rows in this order."""
        return self._right(setting, self._fit(setting, order[:labels], random_rows=order[:labels]))

    def right_by_least_sure(self, setting: Setting, order: list[int], labels: int) -> np.ndarray:
        """Return which test rows it gets right, when it asks for the labels that it is least sure of."""
        values = self._values[setting.longest_ngram]
        given = order[:FIRST_RANDOM]
        while len(given) < labels:
            model = _svm().fit(values[given], self._truth[given])
            scores = np.sort(_class_scores(model, values))
            margins = scores[:, -1] - scores[:, -2]
            margins[given] = np.inf
            given += margins.argsort()[: min(STEP, labels - len(given))].tolist()
        return self._right(setting, self._fit(setting, given, random_rows=order[:FIRST_RANDOM]))

    def _right(self, setting: Setting, model: LinearSVC) -> np.ndarray:
        return model.predict(self._test_values[setting.longest_ngram]) == self._test_truth

    def _fit(self, setting: Setting, given: list[int], random_rows: list[int]) -> LinearSVC:
        """Return an SVM of the given rows, which then takes more of its surest guesses as labels each round.

        The classes get guesses in the proportions of the random rows, or the largest would take over.
        """
        values = self._values[setting.longest_ngram]
        model = _svm().fit(values[given], self._truth[given])
        if not setting.self_taught_share:
            return model
        unlabelled = np.setdiff1d(np.arange(len(self._truth)), given)
        counts = np.array([1 + np.sum(self._truth[random_rows] == label) for label in model.classes_])
        for share in np.linspace(0, setting.self_taught_share, _ROUNDS + 1)[1:]:
            quotas = (share * len(unlabelled) * counts / counts.sum()).astype(int)
            scores = _class_scores(model, values[unlabelled])
            rows, labels = list(given), list(self._truth[given])
            for column, (label, quota) in enumerate(zip(model.classes_, quotas, strict=True)):
                margins = scores[:, column] - np.delete(scores, column, axis=1).max(axis=1)
                rows.extend(unlabelled[np.argsort(-margins)[:quota]])
                labels.extend([label] * quota)
            model = _svm().fit(values[rows], labels)
        return model


def _svm() -> LinearSVC:
    return LinearSVC(class_weight="balanced", random_state=0)


def _class_scores(model: LinearSVC, values: np.ndarray) -> np.ndarray:
    """Return a score for each row and class. With two classes, scikit-learn gives only the second's."""
    scores = model.decision_function(values)
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
