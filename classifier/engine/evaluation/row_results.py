"""Each test row's result, in a few numbers however many classes there are."""

import copy
from collections.abc import Callable, Sequence

import numpy as np

from classifier.engine.arrays import Flags, Integers
from classifier.engine.evaluation.metrics import Evaluation, VerdictCount
from classifier.engine.explanation.contributions import Phrase
from classifier.engine.explanation.phrases import runners_up, top_phrases
from classifier.engine.scoring.model import Model, Predictions
from classifier.engine.scoring.recipe import Rule
from classifier.engine.scoring.rules import REFUSALS, Outcome, apply_rule

CHARTED_CLASSES = 10
_PHRASES = 5
_CHUNK_CELLS = 2**20
_CHUNK_ROWS = 20_000
_AT_ANY_CONFIDENCE = Rule("confidence", confidence=0)


class RowResults:
    """Arrays with one entry for each row.

    A class is given by its place in `labels`, and −1 means none: no evidence, or no label.
    """

    def __init__(self, labels: Sequence[str], truth: Integers) -> None:
        size = len(truth)
        self.labels = tuple(labels)
        self.truth = truth
        self.favoured = np.full(size, -1)
        self.outcomes = np.full(size, Outcome.NO_EVIDENCE.value)
        self.confidence = np.zeros(size)  # the favoured class's probability
        self.p_true = np.zeros(size)  # the true class's probability
        # The most probable class and its probability, which a threshold goes by.
        self.likeliest = np.full(size, -1)
        self.p_max = np.zeros(size)
        # Only the largest classes get curves, so only their probabilities are kept: (rows, charted classes).
        sizes = np.bincount(truth[truth >= 0], minlength=len(labels))
        self.charted = np.sort(np.argsort(-sizes, kind="stable")[:CHARTED_CLASSES])
        self.probabilities = np.zeros((size, len(self.charted)))
        # For rows that are wrong or undecided: the class that the favoured one was set against, and why.
        self.phrases: dict[int, tuple[int, list[Phrase]]] = {}

    @property
    def decided(self) -> Flags:
        return self.outcomes == Outcome.DECIDED

    @property
    def right(self) -> Flags:
        """Say which rows favour their true class, decided or not."""
        return self.favoured == self.truth

    def only(self, chosen: Flags) -> "RowResults":
        """Return the results of the chosen rows, which are numbered anew."""
        part = copy.copy(self)
        part.truth = self.truth[chosen]
        part.favoured = self.favoured[chosen]
        part.outcomes = self.outcomes[chosen]
        part.confidence = self.confidence[chosen]
        part.p_true = self.p_true[chosen]
        part.probabilities = self.probabilities[chosen]
        part.likeliest = self.likeliest[chosen]
        part.p_max = self.p_max[chosen]
        part.phrases = {
            place: self.phrases[row]
            for place, row in enumerate(np.flatnonzero(chosen).tolist())
            if row in self.phrases
        }
        return part

    def evaluation(self, rows: Flags | slice = slice(None)) -> Evaluation:
        """Count these rows by true class and verdict."""
        names = [None, *self.labels]
        # One integer stands for a row's true class, its favoured class and whether it was decided.
        codes = (self.truth * len(names) + self.favoured + 1) * 2 + self.decided
        distinct, counts = np.unique(codes[rows], return_counts=True)
        cells = []
        for code, count in zip(distinct.tolist(), counts.tolist(), strict=True):
            pair, decided = divmod(code, 2)
            truth, favoured = divmod(pair, len(names))
            cells.append(VerdictCount(self.labels[truth], names[favoured], bool(decided), count))
        return Evaluation(cells)

    def fill(
        self,
        model: Model,
        texts: Sequence[str],
        rows: Integers,
        *,
        class_names: Sequence[str] = (),
        explained: bool = True,
        on_rows: Callable[[int], None] = lambda count: None,
    ) -> "RowResults":
        """Classify these rows, and store their results. The model may lack some of the classes.

        `class_names` are what its classes are called here, if not by their own names. Two may share a name.
        """
        # For each of the model's columns, its class here. The last entry takes −1 to −1.
        classes = np.array([*map(self.labels.index, class_names or model.labels), -1])
        step = min(_CHUNK_CELLS // len(self.labels), _CHUNK_ROWS)
        for start in range(0, len(rows), step):
            chunk = rows[start : start + step]
            predictions = model.predict([texts[row] for row in chunk.tolist()])
            self._keep(chunk, predictions, classes)
            if explained:
                self._explain(model, texts, chunk, predictions, classes)
            on_rows(len(chunk))
        return self

    def _keep(self, rows: Integers, predictions: Predictions, classes: Integers) -> None:
        places = np.arange(len(rows))
        probabilities = np.zeros((len(rows), len(self.labels) + 1))  # The last column is for −1.
        for column, own_class in enumerate(classes[:-1]):
            probabilities[:, own_class] += predictions.probabilities[:, column]
        self.favoured[rows] = classes[predictions.favoured]
        self.outcomes[rows] = predictions.outcomes
        self.confidence[rows] = probabilities[places, self.favoured[rows]]
        self.p_true[rows] = probabilities[places, self.truth[rows]]
        self.probabilities[rows] = probabilities[:, self.charted]
        likeliest, outcomes = apply_rule(_AT_ANY_CONFIDENCE, predictions.scores, predictions.probabilities)
        is_refused = np.isin(predictions.outcomes, REFUSALS)
        self.likeliest[rows] = np.where((outcomes == Outcome.DECIDED) & ~is_refused, classes[likeliest], -1)
        self.p_max[rows] = predictions.probabilities.max(axis=1)

    def _explain(
        self, model: Model, texts: Sequence[str], rows: Integers, predictions: Predictions, classes: Integers
    ) -> None:
        """Store the strongest phrases of the rows that are wrong or undecided.

        A wrong row's favoured class is set against its true one, if the model has that, and any other
        row's against the runner-up.
        """
        is_wrong = self.favoured[rows] != self.truth[rows]
        places = np.flatnonzero(
            (is_wrong | (predictions.outcomes != Outcome.DECIDED)) & (predictions.favoured >= 0)
        )
        columns = np.full(len(self.labels) + 1, -1)
        columns[classes[:-1]] = np.arange(len(model.labels))
        ahead = predictions.favoured[places]
        true = columns[self.truth[rows[places]]]
        behind = np.where(is_wrong[places] & (true >= 0), true, runners_up(predictions.scores[places], ahead))
        chosen = rows[places].tolist()
        phrases_by_row = top_phrases(model, [texts[row] for row in chosen], ahead, behind, _PHRASES)
        for row, against, phrases in zip(chosen, classes[behind].tolist(), phrases_by_row, strict=True):
            self.phrases[row] = against, phrases
