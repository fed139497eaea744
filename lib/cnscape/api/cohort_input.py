"""Accept a cohort in any form, and check that it suits the analysis."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import pandas as pd

from cnscape.callbacks import Progress
from cnscape.errors import InputError, validate_type
from cnscape.io.cohort import read_cohort, read_profiles
from cnscape.io.copy_number.inputs import NamedFile
from cnscape.io.copy_number.probes import Probes
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.results import ARM_COLUMNS
from cnscape.io.tables.table import normalise_heading
from cnscape.profiles.cohort import Cohort, select_used_samples
from cnscape.profiles.ids import format_ids
from cnscape.profiles.sample_selection import require_tumours

type CohortInput = Cohort | pd.DataFrame | str | PathLike[str] | Sequence[str | Path | NamedFile]

_RESERVED_NAMES = frozenset(map(normalise_heading, ("gene", "region", *ARM_COLUMNS)))


def load_cohort(
    cohort: CohortInput,
    *,
    options: ReadOptions | None = None,
    min_tumours: int = 1,
    focal: bool | None = False,
    progress: Progress | None = None,
) -> Cohort:
    """``cohort`` as a ``Cohort``, read with ``options`` unless it is one already.

    Parameters
    ----------
    focal
        Whether the segments must have their baseline removed; None accepts both kinds.
    """
    kinds = Cohort | pd.DataFrame | str | PathLike | list | tuple
    validate_type("cohort", cohort, kinds, "a Cohort, a DataFrame, a path or a list of paths")
    name = format_cohort_name(cohort)
    if isinstance(cohort, Cohort):
        if options is not None:
            raise InputError("`options` says how to read files, and `cohort` is read already. Give it to read_cohort.")
        require_tumours(cohort.samples, min_tumours, name)
    else:
        source = cohort if isinstance(cohort, pd.DataFrame) else list_files(cohort)
        cohort = read_cohort(source, options=options, min_tumours=min_tumours, progress=progress)
    return _validate_cohort(cohort, name, focal=focal)


def _validate_cohort(cohort: Cohort, name: str, *, focal: bool | None) -> Cohort:
    if focal is False and cohort.is_focal:
        raise InputError(
            f"{name} holds focal segments, made by `baseline()`. Give the original cohort, or go on to `scan()` with "
            "the calibrated method.",
            parameter="cohort",
        )
    if focal and not cohort.is_focal:
        raise InputError(
            f"{name} still has its broad changes. Run `baseline()` on it and give this step the focal segments, or "
            'use `method="published"`.',
            parameter="cohort",
        )
    validate_tumour_names(cohort.samples)
    return cohort


def load_profiles(
    cohort: CohortInput, *, options: ReadOptions | None = None, min_tumours: int = 1, progress: Progress | None = None
) -> Probes | Cohort:
    """The unsegmented probes if ``cohort`` names files of probes, and otherwise what ``load_cohort`` returns."""
    if not (files := list_files(cohort)):
        return load_cohort(cohort, options=options, min_tumours=min_tumours, progress=progress)
    profiles = read_profiles(files, options=options, min_tumours=min_tumours, progress=progress)
    if isinstance(profiles, Cohort):
        return _validate_cohort(profiles, format_cohort_name(cohort), focal=False)
    validate_tumour_names(profiles.samples)
    return profiles


def list_files(source: object) -> list[Path | NamedFile]:
    """The files in a path or a sequence of paths; none for data in memory."""
    items = source if isinstance(source, list | tuple) else [source]
    return [
        item if isinstance(item, NamedFile) else Path(item)
        for item in items
        if isinstance(item, str | PathLike | NamedFile)
    ]


def format_cohort_name(cohort: CohortInput) -> str:
    """What a message calls the cohort."""
    files = list_files(cohort)
    return str(files[0]) if len(files) == 1 else "The cohort"


def validate_tumour_names(samples: pd.DataFrame) -> None:
    """Refuse a tumour that is named like a column beside the tumours' own in the result tables."""
    tumours = select_used_samples(samples, "tumour")["sample"]
    if reserved := [name for name in tumours if normalise_heading(name) in _RESERVED_NAMES]:
        raise InputError(
            "A sample has the name of a column of the result tables, and would be taken for it: "
            f"{format_ids(reserved)}. Rename it in the input file.",
            parameter="cohort",
        )
