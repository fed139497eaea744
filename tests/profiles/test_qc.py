import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from cnscape.errors import InputError
from cnscape.io.cohort import read_cohort
from cnscape.io.patients.pairs import read_pairs
from cnscape.io.results import read_results
from cnscape.io.seg import write_segments
from cnscape.plots.analyses.qc import CAPTIONS, draw_figures
from cnscape.plots.cohort.profile import draw_profile_figure
from cnscape.profiles.levels import sample_thresholds
from cnscape.profiles.qc.check import check_cohort
from cnscape.profiles.qc.outliers import flag_outliers
from cnscape.profiles.quality import compute_sample_quality


@pytest.fixture(scope="module")
def cohort(test_data):
    return read_cohort([test_data / "cohort.seg", test_data / "normals.seg"], build="hg19")


def replace_profiles(cohort, sources):
    """The cohort with some samples holding the segments of others."""
    segments = cohort.segments
    copies = [segments[segments["sample"] == source].assign(sample=name) for name, source in sources.items()]
    return replace(cohort, segments=pd.concat([segments[~segments["sample"].isin(list(sources))], *copies]))


def find_suspect_pairs(checks):
    return checks.pairs[checks.pairs["verdict"] != "ok"].set_index("patient")["verdict"].to_dict()


def test_quality_metrics_match_a_worked_example():
    rows = [("a", "1", 0, 10, 0.2), ("a", "1", 10, 70, 0.15), ("a", "2", 50, 80, -0.5), ("a", "X", 0, 900, -1)]
    segments = pd.DataFrame(rows, columns=["sample", "chrom", "start", "end", "log2"])
    pure = sample_thresholds(pd.DataFrame({"sample": ["a"]}))
    assert compute_sample_quality(segments, pure).loc["a"].tolist() == pytest.approx([3, 1e-4, 0.4, 0.1, 0.3])
    impure = sample_thresholds(pd.DataFrame({"sample": ["a"], "purity": [0.3]}))
    assert compute_sample_quality(segments, impure).at["a", "gained_fraction"] == pytest.approx(0.7)


def test_outliers_are_compared_within_their_role():
    samples = pd.DataFrame({"role": ["tumour"] * 8 + ["normal"] * 8, "n_segments": [200, 220] * 4 + [50, 55] * 4})
    samples = samples.assign(noise=0.2, measured_mb=2800.0, altered_fraction=[0.2] * 8 + [0] * 8)
    samples.loc[0, "noise"], samples.loc[1, "noise"], samples.loc[15, "n_segments"] = 0.5, 0.22, 200
    samples.loc[2, "measured_mb"], samples.loc[3, "altered_fraction"] = 1500, 0.001
    flagged = {flag: list(column.index[column]) for flag, column in flag_outliers(samples).items()}
    assert flagged == {"noisy": [0], "oversegmented": [15], "low coverage": [2], "flat": [3]}


def test_a_clean_cohort_has_no_suspect_pair_and_no_duplicate(cohort):
    checks = check_cohort(cohort)
    assert (len(checks.pairs), find_suspect_pairs(checks), len(checks.duplicates)) == (60, {}, 0)


def test_planted_mix_ups_get_their_verdicts(cohort):
    sources = {"SIM-001-T": "SIM-001-N", "SIM-001-N": "SIM-001-T", "SIM-002-N": "SIM-002-T"}
    sources |= {"SIM-003-N": "SIM-004-N", "SIM-004-N": "SIM-003-N"}
    checks = check_cohort(replace_profiles(cohort, sources))
    expected = {"SIM-001": "swapped", "SIM-002": "tumour in normal", "SIM-003": "mismatched", "SIM-004": "mismatched"}
    assert find_suspect_pairs(checks) == expected
    assert checks.pairs.set_index("patient").at["SIM-003", "better_match"] == "SIM-004-T"
    flags = checks.samples.set_index("sample")["flags"]
    assert (flags["SIM-001-T"], flags["SIM-002-T"]) == ("flat, swapped", "")


def test_a_normal_from_outside_the_cohort_is_mismatched(cohort):
    mixed = replace_profiles(cohort, {"SIM-003-N": "SIM-004-N"})
    inside = replace(mixed, segments=mixed.segments[~mixed.segments["sample"].str.startswith("SIM-004")])
    assert find_suspect_pairs(check_cohort(inside)) == {"SIM-003": "mismatched"}


def test_a_rerun_under_another_patients_name_is_a_duplicate_in_any_row_order(cohort):
    twice = replace_profiles(cohort, {"SIM-020-T": "SIM-010-T"})
    noisy = twice.segments.assign(
        log2=twice.segments["log2"] + np.random.default_rng(0).normal(0, 0.02, len(twice.segments))
    )
    checks = check_cohort(replace(twice, segments=noisy))
    assert checks.duplicates[["sample_a", "sample_b", "verdict"]].to_numpy().tolist() == [
        ["SIM-010-T", "SIM-020-T", "duplicate"]
    ]
    shuffled = check_cohort(replace(twice, segments=noisy.sample(frac=1, random_state=0)))
    for name in ("samples", "duplicates", "pairs", "pair_values"):
        assert_frame_equal(getattr(shuffled, name), getattr(checks, name))


