"""The calibrated method's error rate and bounds, on cohorts whose truth is known. Prints Markdown tables.

A cell "a / b" is with the atlas / without it.
"""

import argparse
from functools import cache

import numpy as np
import pandas as pd

from benchmarks.accuracy.sharpness import COHORTS, get_cohort_path
from benchmarks.datasets import known_truth
from cnscape.api.atlas import load_cancer_genes
from cnscape.io.atlas import read_atlas
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.io.cohort import read_cohort
from cnscape.recurrence.calibrated.baseline import remove_baseline
from cnscape.recurrence.calibrated.call import find_peaks, find_regions, select_regions
from cnscape.recurrence.calibrated.scan import scan_cohort

GENOME, GENES = load_builtin_genome("hg19"), builtin_genes("hg19")
ARMS = GENOME.list_arms().query("chrom in @GENOME.autosomes")
TUMOUR_COUNT = 150
DRIVERS = {
    "4% of tumours, 0.4 Mb, log2 1.0": {"prevalence": 0.04, "median_bp": 4e5, "amplitude": 1.0},
    "7% of tumours, 2 Mb, log2 0.8": {"prevalence": 0.07, "median_bp": 2e6, "amplitude": 0.8},
    "15% of tumours, 4 Mb, log2 0.35": {"prevalence": 0.15, "median_bp": 4e6, "amplitude": 0.35},
    "20% of tumours, 8 Mb, log2 0.4": {"prevalence": 0.2, "median_bp": 8e6, "amplitude": 0.4},
}


@cache
def read_tumours(name):
    return read_cohort(get_cohort_path(name), build="hg19").tumours.query("chrom != 'X'")


def sample_real_tumours(index, rng, tumour_count=TUMOUR_COUNT):
    """Tumours from each real cohort in turn."""
    segments = read_tumours(COHORTS[index % len(COHORTS)])
    return segments[segments["sample"].isin(rng.choice(segments["sample"].unique(), tumour_count, replace=False))]


def simulate_exomes(rng):
    segments = known_truth.simulate_passengers(ARMS, rng, tumour_count=TUMOUR_COUNT, anchored=0.1, load_sd=1)
    return known_truth.keep_targets(segments, known_truth.simulate_exome_targets(GENES[GENES["coding"]], rng))


def simulate_panel(rng):
    """Passengers seen only at known cancer genes, where the atlas's weights are highest."""
    segments = known_truth.simulate_passengers(ARMS, rng, tumour_count=TUMOUR_COUNT, event_count=80)
    genes = GENES[GENES["gene"].isin(load_cancer_genes(None, GENOME)["gene"])]
    return known_truth.keep_targets(segments, known_truth.simulate_exome_targets(genes, rng))


def rotate_real_tumours(index, rng, tumour_count=TUMOUR_COUNT, **options):
    return known_truth.rotate_profiles(sample_real_tumours(index, rng, tumour_count), rng, **options)


def simulate_null(rng, **options):
    return known_truth.simulate_passengers(ARMS, rng, tumour_count=TUMOUR_COUNT, **options)


NULLS = {
    "Real tumours, each rotated along the genome": rotate_real_tumours,
    "The same, 30 tumours": lambda index, rng: rotate_real_tumours(index, rng, 30),
    "Real tumours, each chromosome rotated": lambda index, rng: rotate_real_tumours(
        index, rng, within_chromosomes=True
    ),
    "Simulated, 40% of events run to a telomere or centromere": lambda _, rng: simulate_null(rng, anchored=0.4),
    "Simulated, loads vary (SD of the log 1.5)": lambda _, rng: simulate_null(rng, load_sd=1.5),
    "Simulated exomes with gaps": lambda _, rng: simulate_exomes(rng),
    "Simulated panel of cancer genes": lambda _, rng: simulate_panel(rng),
}


def find_regions_both_ways(segments):
    """The regions with the whole atlas, and without it."""
    peaks = find_peaks(scan_cohort(remove_baseline(segments, GENOME), GENOME), GENES)
    return [select_regions(peaks, atlas=atlas) for atlas in (read_atlas("hg19"), None)]


def format_pair(values, specification=""):
    return " / ".join(format(value, specification) for value in values)


def measure_nulls(cohort_count):
    print(f"| Null cohorts of {TUMOUR_COUNT} | Of {cohort_count}, with any region |\n|---|--:|")
    for name, make_cohort in NULLS.items():
        cohorts = (make_cohort(index, np.random.default_rng(index)) for index in range(cohort_count))
        counts = [list(map(len, find_regions_both_ways(segments))) for segments in cohorts]
        print(f"| {name} | {format_pair(np.count_nonzero(counts, axis=0))} |", flush=True)


def count_planted_drivers(index, settings):
    """With and without the atlas: drivers found, those of them where it has no weight, regions, drivers in bounds."""
    rng = np.random.default_rng(index)
    segments, truth = known_truth.plant_drivers(rotate_real_tumours(index, rng), rng, driver_count=15, **settings)
    excess = read_atlas("hg19").weights.compute_excess(truth.assign(start=truth["position"], end=truth["position"] + 1))
    for regions in find_regions_both_ways(segments):
        distances = known_truth.measure_driver_distances(regions, truth, within_bp=max(1e6, settings["median_bp"]))
        novel_count = distances.index.isin(truth["chrom"][excess == 0]).sum()
        yield len(distances), novel_count, len(regions), (distances == 0).sum()


def measure_planted_drivers(cohort_count):
    print(
        f"| Drivers | Found, of {15 * cohort_count} | Found where the atlas has nothing | False regions | In bounds |"
    )
    print("|---|--:|--:|--:|--:|")
    for name, settings in DRIVERS.items():
        counts = [list(count_planted_drivers(index, settings)) for index in range(cohort_count)]
        found, novel, called, contained = np.sum(counts, axis=0).T
        rates = format_pair(1 - found / called, ".1%"), format_pair(contained / found, ".0%")
        print(f"| {name} | {format_pair(found)} | {format_pair(novel)} | {' | '.join(rates)} |", flush=True)


def measure_split_halves(split_count):
    print("| Cohort | Top 20 regions of one half found in the other: mean | least |\n|---|--:|--:|")
    for name in ("gbm", "ov"):
        segments, fractions = read_tumours(name), []
        for seed in range(split_count):
            chosen = segments["sample"].isin(np.random.default_rng(seed).permutation(segments["sample"].unique())[::2])
            one, other = (find_regions(segments[rows], GENOME, genes=GENES) for rows in (chosen, ~chosen))
            fractions += [compute_replication_rate(one.head(20), other), compute_replication_rate(other.head(20), one)]
        print(f"| {name} | {np.mean(fractions):.0%} | {min(fractions):.0%} |", flush=True)


def compute_replication_rate(regions, others):
    pairs = pd.merge(regions.reset_index(), others, on=["chrom", "direction"])
    return pairs.query("start_x < end_y and end_x > start_y")["index"].nunique() / len(regions)


STUDIES = {"nulls": (measure_nulls, 100), "planted": (measure_planted_drivers, 30), "halves": (measure_split_halves, 5)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=STUDIES, default=STUDIES)
    for study, repeats in map(STUDIES.get, parser.parse_args().only):
        study(repeats)
        print()
