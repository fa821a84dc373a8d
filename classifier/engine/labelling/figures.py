"""What the random rows say of a round's model, for a single-label corpus and for a multi-label one."""

from msgspec import Struct

from classifier.engine.arrays import Flags, Floats
from classifier.engine.labelling.shares import Estimate

SURE = 0.8, 0.9, 0.95, 0.99  # the probabilities from which suggestions may be accepted
_CURVE = 0.125, 0.25, 0.5  # the shares of the labels at the curve's earlier points
_MIN_LABELS = 10  # for a point of the curve
# The curve has levelled if a sample of this size shows that doubling the labels gained less than this.
_LEVEL_SAMPLE = 100
_LEVEL_GAIN = 0.02


class Point(Struct):
    labels: int
    accuracy: float
    low: float
    high: float


class F1Point(Struct):
    labels: int  # the labelled rows
    micro_f1: float
    low: float
    high: float


class SureRows(Struct):
    """The random rows whose suggestion had at least this probability."""

    probability: float
    rows: int
    right: int


class Acceptable(Struct):
    """How many unlabelled rows the saved model would label, if it took those with this probability."""

    probability: float
    rows: int
    is_estimate: bool  # Only a random part of the rows was judged.


class _RoundFigures(Struct):
    labels: int = 0  # the labelled training rows
    sample: int = 0
    # The score of always guessing the commonest class, or the best set of the commonest labels.
    majority_baseline: float = 0
    has_levelled: bool = False
    sure: list[SureRows] = []
    estimates: list[Estimate] = []
    acceptable: list[Acceptable] = []
    # The figures describe the rows whose ids go up to `last_row`. Later ones need more random labels.
    rows: int = 0
    last_row: int = 0
    later_rows: int = 0
    labels_needed: int = 0
    cut_at: int | None = None  # how many characters of each row were read, if any row has more


class Figures(_RoundFigures):
    curve: list[Point] = []

    @property
    def beats_guessing(self) -> bool:
        return bool(self.curve) and self.curve[-1].low > self.majority_baseline


class MultiLabelFigures(_RoundFigures):
    curve: list[F1Point] = []

    @property
    def beats_guessing(self) -> bool:
        return bool(self.curve) and self.curve[-1].low > self.majority_baseline


AnyFigures = Figures | MultiLabelFigures


def earlier_sizes(labelled: int) -> list[int]:
    """Return the numbers of labelled rows at the curve's earlier points."""
    sizes = [round(share * labelled) for share in _CURVE]
    return [size for size in sizes if size >= _MIN_LABELS]


def sure_rows(confidence: Floats, right: Flags) -> list[SureRows]:
    """Count, for each threshold, the rows whose suggestions reach it and those of them that are right."""
    return [
        SureRows(least, rows=int((confidence >= least).sum()), right=int(right[confidence >= least].sum()))
        for least in SURE
    ]


def has_levelled(gain: float, standard_error: float, sample: int) -> bool:
    """Say whether doubling the labels gained little, even with a standard error added."""
    return sample >= _LEVEL_SAMPLE and bool(gain + standard_error < _LEVEL_GAIN)
