import numpy as np
import pandas as pd
import pytest

from benchmarks.accuracy import calibration, sharpness
from cnscape import find_recurrent_regions, read_cohort
from cnscape.io.write import write_table


@pytest.fixture(scope="module")
def runs(data, tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("real")
    for name in sharpness.COHORTS:
        write_table(find_recurrent_regions(sharpness.get_cohort_path(name)).regions, output_directory / f"{name}.tsv")
    return {name: output_directory / f"{name}.tsv" for name in sharpness.COHORTS}


@pytest.fixture(scope="module")
def scores(runs):
    return pd.DataFrame({name: sharpness.score_regions(path, "hg19") for name, path in runs.items()}).T


def test_the_driver_leads_its_region(runs):
    regions = pd.concat({name: pd.read_csv(path, sep="\t") for name, path in runs.items()}).query(
        "`class` == 'somatic'"
    )
    first_genes, drivers = (regions[name].str.split(",").str[0] for name in ("genes", "cancer_genes"))
    assert (first_genes == drivers).sum() >= 0.8 * drivers.count()
    assert "CCND1" in set(first_genes["hnsc150"])


def test_twice_the_drivers_of_gistic2_in_a_quarter_of_its_genes(data, scores):
    peaks = {name: data / "yardsticks" / f"gistic2_{name}_hg19.tsv" for name in sharpness.COHORTS}
    gistic2 = pd.DataFrame({name: sharpness.score_regions(path, "hg19") for name, path in peaks.items()}).T
    assert scores["beyond_chance"].sum() >= 2.1 * gistic2["beyond_chance"].sum()
    assert scores["beyond_chance"].iloc[2:].sum() >= 2 * gistic2["beyond_chance"].iloc[2:].sum()
    assert scores["candidate_genes"].sum() <= gistic2["candidate_genes"].sum() / 4
    assert scores["regions"].sum() <= 2 * gistic2["regions"].sum()


def test_glioblastoma_has_the_papers_genes_and_most_of_those_it_missed(scores):
    assert len(scores.loc["gbm", "gbm_found_2008"]) == 10
    assert len(scores.loc["gbm", "gbm_missed_2008"]) >= 5


def test_a_lung_panel_shows_its_known_amplifications_and_deletion(data):
    cohort = read_cohort(data / "cohorts" / "lung_msk_2017_data_cna_hg19.seg.gz", build="hg19")
    genes = find_recurrent_regions(cohort).region_genes.query("`class` == 'somatic'")
    assert {"EGFR", "ERBB2", "MET", "MDM2", "NKX2-1", "TERT"} <= set(genes.query("direction == 'gain'")["gene"])
    assert "CDKN2A" in set(genes.query("direction == 'loss'")["gene"])


def test_few_rotated_real_cohorts_give_a_region(data):
    rotated = calibration.NULLS["Real tumours, each rotated along the genome"]
    cohorts = (rotated(index, np.random.default_rng(index)) for index in range(18))
    counts = [list(map(len, calibration.find_regions_both_ways(cohort))) for cohort in cohorts]
    assert np.count_nonzero(counts, axis=0).max() <= 3
