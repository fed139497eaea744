"""The atlas and the list of cancer genes, through the API and the commands."""

import json

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from cnscape.api.atlas import (
    AtlasOptions,
    check_cancer_genes,
    compare_with_study,
    find_barcode_studies,
    load_atlas,
    load_cancer_genes,
)
from cnscape.api.regions import find_recurrent_regions
from cnscape.errors import InputError
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.io.cohort import read_cohort
from cnscape.recurrence.annotation.cancer_genes import format_gene_label

GENOME = load_builtin_genome("hg19")


@pytest.fixture(scope="module")
def cohort(test_data):
    return read_cohort(test_data / "cohort.seg", build="hg19")


@pytest.fixture(scope="module")
def result(cohort):
    return find_recurrent_regions(cohort, atlas_study="TCGA-GBM")


def test_regions_list_their_studies_and_cancer_genes(result):
    [egfr] = result.regions[result.regions["cancer_genes"] == "EGFR"].itertuples()
    assert egfr.genes.startswith("EGFR") and egfr.atlas_studies.startswith("gbm,")
    assert egfr.q < egfr.cohort_q
    assert "atlas of TCGA" in result.get_description().methods


def test_replacing_the_symbols_changes_no_q_bound_rank_or_class(cohort, result):
    genes = builtin_genes("hg19")
    symbols = pd.Series([f"G{index}" for index in np.random.default_rng(0).permutation(len(genes))], genes["gene"])
    hidden = find_recurrent_regions(cohort, genes=genes.assign(gene=symbols.array))
    assert hidden.regions["cancer_genes"].isna().all()
    columns = ["region", "start", "end", "q", "cohort_q", "class", "atlas_studies"]
    assert_frame_equal(hidden.regions[columns], result.regions[columns])
    assert hidden.region_genes["gene"].tolist() == symbols[result.region_genes["gene"]].tolist()


def test_without_the_atlas_q_is_the_cohorts_and_another_gene_list_is_marked(cohort, result):
    alone = find_recurrent_regions(
        cohort, atlas=AtlasOptions(no_atlas=True), cancer_genes=pd.DataFrame({"gene": ["pten"]})
    )
    assert alone.regions["q"].equals(alone.regions["cohort_q"]) and alone.regions["atlas_studies"].isna().all()
    assert set(alone.regions["q"]) <= set(result.regions["cohort_q"])
    assert alone.regions["cancer_genes"].dropna().tolist() == ["PTEN"]
    assert "atlas" not in alone.get_description().methods


def test_barcodes_name_their_studies_in_any_spelling():
    samples = ["TCGA-02-0001-01C", "tcga.a1.a0sb", "x_TCGA_AF_2687_tumour", "patient-02-0001", "TCGA-ZZZ"]
    assert find_barcode_studies(samples) == {"gbm", "brca", "coadread"}


def test_a_cohorts_own_study_is_left_out_and_noted(cohort):
    segments = cohort.tumours.assign(sample="TCGA-06-" + cohort.tumours["sample"].factorize()[0].astype(str) + "AAA")
    notes = []
    atlas = load_atlas(read_cohort(segments, build="hg19"), AtlasOptions(atlas_exclude=["LGG"]), note=notes.append)
    assert atlas.excluded == ("gbm", "lgg") and not atlas.regions["study"].isin(atlas.excluded).any()
    assert "gbm" in notes[0]


@pytest.mark.parametrize("options", [{"atlas_exclude": ["glioma"]}, {"atlas_exclude": "gbm", "no_atlas": True}])
def test_an_invalid_exclusion_is_refused(options):
    with pytest.raises(InputError) as error:
        AtlasOptions(**options)
    assert error.value.parameter == "atlas_exclude"


@pytest.mark.parametrize(
    "text", ["MYC\tgain\nTP53\n", "My genes\n\nSymbol;Direction;Note\nMYC;Oncogene;a\nTP53;;b\n", "MYC,gain\nTP53,both"]
)
def test_gene_lists_are_read_as_people_write_them(tmp_path, text):
    (tmp_path / "genes.txt").write_text(text)
    table = load_cancer_genes(tmp_path / "genes.txt", GENOME)
    assert table.to_numpy().tolist() == [["MYC", "gain"], ["TP53", "gain"], ["TP53", "loss"]]


def test_an_unknown_direction_is_refused_with_its_line(tmp_path):
    (tmp_path / "genes.txt").write_text("gene\tdirection\nMYC\tgain\nTP53\tsideways\n")
    with pytest.raises(InputError, match=r"line 3.*sideways"):
        load_cancer_genes(tmp_path / "genes.txt", GENOME)


def test_listed_genes_that_match_no_gene_model_are_noted():
    [note] = check_cancer_genes(pd.DataFrame({"gene": ["myc", "2-Sep"]}), builtin_genes("hg19"))
    assert note.startswith("1 of the 2") and "2-Sep" in note


def test_a_label_shows_other_cancer_genes_beside_the_first():
    labels = [format_gene_label("NSD3", cell) for cell in ("FGFR1", "NSD3", np.nan)]
    assert labels == ["NSD3 (FGFR1)", "NSD3", "NSD3"]


def test_the_steps_give_the_tables_of_run_with_a_study_left_out(cnscape, test_data, tmp_path):
    seg, options = test_data / "cohort.seg", ["--atlas-exclude", "gbm", "--build", "hg19", "-o"]
    cnscape("run", seg, "--no-report", "--atlas-study", "gbm", *options, tmp_path / "run")
    cnscape("call", tmp_path / "run/entropy.tsv", "--cohort", tmp_path / "run/focal.seg", *options, tmp_path / "call")
    cnscape("annotate", tmp_path / "call/regions.tsv", "--cohort", seg, *options, tmp_path / "steps")
    for name in ("regions.tsv", "region_genes.tsv"):
        assert (tmp_path / "steps" / name).read_bytes() == (tmp_path / "run" / name).read_bytes()
    assert not pd.read_csv(tmp_path / "run/regions.tsv", sep="\t")["atlas_studies"].str.contains("gbm").any()
    assert "purity" in " ".join(json.loads((tmp_path / "run/summary.json").read_text())["findings"])
    assert len(pd.read_csv(tmp_path / "run/atlas_comparison.tsv", sep="\t")) > 100


def test_a_sample_of_a_study_differs_from_another_study_only(data):
    tumours = read_cohort(data / "cohorts/hnsc150_tcga_snp6_nocnv_hg19.seg.gz").tumours
    run = find_recurrent_regions(tumours[tumours["sample"].isin(tumours["sample"].unique()[::3])])
    same, other = (
        compare_with_study(run.cohort, run.thresholds, run.regions, run.arms, name) for name in ("hnsc", "gbm")
    )
    assert same.is_overlapping and not (same.tests["q"] <= 0.05).any()
    different = other.tests.query("q <= 0.001")
    assert {"10q", "3p"} <= set(different["name"])
    [ccnd1] = different.query("kind == 'region' and chrom == '11' and direction == 'gain'").itertuples()
    assert ccnd1.frequency > 0.2 and ccnd1.atlas_frequency < 0.03
