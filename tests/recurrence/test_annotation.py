"""Classes and genes of planted events, on a flat genome with a probe every 5 kb."""

import numpy as np
import pandas as pd
import pytest

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.gene_models import GENE_COLUMNS
from cnscape.profiles.cohort import Cohort
from cnscape.recurrence.annotation import classifier
from cnscape.recurrence.annotation.annotate import annotate_regions
from cnscape.recurrence.annotation.fragile import merge_fragile_regions
from cnscape.recurrence.annotation.germline_evidence import GermlineEvidence
from cnscape.recurrence.calibrated.baseline import remove_baseline
from cnscape.reporting.annotation import describe_findings

MB, KB, SITE = 1_000_000, 1_000, 50_000_000
GENOME = Genome("custom", {"1": 120 * MB, "2": 120 * MB})
GENES = pd.DataFrame([("G", "1", SITE - 10 * KB, SITE + 10 * KB, "+", True)], columns=GENE_COLUMNS)


def make_cohort(*events, sample_count=100, gap=5 * KB, spacing=5 * KB):
    """Focal segments from lists of (sample, chrom, start, end, log2); a sample has one event a chromosome at most."""
    planted = {(sample, chrom): rest for group in events for sample, chrom, *rest in group}
    rows = []
    for sample in range(sample_count):
        for chrom, length in GENOME.lengths.items():
            start, end, log2 = planted.get((sample, chrom), (MB, 4 * MB, 0))
            pieces = [(0, start - gap, 0), (start, end, log2), (end + gap, length, 0)]
            rows += [(f"s{sample}", chrom, a, b, max((b - a) // spacing, 1), value) for a, b, value in pieces]
    return remove_baseline(pd.DataFrame(rows, columns=["sample", "chrom", "start", "end", "n_probes", "log2"]), GENOME)


def make_identical_events(samples, length, log2):
    return [(sample, "1", SITE - length // 2, SITE + length // 2, log2) for sample in samples]


def make_varied_events(samples, log2, shortest=50 * KB, longest=3 * MB, chrom="1"):
    flanks = np.exp(np.random.default_rng(0).uniform(np.log(shortest), np.log(longest), (len(samples), 2))).astype(int)
    return [
        (sample, chrom, SITE - left, SITE + right, log2) for sample, (left, right) in zip(samples, flanks, strict=True)
    ]


def make_region(direction, length=100 * KB):
    locus = {"chrom": "1", "start": SITE - length // 2, "end": SITE + length // 2}
    return pd.DataFrame([{"region": "r", **locus, "direction": direction}])


def annotate_region(regions, focal, rule="evidence", **evidence):
    return annotate_regions(regions, focal, GENOME, GENES, GermlineEvidence(**evidence), rule=rule)[0].iloc[0]


def make_catalogue(length, frequency):
    return make_region("loss", length).drop(columns="region").assign(frequency=frequency, source="dgv")


@pytest.mark.parametrize(
    ("direction", "events", "expected", "text"),
    [
        ("loss", make_varied_events(range(30), -1), "somatic", "Breakpoints differ"),
        ("gain", make_varied_events(range(30), 2), "somatic", "A gain in 30 tumours (30%)"),
        (
            "loss",
            make_identical_events(range(30), 80 * KB, -1),
            "uncertain",
            "about 80 kb; 30 tumours share both",
        ),
        ("loss", make_identical_events(range(30), 150 * KB, -4), "uncertain", "Breakpoints cluster"),
        ("loss", make_identical_events(range(30), 3 * MB, -0.6), "somatic", "30 tumours share both"),
        (
            "gain",
            make_identical_events(range(30), 300 * KB, 1) + make_identical_events(range(30, 50), 300 * KB, -1),
            "artefact",
            "have lost",
        ),
        ("gain", make_varied_events(range(2), 2), "somatic", "rests on only 2 tumours"),
        ("gain", make_identical_events(range(30), 80 * KB, -1), "somatic", "cannot be compared"),
    ],
)
def test_the_tumours_alone_decide_a_class(direction, events, expected, text):
    row = annotate_region(make_region(direction), make_cohort(events))
    assert row["class"] == expected
    assert text in row["evidence"]
    assert "Not checked against DGV or UCSC" in row["evidence"]


@pytest.mark.parametrize("carrier_count", [10, 30, 80])
def test_breakpoints_that_only_cluster_are_not_somatic(carrier_count):
    jitter = np.random.default_rng(0).integers(-15 * KB, 15 * KB, (carrier_count, 2))
    events = [(index, "1", SITE - 100 * KB + a, SITE + 100 * KB + b, -1) for index, (a, b) in enumerate(jitter)]
    assert annotate_region(make_region("loss"), make_cohort(events))["class"] == "uncertain"


def test_a_driver_stays_somatic_as_its_carriers_multiply():
    probabilities = [
        annotate_region(make_region("loss"), make_cohort(make_varied_events(range(count), -1), sample_count=3 * count))[
            "somatic_probability"
        ]
        for count in (10, 400)
    ]
    assert min(probabilities) > 0.9


def make_waves(samples, chrom, log2):
    """Shallow events of about 3 Mb, whose ends vary by up to 600 kb."""
    flanks = np.random.default_rng(int(chrom)).integers(1200 * KB, 1800 * KB, (len(samples), 2))
    return [(sample, chrom, SITE - a, SITE + b, log2) for sample, (a, b) in zip(samples, flanks, strict=True)]


@pytest.mark.parametrize(("log2", "expected"), [(0.25, "uncertain"), (2, "somatic")])
def test_megabase_changes_of_similar_extent_are_somatic_only_if_high(log2, expected):
    row = annotate_region(make_region("gain"), make_cohort(make_waves(range(30), "1", log2)))
    assert row["class"] == expected
    assert ("span a similar interval" in row["evidence"]) == (expected == "uncertain")


@pytest.mark.parametrize(
    ("other_carriers", "log2", "is_somatic"),
    [(range(25), 0.25, False), (range(19, 44), 0.25, True), (range(25), 2, True)],
)
def test_shallow_changes_that_the_same_tumours_have_on_two_chromosomes_are_bias(other_carriers, log2, is_somatic):
    focal = make_cohort(make_varied_events(range(25), log2), make_varied_events(other_carriers, -log2, chrom="2"))
    regions = pd.concat([make_region("gain"), make_region("loss").assign(region="other", chrom="2")])
    row = annotate_region(regions, focal)
    assert (row["class"] == "somatic") == is_somatic
    assert ("coverage bias" in row["evidence"]) != is_somatic


@pytest.mark.parametrize(("tumour_count", "expected"), [(10, "uncertain"), (35, "uncertain"), (400, "somatic")])
def test_a_small_cohort_needs_a_higher_probability(monkeypatch, tumour_count, expected):
    monkeypatch.setattr(classifier, "predict_probability", lambda features, model: np.full(len(features), 0.6))
    focal = make_cohort(make_varied_events(range(5), -1), sample_count=tumour_count)
    assert annotate_region(make_region("loss"), focal)["class"] == expected


def test_a_change_of_one_wide_bin_is_not_taken_for_a_variant():
    assert (
        annotate_region(make_region("loss", MB), make_cohort(make_identical_events(range(30), MB, -1), gap=0))["class"]
        == "somatic"
    )


@pytest.mark.parametrize(("shallow_count", "expected"), [(10, "somatic"), (40, "artefact")])
def test_on_a_panel_shared_breakpoints_count_only_if_nearly_all_changes_are_shallow(shallow_count, expected):
    events = make_identical_events(range(shallow_count), 40 * KB, -0.4) + make_identical_events(
        range(50, 92 - shallow_count), 40 * KB, -1.5
    )
    assert (
        annotate_region(make_region("loss"), make_cohort(events, gap=900 * KB, spacing=400 * KB))["class"] == expected
    )


@pytest.mark.parametrize("n_probes", [np.nan, 1, 100])
def test_placeholder_probe_counts_change_no_class(n_probes):
    for events, expected in (
        (make_identical_events(range(30), 80 * KB, -1), "uncertain"),
        (make_varied_events(range(30), -1), "somatic"),
    ):
        assert annotate_region(make_region("loss"), make_cohort(events).assign(n_probes=n_probes))["class"] == expected


@pytest.mark.parametrize(("normal_carrier_count", "expected"), [(12, "germline"), (1, "somatic"), (0, "somatic")])
def test_normals_confirm_or_refute_inheritance(normal_carrier_count, expected):
    normals = make_cohort(make_identical_events(range(normal_carrier_count), 80 * KB, -1), sample_count=40)
    row = annotate_region(
        make_region("loss"), make_cohort(make_identical_events(range(30), 80 * KB, -1)), normals=normals
    )
    assert row["class"] == expected
    assert f"{normal_carrier_count} of 40 normals" in row["evidence"]


@pytest.mark.parametrize(
    ("length", "frequency", "expected"),
    [
        (700 * KB, 0.2, "germline"),
        (700 * KB, np.nan, "germline"),
        (700 * KB, 0.001, "uncertain"),
        (9 * MB, 0.2, "uncertain"),
    ],
)
def test_a_known_variant_counts_if_it_is_common_and_of_the_carriers_extent(length, frequency, expected):
    row = annotate_region(
        make_region("loss"),
        make_cohort(make_identical_events(range(30), 600 * KB, -1)),
        known=make_catalogue(length, frequency),
    )
    assert (row["class"], row["known_cnv_fraction"]) == (expected, 1)


def test_an_immune_receptor_locus_is_an_artefact_even_with_scattered_breakpoints():
    focal = make_cohort(make_varied_events(range(30), -1, longest=500 * KB))
    assert annotate_region(make_region("loss"), focal, immune_loci=make_region("loss", MB))["class"] == "artefact"


def test_the_gain_and_the_loss_of_one_locus_cite_each_other_and_share_a_probability():
    focal = make_cohort(
        make_identical_events(range(30), 300 * KB, 1), make_identical_events(range(30, 42), 300 * KB, -1)
    )
    regions = pd.concat([make_region("gain"), make_region("loss")]).drop(columns="region")
    gain, loss = annotate_regions(regions, focal, GENOME, GENES)[0].to_dict("records")
    assert gain["somatic_probability"] == loss["somatic_probability"]
    assert "loss_1, a change in the other direction in 12 tumours" in gain["evidence"]
    assert "gain_1, a change in the other direction in 30 tumours" in loss["evidence"]


@pytest.mark.parametrize(
    ("carriers", "log2", "expected", "confounder"),
    [
        (range(20), 0.5, "uncertain", "40% (20 of 50) in input file a.seg, 0.0% (0 of 50) in the rest"),
        (range(20), 2, "somatic", "40% (20 of 50) in input file a.seg, 0.0% (0 of 50) in the rest"),
        (range(38, 58), 0.5, "somatic", None),
    ],
)
def test_shallow_changes_that_follow_the_input_file_are_uncertain(carriers, log2, expected, confounder):
    focal = make_cohort(make_varied_events(carriers, log2))
    samples = pd.DataFrame(
        {"sample": [f"s{index}" for index in range(100)], "source": np.repeat(["a.seg", "b.seg"], 50)}
    )
    regions, _ = annotate_regions(make_region("gain"), focal, GENOME, GENES, cohort=Cohort(focal, samples, GENOME))
    assert regions["class"].item() == expected
    assert regions["confounder"].dropna().tolist() == [confounder] * bool(confounder)


def test_the_papers_rule_discards_a_driver_that_the_default_keeps():
    driver = make_cohort(make_varied_events(range(30), -1))
    classes = [
        annotate_region(make_region("loss"), driver, rule, known=make_catalogue(length, 0.2))["class"]
        for rule, length in (("evidence", 52 * KB), ("overlap", 52 * KB), ("overlap", 50 * KB))
    ]
    assert classes == ["somatic", "germline", "somatic"]
    with pytest.raises(InputError, match="needs known variants"):
        annotate_region(make_region("loss"), driver, "overlap")


def test_the_overlap_counts_a_base_in_both_sources_once():
    peaks = make_region("loss").assign(start=SITE)
    row = annotate_region(make_region("loss"), make_cohort(), known=make_catalogue(20 * KB, 0.2), normal_regions=peaks)
    assert row[["known_cnv_fraction", "normal_peak_fraction", "overlap_fraction"]].tolist() == [0.2, 0.5, 0.6]


def test_a_small_variant_does_not_discard_the_driver_around_it():
    focal = make_cohort(
        make_identical_events(range(40), 30 * KB, -1), make_varied_events(range(40, 70), -1, shortest=400 * KB)
    )
    assert annotate_region(make_region("loss", 4 * MB), focal, known=make_catalogue(30 * KB, 0.4))["class"] == "somatic"
    assert (
        annotate_region(make_region("loss", 30 * KB), focal, known=make_catalogue(30 * KB, 0.4))["class"] != "somatic"
    )


def test_an_arm_is_not_germline_for_holding_a_small_variant():
    row = annotate_region(
        make_region("loss", 60 * MB),
        make_cohort(make_identical_events(range(40), 30 * KB, -1)),
        known=make_catalogue(30 * KB, 0.4),
    )
    assert row["class"] == "somatic"


@pytest.mark.parametrize(
    ("copy_carriers", "copy_log2", "is_paralog"),
    [(range(20), 4, True), (range(20, 40), 4, False), (range(20), 0.5, False)],
)
def test_a_region_that_follows_a_copy_of_larger_variance_is_a_paralog(copy_carriers, copy_log2, is_paralog):
    focal = make_cohort(
        make_identical_events(range(20), 100 * KB, 1), make_varied_events(copy_carriers, copy_log2, chrom="2")
    )
    pair = make_region("gain").assign(strand="-", other_chrom="2", other_start=SITE - 50 * KB, other_end=SITE + 50 * KB)
    row = annotate_region(make_region("gain"), focal, segdups=pair)
    assert ("chr2:49,950,001–50,050,000" in row["evidence"]) == is_paralog


def annotate_with_genes(regions, focal, *rows):
    genes = pd.DataFrame(
        [(name, "1", SITE + a, SITE + b, "+", coding) for name, a, b, coding in rows], columns=GENE_COLUMNS
    )
    annotated, region_genes = annotate_regions(regions, focal, GENOME, genes)
    return annotated.iloc[0], region_genes


def test_coding_genes_come_first_and_by_evidence():
    rows = [("Edge", -950 * KB, -930 * KB, True), ("Lnc", -9 * KB, KB, False), ("Target", 2 * KB, 12 * KB, True)]
    row, table = annotate_with_genes(make_region("gain", 2 * MB), make_cohort(make_varied_events(range(30), 2)), *rows)
    assert (row["genes"], row["n_genes"], table["rank"].tolist()) == ("Target,Edge,Lnc", 3, [1, 2, 3])


def test_a_region_without_genes_names_the_nearest_coding_one():
    rows = [("Far", -900 * KB, -800 * KB, True), ("Lnc", 60 * KB, 70 * KB, False), ("Near", 80 * KB, 90 * KB, True)]
    row, table = annotate_with_genes(make_region("gain"), make_cohort(make_varied_events(range(30), 2)), *rows)
    assert (row["genes"], row["n_genes"], table["distance_bp"].tolist()) == ("[Near]", 0, [30 * KB + 1])


def test_a_large_gene_is_fragile_only_if_it_is_broken_from_within():
    big = ("Big", -600 * KB, 600 * KB, True)
    inner, whole = (
        make_varied_events(range(30), -1, 20 * KB, 400 * KB),
        make_varied_events(range(30), -1, 500 * KB, 2 * MB),
    )
    marks = [
        annotate_with_genes(make_region("loss"), make_cohort(events), big)[1]["fragile"].item()
        for events in (inner, whole)
    ]
    assert marks == [True, False]
    assert not annotate_with_genes(
        make_region("loss"), make_cohort(make_identical_events(range(30), 80 * KB, -1)), big
    )[1]["fragile"].item()


def test_the_order_of_segments_and_samples_is_irrelevant():
    focal = make_cohort(make_identical_events(range(20), 80 * KB, -1), make_varied_events(range(20, 40), -1))
    renamed = focal.assign(sample=focal["sample"].str[::-1]).sample(frac=1, random_state=0)
    pd.testing.assert_series_equal(
        annotate_region(make_region("loss"), focal), annotate_region(make_region("loss"), renamed)
    )


def test_no_regions_give_empty_tables_with_every_column():
    focal, evidence = (
        make_cohort(),
        GermlineEvidence(make_cohort(sample_count=5), make_region("loss")[:0], make_catalogue(MB, 0.1)),
    )
    for full, empty in zip(
        *(annotate_regions(make_region("loss")[:n], focal, GENOME, GENES, evidence) for n in (1, 0)), strict=True
    ):
        assert (list(empty), len(empty)) == (list(full), 0)


def test_of_genes_that_the_same_deletions_take_the_middle_one_leads():
    rows = [("Flank", -200 * KB, -140 * KB, True), ("Middle", -55 * KB, 55 * KB, True)]
    row, table = annotate_with_genes(
        make_region("loss", 500 * KB), make_cohort(make_identical_events(range(13), 500 * KB, -1)), *rows
    )
    assert table["score"].is_monotonic_increasing
    assert row["genes"] == "Middle,Flank"


def test_the_findings_mark_fragile_sites_and_few_carriers_and_list_each_class():
    regions = pd.DataFrame({
        "class": ["germline", "somatic", "uncertain"], "direction": "loss", "cytoband": ["1p1", "2q2", "3q3"],
        "genes": ["Common", "Large", "Other"], "prevalence": [0.4, 0.004, 0.1], "n_carriers": [200, 2, 50],
        "fragile_gene": [None, "Large", None], "confounder": None,
    })  # fmt: skip
    _, somatic, uncertain, flagged, fragile, few, _ = describe_findings(regions, GermlineEvidence())
    assert "loss at 2q2 (Large) in 0.40% of tumours (only 2 tumours, fragile site)" in somatic
    assert "loss at 3q3 (Other)" in uncertain
    assert "loss at 1p1 (Common) in 40% of tumours" in flagged
    assert fragile.endswith("may hold for Large.")
    assert few.startswith("Three tumours or fewer carry 1 of")


@pytest.mark.parametrize(("neighbour_coding", "expected_ends"), [(False, [900 * KB]), (True, [50 * KB, 900 * KB])])
def test_peaks_at_one_fragile_gene_merge_unless_another_gene_is_nearer(neighbour_coding, expected_ends):
    rows = [("Big", -600 * KB, 600 * KB, True), ("Next", 800 * KB, 850 * KB, neighbour_coding)]
    genes = pd.DataFrame(
        [(name, "1", SITE + a, SITE + b, "+", coding) for name, a, b, coding in rows], columns=GENE_COLUMNS
    )
    regions = pd.concat([make_region("loss"), make_region("loss").assign(start=SITE + 800 * KB, end=SITE + 900 * KB)])
    regions = regions.assign(peak_start=regions["start"], peak_end=regions["end"]).reset_index(drop=True)
    merged = merge_fragile_regions(
        regions, make_cohort(make_varied_events(range(30), -1, 20 * KB, 400 * KB)), GENOME, genes
    )
    assert (merged["end"] - SITE).tolist() == expected_ends


def test_a_peak_between_two_targets_is_still_compared_with_the_normals():
    focal = make_cohort(make_identical_events(range(30), 200 * KB, -1))
    inside = focal[focal["log2"] < 0]
    split = pd.concat(
        [focal.drop(inside.index), inside.assign(end=SITE - 60 * KB), inside.assign(start=SITE + 60 * KB)]
    )
    flat = split[(split["chrom"] == "1") & (split["start"] < SITE) & (split["end"] > SITE)]
    split = pd.concat([split.drop(flat.index), flat.assign(end=SITE - 60 * KB), flat.assign(start=SITE + 60 * KB)])
    row = annotate_region(make_region("loss"), split, normals=split)
    assert row["class"] == "germline"
    assert "30 of 100 normals" in row["evidence"]
