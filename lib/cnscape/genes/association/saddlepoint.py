"""Tail probabilities of a score whose few large weights make the normal approximation anti-conservative.

The score is Σ wᵢRᵢ. Under the null hypothesis a patient's residual Rᵢ is as likely as any other patient's, so the
score's cumulant generating function follows from the residuals' own, and Barndorff-Nielsen's saddlepoint formula
gives its tail (for survival: Bi et al. 2020, American Journal of Human Genetics 107:222).
"""

import numpy as np

from cnscape.genes.association.normal import compute_upper_tail

CHECK_BELOW_P = 0.1  # Above this p, the error of the normal approximation changes no conclusion.

_MAX_TILT = 60.0
_GRID_STEP = 0.008
_MAX_STEPS = 40


class Saddlepoint:
    """The null distribution of weighted sums of one set of residuals."""

    def __init__(self, residuals: np.ndarray) -> None:
        self._residuals = (residuals - residuals.mean()) / (residuals.std() or 1)
        values, counts = np.unique(self._residuals, return_counts=True)
        self._middle = int(np.arcsinh(_MAX_TILT) / _GRID_STEP) + 1
        self._grid = np.sinh(np.arange(-self._middle, self._middle + 1) * _GRID_STEP)
        shift = np.maximum(self._grid * values[0], self._grid * values[-1])
        tilted = np.exp(np.outer(self._grid, values) - shift[:, None]) * (counts / counts.sum())
        total = tilted.sum(axis=1)
        mean = tilted @ values / total
        self._cumulants = np.log(total) + shift, mean, np.maximum(tilted @ values**2 / total - mean**2, 0)

    def compute_p_values(self, weights: np.ndarray) -> np.ndarray:
        """Twice the tail beyond each row's score. Rows of ``weights`` sum to 0, and none is all 0."""
        patient_count = weights.shape[1]
        weights = weights / np.linalg.norm(weights, axis=1, keepdims=True)
        # Residuals are permuted, not drawn with replacement, which widens the score by √(n / (n − 1)).
        score = weights @ self._residuals * np.sqrt(1 - 1 / patient_count)
        weights, score = weights * np.sign(score)[:, None], np.abs(score)
        tilt = self._solve_tilt(weights, score)
        generating, mean, variance = self._evaluate_cumulants(weights, tilt)
        exponent = np.maximum(tilt * score - generating, 1e-12)
        root = np.sqrt(2 * exponent)
        tail = compute_upper_tail(root + np.log(np.maximum(tilt * np.sqrt(variance), 1e-300) / root) / root)
        bound = np.exp(-exponent)  # Chernoff's, which holds at any tilt; needed at the edge of the score's range.
        tail = np.where(np.abs(mean - score) < 1e-3, np.minimum(tail, bound), bound)
        return np.where(score < 0.1, 1, np.minimum(2 * tail, 1))

    def _solve_tilt(self, weights: np.ndarray, score: np.ndarray) -> np.ndarray:
        """The tilt at which each score is the mean: Newton's method, kept inside a bracket."""
        low, high = np.zeros(len(score)), np.full(len(score), _MAX_TILT)
        tilt, rows = np.minimum(score, _MAX_TILT / 2), np.arange(len(score))
        for _ in range(_MAX_STEPS):
            _, mean, variance = self._evaluate_cumulants(weights[rows], tilt[rows])
            excess = mean - score[rows]
            unsolved = np.abs(excess) > 1e-4
            rows, excess, variance = rows[unsolved], excess[unsolved], variance[unsolved]
            if not len(rows):
                break
            high[rows[excess > 0]], low[rows[excess < 0]] = tilt[rows[excess > 0]], tilt[rows[excess < 0]]
            step = tilt[rows] - excess / np.maximum(variance, 1e-300)
            tilt[rows] = np.where((step > low[rows]) & (step < high[rows]), step, (low[rows] + high[rows]) / 2)
        return np.asarray(tilt)

    def _evaluate_cumulants(self, weights: np.ndarray, tilt: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The score's generating function and its two derivatives, by Taylor's series from the nearest grid point."""
        points = weights * tilt[:, None]
        nearest = np.rint(np.arcsinh(points) / _GRID_STEP).astype(np.intp) + self._middle
        offset = points - self._grid[nearest]
        value, slope, curvature = (table[nearest] for table in self._cumulants)
        return (
            (value + offset * (slope + offset * curvature / 2)).sum(axis=1),
            (weights * (slope + offset * curvature)).sum(axis=1),
            (weights**2 * curvature).sum(axis=1),
        )
