"""The chance that some long arc of pure noise reaches a t statistic (Siegmund's approximation)."""

import math

from cnscape.jit import compile_function
from cnscape.profiles.cbs.arcs import SHORT_WIDTH

_STEPS = 24


@compile_function
def compute_long_arc_p(t: float, n: int) -> float:
    """The analytic half of Venkatraman and Olshen's hybrid p-value: arcs over 25 probes, either sign. Needs t > 2."""
    log_min_fraction = math.log((SHORT_WIDTH + 1) / n)
    step = (math.log(0.5) - log_min_fraction) / _STEPS
    integral = 0.0
    for index in range(_STEPS):  # In the log of the arc's fraction of the circle, where the integrand is smooth.
        fraction = math.exp(log_min_fraction + (index + 0.5) * step)
        spread = fraction * (1 - fraction)
        integral += (_compute_overshoot(t / math.sqrt(n * spread)) / spread) ** 2 * fraction * step
    return t**3 * _compute_normal_density(t) * integral / 2


@compile_function
def find_critical_t(alpha: float, n: int) -> float:
    """A t statistic just under the one at which ``compute_long_arc_p`` alone uses up ``alpha``."""
    low, high = 2.0, 10.0
    for _ in range(7):
        middle = (low + high) / 2
        low, high = (middle, high) if compute_long_arc_p(middle, n) > alpha else (low, middle)
    return low


@compile_function
def _compute_overshoot(x: float) -> float:
    """Siegmund's ν, which corrects a continuous path for discrete steps, in Siegmund and Yakir's closed form."""
    half = x / 2
    central = math.erf(half / math.sqrt(2)) / 2
    return central / half / (half * (0.5 + central) + _compute_normal_density(half))


@compile_function
def _compute_normal_density(z: float) -> float:
    return math.exp(-z * z / 2) / math.sqrt(2 * math.pi)
