import pandas as pd
import pytest

from cnscape.errors import InputError
from cnscape.genome.build import BUILDS, Genome
from cnscape.genome.chromosomes import normalise_names, sort_chromosomes
from cnscape.genome.cytobands import format_band_names
from cnscape.genome.gene_models import GENE_COLUMNS, collapse_transcripts
from cnscape.io.builtin import builtin_genes, load_builtin_genome, resolve_genome

MOUSE = Genome("custom", dict.fromkeys([*map(str, range(1, 20)), "X", "Y"], 100))


def make_intervals(ends):
    return pd.DataFrame({"chrom": list(ends), "start": 0, "end": list(ends.values())})


def test_every_spelling_of_a_chromosome_gives_one_name():
    spellings = pd.Series(["chr7", "Chr07", " 7 ", "7.0", "NC_000007.14", "23", "chrx", "24", "MT", "chr6_cox_hap1"])
    assert normalise_names(spellings).tolist() == [*"77777XXYM", "6_cox_hap1"]


def test_numbered_sex_chromosomes_follow_the_species():
    assert normalise_names(pd.Series(["20", "21", "23"]), MOUSE).tolist() == ["X", "Y", "23"]


def test_chromosomes_sort_by_number_with_sex_last():
    assert sort_chromosomes(["X", "10", "2B", "2A", "1", "Y", "Z"]) == ["1", "2A", "2B", "10", "Z", "X", "Y"]


@pytest.mark.parametrize(("build", "chr1"), [("hg18", 247_249_719), ("hg19", 249_250_621), ("hg38", 248_956_422)])
def test_builtin_genomes_have_the_assemblies_lengths_and_two_arms(build, chr1):
    genome = load_builtin_genome(build)
    assert (genome.lengths["1"], len(genome.lengths), len(genome.list_arms())) == (chr1, 24, 48)


@pytest.mark.parametrize("build", ["hg19", "hg38"])
def test_builtin_genes_lie_where_an_independent_table_has_them(data, build):
    columns = {0: "chrom", 1: "start", 2: "end", 3: "gene"}
    other = pd.read_csv(data / f"yardsticks/{build}.coding_genes.bed.gz", sep="\t", header=None).rename(columns=columns)
    both = builtin_genes(build).merge(other.drop_duplicates("gene", keep=False), on="gene")
    assert len(both) > 17_000
    assert ((both["start_x"] < both["end_y"]) & (both["end_x"] > both["start_y"]) & both["coding"]).mean() > 0.98


def test_missing_genes_come_with_the_way_to_get_them():
    with pytest.raises(InputError, match="Give `genes`"):
        builtin_genes("custom")


@pytest.mark.parametrize("build", BUILDS)
def test_whole_chromosomes_decide_the_build(build):
    whole = make_intervals(load_builtin_genome(build).lengths)
    assert resolve_genome(whole, None, source="a.seg")[0].name == build
    for other in set(BUILDS) - {build}:
        with pytest.raises(InputError, match=f"a.seg is not on {other}.*use `build='{build}'`"):
            resolve_genome(whole, load_builtin_genome(other), source="a.seg")


def test_positions_that_fit_several_builds_are_not_guessed():
    inner = make_intervals({"7": 60_000_000})
    with pytest.raises(InputError, match="Say which with `build`"):
        resolve_genome(inner, None, source="a.seg")
    assert "could not be confirmed" in resolve_genome(inner, load_builtin_genome("hg19"), source="a.seg")[1]


def test_a_last_bin_may_be_rounded_up():
    bins = make_intervals(
        {chrom: -(-bp // 500_000) * 500_000 for chrom, bp in load_builtin_genome("hg38").lengths.items()}
    )
    assert resolve_genome(bins, None, source="a.seg")[0].name == "hg38"


def test_bands_are_named_as_in_the_literature():
    genes = builtin_genes("hg19").set_index("gene")
    loci = genes.loc[["EGFR", "CDKN2A", "GLI1"]].assign(end=genes.loc[["EGFR", "CDKN2A", "MDM2"], "end"].to_numpy())
    assert format_band_names(loci, load_builtin_genome("hg19")) == ["7p11.2", "9p21.3", "12q13.3-q15"]


def test_distant_copies_of_a_symbol_do_not_make_one_huge_gene():
    rows = [("A", "1", 10, 20), ("A", "1", 15, 30), ("A", "1", 80, 99), ("B", "Y", 5, 9), ("B", "X", 5, 9)]
    transcripts = pd.DataFrame([(*row, "+", True) for row in rows], columns=GENE_COLUMNS)
    for order in (transcripts, transcripts[::-1]):
        genes, n_scattered = collapse_transcripts(order, MOUSE)
        assert (genes.iloc[:, :4].values.tolist(), n_scattered) == ([["A", "1", 10, 30], ["B", "X", 5, 9]], 2)


def test_centromeres_and_acrocentric_arms_follow_the_bands():
    genome = load_builtin_genome("hg19")
    assert genome.centromeres["chrom"].tolist() == list(genome.lengths)
    assert genome.centromeres.iloc[0].tolist() == ["1", 121_500_000, 128_900_000, 125_000_000]
    omitted = set(genome.list_arms()["arm"]) - set(genome.list_arms(acrocentric=False)["arm"])
    assert omitted == {"13p", "14p", "15p", "21p", "22p"}


def test_a_chromosome_without_bands_is_one_arm():
    genome = Genome("custom", {"1": 90})
    assert genome.centromeres.empty
    assert genome.list_arms(acrocentric=False).to_numpy().tolist() == [["1", "1", 0, 90]]
