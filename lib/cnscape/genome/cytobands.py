"""Genomes from their bands, and the bands of an interval."""

import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.build_check import find_last_positions
from cnscape.genome.chromosomes import sort_chromosomes
from cnscape.genome.intervals import overlap_pairs


def compute_chromosome_lengths(bands: pd.DataFrame) -> dict[str, int]:
    """Chromosome lengths in karyotype order: each ends with its last band."""
    last = find_last_positions(bands)
    return {chrom: last[chrom] for chrom in sort_chromosomes(last)}


def format_band_names(intervals: pd.DataFrame, genome: Genome) -> list[str]:
    """``7p11.2`` for each interval, ``12q13.3-q14.1`` where it spans several bands, and empty text where none."""
    bands = genome.cytobands
    i, j = overlap_pairs(intervals, bands)
    names = pd.Series(bands["band"].to_numpy()[j]).groupby(i)
    labels = [""] * len(intervals)
    chroms = intervals["chrom"].tolist()
    for (row, first), last in zip(names.first().items(), names.last(), strict=True):
        labels[row] = f"{chroms[row]}{first}" + (f"-{last}" if last != first else "")
    return labels