def test_a_patients_further_tumours_are_replicates_or_discordant(cohort):
    again = replace_profiles(cohort, {"SIM-020-T": "SIM-010-T"})
    patients = again.samples["patient"].replace({"SIM-020": "SIM-010", "SIM-003": "SIM-001"})
    checks = check_cohort(replace(again, samples=again.samples.assign(patient=patients)))
    assert checks.duplicates.set_index("sample_b")["verdict"].to_dict() == {
        "SIM-003-T": "discordant",
        "SIM-020-T": "replicate",
    }


def test_pair_values_put_inherited_variants_on_the_diagonal_and_somatic_ones_on_the_horizontal(cohort):
    values = check_cohort(cohort).pair_values
    inherited = values[values["normal_log2"] < -0.8]
    assert np.average(inherited["tumour_log2"] < -0.8, weights=inherited["n_segments"]) > 0.9
    assert values.loc[values["tumour_log2"] > 1.5, "normal_log2"].abs().median() < 0.05


def test_the_command_pairs_by_a_table_and_keeps_odd_names(cohort, cnscape, tmp_path):
    names = {"SIM-001-T": "blood 'é' $1$", "SIM-001-N": "=biopsy", "SIM-002-T": "x", "SIM-002-N": "y"}
    segments = cohort.segments[cohort.segments["sample"].isin(list(names))]
    write_segments(segments.assign(sample=segments["sample"].map(names)), tmp_path / "all.seg")
    (tmp_path / "pairs.csv").write_text("My pairs\n\nNormal;Tumor\nblood 'é' $1$;=biopsy\ny;x\n")
    cnscape("qc", tmp_path / "all.seg", "--pairs", tmp_path / "pairs.csv", "--build", "hg19", "-o", tmp_path / "qc")
    summary, tables = read_results(tmp_path / "qc")
    assert tables["pairs"].set_index("normal")["verdict"].to_dict() == {"blood 'é' $1$": "swapped", "y": "ok"}
    assert summary["n_suspect_pairs"] == 1
    assert draw_figures(tables, summary).keys() == CAPTIONS.keys()
    assert (tmp_path / "qc/figures/pairs.png").read_bytes().startswith(b"\x89PNG")


def test_one_array_is_checked_and_its_noise_reported(cnscape, test_data, tmp_path):
    cnscape("qc", test_data / "array_1.txt", "--build", "hg19", "-o", tmp_path)
    assert pd.read_csv(tmp_path / "samples.tsv", sep="\t")["noise"].item() == pytest.approx(0.15, abs=0.06)
    assert json.loads((tmp_path / "summary.json").read_text())["n_pairs"] == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tb\nc\td\n", "no header"),
        ("tumour\tnormal\na\tb\na\tc\n", "line 3: a has two normals"),
        ("tumour\tnormal\nq\tr\n", "names no pair"),
    ],
)
def test_a_faulty_table_of_pairs_is_refused(text, message, tmp_path):
    (tmp_path / "pairs.tsv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_pairs(tmp_path / "pairs.tsv", ["a", "b", "c", "d"])


def test_a_profile_shows_every_segment_and_probe(cohort):
    selected = cohort.segments[cohort.segments["sample"] == "SIM-001-T"]
    probes = selected[["chrom", "start", "end", "log2"]].rename(columns={"log2": "SIM-001-T"})
    ax = draw_profile_figure(cohort.segments, "SIM-001-T", cohort.genome, probes=probes).axes[0]
    assert list(ax.lines[0].get_ydata()) == selected["log2"].tolist()
    assert [line[0, 1] for line in ax.collections[-1].get_segments()] == selected["log2"].tolist()
    with pytest.raises(InputError, match="no sample named nobody"):
        draw_profile_figure(cohort.segments, "nobody", cohort.genome)


def test_the_papers_mislabelled_patient_is_the_only_swap_in_glioblastoma(data):
    checks = check_cohort(read_cohort(data / "cohorts/gbm_tcga_snp6_nocnv_hg19_with_normals.seg.gz", build="hg19"))
    verdicts = find_suspect_pairs(checks)
    assert [patient for patient in verdicts if verdicts[patient] == "swapped"] == ["TCGA-06-0178"]
    assert len(verdicts) <= 5
    assert "duplicate" not in set(checks.duplicates["verdict"])


def test_real_replicates_are_found_without_their_barcodes(data):
    cohort = read_cohort(data / "cohorts/gbm_tcga_agilent244a_hms_hg18.seg.gz", build="hg18")
    blind = check_cohort(replace(cohort, samples=cohort.samples.assign(patient=cohort.samples["sample"]))).duplicates
    assert (blind["sample_a"].str[:12] == blind["sample_b"].str[:12]).all()
    assert blind["sample_b"].nunique() >= 17  # Of 19: one repeat is flat, and one shares only four breakpoints.
