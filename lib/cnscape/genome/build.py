"""A reference genome: its chromosomes and their bands."""

from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

BUILDS = ("hg18", "hg19", "hg38")
BAND_COLUMNS = ["chrom", "start", "end", "band", "stain"]


@dataclass(frozen=True, eq=False)
class Genome:
    """Chromosomes in karyotype order.

    Attributes
    ----------
    name
        One of ``BUILDS``, or ``custom`` for a genome read from plain files.
    lengths
        Base pairs by chromosome. Names carry no ``chr`` prefix: ``1``, ``X``.
    cytobands
        ``BAND_COLUMNS``, 0-based and half-open. Empty where the bands are unknown.
    """

    name: str
    lengths: dict[str, int]
    cytobands: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=BAND_COLUMNS))

    @property
    def autosomes(self) -> list[str]:
        """Every chromosome but X and Y."""
        return [chrom for chrom in self.lengths if chrom not in ("X", "Y")]

    @cached_property
    def centromeres(self) -> pd.DataFrame:
        """``chrom start end middle`` of the known centromeres, in karyotype order. The arms meet at ``middle``."""
        bands = self.cytobands[self.cytobands["stain"] == "acen"].groupby("chrom")
        table = pd.DataFrame({"start": bands["start"].min(), "end": bands["end"].max(), "middle": bands["end"].min()})
        return table.loc[[chrom for chrom in self.lengths if chrom in table.index]].astype(int).reset_index()

    def list_arms(self, *, acrocentric: bool = True) -> pd.DataFrame:
        """``arm chrom start end``. A chromosome with no known centromere is one arm, named like the chromosome.

        ``acrocentric=False`` omits the short arms of acrocentric chromosomes, which no assay measures.
        """
        middles = dict(zip(self.centromeres["chrom"], self.centromeres["middle"], strict=True))
        omitted = () if acrocentric else set(self.cytobands["chrom"][self.cytobands["stain"] == "stalk"])
        rows = []
        for chrom, length in self.lengths.items():
            if chrom in middles and chrom not in omitted:
                rows.append((f"{chrom}p", chrom, 0, middles[chrom]))
            rows.append((f"{chrom}q" if chrom in middles else chrom, chrom, middles.get(chrom, 0), length))
        return pd.DataFrame(rows, columns=["arm", "chrom", "start", "end"])
