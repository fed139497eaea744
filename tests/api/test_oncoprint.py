"""The oncoprint against planted states and a naive loop, and its MAF reader against files as people save them."""

import csv
import gzip
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnscape.api.compare import compare_features
from cnscape.api.oncoprint import build_oncoprint
from cnscape.api.output import write_results
from cnscape.api.regions import find_recurrent_regions
from cnscape.api.stored_run import read_run
from cnscape.api.survival import analyse_survival
from cnscape.errors import InputError
from cnscape.genes.alterations import (
    call_alterations,
    call_pathways,
    count_gene_alterations,
    format_alterations,
    indicate_carriers,
    parse_alterations,
)
from cnscape.genome.gene_names import match_gene_names
from cnscape.io.builtin import builtin_genes
from cnscape.io.gene_annotations import load_gene_aliases, read_gene_list, read_pathways
from cnscape.io.maf import read_maf, validate_maf_build
from cnscape.io.results import read_stored_result
from cnscape.plots.analyses import oncoprint
from cnscape.results.metadata import SampleMetadata

NAN = np.nan


@pytest.fixture(scope="module")
def run_directory(cnscape, test_data, tmp_path_factory):
    directory = tmp_path_factory.mktemp("oncoprint") / "run"
    cnscape("run", test_data / "cohort.seg", "--no-report", "-o", directory)
    return directory


@pytest.fixture(scope="module")
def run(run_directory):
    return read_run(run_directory)


@pytest.fixture
def maf(test_data):
    return pd.read_csv(test_data / "mutations.maf", sep="\t", dtype=str)


def write_maf(table, directory, **options):
    table.to_csv(directory / "edited.maf", index=False, **{"sep": "\t", **options})
    return directory / "edited.maf"


def count_naively(run, path, gene_sets):
    """Count by gene and by gene set with plain loops over the file."""
    calls = run.tables["gene_calls"].reindex(sorted(set().union(*gene_sets.values())))
    mutated = defaultdict(set)
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as handle:
        for row in csv.DictReader(handle, delimiter="\t"):
            genes = mutated[row["Tumor_Sample_Barcode"][:15]]
            if row["Variant_Classification"] != "Silent":
                genes.add(row["Hugo_Symbol"])
    counts = Counter()
    for sample in calls:
        if sample[:15] not in mutated:
            continue
        for name, genes in gene_sets.items():
            counts[name, "total"] += any(not np.isnan(calls.at[gene, sample]) for gene in genes)
            counts[name, "altered"] += any(
                gene in mutated[sample[:15]] or calls.at[gene, sample] in levels for gene, levels in genes.items()
            )
    return {name: [counts[name, "altered"], counts[name, "total"]] for name in gene_sets}


def assert_counts_equal_a_naive_loops(run, path, genes):
    result = build_oncoprint(run, mutations=path, gene_list=genes)
    actual = result.gene_frequencies.set_index("gene")[["altered_count", "altered_total"]].T.to_dict("list")
    assert actual == count_naively(run, path, {gene: {gene: (-2, 2)} for gene in genes})
    members = {"TP53": [-2], "ATM": [-2], "CHEK2": [-2], "MDM2": [2], "MDM4": [2], "RPS6KA3": [2]}
    pathway = result.pathways.set_index("pathway").loc["TP53", ["altered_count", "altered_total"]].tolist()
    assert pathway == count_naively(run, path, {"TP53": members})["TP53"]
    return result


def test_counts_equal_a_naive_loops_and_leave_out_unsequenced_tumours(run, test_data):
    result = assert_counts_equal_a_naive_loops(run, test_data / "mutations.maf", ["EGFR", "PTEN", "TP53", "MYC"])
    assert set(result.gene_frequencies["altered_total"]) == {48}
    assert set(result.gene_frequencies["amplification_total"]) == {60}
    assert result.alterations["SIM-060-T"].str.contains("not_sequenced").all()


def test_counts_of_real_glioblastomas_equal_a_naive_loops(data):
    run = read_run(find_recurrent_regions(data / "tcga/gbm.seg.gz"))
    genes = ["EGFR", "CDKN2A", "PTEN", "TP53", "NF1", "RB1", "PDGFRA", "CDK4", "MDM2"]
    result = assert_counts_equal_a_naive_loops(run, data / "mutations/gbm_tcga_mc3_hg19.maf.gz", genes)
    assert (
        result.pathways.set_index("pathway").loc[["Cell Cycle", "RTK-RAS"], "altered_fraction"].between(0.7, 0.9).all()
    )


