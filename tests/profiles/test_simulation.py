import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from cnscape.genome.auc import compute_auc
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.io.cohort import read_cohort
from cnscape.profiles.simulation.assays import simulate_clinical, simulate_expression, simulate_probes
from cnscape.profiles.simulation.cohort import simulate_cohort
from cnscape.profiles.simulation.markers import draw_markers
from cnscape.profiles.simulation.truth import plan_truth
from cnscape.profiles.values import summarise_intervals
from scripts.make_test_data import COHORT_FILES, COHORT_OPTIONS

GENOME, GENES = load_builtin_genome("hg19"), builtin_genes("hg19")


def simulate_events(names, **options):
    rng = np.random.default_rng(0)
    markers = draw_markers(GENOME, 100_000, targets=GENES[GENES["coding"]] if options.get("gaps") else None, rng=rng)
    return simulate_cohort(GENOME, markers, plan_truth(GENOME, GENES, **names), rng=rng, **options)


@pytest.fixture(scope="module")
def planted():
    return simulate_events(
        {"gains": ["egfr", "1q"], "losses": ["PTEN"], "inherited": ["GSTM1"]}, n_tumours=300, passengers=0
    )


def test_carriers_and_only_carriers_have_the_planted_events(planted):
    truth = planted.truth.set_index("name")
    assert truth["prevalence"].tolist() == pytest.approx([0.4] * 4, abs=0.08)
    for segments, changed in (
        (planted.tumours, truth["kind"].notna()),
        (planted.normals, truth["kind"] == "inherited"),
    ):
        log2 = summarise_intervals(segments, truth).mul(truth["direction"].map({"gain": 1, "loss": -1}), axis=0)
        expected = planted.carriers.to_numpy() & changed.to_numpy()[:, None]
        assert (((log2 > 0.2).to_numpy() == expected).mean(axis=1) > 0.98).all()


def test_one_copy_is_diluted_by_the_stated_purity(planted):
    gained = planted.carriers.loc["1q"].to_numpy()
    log2 = summarise_intervals(planted.tumours, planted.truth.iloc[[1]], summary="median").to_numpy()[0]
    assert log2[gained] == pytest.approx(np.log2(1 + planted.patients["purity"][gained] / 2).to_numpy(), abs=0.06)


def test_subtypes_differ_in_events_and_survival(planted):
    subtype = planted.patients["subtype"].to_numpy()
    fractions = planted.carriers.T.groupby(subtype).mean()
    assert min(fractions.at["A", "EGFR"], fractions.at["B", "1q"]) > 0.6
    assert max(fractions.at["B", "EGFR"], fractions.at["A", "1q"]) < 0.15
    days = simulate_clinical(planted, rng=np.random.default_rng(1)).groupby("subtype")["os_days"].median()
    assert days["B"] > 2 * days["A"]


def test_expression_follows_copy_number(planted):
    expression = simulate_expression(planted, GENES, 20, rng=np.random.default_rng(1))
    log2 = summarise_intervals(planted.tumours, planted.truth).iloc[0]
    assert expression.shape == (20, 300)
    assert np.polyfit(log2, expression.loc["EGFR"], 1)[0] == pytest.approx(0.9, abs=0.1)


def test_probes_scatter_about_their_segments_by_the_stated_noise(planted):
    probes = simulate_probes(planted, "SIM-007-T", rng=np.random.default_rng(1))
    residuals = probes["SIM-007-T"] - summarise_intervals(planted.tumours, probes, samples=["SIM-007-T"])["SIM-007-T"]
    assert 1.4826 * residuals.abs().median() == pytest.approx(planted.patients.at[6, "noise"], rel=0.02)


@pytest.mark.parametrize("gaps", [False, True])
def test_a_null_has_varied_loads_and_no_favoured_locus(gaps):
    null = simulate_events({}, n_tumours=400, gaps=gaps)
    segments = null.tumours
    following = segments.groupby(["sample", "chrom"])["start"].shift(-1)
    assert not (following < segments["end"]).any()
    assert (segments["end"] <= segments["chrom"].map(GENOME.lengths)).all()
    covered = segments.groupby("sample")["n_probes"].sum() / len(null.markers)
    assert covered.mean() == pytest.approx(0.97 if gaps else 1, abs=0.005)
    log2 = summarise_intervals(segments, null.markers[::100])
    assert (log2 > 0.2).mean(axis=1).max() < 0.25
    altered = (log2.abs() > 0.2).mean()
    assert altered.quantile(0.9) > 4 * altered.quantile(0.1)


