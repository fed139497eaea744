"""Kaplan–Meier curves and the log-rank test of several groups."""

import numpy as np
import pandas as pd

from cnscape.genes.association.normal import Z_95

CURVE_COLUMNS = ["group", "days", "at_risk", "events", "censored", "survival", "ci_low", "ci_high"]
MEDIAN_COLUMNS = ["group", "patients", "events", "median_days"]


def estimate_kaplan_meier(outcome: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    """``CURVE_COLUMNS``: a row for each group and each time at which one of its patients left follow-up.

    The 95% limits are Greenwood's on the log(−log) scale, which keeps them between 0 and 1.
    """
    counts = outcome.groupby([labels.rename("group"), "days"], observed=True)["event"].agg(leaving="size", events="sum")
    at_risk = counts["leaving"][::-1].groupby("group", observed=True).cumsum()[::-1]
    survival = (1 - counts["events"] / at_risk).groupby("group", observed=True).cumprod()
    variance = (counts["events"] / (at_risk * (at_risk - counts["events"]))).groupby("group", observed=True).cumsum()
    inside = survival.where(survival.between(0, 1, "neither"))
    spread = np.exp(Z_95 * np.sqrt(variance) / -np.log(inside))
    curves = counts.assign(
        at_risk=at_risk, censored=counts["leaving"] - counts["events"], survival=survival,
        ci_low=inside**spread, ci_high=inside ** (1 / spread),
    )  # fmt: skip
    return curves.reset_index()[CURVE_COLUMNS]


def compute_median_survival(curves: pd.DataFrame) -> pd.DataFrame:
    """``MEDIAN_COLUMNS``. The median is NaN if the curve stays above a half, and mid-way where it rests on a half."""
    rows = []
    for group, curve in curves.groupby("group", observed=True, sort=False):
        reached, passed = (curve.loc[curve["survival"] < 0.5 + slack, "days"].min() for slack in (1e-9, -1e-9))
        median = pd.Series([reached, passed]).mean()
        rows.append((group, curve["at_risk"].iloc[0], curve["events"].sum(), median))
    return pd.DataFrame(rows, columns=MEDIAN_COLUMNS)


def compute_log_rank_p(outcome: pd.DataFrame, labels: pd.Series) -> float:
    """The p-value of the log-rank test that all groups have one survival curve; NaN if that cannot be tested."""
    from scipy.linalg import pinvh
    from scipy.special import chdtrc

    outcome = outcome.loc[labels.index]
    times = np.unique(outcome.loc[outcome["event"], "days"])
    groups = [(np.sort(part["days"]), part.loc[part["event"], "days"]) for _, part in outcome.groupby(labels)]
    at_risk = np.array([len(days) - np.searchsorted(days, times) for days, _ in groups])
    events = np.array([event_days.value_counts().reindex(times, fill_value=0) for _, event_days in groups])
    total, event_counts = at_risk.sum(axis=0), events.sum(axis=0)
    fractions, weights = at_risk / total, event_counts * (total - event_counts) / np.maximum(total - 1, 1)
    # The hypergeometric covariance. Its rank gives the degrees of freedom: a group that is never at risk adds none.
    covariance = np.diag(fractions @ weights) - (fractions * weights) @ fractions.T
    inverse, rank = pinvh(covariance, atol=1e-9, return_rank=True)
    excess = events.sum(axis=1) - fractions @ event_counts
    return float(chdtrc(rank, excess @ inverse @ excess)) if rank else np.nan


def split_patients(values: pd.Series, carrier_labels: tuple[str, str] | None) -> pd.Series:
    """Two groups to draw for a feature: its carriers and the others, or without labels the two sides of the median."""
    values = values.dropna()
    if carrier_labels or values.isin([0, 1]).all():
        first, names = values == 1, list(carrier_labels or ("1", "0"))
    elif (values > values.median()).any():
        first, names = values > values.median(), [f"above {values.median():.3g}", f"up to {values.median():.3g}"]
    else:
        first, names = values >= values.median(), [f"at {values.median():.3g}", f"below {values.median():.3g}"]
    return pd.Series(pd.Categorical.from_codes(1 - first.astype(int), names, ordered=True), values.index)
