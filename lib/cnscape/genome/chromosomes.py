"""One spelling and one order for chromosomes."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.intervals import STRIDE, encode_positions

HUMAN_CHROMOSOMES = (*map(str, range(1, 23)), "X", "Y")
_PREFIX = re.compile(r"^chr(?:omosome|om)?[ _]?", re.IGNORECASE)
_NUMBER = re.compile(r"0*([0-9]{1,6})(?:\.0*)?")
_HUMAN_ACCESSION = re.compile(r"NC_0000(0[1-9]|1[0-9]|2[0-4])(?:\.[0-9]+)?")
_MINOR_CONTIG = re.compile(
    r"^(M|EBV|Un)$|^(Un_|HSCHR|CHR_|LRG_)|_(random|alt|fix|decoy|PATCH|hap[0-9]+)$|^[A-Z]{2}[0-9]{6}[.v]"
)


def normalise_name(name: object) -> str:
    """A name without ``chr``, leading zeros or the case of X, Y and M; valid for any species."""
    text = _PREFIX.sub("", str(name).strip())
    if number := _NUMBER.fullmatch(text):
        return number[1]
    if accession := _HUMAN_ACCESSION.fullmatch(text):
        return HUMAN_CHROMOSOMES[int(accession[1]) - 1]
    return {"X": "X", "Y": "Y", "M": "M", "MT": "M"}.get(text.upper(), text)


def normalise_names(names: pd.Series, genome: Genome | None = None) -> pd.Series:
    """Names as ``Genome.lengths`` spells them; without a genome, as in human.

    The two numbers after the last autosome are X and Y: 23 and 24 in human, 20 and 21 in mouse. A contig that the
    genome lacks keeps its normalised name, so ``isin(genome.lengths)`` finds it. A missing name becomes empty text.
    """
    chroms = list(genome.lengths if genome else HUMAN_CHROMOSOMES)
    last = max((int(chrom) for chrom in chroms if chrom.isdecimal()), default=0)
    spelling = {str(last + step): sex for step, sex in ((1, "X"), (2, "Y")) if last and sex in chroms}
    spelling |= {chrom.casefold(): chrom for chrom in chroms}
    codes, distinct = pd.factorize(names)
    normalised = [spelling.get(name.casefold(), name) for name in map(normalise_name, distinct)]
    return pd.Series(pd.array([*normalised, ""], dtype="str").take(codes), index=names.index, name=names.name)


def sort_chromosomes(names: Iterable[str]) -> list[str]:
    """Distinct normalised names: numbers in their order, then other names, then X and Y."""

    def make_sort_key(name: str) -> tuple[bool, list[tuple[int, int, str]]]:
        parts = re.findall(r"[0-9]+|[^0-9]+", name)
        return name in ("X", "Y"), [(0, int(part), "") if part.isdecimal() else (1, 0, part) for part in parts]

    return sorted(sorted(set(names)), key=make_sort_key)


def encode_chromosomes(chroms: pd.Series, genome: Genome) -> np.ndarray:
    """The index of each chromosome in the genome's order, or -1 where the genome lacks it."""
    return np.asarray(pd.Index(list(genome.lengths)).get_indexer(chroms))


def encode_intervals(intervals: pd.DataFrame, genome: Genome) -> np.ndarray:
    """Starts and ends as two rows, on the genome-wide axis of ``encode_positions``."""
    return encode_positions(encode_chromosomes(intervals["chrom"], genome), [intervals["start"], intervals["end"]])


def decode_intervals(start: np.ndarray, end: np.ndarray, genome: Genome) -> pd.DataFrame:
    """``chrom start end`` of the output of ``encode_intervals``."""
    chroms = pd.array(list(genome.lengths), dtype="str").take(start // STRIDE)
    return pd.DataFrame({"chrom": chroms, "start": start % STRIDE, "end": end % STRIDE})


def sort_by_position(intervals: pd.DataFrame, genome: Genome) -> pd.DataFrame:
    """Rows in genome order, then by start and end, with a fresh index. Ties keep their order."""
    order = np.lexsort((intervals["end"], intervals["start"], encode_chromosomes(intervals["chrom"], genome)))
    return intervals.iloc[order].reset_index(drop=True)


def is_main_chromosome(name: str) -> bool:
    """False for the normalised names of mitochondria, unplaced contigs, alternative haplotypes and patches."""
    return bool(name) and not _MINOR_CONTIG.search(name)
