"""How often arms are called significant in cohorts where no arm is special. Needs CNSCAPE_DATA for the last row."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.harness import get_data_directory
from cnscape.genome.build import Genome
from cnscape.io.builtin import load_builtin_genome
from cnscape.profiles.levels import sample_thresholds
from cnscape.recurrence.arms import call_arms

STEP_BP = 1_000_000
MAX_Q = 0.1
KINDS = ("whole arms and chromosomes", "from telomeres and centromeres", "anywhere")
HG19 = load_builtin_genome("hg19")
GENOME = Genome("hg19", {chrom: HG19.lengths[chrom] for chrom in HG19.autosomes}, HG19.cytobands)
BINS = pd.DataFrame(
    [
        (arm, chrom, at, min(at + STEP_BP, end))
        for arm, chrom, start, end in GENOME.list_arms().to_numpy()
        for at in range(start, end, STEP_BP)
    ],
    columns=["arm", "chrom", "start", "end"],
)


def simulate_cohort(kind: str, rng: np.random.Generator, tumour_count: int = 150) -> np.ndarray:
    """Tumours by bins. Loads vary widely between tumours, and the lengths of events ignore those of arms."""
    arms, chromosomes = (list(BINS.groupby(name).indices.values()) for name in ("arm", "chrom"))
    log2 = np.zeros((tumour_count, len(BINS)))
    for tumour in log2:
        for _ in range(rng.poisson(rng.gamma(1, 10))):
            bins, size = arms[rng.integers(len(arms))], 1 + int(rng.exponential(30))
            if kind == KINDS[0]:
                bins = chromosomes[rng.integers(len(chromosomes))] if rng.random() < 0.4 else bins
            elif kind == KINDS[1]:
                bins = bins[:size] if rng.random() < 0.5 else bins[-size:]
            else:
                bins = (rng.integers(len(BINS)) + np.arange(size)) % len(BINS)
            tumour[bins] += rng.choice([-0.5, 0.4])
    return log2


def find_significant_arms(log2: np.ndarray) -> pd.DataFrame:
    """The rows of the arm table that pass in either direction."""
    is_start = ~BINS["chrom"].duplicated().to_numpy() | (np.diff(log2, prepend=0) != 0)
    tumour, first = np.nonzero(is_start)
    last = np.nonzero(np.roll(is_start, -1, axis=1))[1]
    segments = BINS.iloc[first].assign(end=BINS["end"].to_numpy()[last], sample=tumour, log2=log2[tumour, first])
    arms = call_arms(segments, GENOME, sample_thresholds(pd.DataFrame({"sample": range(len(log2))})))
    return arms[arms[["gain_q", "loss_q"]].min(axis=1) <= MAX_Q]


def count_false_positive_cohorts(make_cohort: Callable[[], np.ndarray], cohort_count: int) -> int:
    return sum(not find_significant_arms(make_cohort()).empty for _ in range(cohort_count))


def main() -> None:
    from cnscape.io.cohort import read_cohort
    from cnscape.profiles.values import summarise_intervals

    rng = np.random.default_rng(0)
    print(f"| null cohorts of 150 tumours | of 100, those with any q ≤ {MAX_Q} |\n|---|--:|")
    for kind in KINDS:
        false_count = count_false_positive_cohorts(lambda kind=kind: simulate_cohort(kind, rng), 100)
        print(f"| simulated events, {kind} | {false_count} |")
    cohort = read_cohort([get_data_directory() / "cohorts/lusc150_tcga_snp6_nocnv_hg19.seg.gz"], build="hg19")
    real = summarise_intervals(cohort.tumours, BINS).ffill().bfill().to_numpy().T
    false_count = count_false_positive_cohorts(
        lambda: np.array([np.roll(row, rng.integers(len(row))) for row in real]), 100
    )
    print(f"| TCGA squamous lung tumours, each rotated along the genome | {false_count} |")


if __name__ == "__main__":
    main()
