"""Results that describe each tumour's genome: scores, and loss of heterozygosity."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from cnscape.profiles.levels import Cutoffs
from cnscape.profiles.loh import COPY_NEUTRAL_LOH, LOH, call_loh
from cnscape.results.base import Result

LOH_KINDS = ("arm", "region", "gene")
_CELLS_PER_BLOCK = 16_000_000


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ScoreResult(Result):
    """``scores`` has a row for each tumour. ``cn48`` is classes by tumours, and None for a cohort without alleles."""

    command: ClassVar[str] = "scores"
    parameters: Cutoffs
    build: str
    scores: pd.DataFrame
    cn48: pd.DataFrame | None

    def get_statistics(self) -> Mapping[str, Any]:
        return {"build": self.build, "n_tumours": len(self.scores)}


@dataclass(frozen=True, eq=False)
class LohCalls:
    """Loss of heterozygosity in a cohort with alleles.

    Attributes
    ----------
    segments
        From ``profiles.loh.select_loh_segments``.
    features
        ``kind name chrom start end`` of each arm, region and gene.
    """

    segments: pd.DataFrame
    features: pd.DataFrame
    samples: tuple[str, ...]

    @cached_property
    def frequencies(self) -> pd.DataFrame:
        """``features`` with the number of tumours whose alleles are known there, and their fractions with LOH."""
        blocks = (block for kind in LOH_KINDS for block in self.iterate_calls(kind))
        measured, with_loh, copy_neutral = np.hstack(
            [
                [block.count(axis=1), (block >= LOH).sum(axis=1), (block == COPY_NEUTRAL_LOH).sum(axis=1)]
                for block in blocks
            ]
        )
        total = np.where(measured > 0, measured, np.nan)
        return self.features.assign(
            n_measured=measured, loh_frequency=with_loh / total, copy_neutral_loh_frequency=copy_neutral / total
        )

    def iterate_calls(self, kind: str) -> Iterator[pd.DataFrame]:
        """Features of one ``kind`` by tumours, in blocks of rows: 0 no LOH, 1 LOH, 2 copy-neutral LOH, NaN unknown."""
        features = self.features[self.features["kind"] == kind].set_index("name").rename_axis(f"loh_{kind}")
        row_count = max(1, _CELLS_PER_BLOCK // len(self.samples))
        for first in range(0, max(len(features), 1), row_count):
            yield call_loh(self.segments, features.iloc[first : first + row_count], self.samples)
