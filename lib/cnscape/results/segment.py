"""The result of ``segment_samples``."""

from dataclasses import dataclass

import pandas as pd

from cnscape.results.base import Result


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SegmentationResult(Result):
    """``segments`` has ``SEGMENT_COLUMNS`` and ``noise``, the SD of the sample's probes about their segment means."""

    command = "segment"
    segments: pd.DataFrame
