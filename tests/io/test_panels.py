"""Platforms by sample, on 10 arrays and 20 panel samples, half of whose panel lacks MYC."""

import numpy as np
import pandas as pd
import pytest

from cnscape.errors import InputError
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.io.panels import assign_platforms
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.levels import sample_thresholds
from cnscape.profiles.platforms import find_untargeted, list_panel_samples
from cnscape.recurrence.calibrated.baseline import remove_baseline
from cnscape.recurrence.calibrated.weights import weigh_segments
from cnscape.recurrence.carriers import find_carriers

HG19 = load_builtin_genome("hg19")
GENES = builtin_genes("hg19").set_index("gene").loc[["EGFR", "MYC", "MET"]]
EGFR, MYC = (tuple(GENES.loc[gene, ["start", "end"]]) for gene in ("EGFR", "MYC"))
SAMPLES = {kind: [f"{kind}{index}" for index in range(10)] for kind in ("array", "large", "small")}


def make_cohort(*kinds):
    """Every sample has a shallow gain of EGFR; the first two of each kind that measures MYC have it amplified."""
    rows = []
    for kind in kinds:
        gap, marker_count = {"array": (1000, 90_000), "large": (3_000_000, 1200), "small": (3_000_000, 900)}[kind]
        for index, sample in enumerate(SAMPLES[kind]):
            for chrom, (start, end), log2 in (("7", EGFR, 0.4), ("8", MYC, 2.0 * (index < 2))):
                spans = [(0, start - gap, 0), (start, end, log2), (end + gap, HG19.lengths[chrom], 0)]
                if (kind, chrom) == ("small", "8"):
                    spans = spans[::2] if index else [(0, HG19.lengths[chrom], 0)]
                rows += [(sample, chrom, a, b, marker_count // len(spans), value) for a, b, value in spans]
    segments = pd.DataFrame(rows, columns=["sample", "chrom", "start", "end", "n_probes", "log2"])
    return Cohort(segments, segments[["sample"]].drop_duplicates(ignore_index=True), HG19)


@pytest.fixture
def files(tmp_path):
    contents = {
        "data_gene_panel.txt": "stable_id: Large\ndescription: two genes\ngene_list:\tEGFR\tMYC\n",
        "small.txt": "Gene\negfr\n",
        "small.bed": f"chr7\t{EGFR[0]}\t{EGFR[0] + 200}\texon\n",
        "map.csv": "Sample,Panel\n"
        + "".join(f"{name},{kind}\n" for kind in ("large", "small") for name in SAMPLES[kind]),
    }
    for name, text in contents.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize("small_panel", ["small.txt", "small.bed"])
def test_a_gene_that_a_stated_panel_lacks_is_out_of_the_denominator(files, small_panel):
    panels = [files / "data_gene_panel.txt", files / small_panel]
    cohort = assign_platforms(make_cohort(*SAMPLES), panels, files / "map.csv")
    regions = GENES.loc[["MYC"]].assign(direction="gain")
    regions, calls = find_carriers(regions, cohort.segments, sample_thresholds(cohort.samples), cohort=cohort)
    assert calls.columns[calls.isna().all()].tolist() == SAMPLES["small"]
    assert regions["prevalence"].item() == 4 / 20
    assert find_untargeted(GENES, ["array0", "large0", "small0"], cohort).tolist() == [
        [False, False, False],
        [False, False, True],
        [False, True, True],
    ]


def test_panel_versions_and_their_targets_are_inferred_from_the_segments():
    cohort = assign_platforms(make_cohort(*SAMPLES), (), None)
    assert list_panel_samples(cohort) == SAMPLES["large"] + SAMPLES["small"]
    assert sorted(cohort.samples.groupby("platform")["sample"].agg(list)) == list(SAMPLES.values())
    # small0 has no breakpoint beside MYC, but the other samples of its panel show the gap.
    assert find_untargeted(GENES.loc[["MYC"]], ["array0", "large0", "small1"], cohort).tolist() == [
        [False, False, True]
    ]


def test_shallow_changes_are_weighted_in_arrays_and_not_in_the_panels_beside_them():
    weighted = weigh_segments(remove_baseline(make_cohort("array", "large").segments, HG19), HG19)
    assert weighted.loc[weighted["chrom"] == "7", "tumour"].tolist() == list(range(10))


@pytest.mark.parametrize(("log2", "expected_count"), [(0.79, 0), (0.8, 10), (-0.79, 0), (-0.8, 10)])
def test_a_panel_change_is_weighted_from_the_documented_height(log2, expected_count):
    segments = make_cohort("large").segments.replace({"log2": {0.4: log2}})
    assert (weigh_segments(remove_baseline(segments, HG19), HG19)["chrom"] == "7").sum() == expected_count


def test_a_stated_panel_gets_the_guard_even_with_dense_markers(files):
    cohort = assign_platforms(make_cohort("array"), files / "small.txt", None)
    focal = remove_baseline(cohort.segments, HG19)
    assert len(weigh_segments(focal, HG19)) == 10
    assert weigh_segments(focal, HG19, panel_samples=list_panel_samples(cohort)).empty


def test_one_panel_without_a_map_describes_only_the_sparse_samples(files):
    cohort = assign_platforms(make_cohort("array", "small"), files / "small.txt", None)
    np.testing.assert_array_equal(cohort.samples["platform"] == "small", np.arange(20) >= 10)


@pytest.mark.parametrize(
    ("map_text", "message"),
    [
        (None, "Give `panel_map`"),
        ("sample,panel\nother,large\n", "lists none of the samples"),
        ("sample,panel\nlarge0,large\nsmall0,IM3\n", "names the panel IM3, but `panel` gives only"),
        ("sample,panel\nlarge0,large\nsmall0,small\nsmall1,IM3\n", "names the panel IM3"),
        ("sample,panel\nlarge0,large\nsmall0,small\narray0,smal\n", "names the panel smal,"),
        ("sample,panel\nlarge0,large\nlarge0,small\n", "line 3"),
    ],
)
def test_a_missing_or_inconsistent_map_is_refused(files, map_text, message):
    (files / "map.csv").write_text(map_text or "")
    panels = [files / "data_gene_panel.txt", files / "small.txt"]
    with pytest.raises(InputError, match=message):
        assign_platforms(make_cohort(*SAMPLES), panels, map_text and files / "map.csv")


def test_a_map_may_name_a_genome_wide_assay_that_has_no_panel_file(files):
    (files / "map.csv").write_text("sample,panel\narray0,SNP6\nsmall0,small\n")
    cohort = assign_platforms(make_cohort("array", "small"), files / "small.txt", files / "map.csv")
    assert cohort.samples.set_index("sample").loc[["array0", "small0"], "platform"].tolist() == ["SNP6", "small"]


def test_a_file_that_is_no_panel_is_refused(files):
    with pytest.raises(InputError, match="are not gene symbols"):
        assign_platforms(make_cohort("large"), files / "map.csv", None)
