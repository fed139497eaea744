"""The atlas in one build, less the studies that are left out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.recurrence.atlas.evidence import StudyTracks
from cnscape.recurrence.atlas.weights import PositionWeights, compute_position_weights


@dataclass(frozen=True, eq=False, repr=False)
class Atlas:
    """Aggregates of public tumour cohorts.

    Attributes
    ----------
    tumour_counts
        The size of every study, indexed by its name, in the order of ``tracks``.
    all_regions
        ``study chrom start end direction q is_somatic is_masked``. Fragile sites, germline variants and artefacts are
        masked.
    excluded
        The studies that are left out of the weights, the gene priors and ``regions``.
    """

    genome: Genome
    tumour_counts: pd.Series
    all_regions: pd.DataFrame
    tracks: StudyTracks
    excluded: tuple[str, ...] = ()

    @cached_property
    def study_indices(self) -> np.ndarray:
        """The positions in ``tumour_counts`` of the studies in use."""
        return np.flatnonzero(~self.tumour_counts.index.isin(self.excluded))

    @cached_property
    def regions(self) -> pd.DataFrame:
        """The regions of the studies in use."""
        return self.all_regions[~self.all_regions["study"].isin(self.excluded)]

    @cached_property
    def weights(self) -> PositionWeights:
        """The hypothesis weights that ``regions`` give."""
        return compute_position_weights(self.regions, self.genome)
