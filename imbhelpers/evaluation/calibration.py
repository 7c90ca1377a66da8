"""Recalibration by a straight line on the log-odds scale."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit, logit

from imbhelpers.evaluation import checks
from imbhelpers.evaluation.prior import shaped_like
from imbhelpers.evaluation.sample import ScoredRows

_NEVER_CERTAIN = 1e-15
_FLATTEST_SLOPE = 1e-3  # above 0, so that the ranking survives even a useless model
_MOST_NEWTON_STEPS = 100


@dataclass(frozen=True)
class Calibration:
    """A fitted map, ``log-odds(q) = slope * log-odds(p) + intercept``. Call it on probabilities.

    Probabilities are first kept within `limits`, just outside those that the map was fitted on,
    since 0 and 1 have no log-odds. They are None for a map fitted to margins.
    """

    slope: float
    intercept: float
    limits: tuple[float, float] | None

    def __call__(self, scores: ArrayLike) -> Any:
        check = checks.finite_numbers if self.limits is None else checks.probabilities
        values = check([scores] if np.ndim(scores) == 0 else scores, "scores")
        calibrated = expit(self.slope * log_odds_of(values, self.limits) + self.intercept)
        return shaped_like(scores, np.clip(calibrated, _NEVER_CERTAIN, 1 - _NEVER_CERTAIN))


def fit_calibration(
    y: ArrayLike,
    scores: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    prevalence: float | None = None,
    margins: bool = False,
) -> Calibration:
    """Fit Platt's (1999) scaling on the log-odds of held-out probabilities.

    On that scale "already right" is the line with slope 1 and intercept 0, so good probabilities
    stay nearly as they are; a sigmoid fitted to the probabilities themselves cannot do that. The
    map never reverses the order of two rows, and never returns 0 or 1.

    Parameters
    ----------
    y, pos_label, sample_weight, prevalence
        As in :func:`evaluate`. The rows must have the real prevalence, or be weighted to it,
        and the model must not have been fitted on them.
    scores : array-like
        Probabilities, unless `margins` is true.
    margins : bool, default=False
        The scores come from ``decision_function``, and are used as they are.

    Examples
    --------
    >>> import imbhelpers as ih
    >>> y = [1] * 10 + [0] * 990
    >>> calibrate = ih.fit_calibration(y, [0.5] * 1000)
    >>> round(calibrate(0.5), 3)
    0.01
    """
    sample = ScoredRows.checked(y, scores, pos_label, sample_weight, as_probabilities=not margins)
    sample.require_both_classes("Calibration")
    return calibration_of(sample.at_prevalence(prevalence), margins=margins)


def calibration_of(sample: ScoredRows, *, margins: bool) -> Calibration:
    limits = None if margins else limits_of(sample.scores)
    x, weights = log_odds_of(sample.scores, limits), sample.row_weights
    weights = weights / min(weights.mean(), 1)  # small weights do not make the rows fewer
    positives, negatives = weights[sample.positive].sum(), weights[~sample.positive].sum()
    # Platt's softened targets keep the line finite when the classes do not overlap.
    targets = np.where(sample.positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    weights = weights / weights.sum()
    centre, spread = weights @ x, float(np.ptp(x))
    intercept = float(logit(weights @ targets))
    if spread == 0:
        return Calibration(1.0, float(intercept - centre), limits)
    design = np.vstack([(x - centre) / spread, np.ones_like(x)])
    slope, fitted = fit_line(design, targets * weights, weights, [0, intercept]).tolist()
    if slope > _FLATTEST_SLOPE:
        intercept = fitted
    slope = max(slope, _FLATTEST_SLOPE) / spread
    return Calibration(slope, float(intercept - slope * centre), limits)


def fit_line(
    design: np.ndarray, hits: np.ndarray, weights: np.ndarray, start: Any, offset: Any = 0
) -> np.ndarray:
    """Logistic regression by Newton's method, for one array of weights or a stack of them.

    With so few parameters it is far quicker than a general optimiser.
    """
    products = (design[:, np.newaxis] * design).reshape(len(design) ** 2, -1)

    def loss(line: np.ndarray) -> Any:
        log_odds = line @ design + offset
        return ((weights - hits) * log_odds - weights * log_expit(log_odds)).sum(axis=-1)

    line = np.full((*weights.shape[:-1], len(design)), start, dtype=np.float64)
    current = loss(line)
    negligible = 1e-13 * current  # of the first loss, since that of separable rows tends to 0
    for _ in range(_MOST_NEWTON_STEPS):
        p = expit(line @ design + offset)
        gradient = (weights * p - hits) @ design.T
        curvature = ((weights * p * (1 - p)) @ products.T).reshape(*line.shape, -1)
        step = (np.linalg.pinv(curvature) @ gradient[..., np.newaxis])[..., 0]
        step[(gradient * step).sum(axis=-1) < negligible] = 0
        if not step.any():
            break
        while (is_worse := (stepped := loss(line - step)) > current).any():
            step[is_worse] /= 2
        line, current = line - step, stepped
    return line


def limits_of(p: np.ndarray) -> tuple[float, float]:
    """Half way from the most extreme uncertain probabilities to certainty."""
    uncertain = p[(p > 0) & (p < 1)].astype(np.float64)
    low, high = uncertain.min(initial=0.5) / 2, (1 + uncertain.max(initial=0.5)) / 2
    return max(float(low), _NEVER_CERTAIN), min(float(high), 1 - _NEVER_CERTAIN)


def log_odds_of(scores: np.ndarray, limits: tuple[float, float] | None) -> np.ndarray:
    scores = scores.astype(np.float64)
    return scores if limits is None else logit(np.clip(scores, *limits))
