"""Survival statistics against R's survival package, exact permutations and planted truth."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from cnscape.errors import InputError
from cnscape.genes.association.curves import compute_log_rank_p, compute_median_survival, estimate_kaplan_meier
from cnscape.genes.association.features import build_features, label_values
from cnscape.genes.association.saddlepoint import Saddlepoint
from cnscape.genes.association.survival import fit_cox_table, scan_survival
from cnscape.io.patients.clinical import read_clinical
from cnscape.io.patients.outcome import read_outcome

R_SCRIPT = """
library(survival)
d <- read.delim(commandArgs(TRUE)); d$y <- Surv(d$days, d$event == "True")
show <- function(name, x) cat(name, format(x, digits = 12), "\\n")
for (name in c("call", "gappy", "value")) {
  d$x <- d[[name]]
  fit <- coxph(y ~ x + age + stage, d); null <- coxph(y ~ age + stage, d[!is.na(d$x), ])
  score <- coxph(y ~ x + age + stage, d, init = c(0, coef(null)), iter.max = 0)$score
  show(name, c(summary(fit)$conf.int[1, -2], pchisq(score, 1, lower.tail = FALSE)))
  if (name != "value") show(paste0(name, "_logrank"), pchisq(survdiff(y ~ x, d)$chisq, 1, lower.tail = FALSE))
}
show("wald", summary(coxph(y ~ call + age + stage, d))$coefficients[, 5])
show("stages", pchisq(survdiff(y ~ stage, d)$chisq, 2, lower.tail = FALSE))
km <- survfit(y ~ stage, d, conf.type = "log-log")
for (part in c("surv", "n.risk", "lower", "upper")) show(part, km[[part]])
show("median", summary(km)$table[, "median"])
"""


def simulate_outcome(n, rng, log_hazard=0.0):
    death, last_seen = rng.exponential(500 * np.exp(-log_hazard), n), rng.uniform(0, 2000, n)
    days = np.minimum(death, last_seen)
    return pd.DataFrame({"days": days, "event": death <= last_seen}, [f"s{index:04}" for index in range(n)])


def build_rows(outcome, **values):
    return build_features(pd.DataFrame(values, outcome.index, dtype=float).T)


@pytest.fixture(scope="module", params=["heavy ties", "real patients"])
def with_r(request, tmp_path_factory):
    """Patients with three features and two covariates, and R's results for them."""
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    rng = np.random.default_rng(1)
    if request.param == "real patients":
        clinical = read_clinical(request.getfixturevalue("data") / "clinical/tcga_cdr_gbm.tsv")
        patients = read_outcome(clinical).table.assign(age=clinical.numbers("age_at_initial_pathologic_diagnosis"))
    else:
        age = rng.normal(60, 10, 150)
        patients = simulate_outcome(150, rng, (age - 60) / 20).assign(age=age, days=lambda table: table["days"] // 150)
    n = len(patients)
    patients = patients.assign(
        stage=rng.choice(["I", "II", "III"], n, p=[0.6, 0.25, 0.15]),
        call=(rng.random(n) < np.where(patients["days"] < patients["days"].median(), 0.4, 0.2)) * 1.0,
        gappy=rng.choice([0, 1, np.nan], n),
        value=rng.standard_t(3, n) + patients["age"] / 30,
    )
    path = tmp_path_factory.mktemp("r") / "patients.tsv"
    patients.to_csv(path, sep="\t", index=False)
    process = subprocess.run(["Rscript", "-", path], input=R_SCRIPT, capture_output=True, text=True, check=True)
    lines = (line.replace("NA", "nan").split() for line in process.stdout.splitlines())
    return patients, {name: np.array(values, float) for name, *values in lines}


@pytest.mark.parametrize("name", ["call", "gappy", "value"])
def test_hazard_ratios_and_score_tests_equal_rs(with_r, name):
    patients, r = with_r
    [actual] = scan_survival(build_rows(patients, x=patients[name]), patients, patients[["age", "stage"]]).to_dict(
        "records"
    )
    assert [actual["hazard_ratio"], actual["ci_low"], actual["ci_high"]] == pytest.approx(r[name][:3], rel=1e-5)
    # With gaps the covariates' fit is one Newton step from that of all patients.
    assert actual["score_p"] == pytest.approx(r[name][3], rel=0.05 if name == "gappy" else 1e-5)
    if name != "value":
        assert actual["logrank_p"] == pytest.approx(r[f"{name}_logrank"].item(), rel=1e-9)


def test_the_whole_model_the_curves_and_the_log_rank_of_three_groups_equal_rs(with_r):
    patients, r = with_r
    model = fit_cox_table(patients, patients[["call", "age", "stage"]])
    assert model["term"].tolist() == ["call", "age", "stage: II against I", "stage: III against I"]
    assert model["wald_p"].to_numpy() == pytest.approx(r["wald"], rel=1e-3)
    assert compute_log_rank_p(patients, patients["stage"]) == pytest.approx(r["stages"].item(), rel=1e-9)
    curves = estimate_kaplan_meier(patients, patients["stage"])
    for column, r_column in (("survival", "surv"), ("at_risk", "n.risk"), ("ci_low", "lower"), ("ci_high", "upper")):
        np.testing.assert_allclose(curves[column], r[r_column], rtol=1e-9)
    assert compute_median_survival(curves)["median_days"].tolist() == r["median"].tolist()


def test_the_saddlepoint_tail_is_near_that_of_resampling_and_is_conservative():
    rng = np.random.default_rng(0)
    residuals = 1 - rng.exponential(size=400)
    null = residuals[rng.integers(400, size=(1_000_000, 5))].sum(axis=1)
    for carriers, tail in (
        (np.argsort(residuals)[3:18:3], np.less_equal),
        (np.argsort(-residuals)[10:110:20], np.greater_equal),
    ):
        weights = np.isin(np.arange(400), carriers) - 5 / 400
        expected = 2 * tail(null, residuals[carriers].sum()).mean()
        assert 1e-5 < expected < 0.01
        assert 0.9 * expected < Saddlepoint(residuals).compute_p_values(weights[None]).item() < 2 * expected


def test_rare_carriers_do_not_inflate_the_error_rate_as_they_do_the_log_rank_tests():
    rng = np.random.default_rng(2)
    outcome = simulate_outcome(200, rng)
    calls = pd.DataFrame(rng.random((20_000, 200)).argsort(axis=1) < 3, columns=outcome.index, dtype=float)
    results = scan_survival(build_features(calls), outcome, min_carriers=3)
    assert (results["logrank_p"] < 0.001).mean() > 0.005
    assert (results["p"] < 0.001).mean() <= 0.001
    assert 0.025 < (results["p"] < 0.05).mean() < 0.055
    assert results["q"].min() > 0.05


def test_carriers_who_were_only_followed_for_longer_are_not_a_finding():
    rng = np.random.default_rng(8)
    old_batch = np.arange(300) < 60
    death, last_seen = rng.exponential(500, 300), np.where(old_batch, 5000, 150)
    outcome = pd.DataFrame({"days": np.minimum(death, last_seen), "event": death <= last_seen}).rename(str)
    calls = pd.DataFrame((rng.random((4000, 300)) < 0.3) & old_batch, columns=outcome.index, dtype=float)
    assert (scan_survival(build_features(calls), outcome)["p"] < 0.05).mean() < 0.06


def test_a_planted_hazard_is_found_and_a_correlate_of_age_is_not_once_adjusted():
    rng = np.random.default_rng(3)
    age, driver = rng.normal(size=500), rng.random(500) < 0.3
    outcome = simulate_outcome(500, rng, age + np.log(2) * driver)
    features = build_rows(outcome, driver=driver, bystander=age + rng.normal(size=500) > 0)
    plain = scan_survival(features, outcome).set_index("feature")
    adjusted = scan_survival(features, outcome, pd.DataFrame({"age": age}, outcome.index)).set_index("feature")
    assert plain.loc["bystander", "q"] < 1e-6 < 0.05 < adjusted.loc["bystander", "q"]
    assert adjusted.loc["driver", "ci_low"] < 2 < adjusted.loc["driver", "ci_high"]
    assert adjusted.loc["driver", "q"] < 1e-4


def test_rows_that_cannot_be_tested_are_kept_as_missing_and_do_not_count_in_q():
    rng = np.random.default_rng(4)
    outcome, sex = simulate_outcome(80, rng), rng.integers(2, size=80)
    features = build_rows(
        outcome, constant=0.3, empty=np.nan, rare=np.arange(80) < 2, sex=sex, fine=rng.normal(size=80)
    )
    results = scan_survival(features, outcome, pd.DataFrame({"sex": sex}, outcome.index)).set_index("feature")
    assert results.drop("fine")[["hazard_ratio", "p", "q"]].isna().all(axis=None)
    assert results.loc["fine", "q"] == results.loc["fine", "p"]


def test_carriers_who_never_die_have_a_hazard_ratio_of_zero_and_still_a_test():
    outcome = simulate_outcome(100, np.random.default_rng(5))
    [actual] = scan_survival(build_rows(outcome, x=~outcome["event"]), outcome).to_dict("records")
    assert actual["hazard_ratio"] == 0
    assert np.isnan(actual["ci_high"])
    assert actual["p"] < 1e-4


def test_the_order_of_genes_and_patients_is_irrelevant():
    rng = np.random.default_rng(6)
    outcome = simulate_outcome(60, rng).round(-2)
    calls = pd.DataFrame(rng.choice([-1, 0, 0, 1, np.nan], (20, 60)).repeat(2, axis=0), columns=outcome.index)
    mixed = calls.sample(frac=1, random_state=rng).sample(frac=1, axis=1, random_state=rng)
    pd.testing.assert_frame_equal(
        scan_survival(build_features(calls), outcome), scan_survival(build_features(mixed), outcome[::-1])
    )


def test_a_model_that_cannot_be_fitted_is_refused_with_the_cause():
    outcome = simulate_outcome(30, np.random.default_rng(7))
    features, age = build_rows(outcome, x=np.arange(30) % 2), pd.Series(np.arange(30.0), outcome.index)
    with pytest.raises(InputError, match="'born' only repeats"):
        scan_survival(features, outcome, pd.DataFrame({"age": age, "born": 2000 - age}))
    with pytest.raises(InputError, match="'site' is the same for every patient"):
        scan_survival(features, outcome, pd.DataFrame({"site": "brain"}, outcome.index))
    with pytest.raises(InputError, match="Only 0 of 30 patients had the event"):
        scan_survival(features, outcome.assign(event=False))


@pytest.mark.parametrize("row_count", [0, 1, 3])
def test_a_row_gets_the_same_model_alone_as_among_incomplete_rows(row_count):
    rng = np.random.default_rng(9)
    outcome = simulate_outcome(50, rng).round(-2)
    covariates = pd.DataFrame(rng.normal(size=(50, 2)), outcome.index, ["age", "size"])
    values = pd.DataFrame(rng.normal(size=(6, 50)), list("abcdef"), outcome.index)
    values.iloc[3:, :9] = np.nan
    together = scan_survival(label_values(values), outcome, covariates).drop(columns="q")
    alone = scan_survival(label_values(values[:row_count]), outcome, covariates).drop(columns="q")
    expected = together[together["feature"].isin(values.index[:row_count])].reset_index(drop=True)
    pd.testing.assert_frame_equal(alone[expected.columns], expected, check_dtype=False)
