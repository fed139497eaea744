"""Join samples to their clinical rows, groups, outcomes and covariates."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, overload

import pandas as pd

from cnscape.errors import InputError
from cnscape.genes.confounders import BATCH
from cnscape.genes.groups import assign_survival_groups, order_groups, select_tumour_per_patient
from cnscape.io.patients.clinical import Clinical, is_id_heading, read_clinical
from cnscape.io.patients.outcome import Outcome, is_outcome_heading, read_outcome
from cnscape.io.patients.subset import select_subset
from cnscape.profiles.ids import format_ids, parse_patient_id
from cnscape.results.metadata import SampleMetadata

_TCGA_PLATE = re.compile(r"TCGA(?:[-._][0-9A-Z]+){4}[-._]([0-9A-Z]{4})[-._]\d\d", re.I)


@dataclass(frozen=True, eq=False)
class Groups:
    """Samples to compare, one per patient.

    Attributes
    ----------
    labels
        An ordered categorical by sample, sorted by sample. The first category is the case, such as ``short``.
    covariates
        For the same samples: ``batch``, and the clinical columns that are neither ids, outcomes nor the groups.
    """

    labels: pd.Series
    covariates: pd.DataFrame
    notes: tuple[str, ...]


def load_clinical(metadata: SampleMetadata, samples: Iterable[str] | None) -> Clinical | None:
    """Join ``metadata.clinical`` to ``samples``; return None if there is no such table."""
    if metadata.clinical is None:
        return None
    return read_clinical(
        metadata.clinical, samples, id_column=metadata.id_column, sheet=metadata.sheet, id_map=metadata.id_map
    )


def load_outcome(metadata: SampleMetadata, clinical: Clinical) -> Outcome:
    """Decode survival in ``clinical`` with the coding of ``metadata``."""
    return read_outcome(
        clinical, endpoint=metadata.endpoint, time_column=metadata.time_column, time_unit=metadata.time_unit,
        follow_up_column=metadata.follow_up_column, status_column=metadata.status_column,
        event_values=metadata.event_value,
    )  # fmt: skip


def load_labels(
    metadata: SampleMetadata, samples: Iterable[str] | None, clinical: Clinical | None
) -> tuple[pd.Series, Clinical]:
    """Return each sample's group label, and the table that holds the labels."""
    source = clinical if metadata.groups is None else read_clinical(metadata.groups, samples, id_map=metadata.id_map)
    if source is None:
        raise InputError("`group_column` names a column of `clinical` or `groups`. Give one of those tables.")
    table, heading = source.table, metadata.group_column
    others = [name for name in table.names if name != source.id_column]
    column = table.require_column(heading) if heading else table.find_column("group", "cluster", "class", "label")
    if column is None and len(others) != 1:
        raise InputError(
            f"{table.source}: which column holds the groups? Head it 'group', or name it with `group_column`. "
            f"The columns are: {table.format_names()}."
        )
    return source.read_text(column or others[0]), source


