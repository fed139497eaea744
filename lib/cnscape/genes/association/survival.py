"""Features against survival: hazard ratios, and p-values that hold for rare carriers too."""

import numpy as np
import pandas as pd

from cnscape.callbacks import Progress
from cnscape.errors import InputError
from cnscape.genes.association.cox import CoxModel
from cnscape.genes.association.features import KEYS, apply_by_block, centre_rows, is_event_matrix, sort_by_significance
from cnscape.genes.association.normal import Z_95, compute_two_sided_p
from cnscape.genes.association.saddlepoint import CHECK_BELOW_P, Saddlepoint
from cnscape.genome.fdr import compute_q_values

MIN_CARRIERS = 5
MIN_EVENTS = 2
MAX_TERMS = 60
COX_COLUMNS = ["term", "hazard_ratio", "ci_low", "ci_high", "wald_p"]


def scan_survival(
    features: pd.DataFrame,
    outcome: pd.DataFrame,
    covariates: pd.DataFrame | None = None,
    *,
    min_carriers: int = MIN_CARRIERS,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Fit a Cox model for each feature, with the covariates.

    A few carriers who die early give the usual tests a far smaller p than is true. So ``p`` is the larger of the
    score test's and a saddlepoint approximation to the permutation test's.

    Parameters
    ----------
    features
        From ``features.build_features``, with a column for every sample of ``outcome``.
    outcome
        ``days`` and ``event`` by sample, one sample a patient.
    covariates
        By sample, with nothing missing. Text is taken as categories.
    min_carriers
        A row is tested if at least this many patients carry the event and this many do not; for values, if this many
        differ from the row's median.

    Returns
    -------
    ``feature change n carriers events hazard_ratio ci_low ci_high logrank_p score_p p q``, smallest ``p`` first and
    NaN where untested. For values, the hazard ratio is per unit and there are no carriers or log-rank test.
    """
    outcome = outcome.sort_index()
    design = build_design_matrix(covariates, outcome.index).to_numpy()
    model, event = _fit_null_model(outcome, design), outcome["event"].to_numpy(bool)
    saddlepoint, binary = Saddlepoint(model.residuals), is_event_matrix(features)
    basis = np.linalg.qr(np.column_stack([np.ones(len(design)), design]))[0]

    def test_block(values: np.ndarray) -> dict[str, np.ndarray]:
        measured = ~np.isnan(values)
        counts = {"n": np.count_nonzero(measured, axis=1), "carriers": np.count_nonzero(values == 1, axis=1)}
        counts["events"] = np.count_nonzero(measured & event, axis=1)
        median = np.take_along_axis(np.sort(values, axis=1), counts["n"][:, None] // 2, axis=1)
        differing_count = counts["n"] - np.count_nonzero(values == median, axis=1)
        is_testable = (differing_count >= min_carriers) & (counts["events"] >= MIN_EVENTS)
        values[~is_testable] = 0  # A constant row has no estimate.
        fits = model.fit_features(values)
        score_p = compute_two_sided_p(fits.score_z)
        p, small = score_p.copy(), score_p < CHECK_BELOW_P
        weights = centre_rows(values[small])
        p[small] = np.maximum(p[small], saddlepoint.compute_p_values(weights - weights @ basis @ basis.T))
        columns = counts | _compute_hazard_ratios(fits.coefficients[:, 0], fits.errors[:, 0])
        if binary:
            columns["logrank_p"] = np.where(is_testable, compute_two_sided_p(model.compute_log_rank_z(values)), np.nan)
        else:
            del columns["carriers"]
        return columns | {"score_p": score_p, "p": p}

    results = pd.DataFrame(apply_by_block(features, outcome.index, test_block, progress), features.index).reset_index()
    return sort_by_significance(results.assign(q=compute_q_values(results["p"])), KEYS)


def fit_cox_table(outcome: pd.DataFrame, variables: pd.DataFrame) -> pd.DataFrame:
    """One Cox model of all the variables, on the patients who have them all.

    Returns ``COX_COLUMNS``; numbers count per unit, and categories against a reference.
    """
    outcome = outcome.loc[variables.loc[outcome.index].dropna().index].sort_index()
    design = build_design_matrix(variables, outcome.index)
    fits = _fit_null_model(outcome, design.iloc[:, 1:].to_numpy()).fit_features(design.iloc[:, :1].to_numpy().T)
    beta, error = fits.coefficients[0], fits.errors[0]
    return pd.DataFrame(
        {"term": design.columns, **_compute_hazard_ratios(beta, error), "wald_p": compute_two_sided_p(beta / error)}
    )


def build_design_matrix(covariates: pd.DataFrame | None, samples: pd.Index) -> pd.DataFrame:
    """Numbers as they are, and a column of 0 and 1 for each category but the reference.

    The reference is the last of ordered categories, else the commonest.
    """
    columns: list[pd.Series] = []
    for name, values in () if covariates is None else covariates.loc[samples].items():
        if values.nunique() < 2:
            raise InputError(f"The covariate '{name}' is the same for every patient. Leave it out.")
        if pd.api.types.is_numeric_dtype(values):
            columns.append(values.astype(float))
        else:
            counts = values.value_counts().sort_index().loc[lambda counts: counts > 0]
            reference = counts.index[-1] if isinstance(values.dtype, pd.CategoricalDtype) else counts.idxmax()
            levels = counts.index.drop(reference)[: MAX_TERMS + 1]
            columns += [(values == level).rename(f"{name}: {level} against {reference}") for level in levels]
        if len(columns) > MAX_TERMS:
            raise InputError(f"With '{name}' the model has over {MAX_TERMS} terms. Merge its categories or drop it.")
        if np.linalg.matrix_rank(np.atleast_2d(np.corrcoef(columns)), tol=1e-10) < len(columns):
            raise InputError(f"The covariate '{name}' only repeats the variables before it. Leave it out.")
    return pd.concat(columns, axis=1).astype(float) if columns else pd.DataFrame(index=samples)


def _fit_null_model(outcome: pd.DataFrame, design: np.ndarray) -> CoxModel:
    event_count, needed = int(outcome["event"].sum()), MIN_EVENTS + design.shape[1]
    if event_count < needed:
        raise InputError(
            f"Only {event_count} of {len(outcome):,} patients had the event, and this model needs at least {needed}. "
            "Check how the status was read, or use fewer covariates."
        )
    return CoxModel(outcome["days"].to_numpy(float), outcome["event"].to_numpy(bool), design)


def _compute_hazard_ratios(beta: np.ndarray, error: np.ndarray) -> dict[str, np.ndarray]:
    with np.errstate(over="ignore"):
        limits = np.exp([beta, beta - Z_95 * error, beta + Z_95 * error])
    return dict(zip(("hazard_ratio", "ci_low", "ci_high"), limits, strict=True))
