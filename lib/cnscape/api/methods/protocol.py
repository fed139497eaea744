"""What a region method implements, and how its steps get their inputs."""

from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Protocol, runtime_checkable

import pandas as pd

from cnscape.api.atlas import DEFAULT_ATLAS, AtlasOptions, load_atlas
from cnscape.api.cohort_input import CohortInput, list_files, load_cohort, load_profiles
from cnscape.api.reference_input import TableInput
from cnscape.callbacks import Progress
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError, validate_type
from cnscape.genome.build import Genome
from cnscape.io.copy_number.inputs import NamedFile
from cnscape.io.copy_number.probes import Probes
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.tracks import read_track
from cnscape.profiles.cohort import Cohort
from cnscape.recurrence.atlas.model import Atlas
from cnscape.recurrence.calibrated.baseline import remove_baseline
from cnscape.recurrence.tracks import EntropyTrack, EvidenceTrack, Track
from cnscape.results.regions import DescribedMethod, Detection

MIN_TUMOURS = 5

type TrackInput = Track | str | PathLike[str]
type GeneInput = TableInput | None


@dataclass(frozen=True)
class StepContext:
    """How a step reads its inputs, and where its diagnostics go."""

    options: ReadOptions | None = None
    progress: Progress | None = None
    log: DiagnosticLog = field(default_factory=DiagnosticLog)
    atlas: AtlasOptions = DEFAULT_ATLAS

    def load_cohort(self, source: CohortInput, *, focal: bool | None = False, min_tumours: int = MIN_TUMOURS) -> Cohort:
        """Load a cohort and log its notes."""
        cohort = load_cohort(source, options=self.options, min_tumours=min_tumours, focal=focal, progress=self.progress)
        self.log.add(*cohort.notes)
        return cohort

    def load_profiles(self, source: CohortInput) -> Probes | Cohort:
        """Load unsegmented probes or else a cohort, and log the notes."""
        profiles = load_profiles(source, options=self.options, min_tumours=MIN_TUMOURS, progress=self.progress)
        self.log.add(*profiles.notes)
        return profiles

    def load_atlas(self, cohort: Cohort) -> Atlas | None:
        """Load the atlas for ``cohort``. Each note is logged once, however many steps load it."""
        notes: list[str] = []
        atlas = load_atlas(cohort, self.atlas, note=notes.append)
        self.log.add(*(note for note in notes if note not in map(str, self.log.entries)))
        return atlas


@runtime_checkable
class RegionMethod(DescribedMethod, Protocol):
    """A method, as a whole (``detect_regions``) and as the three steps that follow it here."""

    def detect_regions(self, cohort: Cohort, genes: pd.DataFrame, *, seed: int, context: StepContext) -> Detection:
        """All steps on an original cohort."""

    def remove_baseline(self, source: CohortInput | TrackInput, context: StepContext) -> Cohort | Track:
        """``source`` less its broad changes."""

    def scan_genome(self, cohort: CohortInput, context: StepContext) -> Track:
        """Score every position."""

    def call_regions(
        self, track: TrackInput, cohort: CohortInput, genes: GeneInput, *, seed: int, context: StepContext
    ) -> Detection:
        """The regions in a track of ``cohort``."""

    def find_normal_regions(self, normals: pd.DataFrame, genome: Genome, *, seed: int) -> pd.DataFrame:
        """The regions that the segments of normal samples give at the method's default settings."""


def validate_method(method: RegionMethod) -> RegionMethod:
    """Return ``method``, or raise ``InputError`` if it is none."""
    validate_type("method", method, RegionMethod, "a CalibratedMethod or a PublishedMethod")
    return method


def load_track[T: Track](source: object, expected: type[T], genome: Genome | None) -> T:
    """The track that ``source`` is or names, which must be of the ``expected`` type."""
    files = list_files(source)
    paths = [file.path if isinstance(file, NamedFile) else file for file in files]
    track = read_track(paths[0], genome) if len(paths) == 1 else source
    if not isinstance(track, EvidenceTrack | EntropyTrack):
        raise InputError("This step takes one track. Make it with `scan()`.", parameter="track")
    if not isinstance(track, expected):
        name, method = files[0] if files else "This", track.method_name
        raise InputError(
            f'{name} is a {method} track. Go on to `call()` with `method="{method}"`.', parameter="track", source=name
        )
    return track


def make_focal_cohort(cohort: Cohort) -> Cohort:
    """A cohort less each sample's baseline, rounded as in ``focal.seg``. A focal cohort is returned as it is."""
    if cohort.is_focal:
        return cohort
    focal = remove_baseline(cohort.segments, cohort.genome)
    return replace(cohort, segments=focal.round({"log2": 6, "baseline": 6}), is_focal=True)