def test_each_state_is_named_and_biallelic_loss_needs_both_hits():
    calls = pd.DataFrame([[-2, -1, -1, 0, 0, NAN, 2]] * 2, ["suppressor", "oncogene"], list("abcdefg"))
    loh = pd.DataFrame([[1, NAN, 0, 1, 0, NAN, 0]] * 2, calls.index, calls.columns)
    mutations = pd.DataFrame([(gene, sample, sample == "b") for gene in calls.index for sample in "bcdf"])
    mutations.columns = ["gene", "sample", "is_truncating"]
    flags = call_alterations(calls, mutations=mutations, sequenced=list("abcdef"), loh=loh, oncogenes=["oncogene"])
    table = format_alterations(flags)
    assert table.iloc[0, 1:].tolist() == [
        "deep_deletion,biallelic", "mutation,truncating,biallelic,no_alleles", "mutation", "mutation,loh,biallelic",
        "unaltered", "mutation,not_measured,no_alleles", "amplification,not_sequenced",
    ]  # fmt: skip
    assert table.iloc[1, 1:].str.contains("biallelic").tolist() == [True] + [False] * 6
    np.testing.assert_array_equal(parse_alterations(table), flags)
    counts = count_gene_alterations(flags, has_mutations=True, has_alleles=True).iloc[0]
    assert counts[["altered_count", "altered_total", "loh_count", "loh_total"]].tolist() == [4, 5, 1, 5]


def test_a_pathway_counts_each_gene_in_its_own_direction():
    calls = pd.DataFrame([[2, -2, 0, 0, NAN], [0, 0, 2, -2, NAN]], ["A", "B"], list("abcde"))
    pathways = pd.DataFrame({"pathway": "P", "gene": ["A", "B"], "role": ["oncogene", "suppressor"]})
    frequencies, flags = call_pathways(call_alterations(calls), pathways)
    assert format_alterations(flags).iloc[0, 1:].tolist() == [
        "amplification",
        "unaltered",
        "unaltered",
        "deep_deletion",
        "not_measured",
    ]
    assert frequencies["altered_fraction"].item() == 2 / 4


def test_a_gmt_file_takes_the_direction_of_known_cancer_genes(run, tmp_path):
    (tmp_path / "sets.gmt").write_text("known\t\tERBB1\tNOT_A_GENE\n")
    (tmp_path / "sets.csv").write_text("Pathway,Gene,OG_TSG\nreversed,EGFR,TSG\n")
    assert read_pathways(tmp_path / "sets.csv").to_numpy().tolist() == [["reversed", "EGFR", "suppressor"]]
    counts = [
        build_oncoprint(run, gene_sets=tmp_path / name).pathways["altered_count"].item()
        for name in ("sets.gmt", "sets.csv")
    ]
    assert counts == [(run.tables["gene_calls"].loc["EGFR"] == 2).sum(), 0]
    assert counts[0] > 10


def test_loh_comes_from_the_alleles_of_the_cohort(test_data):
    segments = pd.read_csv(test_data / "cohort.seg", sep="\t", dtype={"chrom": str})
    segments.columns = ["sample", "chrom", "start", "end", "n_probes", "log2"]
    has_loh = (segments["chrom"] == "17") & (segments["sample"] <= "SIM-010-T")
    is_known = segments["sample"] <= "SIM-040-T"
    segments = segments.assign(major_cn=(1 + has_loh).where(is_known), minor_cn=(1 - has_loh).where(is_known))
    result = build_oncoprint(find_recurrent_regions(segments), gene_list="TP53")
    assert result.gene_frequencies[["loh_count", "loh_total"]].to_numpy().tolist() == [[10, 40]]


def test_aliases_match_in_both_directions_and_an_ambiguous_one_lists_its_genes():
    matches = match_gene_names(
        ["her2", "KMT2A", "MLL2", "egfr", "?"], ["ERBB2", "MLL", "KMT2B", "KMT2D", "EGFR"], load_gene_aliases()
    )
    assert matches == {"her2": ["ERBB2"], "KMT2A": ["MLL"], "MLL2": ["KMT2B", "KMT2D"], "egfr": ["EGFR"], "?": []}


def test_an_ambiguous_alias_in_a_maf_is_resolved_by_its_chromosome(run, maf, tmp_path):
    maf.loc[0, ["Hugo_Symbol", "Chromosome"]] = "MLL2", "12"
    result = build_oncoprint(run, mutations=write_maf(maf, tmp_path), gene_list=["KMT2B", "KMT2D"])
    assert result.gene_frequencies["mutation_count"].tolist() == [0, 1]


@pytest.mark.parametrize("text", ["EGFR\nTP53\n", "EGFR, TP53", "# mine\nNote;Gene\nx;EGFR\ny;TP53\n"])
def test_a_gene_list_reads_alike_however_it_was_typed(tmp_path, text):
    (tmp_path / "genes.txt").write_text(text)
    assert read_gene_list(tmp_path / "genes.txt") == ["EGFR", "TP53"]


def test_the_command_writes_what_its_function_gives(cnscape, run, run_directory, test_data, tmp_path):
    mutations = test_data / "mutations.maf"
    cnscape("oncoprint", run_directory, "--mutations", mutations, "--no-figures", "-o", tmp_path / "command")
    write_results(build_oncoprint(run, mutations=str(mutations)), tmp_path / "api", figures=False)
    stored, expected = (read_stored_result(tmp_path / name) for name in ("command", "api"))
    assert stored.summary.checksums == expected.summary.checksums
    assert {"EGFR", "CDKN2A", "PTEN"} <= set(stored.tables["alterations"]["gene"])
    figures = oncoprint.draw_figures(stored.tables, stored.summary.statistics)
    assert figures.keys() == oncoprint.CAPTIONS.keys()
    assert "Not sequenced" in [text.get_text() for text in figures["oncoprint"].legends[0].texts]


