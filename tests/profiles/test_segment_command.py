import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from benchmarks.peers.dnacopy import measure_agreement
from cnscape.genome.intervals import covered_bp
from cnscape.io.cohort import read_cohort
from cnscape.io.results import read_results


def read_seg(path):
    return pd.read_csv(path, sep="\t").rename(columns={"ID": "sample", "num.mark": "n_probes"})


def test_probes_give_their_true_breakpoints_and_noise(cnscape, test_data, tmp_path):
    cnscape("segment", test_data / "probes.tsv", "-o", tmp_path / "out.seg")
    segments = read_seg(tmp_path / "out.seg")
    assert measure_agreement(segments, read_seg(test_data / "probes_truth.seg"))["precision"] > 0.9
    assert segments["noise"].median() == pytest.approx(0.15, abs=0.03)
    at_egfr = segments[
        (segments["chrom"] == 7) & (segments["loc.start"] < 55_275_773) & (segments["loc.end"] > 55_086_713)
    ]
    assert (at_egfr["seg.mean"] > 0.5).sum() == 6


def test_arrays_segmented_one_job_each_give_the_same_cohort(cnscape, test_data, tmp_path):
    arrays = sorted(test_data.glob("array_?.txt"))
    for array in arrays:
        cnscape("segment", array, "-o", tmp_path / f"{array.stem}.seg")
    apart, together = read_cohort(sorted(tmp_path.iterdir()), build="hg19"), read_cohort(arrays, build="hg19")
    assert_frame_equal(apart.segments, together.segments)
    assert_frame_equal(*(cohort.samples.drop(columns=["source", "scale"]) for cohort in (apart, together)))
    assert apart.samples["noise"].notna().all()


def test_x_is_kept_nothing_is_centred_and_options_matter(cnscape, tmp_path):
    log2 = np.repeat([0.25, -0.75], 300) + np.random.default_rng(0).normal(0, 0.1, 600)
    log2[100] = 6.0
    probes = pd.DataFrame({"chrom": np.repeat(["chr1", "chrX"], 300), "position": 100_000 * np.arange(1, 601)})
    probes.assign(**{"my 'sample'": log2}).to_csv(tmp_path / "probes.csv", index=False)

    def run_segment(*options):
        cnscape("segment", tmp_path / "probes.csv", *options, "-o", tmp_path / "out.seg")
        return read_seg(tmp_path / "out.seg")

    segments = run_segment()
    assert segments[["sample", "chrom"]].to_numpy().tolist() == [["my 'sample'", "1"], ["my 'sample'", "X"]]
    assert segments["seg.mean"].tolist() == pytest.approx([0.25, -0.75], abs=0.02)
    assert run_segment("--no-smoothing").at[0, "noise"] > 2 * segments.at[0, "noise"]


def test_a_lower_alpha_gives_fewer_segments(cnscape, test_data, tmp_path):
    for alpha in (0.0001, 0.2):
        cnscape("segment", test_data / "probes.tsv", "--alpha", alpha, "-o", tmp_path / f"{alpha}.seg")
    assert len(read_seg(tmp_path / "0.0001.seg")) < len(read_seg(tmp_path / "0.2.seg"))


def test_segments_are_refused(refusal, test_data, tmp_path):
    assert "already holds segments" in refusal("segment", test_data / "cohort.seg", "-o", tmp_path / "out.seg")
    assert not list(tmp_path.iterdir())


def test_twenty_feature_extraction_files_give_the_planted_events_in_one_run(cnscape, tmp_path):
    options = "--tumours 20 --agilent 20 --markers 44000 --prevalence 0.5 --passengers 12"
    cnscape("simulate", *options.split(), "-o", tmp_path / "in")
    arrays = sorted((tmp_path / "in/arrays").iterdir())
    cnscape("run", *arrays, "--build", "hg19", "--no-report", "-o", tmp_path / "out")
    simulated, segments = read_results(tmp_path / "in")[1], read_results(tmp_path / "out")[1]
    regions, carriers = segments["regions"], simulated["carriers"].set_index("region").astype(bool)
    for direction, drivers in simulated["truth"].query("kind == 'driver'").groupby("direction"):
        somatic = regions[(regions["direction"] == direction) & (regions["class"] == "somatic")]
        assert covered_bp(drivers, somatic).all()
    egfr = segments["cnar"].loc["EGFR"]
    assert egfr[carriers.loc["EGFR"]].median() > 1
    assert egfr[~carriers.loc["EGFR"]].median() == pytest.approx(0, abs=0.1)
