"""The rows of one copy-number file as arrays. Frames would cost more than the parsing in a cohort of small files."""

from collections import Counter
from collections.abc import Collection, Container
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
import pandas as pd

POSITION_UNITS = {"bp": 1, "kb": 1_000, "mb": 1_000_000}

type Facts = dict[str, dict[str, float | str]]  # By sample, then by name of the fact.


@dataclass(kw_only=True)
class Measurements:
    """The content of one file.

    Attributes
    ----------
    rows
        Columns ``chrom`` (an index into ``chroms``), ``start`` and ``end`` (0-based, half-open) and ``line``.
        Segments also have ``sample`` (an index into ``samples``), and optionally ``n_probes``, ``baseline``,
        ``major_cn`` and ``minor_cn``.
    values
        A row for each of ``rows``, on ``scale``. Probes have a column for each sample, and segments one column.
    facts
        What the file states about its samples; the names are those of ``dialects.FACTS``.
    layout
        A description of the format, for the log.
    named_by_file
        Whether the sample id was derived from the file name.
    tally
        Counts of dropped or changed items, by a message with ``{n}`` for the count and ``{s}`` for a plural.
    """

    source: str
    rows: dict[str, np.ndarray]
    values: np.ndarray
    chroms: list[str]
    samples: list[str] = field(default_factory=list)
    facts: Facts = field(default_factory=dict)
    layout: str = ""
    scale: str | None = None
    is_probes: bool = False
    is_focal: bool = False
    is_vcf: bool = False
    is_gene_level: bool = False
    states_sex: bool = False
    needs_diploid_level: bool = False
    calls_only: bool = False
    named_by_file: bool = False
    tally: Counter[str] = field(default_factory=Counter)

    def filter_rows(self, keep: np.ndarray, message: str) -> None:
        """Drop the rows where ``keep`` is false, and count them under ``message``."""
        if not keep.all():
            self.tally[message] += int((~keep).sum())
            self.rows, self.values = {name: column[keep] for name, column in self.rows.items()}, self.values[keep]

    def drop_samples(self, samples: Collection[str], message: str) -> None:
        """Drop ``samples`` with their rows, and count them under ``message``."""
        if not samples:
            return
        keep = ~pd.Index(self.samples).isin(samples)
        if self.is_probes:
            self.values = self.values[:, keep]
        else:
            rows = keep[self.rows["sample"]]
            self.rows, self.values = {name: column[rows] for name, column in self.rows.items()}, self.values[rows]
            self.rows["sample"] = (np.cumsum(keep) - 1)[self.rows["sample"]]
        self.samples = list(compress(self.samples, keep))
        self.tally[message] += len(samples)

    def select_chromosomes(self, chroms: Container[str]) -> np.ndarray:
        """Return whether each row's chromosome is in ``chroms``."""
        return np.array([chrom in chroms for chrom in self.chroms], bool).take(self.rows["chrom"])

    def get_positions(self) -> pd.DataFrame:
        """Return ``chrom start end`` as a frame."""
        chroms = pd.array(self.chroms, dtype="str").take(self.rows["chrom"])
        return pd.DataFrame({"chrom": chroms, "start": self.rows["start"], "end": self.rows["end"]})