def load_covariates(metadata: SampleMetadata, samples: Iterable[str]) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Return the potential confounders of ``samples`` (see ``Groups.covariates``), and notes."""
    names = list(samples)
    clinical = load_clinical(metadata, names)
    return _build_covariates(metadata, pd.Index(names), clinical, ()), clinical.notes if clinical else ()


def load_tumours(metadata: SampleMetadata, samples: Iterable[str]) -> tuple[pd.Index, list[str]]:
    """Return one tumour per patient of the ``samples`` in ``metadata.subset``, and notes on the samples left out."""
    names, subset_notes = load_subset(metadata, samples)
    tumours, notes = select_tumours(names, load_clinical(metadata, names))
    return tumours, subset_notes + notes


def load_subset(metadata: SampleMetadata, samples: Iterable[str]) -> tuple[list[str], list[str]]:
    """Return the ``samples`` that meet ``metadata.subset``, and a note if it has any condition."""
    names = list(samples)
    if not metadata.subset:
        return names, []
    groups = None if metadata.groups is None else read_clinical(metadata.groups, names, id_map=metadata.id_map)
    names, note = select_subset(names, metadata.subset, list(filter(None, [load_clinical(metadata, names), groups])))
    return names, [note]


@overload
def load_groups(
    metadata: SampleMetadata, samples: Iterable[str], *, two: bool = ..., required: Literal[True] = ...
) -> Groups: ...
@overload
def load_groups(
    metadata: SampleMetadata, samples: Iterable[str], *, two: bool = ..., required: bool
) -> Groups | None: ...
def load_groups(
    metadata: SampleMetadata, samples: Iterable[str], *, two: bool = False, required: bool = True
) -> Groups | None:
    """Return the groups that ``metadata`` defines: exactly two with ``two``; None if undefined and not ``required``."""
    by_survival = metadata.short_days is not None or metadata.long_days is not None
    if not (metadata.has_labels or by_survival or required):
        return None
    if metadata.has_labels == by_survival:
        raise InputError(
            "Name the groups in one way: `groups`, or `clinical` with either `group_column` or `short_days` and "
            "`long_days`."
        )
    (names, notes), levels = load_subset(metadata, samples), metadata.levels
    clinical = load_clinical(metadata, names)
    notes += clinical.notes if clinical else ()
    if metadata.has_labels:
        labels, source = load_labels(metadata, names, clinical)
        used_columns: Collection[str] = [str(labels.name)]
        notes += source.notes if source is not clinical else ()
        if labels.isna().any():
            notes.append(f"Left out {labels.isna().sum():,} with no group: {format_ids(labels.index[labels.isna()])}.")
        tumours, selection_notes = select_tumours(labels.dropna().index, source, clinical)
        labels = labels[tumours]
    else:
        if clinical is None or metadata.short_days is None or metadata.long_days is None:
            raise InputError("Groups by survival need `clinical`, `short_days` and `long_days`. Give all three.")
        outcome = load_outcome(metadata, clinical)
        tumours, selection_notes = select_tumours(outcome.table.index, clinical)
        labels, rule = assign_survival_groups(
            outcome.table.loc[tumours], short_days=metadata.short_days, long_days=metadata.long_days
        )
        used_columns, levels = outcome.columns, levels or ["short", "long"]
        notes += [*outcome.notes, rule]
    labels, size_notes = order_groups(labels, levels, two=two)
    covariates = _build_covariates(metadata, labels.index, clinical, used_columns)
    return Groups(labels, covariates, (*notes, *selection_notes, *size_notes))


def select_tumours(samples: Iterable[str], *tables: Clinical | None) -> tuple[pd.Index, list[str]]:
    """Return one tumour per patient, as the ids or any of ``tables`` identify patients; and notes."""
    index = pd.Index(list(samples), dtype=str, name="sample")
    mapped_ids = {sample: name for table in filter(None, tables) for sample, name in table.mapped_ids.items()}
    ids = index.to_series().map(lambda sample: mapped_ids.get(sample, sample))
    patients = ids.map(parse_patient_id)
    for table in filter(None, tables):
        stated = table.get_patients().reindex(index).dropna()
        patients.update(patients.groupby(stated).transform("min").dropna() if len(stated) else stated)
    return select_tumour_per_patient(patients, ids)


def _build_covariates(
    metadata: SampleMetadata, samples: pd.Index, clinical: Clinical | None, used_columns: Collection[str]
) -> pd.DataFrame:
    ids = pd.Series([clinical.mapped_ids.get(sample, sample) for sample in samples] if clinical else samples, samples)
    columns = {BATCH: ids.str.extract(_TCGA_PLATE, expand=False)}
    if clinical is None:
        if metadata.batch_column:
            raise InputError("`batch_column` names a column of `clinical`. Give that table too.")
        return pd.DataFrame(columns, index=samples)
    table = clinical.table
    batch = table.require_column(metadata.batch_column) if metadata.batch_column else table.find_column(BATCH)
    if batch:
        columns[BATCH] = clinical.read_text(batch)
    for name in table.names:
        is_skipped = name in (*used_columns, batch, BATCH, clinical.id_column) or table.names.count(name) > 1
        if not (is_skipped or is_id_heading(name) or is_outcome_heading(name)):
            columns[name] = clinical.read_values_leniently(name)
    return pd.DataFrame(columns).reindex(samples).drop(columns=[name for name in used_columns if name == BATCH])
