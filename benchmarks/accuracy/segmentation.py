"""Breakpoints of `segment` beside DNAcopy's: against planted ones, and against each other on real arrays."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import get_data_directory
from benchmarks.peers.dnacopy import measure_agreement, run_dnacopy
from cnscape.profiles.cbs.segment import segment_probes

# The file, and its columns of chromosomes and positions.
REAL_ARRAYS = {
    "glioblastoma, Agilent 244A": ("gbm_tcga_agilent244a_3samples_subsampled_hg18.tsv.gz", "chrom", "maploc"),
    "breast, 244K, chr17": ("micma_breast_244k_chr17.tsv.gz", "Chromosome", "Start"),
    "Coriell cell lines, BAC": ("coriell.tsv", "Chromosome", "Position"),
}
N_CHROMOSOMES = 10
PROBES_PER_EVENT = 1000


def read_real(data: Path, name: str) -> pd.DataFrame:
    """A real table with positions replaced by ranks, so that both programs see ties in one order."""
    file, chrom, position = REAL_ARRAYS[name]
    table = pd.read_csv(data / "probes" / file, sep="\t").sort_values([chrom, position], kind="stable")
    rank = np.arange(len(table))
    positions = pd.DataFrame({"chrom": table[chrom].astype(str), "start": rank, "end": rank + 1})
    return positions.join(table.drop(columns=[chrom, position]).select_dtypes(float)).reset_index(drop=True)


def simulate_steps(
    *, n_samples: int, n_probes: int, heavy_tails: bool, rng: np.random.Generator
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Probes with noise of SD 0.2 and steps of 0.2 to 1 over 3 to 500 probes; and their true segments."""
    rank = np.arange(n_probes)
    probes = pd.DataFrame({"chrom": (1 + rank * N_CHROMOSOMES // n_probes).astype(str), "start": rank, "end": rank + 1})
    truth = []
    for number in range(n_samples):
        levels = np.zeros(n_probes)
        for first in rng.integers(0, n_probes, n_probes // PROBES_PER_EVENT):
            width = int(np.exp(rng.uniform(np.log(3), np.log(500))))
            levels[first : first + width] += rng.choice([-1, 1]) * rng.uniform(0.2, 1)
        noise = rng.standard_t(4, n_probes) / np.sqrt(2) if heavy_tails else rng.normal(size=n_probes)
        probes[f"s{number}"] = (levels + 0.2 * noise).round(4)
        runs = probes.groupby(["chrom", np.cumsum(np.diff(levels, prepend=0) != 0)], sort=False).size()
        truth.append(runs.droplevel(1).reset_index(name="n_probes").assign(sample=f"s{number}"))
    return probes, pd.concat(truth)


def main(scratch: Path) -> None:
    print("| noise | planted breakpoints | program | precision | recall | F1 |\n|---|--:|---|--:|--:|--:|")
    for noise, heavy_tails in (("normal", False), ("heavy-tailed", True)):
        probes, truth = simulate_steps(
            n_samples=30, n_probes=50_000, heavy_tails=heavy_tails, rng=np.random.default_rng(0)
        )
        for program, actual in (("cnscape", segment_probes(probes)[0]), ("DNAcopy", run_dnacopy(probes, scratch)[0])):
            print(
                "| {} | {expected:,} | {} | {precision:.3f} | {recall:.3f} | {f1:.3f} |".format(
                    noise, program, **measure_agreement(actual, truth)
                )
            )
    print("\n| arrays | DNAcopy's breakpoints | found by cnscape | cnscape's breakpoints | found by DNAcopy |")
    print("|---|--:|--:|--:|--:|")
    for name in REAL_ARRAYS:
        probes = read_real(get_data_directory(), name)
        scores = measure_agreement(segment_probes(probes)[0], run_dnacopy(probes, scratch)[0])
        print("| {} | {expected} | {recall:.1%} | {found} | {precision:.1%} |".format(name, **scores))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        main(Path(directory))
