"""Platt scaling for each label, on held-out rows.

Most labels have too few rows for a calibration of their own. So one is fitted for all labels together, and
each label then departs from it only as far as its rows justify.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.multi_label.model import MultiLabelHeldOut, MultiLabelModel, RawScores
from classifier.engine.multi_label.truth import micro_f1
from classifier.engine.scoring.calibration import MIN_ROWS, Calibration

# How far a label's shift, in nats, and its log temperature are expected to lie from the shared ones.
_SHIFT_SPREAD = 0.5
_LOG_TEMPERATURE_SPREAD = 0.2
_SHIFT_BOUNDS = -50, 50
_LOG_TEMPERATURE_BOUNDS = -5, 10
_GROWTH_BOUNDS = 0, 0.8


class HeldOutRows(NamedTuple):
    """What a model made of rows that it had not learned from."""

    scores: Floats  # (rows, K)
    known: Integers  # (rows,)
    truth: Flags  # (rows, K)
    # (rows, K): whether the model had anything to learn the label from. If not, its score says nothing.
    is_learned: Flags


class _Scaling(NamedTuple):
    """A label's log odds are (score + shift) / (temperature · n^growth), in nats, for n known features."""

    shifts: Floats  # (K,), or (1,) for all labels
    log_temperatures: Floats  # the same
    growth: float


def held_out_rows(fold_model: MultiLabelModel, texts: Sequence[str], truth: Flags) -> HeldOutRows:
    scores, known = fold_model.raw_scores(texts)
    is_learned = np.bincount(fold_model.weights.indices, minlength=len(fold_model.labels)) > 0
    return HeldOutRows(scores, known, truth, np.broadcast_to(is_learned, truth.shape))


def calibrated(model: MultiLabelModel, held_out: Sequence[HeldOutRows]) -> MultiLabelModel:
    """Return the model with its held-out micro-F1, and calibrated if there are enough rows."""
    if not held_out:
        return model
    rows = HeldOutRows(*(np.concatenate(parts) for parts in zip(*held_out, strict=True)))
    is_usable = rows.is_learned & (rows.known > 0)[:, None]
    if is_usable.any(axis=1).sum() < MIN_ROWS or not rows.truth[is_usable].any():
        return replace(model, held_out=_measured(model, rows))
    loss = _LogLoss(rows, is_usable)
    shared = _fit_shared(loss)
    # The labels' own parameters are many, and would flatter the rows that they were fitted to.
    shifted = rows._replace(scores=rows.scores + shared.shifts / np.log(2))
    figure = _measured(_scaled(model, shared), shifted)
    return replace(_scaled(model, _fit_each(loss, shared, len(model.labels))), held_out=figure)


def _measured(model: MultiLabelModel, rows: HeldOutRows) -> MultiLabelHeldOut:
    chosen = model.decide(RawScores(rows.scores, rows.known)).chosen
    return MultiLabelHeldOut(rows=len(chosen), micro_f1=micro_f1(rows.truth, chosen))


def _scaled(model: MultiLabelModel, scaling: _Scaling) -> MultiLabelModel:
    temperatures = np.broadcast_to(np.exp(scaling.log_temperatures), len(model.labels))
    return replace(
        model,
        intercepts=model.intercepts + scaling.shifts / np.log(2),
        calibrations=tuple(Calibration(temperature, scaling.growth) for temperature in temperatures.tolist()),
    )


class _LogLoss:
    """The log loss of the held-out rows, as a function of a scaling."""

    def __init__(self, rows: HeldOutRows, is_usable: Flags) -> None:
        self._nats = rows.scores * np.log(2)
        self._log_known = np.log(np.maximum(rows.known, 1))[:, None]
        self._is_usable = is_usable
        # Platt's soft targets: rows that are all right still do not prove certainty.
        positives = int(rows.truth[is_usable].sum())
        negatives = int(is_usable.sum()) - positives
        self._targets = np.where(rows.truth, (positives + 1) / (positives + 2), 1 / (negatives + 2))

    def with_gradient(self, scaling: _Scaling) -> tuple[float, _Scaling]:
        """Return the loss, and its derivatives by each label's shift and log temperature, and the growth."""
        from scipy.special import expit

        slopes = np.exp(-scaling.log_temperatures) * np.exp(-scaling.growth * self._log_known)
        log_odds = (self._nats + scaling.shifts) * slopes
        losses = np.logaddexp(0, log_odds) - self._targets * log_odds
        errors = (expit(log_odds) - self._targets) * self._is_usable
        by_log_divisor = -errors * log_odds
        gradient = _Scaling(
            shifts=(errors * slopes).sum(axis=0),
            log_temperatures=by_log_divisor.sum(axis=0),
            growth=float((by_log_divisor * self._log_known).sum()),
        )
        return float(losses.sum(where=self._is_usable)), gradient


def _fit_shared(loss: _LogLoss) -> _Scaling:
    from scipy.optimize import minimize

    def scaling_of(parameters: Floats) -> _Scaling:
        return _Scaling(parameters[:1], parameters[1:2], float(parameters[2]))

    def objective(parameters: Floats) -> tuple[float, NDArray]:
        value, gradient = loss.with_gradient(scaling_of(parameters))
        return value, np.array([gradient.shifts.sum(), gradient.log_temperatures.sum(), gradient.growth])

    bounds = [_SHIFT_BOUNDS, _LOG_TEMPERATURE_BOUNDS, _GROWTH_BOUNDS]
    return scaling_of(minimize(objective, np.zeros(3), jac=True, bounds=bounds, tol=1e-6).x)


def _fit_each(loss: _LogLoss, shared: _Scaling, labels: int) -> _Scaling:
    """Return each label's most probable scaling, under a normal prior around the shared one."""
    from scipy.optimize import minimize

    def scaling_of(parameters: Floats) -> _Scaling:
        """The parameters are distances from the shared scaling, in units of their spread."""
        shifts, log_temperatures = np.split(parameters, 2)
        return _Scaling(
            shifts=shared.shifts + _SHIFT_SPREAD * shifts,
            log_temperatures=shared.log_temperatures + _LOG_TEMPERATURE_SPREAD * log_temperatures,
            growth=shared.growth,
        )

    def objective(parameters: Floats) -> tuple[float, NDArray]:
        value, gradient = loss.with_gradient(scaling_of(parameters))
        slopes = np.append(
            _SHIFT_SPREAD * gradient.shifts, _LOG_TEMPERATURE_SPREAD * gradient.log_temperatures
        )
        return value + float(parameters @ parameters) / 2, slopes + parameters

    bounds = [(-8, 8)] * (2 * labels)
    return scaling_of(minimize(objective, np.zeros(2 * labels), jac=True, bounds=bounds, tol=1e-5).x)
