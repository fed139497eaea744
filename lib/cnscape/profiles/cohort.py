"""The cohort that every analysis starts from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.validation import validate_intervals
from cnscape.profiles.ids import format_count

SEGMENT_COLUMNS = ["sample", "chrom", "start", "end", "n_probes", "log2"]
ALLELE_COLUMNS = ["major_cn", "minor_cn"]


def select_used_samples(samples: pd.DataFrame, role: str) -> pd.DataFrame:
    """The rows of a sample table that are analysed in ``role``."""
    return samples[samples["used"] & (samples["role"] == role)]


def validate_segments(
    segments: pd.DataFrame, *, parameter: str = "segments", genome: Genome | None = None, focal: bool | None = None
) -> None:
    """Raise ``InputError`` naming ``parameter`` unless ``segments`` has the layout of ``Cohort.segments``.

    ``focal=True`` requires the output of ``remove_baseline``, and ``focal=False`` rejects it.
    """
    validate_intervals(segments, parameter=parameter, columns=("sample", "log2"), genome=genome)
    if focal and "baseline" not in segments:
        raise InputError(f"`{parameter}` still includes broad changes. Pass the output of remove_baseline.")
    if focal is False and "baseline" in segments:
        raise InputError(f"`{parameter}` holds focal segments. Pass the segments from before remove_baseline.")


@dataclass(frozen=True, eq=False, repr=False)
class Cohort:
    """Cleaned segments and their samples.

    Attributes
    ----------
    segments
        ``SEGMENT_COLUMNS``: 0-based, half-open, sorted by sample, chromosome and start, with no overlap within a
        sample and no missing ``log2``. Positions outside all rows were not measured. ``n_probes`` is NaN if unknown.
        With ``has_alleles``, also ``ALLELE_COLUMNS``: the copies of each allele in tumour cells, NaN if unknown.
    samples
        A row for every sample that was read, sorted by ``sample``: ``sample patient role used reason``, then
        ``sex purity ploidy noise shift``, each missing if unknown. ``role`` is ``tumour`` or ``normal``,
        ``noise`` the SD of probes within segments, and ``shift`` the value that centring subtracted.
        ``source`` is the name of the sample's file and ``scale`` the scale of the values there. ``neutral_copies``
        is the copy number that a ``log2`` of 0 stands for, missing for ratios that are centred on their median.
    notes
        One message for each thing that was recognised, converted or dropped.
    is_focal
        Whether the baseline was subtracted from ``log2``. If so, ``segments`` holds it in the column ``baseline``.
    gaps
        The ``gaps`` option that the cohort was read with.
    targets
        The intervals that each gene panel measures, by platform.
    unmapped
        The segments that lost bases when they were lifted from another build; None if no chain was given.
    """

    segments: pd.DataFrame
    samples: pd.DataFrame
    genome: Genome
    notes: tuple[str, ...] = ()
    is_focal: bool = False
    gaps: str = "auto"
    targets: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    unmapped: pd.DataFrame | None = None

    @property
    def has_alleles(self) -> bool:
        """Whether any segment has major and minor copy numbers."""
        return "minor_cn" in self.segments and bool(self.segments["minor_cn"].notna().any())

    @property
    def tumours(self) -> pd.DataFrame:
        """Segments of the tumours in use, one a patient."""
        return self._select_segments("tumour")

    @property
    def normals(self) -> pd.DataFrame:
        """Segments of the normals in use; empty if there are none."""
        return self._select_segments("normal")

    def _select_segments(self, role: str) -> pd.DataFrame:
        used = select_used_samples(self.samples, role)["sample"]
        return self.segments[self.segments["sample"].isin(used)].reset_index(drop=True)

    def __repr__(self) -> str:
        used = (format_count(len(select_used_samples(self.samples, role)), role) for role in ("tumour", "normal"))
        segments = format_count(len(self.segments), "focal segment" if self.is_focal else "segment")
        return f"Cohort({' and '.join(used)} in use of {len(self.samples):,} read, {segments}, {self.genome.name})"
