"""Select the patients of a survival analysis, and record why each other sample is left out."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from cnscape.api.metadata import load_clinical, load_labels, load_outcome, load_subset, select_tumours
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError
from cnscape.genes.groups import order_groups
from cnscape.io.patients.clinical import read_clinical
from cnscape.profiles.ids import format_count, format_ids
from cnscape.results.metadata import SampleMetadata


@dataclass(frozen=True, eq=False)
class Patients:
    """The samples of a survival analysis.

    Attributes
    ----------
    table
        ``sample days event used reason`` for every sample, with ``group`` second if groups are tested.
    outcome, covariates, labels
        ``days event``, the covariates and the ordered groups (None for a matrix) of the samples in use.
    endpoint
        The name of the endpoint, such as "overall survival".
    """

    table: pd.DataFrame
    outcome: pd.DataFrame
    covariates: pd.DataFrame
    labels: pd.Series | None
    endpoint: str


def select_patients(
    metadata: SampleMetadata, samples: pd.Index | None, covariate: Sequence[str], log: DiagnosticLog
) -> Patients:
    """Select one tumour per patient that has an outcome and every covariate.

    ``samples`` are the columns of a matrix. If it is None, the samples are those with a group in ``metadata``.
    """
    has_groups, labels, source = samples is None, None, None
    if samples is None:
        listing = load_clinical(metadata, None) if metadata.groups is None else read_clinical(metadata.groups)
        samples = listing.ids.index if listing else pd.Index([])
    names, notes = load_subset(metadata, samples)
    log.add(*notes)
    samples, clinical = pd.Index(names), load_clinical(metadata, names)
    if clinical is None:
        raise InputError("Survival times come from a clinical table. Give it as `clinical`.")
    if has_groups:
        labels, source = load_labels(metadata, samples, clinical)
    outcome = load_outcome(metadata, clinical)
    log.add(*clinical.notes, *outcome.notes)
    columns = list(dict.fromkeys(map(clinical.table.require_column, covariate)))
    if circular := set(columns) & set(outcome.columns):
        raise InputError(f"'{min(circular)}' is the outcome itself, so it cannot be a `covariate`. Leave it out.")
    covariates = pd.DataFrame({name: clinical.read_values(name) for name in columns}, clinical.ids.index)
    table = outcome.table.reindex(samples.sort_values().rename("sample"))
    reason = outcome.excluded.reindex(table.index).mask(~table.index.isin(clinical.ids.index), "no clinical row")
    for name, values in (({} if labels is None else {"the group": labels}) | dict(covariates.items())).items():
        missing = table.index[reason.isna() & values.reindex(table.index).isna()]
        reason[missing] = f"{name} is missing"
        if len(missing):
            log.add(f"Left out {len(missing):,} where {name} is missing: {format_ids(missing)}.")
    tumours, notes = select_tumours(reason.index[reason.isna()], clinical, source)
    log.add(*notes)
    if tumours.empty:
        raise InputError(f"No tumour has a time, a status and every covariate. {log.entries[-1]}")
    reason[reason.isna() & ~table.index.isin(tumours)] = "a normal, or a patient's further sample"
    if labels is not None:
        table.insert(0, "group", labels)
        for group, count in table.loc[reason.notna(), "group"].value_counts().sort_index().items():
            log.add(f"Group {group}: {format_count(count, 'sample')} left out.")
        labels, notes = order_groups(labels[tumours], metadata.levels)
        log.add(*notes)
        reason[tumours.difference(labels.index)], tumours = "not in a compared group", labels.index
    used = outcome.table.loc[tumours]
    log.add(f"Using {len(used):,} patients, of whom {used['event'].sum():,} had the event.")
    table = table.astype({"event": "Int64"}).assign(used=reason.isna(), reason=reason).reset_index()
    return Patients(table, used, covariates.loc[tumours], labels, outcome.endpoint)
