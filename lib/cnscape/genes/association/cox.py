"""Cox's model with Efron's rule for ties, fitted for many features at once.

Survival libraries fit one model a call. Here the features share the ordering of the patients and the covariates,
and every sum over a risk set is a cumulative sum along a block of features.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cnscape.genes.association.features import divide_or_nan

_MAX_STEPS = 60
_MAX_STEP_SIZE = 5.0  # In log hazard, between the patients at the two ends of a variable.
_TOLERANCE = 1e-8
_RIDGE = 1e-12
_MAX_LOG_RISK = 300  # Sums and ratios of risks within this bound stay finite.
_LOWER_TRIANGLE = np.tri(16)


@dataclass(frozen=True, eq=False)
class CoxFits:
    """A row a feature; the first column is the feature and the others are the covariates.

    ``coefficients`` are log hazard ratios: infinite, with no ``errors``, where the likelihood has no maximum (say, no
    carrier died). ``score_z`` tests the feature given the covariates. A feature that adds nothing to them gets NaN.
    """

    coefficients: np.ndarray
    errors: np.ndarray
    score_z: np.ndarray


class _Block(NamedTuple):
    """Features in columns: ``x`` by patient, centred and divided by ``spans``.

    The masks ``measured`` (by patient) and ``has_event`` (by event), and Efron's ``tied_fraction`` (by tied event),
    have a single column if no value is missing, which spares most of the work on them.
    """

    x: np.ndarray
    spans: np.ndarray
    measured: np.ndarray
    has_event: np.ndarray
    tied_fraction: np.ndarray

    def select_features(self, features: np.ndarray) -> _Block:
        """Return the block of the features with these sorted indices."""
        if len(features) == len(self.spans):
            return self
        return _Block(*(part.take(features, axis=-1) if part.shape[-1] > 1 else part for part in self))


class _Derivatives(NamedTuple):
    """The log partial likelihood and its derivatives by feature, and the expected events by patient and feature."""

    likelihood: np.ndarray
    gradient: np.ndarray
    information: np.ndarray
    expected: np.ndarray


class CoxModel:
    """The model with covariates alone, to which features are added one at a time.

    Parameters
    ----------
    days, event
        Each patient's time, and whether it ended in an event.
    covariates
        Patients by covariates, of full rank and with no constant column; there may be none.
    """

    def __init__(self, days: np.ndarray, event: np.ndarray, covariates: np.ndarray) -> None:
        # Latest first and events last among ties, so that a risk set, with or without its tied events, is a prefix.
        self._order = np.lexsort((event, -days))
        time, self._event = -days[self._order], event[self._order].astype(bool)
        self._events = np.flatnonzero(self._event)
        times = time[self._events]
        self._tie_first, self._tie_stop = np.searchsorted(times, times), np.searchsorted(times, times, "right")
        self._at_risk_counts = np.searchsorted(time, times, "right")
        self._tied = np.flatnonzero(self._tie_stop - self._tie_first > 1)
        self._survivor_counts = self._events[self._tie_first[self._tied]]
        _, self._tie_starts, self._tie_groups = np.unique(times[self._tied], return_index=True, return_inverse=True)
        # For each patient, the number of events, from the last row up, whose risk set holds the patient.
        self._at_risk_events = len(times) - np.searchsorted(self._at_risk_counts, np.arange(len(days)), "right")
        self._spans = np.ptp(covariates, axis=0)
        self._z = ((covariates - covariates.mean(axis=0)) / self._spans)[self._order]
        self._zz = (self._z[:, :, None] * self._z[:, None, :]).reshape(len(days), -1)
        self._null = np.zeros((1, 1 + covariates.shape[1]))
        block = self._build_block(np.zeros((1, len(days))))
        self._null = self._maximise_likelihood(block, self._compute_derivatives(block, self._null), np.arange(1))[0]
        self.residuals = np.empty(len(days))
        """Martingale residuals of the model without a feature: observed less expected events, by patient."""
        self.residuals[self._order] = self._event - self._compute_derivatives(block, self._null).expected[:, 0]

    def fit_features(self, features: np.ndarray) -> CoxFits:
        """Add each row of a features-by-patients array in turn. A patient who is NaN is excluded from that row."""
        block = self._build_block(features)
        first = self._compute_derivatives(block, self._null)
        inverse = _invert_information(first.information)
        is_informative = inverse[:, 0, 0] * np.maximum(first.information[:, 0, 0], 1) < 1e9
        score_z = np.einsum("fj,fj->f", inverse[:, 0], first.gradient) / np.sqrt(np.abs(inverse[:, 0, 0]))
        beta, variance, last_step = self._maximise_likelihood(block, first, np.flatnonzero(is_informative))
        is_unbounded = np.abs(last_step) > 0.02  # The likelihood has stopped rising and the estimate has not.
        scale = np.column_stack([block.spans, np.broadcast_to(self._spans, (len(features), len(self._spans)))])
        scale[~is_informative] = np.nan
        return CoxFits(
            np.where(is_unbounded, np.copysign(np.inf, last_step), beta) / scale,
            np.where(is_unbounded, np.nan, np.sqrt(np.abs(variance))) / scale,
            np.where(is_informative, score_z, np.nan),
        )

    def compute_log_rank_z(self, carriers: np.ndarray) -> np.ndarray:
        """The log-rank statistic of each row of 0, 1 and NaN, with no covariates. Above 0, carriers die sooner."""
        is_carrier, measured = (carriers.T[self._order] == 1).astype(float), self._get_measured(carriers.T[self._order])
        has_event = measured[self._events]
        at_risk = _compute_prefix_sums(measured)[self._at_risk_counts]
        fraction = _compute_prefix_sums(is_carrier)[self._at_risk_counts] / np.maximum(at_risk, 1)
        cumulative = _compute_prefix_sums(has_event)
        tied_count = cumulative[self._tie_stop] - cumulative[self._tie_first]
        weights = has_event * (at_risk - tied_count) / np.maximum(at_risk - 1, 1)
        variance = (weights * fraction * (1 - fraction)).sum(axis=0)
        return divide_or_nan((has_event * (is_carrier[self._events] - fraction)).sum(axis=0), np.sqrt(variance))

    @staticmethod
    def _get_measured(x: np.ndarray) -> np.ndarray:
        is_missing = np.isnan(x)
        return 1.0 - is_missing if is_missing.any() else np.ones((len(x), 1))

    def _build_block(self, features: np.ndarray) -> _Block:
        x = features.T.take(self._order, axis=0)
        measured = self._get_measured(x)
        x -= np.fmin.reduce(x, axis=0)  # Exactly 0 for a constant feature, as a mean would not give.
        x = np.fmax(x, 0, out=x)  # NaN becomes 0.
        spans = x.max(axis=0)
        x -= x.sum(axis=0) / np.maximum(measured.sum(axis=0), 1)
        x *= measured
        x /= np.where(spans > 0, spans, 1)
        has_event = measured[self._events]
        cumulative = _compute_prefix_sums(has_event)
        before, after = (cumulative[bounds[self._tied]] for bounds in (self._tie_first, self._tie_stop))
        return _Block(x, spans, measured, has_event, (cumulative[self._tied] - before) / np.maximum(after - before, 1))

    def _maximise_likelihood(
        self, block: _Block, first: _Derivatives, rows: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Run Newton's method from the null model for ``rows``. Return the estimates, variances and last steps."""
        beta = np.repeat(self._null, len(block.spans), axis=0)
        likelihood, gradient, information = (part.copy() for part in first[:3])
        variance, step, damping = np.zeros_like(beta), np.zeros_like(beta), np.ones(len(beta))
        for _ in range(_MAX_STEPS):
            inverse = _invert_information(information[rows])
            variance[rows], step[rows] = np.einsum("fjj->fj", inverse), np.einsum("fjk,fk->fj", inverse, gradient[rows])
            rows = rows[(step[rows] * gradient[rows]).sum(axis=1) > _TOLERANCE]
            if not len(rows):
                break
            size = damping[rows] / np.maximum(np.abs(step[rows]).max(axis=1) / _MAX_STEP_SIZE, 1)
            trial = beta[rows] + size[:, None] * step[rows]
            derivatives = self._compute_derivatives(block.select_features(rows), trial)
            is_better = derivatives.likelihood >= likelihood[rows] - _TOLERANCE / 10
            damping[rows] = np.where(is_better, 1, damping[rows] / 2)
            for known, new in zip((beta, likelihood, gradient, information), (trial, *derivatives[:3]), strict=True):
                known[rows[is_better]] = new[is_better]
        return beta + step * (np.abs(step) < 0.02), variance, step

    def _compute_derivatives(self, block: _Block, beta: np.ndarray) -> _Derivatives:
        """Evaluate each feature's model at its row of ``beta``, or all at one row whose first coefficient is 0."""
        x, _, measured, has_event, tied_fraction = block
        log_risk = x * beta[:, 0] if beta[:, 0].any() else np.zeros((len(x), 1))
        if self._z.size:
            log_risk = log_risk + self._z @ beta[:, 1:].T
        if np.abs(beta).sum(axis=1).max() > _MAX_LOG_RISK:  # Every variable lies between -1 and 1.
            log_risk = np.maximum(log_risk - log_risk.max(axis=0), -2 * _MAX_LOG_RISK)
        event_log_risk = log_risk[self._events]
        risk = np.exp(log_risk, out=log_risk) * measured

        def sum_risk_sets(values: np.ndarray) -> np.ndarray:
            prefixes = _compute_prefix_sums(values)
            sums = prefixes.take(self._at_risk_counts, axis=0)
            sums[self._tied] = (1 - tied_fraction) * sums[self._tied] + tied_fraction * prefixes[self._survivor_counts]
            return sums

        totals = sum_risk_sets(risk) + (1 - has_event)  # Above 0 where the event's patient is unmeasured.
        hazard = has_event / totals
        expected = _compute_prefix_sums(hazard[::-1]).take(self._at_risk_events, axis=0)
        tied_hazard = np.add.reduceat(hazard[self._tied] * tied_fraction, self._tie_starts)
        expected[self._events[self._tied]] -= tied_hazard[self._tie_groups]
        expected *= risk
        columns = (x, *self._z.T[:, :, None])
        means = np.stack(np.broadcast_arrays(*(sum_risk_sets(risk * column) * hazard for column in columns)))
        information = -np.einsum("jef,kef->fjk", means, means, optimize=len(means) > 2)
        weighted = expected * x
        information[:, 0, 0] += np.einsum("if,if->f", weighted, x)
        information[:, 0, 1:] += weighted.T @ self._z
        information[:, 1:, 0] = information[:, 0, 1:]
        information[:, 1:, 1:] += (expected.T @ self._zz).reshape(expected.shape[1], *information[:, 1:, 1:].shape[1:])
        likelihood = np.einsum("ef,ef->f", has_event, event_log_risk - np.log(totals))
        gradient = np.empty(information.shape[:2])
        gradient[:, 0] = self._event @ x - means[0].sum(axis=0)
        gradient[:, 1:] = (measured * self._event[:, None] - expected).T @ self._z if self._z.size else 0
        return _Derivatives(np.broadcast_to(likelihood, len(gradient)), gradient, information, expected)


def _invert_information(information: np.ndarray) -> np.ndarray:
    ridge = _RIDGE * np.maximum(np.einsum("fjj->f", information), 1)
    ridged = information + ridge[:, None, None] * np.eye(information.shape[1])
    return np.linalg.inv(ridged) if information.shape[1] > 1 else 1 / ridged


def _compute_prefix_sums(values: np.ndarray) -> np.ndarray:
    """Row k sums the first k rows. Within chunks that is a matrix product, three times as fast as ``cumsum``."""
    size, width = len(_LOWER_TRIANGLE), values.shape[1]
    count = len(values) // size + 1
    padded = np.zeros((count * size, width))
    padded[1 : len(values) + 1] = values
    chunks = padded.reshape(count, size, width)
    chunks[1:, 0] += np.cumsum(_LOWER_TRIANGLE[-1] @ chunks[:-1], axis=0)
    return (_LOWER_TRIANGLE @ chunks).reshape(padded.shape)[: len(values) + 1]
