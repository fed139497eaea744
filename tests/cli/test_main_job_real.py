"""The published method on the 258 glioblastomas of the CNAR paper's platform."""

import pandas as pd
import pytest

from cnscape.io.builtin import load_builtin_genome
from cnscape.io.references.gene_models import read_genes
from cnscape.io.results import read_results

GAINS, LOSSES = ["EGFR", "MDM2", "MDM4", "CDK4", "PDGFRA"], ["PTEN", "CDKN2A", "CDKN2C", "NF1", "CHD5"]
INHERITED = ["HLA-DRB5", "ADAM3A", "UGT2B17", "GSTT1", "PPYR1", "LCE3C", "CFHR1"]


@pytest.fixture(scope="module")
def tables(cnscape, data, tmp_path_factory):
    output_directory, reference = tmp_path_factory.mktemp("gbm"), data / "reference"
    cnscape(
        "run", data / "cohorts/gbm_tcga_agilent244a_hms_hg18.seg.gz", "--method", "published", "--build", "hg18",
        "--genes", reference / "hg18.refGene.txt.gz", "--no-report", "-o", output_directory,
        "--known-cnv", reference / "hg18.DGV_variation.v10.nov2010.txt.gz",
    )  # fmt: skip
    return read_results(output_directory)[1]


@pytest.fixture(scope="module")
def genes(data):
    return read_genes(data / "reference/hg18.refGene.txt.gz", load_builtin_genome("hg18"), note=print).set_index("gene")


def select_overlapping(regions: pd.DataFrame, gene: pd.Series) -> pd.DataFrame:
    return regions[
        (regions["chrom"] == gene["chrom"]) & (regions["start"] < gene["end"]) & (regions["end"] > gene["start"])
    ]


@pytest.mark.parametrize("gene", GAINS + LOSSES)
def test_the_papers_genes_are_found_in_their_directions(tables, genes, gene):
    region = select_overlapping(tables["regions"], genes.loc[gene]).iloc[0]
    assert (region["direction"], region["class"]) == ("gain" if gene in GAINS else "loss", "somatic")


@pytest.mark.parametrize("gene", INHERITED)
def test_a_common_inherited_variant_has_a_region_that_is_not_somatic(tables, genes, gene):
    classes = set(select_overlapping(tables["regions"], genes.loc[gene])["class"])
    assert classes and "somatic" not in classes


def test_egfr_has_the_largest_sd(tables):
    assert tables["cnar"].std(axis=1).idxmax() == "EGFR"


def test_carriers_of_egfr_are_the_amplified_tumours_and_not_all_that_gained_chromosome_7(tables, genes):
    egfr = select_overlapping(tables["regions"], genes.loc["EGFR"]).iloc[0]
    assert 0.35 < egfr["prevalence"] < 0.55 and egfr["amplitude"] > 2 and egfr["any_length_prevalence"] > 0.8


def test_the_known_arm_events_of_glioblastoma_are_significant(tables):
    arms = tables["arms"].set_index("arm")
    assert (arms.loc[["7", "19", "20"], "gain_q"] < 1e-6).all()
    assert (arms.loc[["10", "9p", "13q", "22q"], "loss_q"] < 1e-4).all()
    assert (arms.loc[["2", "3", "5"], ["gain_q", "loss_q"]] > 0.5).all(axis=None)
