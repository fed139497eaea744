"""The main job on the simulated cohort: as one command, as steps, and with the wrong files."""

import json

import numpy as np
import pandas as pd
import pytest

METHODS = ["calibrated", "published"]
BUILD = ["--build", "hg19"]
PUBLISHED = ["--method", "published"]


def read_tsv(path, **options):
    return pd.read_csv(path, sep="\t", dtype={"chrom": str}, **options)


def run_steps(cnscape, cohort, method, directory, *options):
    """The five steps. Returns the directory."""
    reading, method_options = [*BUILD, *options], ["--method", method]
    if method == "calibrated":
        scanned = directory / "focal.seg"
        cnscape("baseline", cohort, "-o", scanned, *reading)
        cnscape("scan", scanned, "-o", directory / "entropy.tsv", *BUILD)
    else:
        scanned = cohort
        cnscape("scan", cohort, "-o", directory / "raw.tsv", *method_options, *reading)
        cnscape("baseline", directory / "raw.tsv", "-o", directory / "entropy.tsv", *method_options)
    call_options = BUILD if method == "calibrated" else reading
    cnscape(
        "call",
        directory / "entropy.tsv",
        "--cohort",
        scanned,
        "-o",
        directory / "called",
        *method_options,
        *call_options,
    )
    cnscape("annotate", directory / "called/regions.tsv", "--cohort", cohort, "-o", directory / "annotated", *reading)
    others = ["--calls", directory / "gene_calls.tsv", "--breakpoints", directory / "gene_breakpoints.tsv"]
    cnscape("project", cohort, "-o", directory / "cnar.tsv", *others, *reading)
    return directory


@pytest.fixture(scope="module")
def results(cnscape, test_data, tmp_path_factory):
    """By method, the directories of the steps and of `run`, with normals and purities."""
    directories, cohort = {}, test_data / "cohort.seg"
    options = ["--purity", test_data / "purity.tsv", "--normals", test_data / "normals.seg"]
    for method in METHODS:
        steps, run_directory = (
            run_steps(cnscape, cohort, method, tmp_path_factory.mktemp(method), *options),
            tmp_path_factory.mktemp("run"),
        )
        cnscape("run", cohort, "-o", run_directory, "--method", method, "--no-report", *BUILD, *options)
        directories[method] = steps, run_directory
    return directories


@pytest.mark.parametrize("method", METHODS)
def test_run_gives_the_same_bytes_as_the_five_steps(results, method):
    steps, run_directory = results[method]
    names = ["entropy.tsv", "cnar.tsv", "gene_calls.tsv", "gene_breakpoints.tsv", "called/calls.tsv", "called/arms.tsv"]
    names += [f"annotated/{name}" for name in ("regions.tsv", "regions.bed", "region_genes.tsv", "normal_regions.tsv")]
    names += ["focal.seg"] * (method == "calibrated")
    assert [
        name for name in names if (steps / name).read_bytes() != (run_directory / (steps / name).name).read_bytes()
    ] == []


@pytest.mark.parametrize("method", METHODS)
def test_planted_drivers_and_arms_are_found_with_their_prevalence(results, test_data, method):
    run_directory = results[method][1]
    regions, arms = read_tsv(run_directory / "regions.tsv"), read_tsv(run_directory / "arms.tsv", index_col="arm")
    calls, truth = read_tsv(run_directory / "calls.tsv", index_col="region"), read_tsv(test_data / "truth.tsv")
    for event in truth[truth["kind"] == "driver"].itertuples():
        region = regions.query("chrom == @event.chrom and start <= @event.end and end >= @event.start").iloc[0]
        assert (region["direction"], region["class"]) == (event.direction, "somatic")
        assert region["prevalence"] == pytest.approx(event.prevalence, abs=0.07)
    for event in truth[truth["kind"] == "arm"].itertuples():
        assert arms.loc[event.name, f"{event.direction}_q"] < 0.001
        assert arms.loc[event.name, f"{event.direction}_frequency"] == pytest.approx(event.prevalence, abs=0.07)
    np.testing.assert_allclose(regions["prevalence"], calls.abs().gt(0).sum(axis=1) / calls.count(axis=1), rtol=1e-5)


