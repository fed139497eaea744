import numpy as np
import pandas as pd
import pytest

from cnscape.errors import InputError
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.results import read_regions, read_results
from cnscape.io.summary import write_json
from cnscape.io.tracks import read_track, write_track
from cnscape.io.write import write_matrix, write_table
from cnscape.recurrence.tracks import EntropyTrack, round_scores

REGIONS = pd.DataFrame(
    {
        "region": ["001", "=b"],
        "chrom": ["7", "X"],
        "start": [0, 99],
        "end": [10, 200],
        "direction": ["gain", "loss"],
        "q": [1e-30, np.nan],
        "peak_start": [4, 99],
        "coding": [True, False],
    }
)


def test_a_rounded_track_reads_back_bit_for_bit(tmp_path):
    start, entropy = np.arange(5000) * 10, np.random.default_rng(0).normal(0, 30, 5000)
    track = pd.DataFrame(
        {"chrom": "2", "start": start, "end": start + 10, "entropy": entropy, "baseline": entropy / 1e5}
    )
    track.loc[3, "entropy"] = np.nan
    write_track(EntropyTrack(track, is_levelled=True), tmp_path / "track.tsv")
    pd.testing.assert_frame_equal(read_track(tmp_path / "track.tsv").table, round_scores(track), check_exact=True)
    assert read_track(tmp_path / "track.tsv").is_levelled


def test_a_track_saved_by_a_spreadsheet_reads_in_genome_order(tmp_path):
    (tmp_path / "t.csv").write_text("My scan\n\nChrom;Start;End;Entropy\nchr10;1;5;-0,5\nchr2;6;9;1,25\n", "utf-16")
    assert read_track(tmp_path / "t.csv").table.to_numpy().tolist() == [["2", 5, 9, 1.25], ["10", 0, 5, -0.5]]


def test_a_directory_reads_back_with_names_as_text(tmp_path):
    calls = pd.DataFrame({"002": [1.0, np.nan]}, index=pd.Index(REGIONS["region"]))
    write_table(REGIONS, tmp_path / "regions.tsv")
    write_matrix(calls, tmp_path / "calls.tsv", decimals=0)
    write_json({"command": "call", "version": "0.1.0"}, tmp_path / "summary.json")
    _, tables = read_results(tmp_path)
    pd.testing.assert_frame_equal(tables["regions"], REGIONS)
    pd.testing.assert_frame_equal(tables["calls"], calls)
    pd.testing.assert_frame_equal(read_regions(tmp_path / "regions.tsv"), REGIONS)


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("b\t7\t90\t10\tgain", "end is before the start"),
        ("b\t7\t1\tNA\tgain", "is missing"),
        ("b\t7\t1\t10\tup", "gain or loss"),
        ("a\t7\t1\t10\tgain", "used above"),
        ("b\t21\t60000000\t60000010\tgain", "Check the build"),
    ],
)
def test_an_invalid_region_is_refused_with_its_line(tmp_path, row, fault):
    (tmp_path / "r.tsv").write_text(f"region\tchrom\tstart\tend\tdirection\na\t1\t1\t5\tGain\n{row}\n")
    with pytest.raises(InputError, match=f"line 3: .*{fault}"):
        read_regions(tmp_path / "r.tsv", load_builtin_genome("hg19"))


def test_a_directory_without_a_summary_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a finished result"):
        read_results(tmp_path)


def test_a_class_typed_in_capitals_is_the_same_class(tmp_path):
    write_table(REGIONS.assign(**{"class": ["Somatic", "GERMLINE"]}), tmp_path / "regions.tsv")
    assert read_regions(tmp_path / "regions.tsv")["class"].tolist() == ["somatic", "germline"]


def test_a_directory_of_results_is_not_taken_for_a_directory_of_profiles(refusal, test_data, tmp_path):
    assert "of results" in refusal("import", test_data / "figures_run", "-o", tmp_path / "a.seg")