def test_compare_and_survival_take_the_alterations(run, test_data, tmp_path):
    result = build_oncoprint(run, mutations=test_data / "mutations.maf", gene_list=["TP53", "EGFR"])
    write_results(result, tmp_path, figures=False)
    groups = SampleMetadata(groups=test_data / "groups.tsv")
    differences = compare_features(tmp_path / "alterations.tsv", metadata=groups).differences
    row = differences.set_index(["feature", "change"]).loc["TP53", "altered"]
    assert row["n"] + row["n_others"] == 48
    assert row["frequency"] < 0.3 < 0.6 < row["frequency_others"]
    tests = analyse_survival(result.alterations, metadata=SampleMetadata(clinical=test_data / "clinical.tsv")).survival
    assert tests.set_index(["feature", "change"]).loc["EGFR", "n"][["altered", "amplification"]].tolist() == [48, 60]


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("NCBI_Build", "GRCh38", "states the build hg38, and the run is on hg19"),
        ("Start_Position", "5", "only 0% of its mutations lie in their genes"),
        ("Tumor_Sample_Barcode", "other", r"No sample of .* \(other\) is a tumour of the run"),
        ("Tumor_Sample_Barcode", "", "line 2: Tumor_Sample_Barcode is missing"),
        ("Variant_Classification", "stop_gained", "line 2: 'stop_gained' is no Variant_Classification"),
        ("Hugo_Symbol", "", r"name no known gene \(Unknown\)"),
        ("FILTER", "weak_evidence", "rejects every row"),
    ],
)
def test_a_wrong_maf_is_refused_with_the_cause(run, maf, tmp_path, column, value, message):
    with pytest.raises(InputError, match=message):
        build_oncoprint(run, mutations=write_maf(maf.assign(**{column: value}), tmp_path))


def test_the_build_is_recognised_from_the_positions_alone(maf, tmp_path):
    mutations = read_maf(write_maf(maf.drop(columns="NCBI_Build"), tmp_path))
    with pytest.raises(InputError, match="is on hg19, where 100% of its mutations lie in their genes"):
        validate_maf_build(mutations, "hg38", {build: builtin_genes(build) for build in ("hg19", "hg38")})


def test_a_truncated_maf_and_another_table_are_refused(maf, test_data, tmp_path):
    path = write_maf(maf.assign(t_depth="10", t_alt_count="5"), tmp_path)
    path.write_text(path.read_text()[:-8])
    with pytest.raises(InputError, match=f"line {len(maf) + 1}.*cut off"):
        read_maf(path)
    with pytest.raises(InputError, match="is not a MAF file"):
        read_maf(test_data / "clinical.tsv")


def test_rejected_rows_are_no_mutations_and_listed_samples_count_as_sequenced(maf, tmp_path):
    path = write_maf(
        maf.head(3).assign(FILTER=["PASS", "germline", "wga"], Mutation_Status=["Germline", "", ""]), tmp_path
    )
    path.write_text("#version 2.4\n#sequenced_samples: A B\n" + path.read_text())
    mutations = read_maf(path)
    assert mutations.table["gene"].tolist() == [maf["Hugo_Symbol"][2]]
    assert mutations.samples == ("A", "B", "SIM-001-T")


@given(separator=st.sampled_from("\t,;"), order=st.permutations(range(8)), cut=st.integers(0, 400))
def test_any_layout_gives_the_same_mutations_and_any_prefix_a_part_or_an_error(
    test_data, tmp_path_factory, separator, order, cut
):
    table = pd.read_csv(test_data / "mutations.maf", sep="\t", dtype=str).head(6)
    path = write_maf(table.iloc[:, order].rename(columns=str.lower), tmp_path_factory.getbasetemp(), sep=separator)
    expected = table.loc[table["Variant_Classification"] != "Silent", "Hugo_Symbol"].tolist()
    assert read_maf(path).table["gene"].tolist() == expected
    path.write_text(path.read_text()[:cut])
    try:
        actual = read_maf(path).table["gene"].tolist()
    except InputError:
        return
    assert actual[:-1] == expected[: len(actual)][:-1]


def test_a_shallow_loss_in_a_polyploid_tumour_is_no_second_hit():
    calls = pd.DataFrame({"diploid": [-1.0], "tetraploid": [-1.0]}, ["TP53"])
    mutations = pd.DataFrame({"gene": "TP53", "sample": calls.columns, "is_truncating": True})
    flags = call_alterations(calls, mutations=mutations, sequenced=calls.columns, polyploid=["tetraploid"])
    assert indicate_carriers(flags, "biallelic").loc["TP53"].tolist() == [1, 0]