def test_the_test_data_are_what_the_command_makes(cnscape, test_data, tmp_path):
    cnscape("simulate", *COHORT_OPTIONS.split(), "--probes", 1, "-o", tmp_path)
    for name in COHORT_FILES:
        assert (tmp_path / name).read_text() == (test_data / name).read_text()
    assert json.loads((tmp_path / "summary.json").read_text())["simulated"]


def test_a_null_cohort_on_another_build_reads_back_whole(cnscape, tmp_path):
    cnscape("simulate", "--null", "--build", "hg38", "--platform", "exome", "--tumours", 8, "-o", tmp_path)
    cohort = read_cohort(tmp_path / "cohort.seg")
    assert (cohort.genome.name, len(cohort.segments)) == ("hg38", len(pd.read_csv(tmp_path / "cohort.seg", sep="\t")))
    assert pd.read_csv(tmp_path / "truth.tsv", sep="\t").empty


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--gains EGRF", "no such gene or arm"),
        ("--gains PTEN", "PTEN is planted twice"),
        ("--tumours 3 --probes 4", "at most --tumours"),
        ("--tumours 50000 --passengers 1000", "Lower --tumours"),
        ("--markers 10", "too few"),
        ("--background x.seg", "Add --study"),
        ("--study --tumours 2", "5 to 2,000 tumours"),
    ],
)
def test_impossible_requests_are_refused(options, message, refusal, tmp_path):
    assert message in refusal("simulate", *options.split(), "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_auc_equals_scikit_learns():
    rng = np.random.default_rng(2)
    positive = rng.random(200) < 0.2
    score = (rng.normal(size=200) + positive).round()
    assert compute_auc(score, positive) == pytest.approx(roc_auc_score(positive, score))


def test_the_study_finds_chance_at_no_amplitude_and_perfection_at_a_large_one(cnscape, tmp_path):
    cnscape("simulate", "--study", "--tumours", 30, "--amplitudes", 0, 1.5, "--prevalences", 0.3, "-o", tmp_path)
    areas = pd.read_csv(tmp_path / "study.tsv", sep="\t").groupby("amplitude")["auc"].agg(list)
    assert areas[0] == pytest.approx([0.5] * 6, abs=0.1)
    assert min(areas[1.5]) > 0.98
    assert (tmp_path / "figures/study.png").read_bytes().startswith(b"\x89PNG")


def test_planted_loh_is_copy_neutral_and_a_loss_of_one_copy_is_loh():
    simulation = simulate_events({"losses": ["13q"], "loh": ["17p"]}, n_tumours=40, passengers=0, alleles=True)
    major, minor = (
        summarise_intervals(simulation.tumours, simulation.truth, summary="median", column=name).to_numpy()
        for name in ("major_cn", "minor_cn")
    )
    carriers = simulation.carriers.to_numpy()
    assert carriers.sum(axis=1).min() > 5
    assert (minor == ~carriers).all()
    assert (major[0] == 1).all() and (major[1] == 1 + carriers[1]).all()


def test_alleles_change_no_log2_ratio_and_add_up_to_the_total():
    plain, with_alleles = (simulate_events({}, n_tumours=20, alleles=alleles) for alleles in (False, True))
    segments = with_alleles.tumours
    pd.testing.assert_frame_equal(segments[plain.tumours.columns], plain.tumours)
    purity = segments["sample"].map(plain.patients.set_index("tumour")["purity"])
    ratios = purity * (segments["major_cn"] + segments["minor_cn"]) / 2 + 1 - purity
    assert (np.log2(ratios.clip(lower=0.1)) - segments["log2"])[segments["n_probes"] > 100].abs().max() < 0.1
    assert segments["minor_cn"].between(0, segments["major_cn"]).all()