def test_samples_and_summary_say_what_was_used(results):
    run_directory = results["published"][1]
    samples, summary = read_tsv(run_directory / "samples.tsv"), json.loads((run_directory / "summary.json").read_text())
    assert list(samples.columns[:5]) == ["sample", "patient", "role", "used", "reason"]
    tumours = samples[samples["role"] == "tumour"]
    assert tumours["altered_fraction"].between(0, 1).all()
    assert tumours["purity"].corr(tumours["deep_loss_log2"]) < -0.9
    assert summary["n_tumours"] == len(tumours) == read_tsv(run_directory / "cnar.tsv", nrows=1).shape[1] - 1
    assert "max_q" not in summary["options"] and "bandwidth 0.25" in summary["methods"]
    assert read_tsv(run_directory / "entropy.tsv")["entropy"].lt(summary["threshold"]).mean() == pytest.approx(
        0.05, abs=0.002
    )


def test_results_do_not_depend_on_row_order_or_chromosome_spelling(cnscape, results, test_data, tmp_path):
    rows = read_tsv(test_data / "cohort.seg").sample(frac=1, random_state=0)
    rows.assign(chrom="chr" + rows["chrom"]).to_csv(tmp_path / "mixed.seg", sep="\t", index=False)
    purity = ["--purity", test_data / "purity.tsv"]
    cnscape("run", tmp_path / "mixed.seg", "-o", tmp_path, "--no-report", *PUBLISHED, *BUILD, *purity)
    for name in ("entropy.tsv", "calls.tsv", "arms.tsv", "cnar.tsv"):
        assert (tmp_path / name).read_bytes() == (results["published"][1] / name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("scan COHORT", "Run `cnscape baseline`"),
        ("scan FOCAL --method published", "original cohort"),
        ("scan RAW --method published", "is an entropy track"),
        ("baseline FOCAL", "go on to `cnscape scan`"),
        ("baseline RAW", "with --method published"),
        ("baseline COHORT --method published", "Make one with `cnscape scan`"),
        ("baseline CALIBRATED --method published", "Go on to `cnscape call`"),
        ("baseline LEVELLED --method published", "is off"),
        ("baseline RAW --method published --gaps neutral", "this is a track"),
        ("call LEVELLED --cohort COHORT", "`cnscape call` with --method published"),
        ("call CALIBRATED --cohort FOCAL --method published", "`cnscape call` with --method calibrated"),
        ("call CALIBRATED --cohort COHORT", "Run `cnscape baseline`"),
        ("call COHORT --cohort COHORT", "Make one with `cnscape scan`"),
        ("call LEVELLED --cohort NORMALS --all-tumours --method published", "cohort that was scanned"),
        ("project FOCAL", "original cohort"),
        ("project RAW", "is an entropy track"),
        ("run FOCAL", "original cohort"),
        ("run COHORT --bandwidth 0.25", "belongs to the published method"),
        ("run COHORT --no-baseline", "belongs to the published method"),
        ("run COHORT --method published --max-q 0.1", "belongs to the calibrated method"),
        ("run COHORT --method published --no-baseline --baseline-mb 5", "only one"),
        ("project COHORT --min-probes 3", "--window adaptive"),
        ("project COHORT --window gene --flank-bp 10", "gene alone"),
    ],
)
def test_the_wrong_file_or_option_is_refused_with_the_right_step(
    refusal, results, test_data, tmp_path, arguments, remedy
):
    calibrated, published = (results[method][0] for method in METHODS)
    files = {
        "COHORT": test_data / "cohort.seg",
        "NORMALS": test_data / "normals.seg",
        "FOCAL": calibrated / "focal.seg",
        "CALIBRATED": calibrated / "entropy.tsv",
        "RAW": published / "raw.tsv",
        "LEVELLED": published / "entropy.tsv",
    }
    assert remedy in refusal(*(files.get(word, word) for word in arguments.split()), *BUILD, "-o", tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


def test_without_a_baseline_the_published_method_finds_broad_events(cnscape, results, test_data, tmp_path):
    cohort, raw = test_data / "cohort.seg", results["published"][0] / "raw.tsv"
    cnscape("call", raw, "--cohort", cohort, "-o", tmp_path, *PUBLISHED, *BUILD)
    regions = read_tsv(tmp_path / "regions.tsv")
    assert (regions["end"] - regions["start"]).max() > 10e6
    assert regions["prevalence"].equals(regions["any_length_prevalence"])


def write_flat_cohort(path, tumour_count):
    rows = [f"T{tumour}\t{chrom}\t1\t40000000\t900\t0\n" for tumour in range(tumour_count) for chrom in (1, 2)]
    path.write_text("ID\tchrom\tloc.start\tloc.end\tnum.mark\tseg.mean\n" + "".join(rows))
    return path


@pytest.mark.parametrize("method", METHODS)
def test_finding_no_region_is_a_success_and_four_tumours_are_too_few(cnscape, refusal, tmp_path, method):
    options = ["-o", tmp_path / "out", "--method", method, "--no-report", "--scale", "log2", *BUILD]
    assert "at least 5" in refusal("run", write_flat_cohort(tmp_path / "four.seg", 4), *options)
    cnscape("run", write_flat_cohort(tmp_path / "five.seg", 5), *options)
    regions = read_tsv(tmp_path / "out/regions.tsv")
    assert regions.empty and {"region", "class", "prevalence"} <= set(regions)
    assert (tmp_path / "out/calls.tsv").read_text() == "region\tT0\tT1\tT2\tT3\tT4\n"


def test_probes_are_scanned_and_projected_as_given(cnscape, tmp_path):
    values = pd.DataFrame(np.random.default_rng(0).normal(0, 0.1, (400, 8)).round(3), columns=list("abcdefgh"))
    values.loc[200:209, ["a", "b", "c", "d"]] += 2
    positions = 53_100_000 + np.arange(400) * 10_000
    table, track = tmp_path / "probes.tsv", tmp_path / "track.tsv"
    values.set_axis(pd.MultiIndex.from_product([[7], positions], names=["chrom", "position"])).to_csv(table, sep="\t")
    cnscape("scan", table, "-o", track, *PUBLISHED, *BUILD)
    cnscape("scan", table, "-o", tmp_path / "given.tsv", "--bandwidth", "0.1", *PUBLISHED, *BUILD)
    assert read_tsv(track)["start"].tolist() == positions.tolist()
    np.testing.assert_allclose(read_tsv(track)["entropy"], read_tsv(tmp_path / "given.tsv")["entropy"], atol=0.03)
    cnscape("call", track, "--cohort", table, "-o", tmp_path / "called", *PUBLISHED, *BUILD)
    top = read_tsv(tmp_path / "called/regions.tsv").iloc[0]
    assert (top["start"], top["end"], top["direction"], top["prevalence"]) == (55_100_000, 55_190_000, "gain", 0.5)
    cnscape("project", table, "-o", tmp_path / "cnar.tsv", "--window", "gene", *BUILD)
    matrix = read_tsv(tmp_path / "cnar.tsv", index_col="gene")
    np.testing.assert_allclose(matrix.loc["EGFR"], values.loc[199:217].mean(), atol=1e-4)
    assert matrix.loc["TP53"].isna().all()


def test_a_matrix_written_in_blocks_equals_one_written_whole(cnscape, results, test_data, tmp_path, monkeypatch):
    monkeypatch.setattr("cnscape.results.project.CELLS_PER_BLOCK", 200_000)
    outputs = ["-o", tmp_path / "cnar.tsv", "--calls", tmp_path / "gene_calls.tsv"]
    cnscape("project", test_data / "cohort.seg", "--purity", test_data / "purity.tsv", *outputs, *BUILD)
    for name in ("cnar.tsv", "gene_calls.tsv"):
        assert (tmp_path / name).read_bytes() == (results["calibrated"][1] / name).read_bytes()


@pytest.mark.parametrize(("command", "name"), [("run", "start"), ("run", "Arm"), ("project", "gene")])
def test_a_sample_named_like_a_column_of_the_results_is_refused(refusal, test_data, tmp_path, command, name):
    (tmp_path / "cohort.seg").write_text((test_data / "cohort.seg").read_text().replace("SIM-001-T", name))
    assert f"taken for it: {name}." in refusal(command, tmp_path / "cohort.seg", "-o", tmp_path / "out")


def test_regions_too_faint_for_any_carrier_are_explained(cnscape, test_data, tmp_path):
    segments = read_tsv(test_data / "cohort.seg")
    segments["seg.mean"] = segments["seg.mean"].clip(-0.5, 0.5)
    segments.to_csv(tmp_path / "faint.seg", sep="\t", index=False)
    cnscape("run", tmp_path / "faint.seg", "--shallow-log2", 0.7, "--no-report", "-o", tmp_path / "out")
    prevalence = read_tsv(tmp_path / "out/regions.tsv")["prevalence"]
    assert set(prevalence) == {0}
    assert f"threshold of a carrier in {len(prevalence)} regions" in (tmp_path / "out/summary.json").read_text("utf-8")
