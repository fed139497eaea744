"""The Python names and examples of the 0.1.0 manual keep working."""

import pkgutil

import pytest

RELEASED_NAMES = """
errors.InputError io.cohort.read_cohort io.matrix.read_matrix io.patients.clinical.read_clinical io.results.read_results
io.patients.outcome.read_outcome io.copy_number.reader.ReadOptions profiles.cbs.segment.segment_probes
recurrence.calibrated.call.find_regions recurrence.published.regions.find_regions recurrence.arms.call_arms
genes.classification.classify.classify genes.clustering.cluster.cluster genes.pathways.gsea.gsea
genes.association.survival.scan_survival genome.intervals.overlap_pairs genome.intervals.merge
genome.intervals.covered_bp plots.scene.Scene plots.gallery.cohort_figure
"""


@pytest.mark.parametrize("name", RELEASED_NAMES.split())
def test_a_released_name_is_defined_in_its_module(name):
    module, _, attribute = f"cnscape.{name}".rpartition(".")
    assert pkgutil.resolve_name(f"{module}:{attribute}").__module__ == module


def test_the_released_recipe_for_regions_runs(test_data):
    from cnscape.genes.projection import project
    from cnscape.io.builtin import builtin_genes
    from cnscape.io.cohort import read_cohort
    from cnscape.profiles.levels import sample_thresholds
    from cnscape.recurrence.annotation.annotate import annotate_regions
    from cnscape.recurrence.calibrated.baseline import remove_baseline
    from cnscape.recurrence.calibrated.call import call_regions
    from cnscape.recurrence.calibrated.scan import scan
    from cnscape.recurrence.carriers import find_carriers

    cohort = read_cohort(str(test_data / "cohort.seg"), build="hg19")
    genome, genes = cohort.genome, builtin_genes("hg19")
    focal = remove_baseline(cohort.tumours, genome)
    regions = call_regions(scan(focal, genome), focal, genome, genes=genes)
    regions, calls = find_carriers(regions, focal, sample_thresholds(cohort.samples))
    regions, region_genes = annotate_regions(regions, focal, genome, genes)
    assert "EGFR" in region_genes["gene"].tolist()
    assert calls.shape[1] == project(cohort.tumours, genes).shape[1] == 60


def test_the_released_recipe_for_clinical_tables_runs(test_data):
    from cnscape.io.patients.clinical import read_clinical
    from cnscape.io.patients.outcome import read_outcome

    samples = ["SIM-001-T", "SIM-002-T"]
    clinical = read_clinical(test_data / "clinical.tsv", samples)
    assert list(read_outcome(clinical).table) == ["days", "event"]
    assert clinical.numbers("age").index.tolist() == samples
