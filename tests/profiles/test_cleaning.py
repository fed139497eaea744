import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnscape.errors import InputError
from cnscape.profiles.centre import compute_sample_medians
from cnscape.profiles.ids import match_ids, parse_patient_id
from cnscape.profiles.overlaps import resolve_overlaps
from cnscape.profiles.sample_selection import parse_sample_ids
from cnscape.profiles.scale import check_log2_scale

short_segments = st.lists(
    st.tuples(st.sampled_from("AB"), st.sampled_from("12"), st.integers(0, 40), st.integers(1, 15)),
    min_size=1,
    max_size=12,
)


def make_frame(rows):
    table = pd.DataFrame(
        [(s, c, start, start + n) for s, c, start, n in rows], columns=["sample", "chrom", "start", "end"]
    )
    return table.assign(n_probes=5.0, log2=np.arange(len(table), dtype=float)).astype(
        {"sample": "category", "chrom": "category"}
    )


def expand_to_bases(segments):
    """Each base's value; of several segments the shortest wins, then the first."""
    rows = sorted(segments.itertuples(), key=lambda row: (row.end - row.start, row.start, row.log2), reverse=True)
    return {(row.sample, row.chrom, base): row.log2 for row in rows for base in range(row.start, row.end)}


@given(short_segments)
def test_small_overlaps_go_to_the_shorter_segment_as_a_loop_over_bases_gives_them(rows):
    segments = make_frame([*rows, ("A", "1", 100, 4000), ("B", "2", 100, 4000)])
    resolved = resolve_overlaps(segments).segments
    assert expand_to_bases(resolved) == expand_to_bases(segments)
    assert (resolved["end"] - resolved["start"]).sum() == len(expand_to_bases(segments))
    assert resolved.equals(resolved.sort_values(["sample", "chrom", "start"]))


@given(short_segments)
def test_the_median_is_that_of_the_bases(rows):
    segments = make_frame(rows)
    for sample, median in compute_sample_medians(segments).items():
        selected = segments[segments["sample"] == sample]
        assert median == np.quantile(
            np.repeat(selected["log2"], selected["end"] - selected["start"]), 0.5, method="lower"
        )


@pytest.mark.parametrize(
    ("sample", "patient"),
    [
        ("TCGA-02-0001-01C-01D-0182-01", "TCGA-02-0001"),
        ("TCGA.06.0881.01A.02D.0387.02.short.txt", "TCGA-06-0881"),
        ("P-0000831-T01-IM3", "P-0000831"),
        ("TCGA-02-00012", "TCGA-02-00012"),
        ("002", "002"),
    ],
)
def test_barcodes_name_their_patient(sample, patient):
    assert parse_patient_id(sample) == patient


@pytest.mark.parametrize(
    ("samples", "others", "pairs"),
    [
        (["002", "1-a"], ["2", "X1.a"], {"002": "2", "1-a": "X1.a"}),
        (["002", "2"], ["2"], {"2": "2"}),
        (["a-1", "a_1"], ["a.1"], {}),
        (["TCGA-02-0001-01C-01"], ["TCGA-02-0001-10", "TCGA-02-0001-01"], {"TCGA-02-0001-01C-01": "TCGA-02-0001-01"}),
        (["TCGA-02-0001-01C"], ["TCGA-02-0001-02A", "TCGA-02-0001-10A"], {}),
        (["TCGA.02.0001"], ["TCGA-02-0001-10A", "TCGA-02-0001-01A"], {"TCGA.02.0001": "TCGA-02-0001-01A"}),
        (["TCGA.02.0001"], ["TCGA-02-0001-02A", "TCGA-02-0001-01A"], {}),
        (["P-0000831-T01-IM3", "P1-T"], ["P-0000831", "P1"], {"P-0000831-T01-IM3": "P-0000831", "P1-T": "P1"}),
    ],
)
def test_a_loose_match_counts_only_where_it_is_unique(samples, others, pairs):
    matches = match_ids(samples, others)
    assert matches.pairs == pairs
    assert sorted([*pairs, *matches.unmatched, *matches.ambiguous]) == sorted(samples)


def test_the_note_on_overlaps_names_the_sample_the_locus_and_the_lines(make_segments, clean_segments):
    segments = make_segments("A", events=[("7", 1000, 5000, 1.0), ("7", 2000, 2100, 0.5)])
    [note] = clean_segments([segments.assign(line=segments.index + 2)], {"source": "a.seg"}).notes[:1]
    assert "Trimmed 2 small overlaps" in note
    assert "A at 7:1001-5000 (a.seg, lines 8 and 24); A at 7:2001-2100 (a.seg, lines 8 and 25)" in note


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        (["Tumor_1", "Normal_1", "normal2", "P3", "P3.normal"], ["Normal_1", "normal2", "P3.normal"]),
        (["P1", "P2_vs_normal", "tumour_normal_3", "normal-like_4", "abnormal5", "P6_normalised"], []),
        (["P1.normal.corrected", "P2.normal.corrected"], []),
        (["P1", "TCGA-02-0001-01A.normal"], []),
        (["P1", "AML0_normal_karyotype", "AML03_non-normal", "S1_no_normal", "P1_T_P1_normal"], []),
        (["normal_3", "P1_normal"], ["normal_3", "P1_normal"]),
    ],
)
def test_the_word_normal_marks_a_normal_unless_it_describes_a_tumour(samples, expected):
    roles = parse_sample_ids(pd.Index(samples))["role"]
    assert roles.index[roles == "normal"].tolist() == expected


def test_a_file_named_log10_needs_a_stated_scale():
    values = np.array([-0.3, 0.01, 0.2])
    assert check_log2_scale(values, "catalog10.seg") == ""
    with pytest.raises(InputError, match="`scale`"):
        check_log2_scale(values, "acgh-Log10.seg")
