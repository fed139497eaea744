"""Select one tumour per patient, and form groups that are large enough to compare."""

import re
from collections.abc import Sequence

import pandas as pd

from cnscape.errors import InputError
from cnscape.profiles.ids import format_ids
from cnscape.profiles.sample_selection import parse_sample_ids, rank_sample

MAX_GROUPS = 50
_MAX_GRADE_COUNT = 5
_MAX_CLUSTER_COUNT = 20


def select_tumour_per_patient(patients: pd.Series, ids: pd.Series | None = None) -> tuple[pd.Index, list[str]]:
    """Choose a tumour for each patient: a primary before a recurrence, then the first by id.

    ``patients`` is indexed by sample, as is ``ids``, the barcodes to judge by if they are not the samples' own.
    Returns the sorted samples, and notes on those left out.
    """
    barcodes = dict(patients.index.to_series() if ids is None else ids)
    roles = parse_sample_ids(pd.Index(list(dict.fromkeys(barcodes.values())), dtype=str), by_word=False)[
        "role"
    ].to_dict()
    normals = sorted(sample for sample, barcode in barcodes.items() if roles[barcode] == "normal")
    tumours = patients.drop(normals)
    tumours = tumours[sorted(tumours.index, key=lambda sample: (rank_sample(barcodes[sample]), sample))]
    repeats = sorted(tumours.index[tumours.duplicated()])
    notes = [
        f"Left out {len(samples):,} {kind}: {format_ids(samples)}."
        for samples, kind in ((normals, "normal samples"), (repeats, "further samples of patients who have one"))
        if samples
    ]
    return tumours.drop(repeats).index.sort_values(), notes


def assign_survival_groups(outcome: pd.DataFrame, *, short_days: float, long_days: float) -> tuple[pd.Series, str]:
    """Label ``short`` those who died before ``short_days``, and ``long`` those seen alive after ``long_days``.

    A patient who was censored early may have lived for years, and so is in neither group.
    """
    if short_days > long_days:
        raise InputError(f"`short_days` ({short_days:g}) is above `long_days` ({long_days:g}). Swap them.")
    early = outcome["days"] < short_days
    labels = pd.Series(index=outcome.index, dtype=str)
    labels = labels.mask(early & outcome["event"], "short").mask(outcome["days"] > long_days, "long").dropna()
    return labels, (
        f"Short means an event before {short_days:g} days, and long no event by {long_days:g} days. In neither group: "
        f"{(early & ~outcome['event']).sum():,} censored before {short_days:g} days, and "
        f"{outcome['days'].between(short_days, long_days).sum():,} whose time lies between."
    )


def order_groups(labels: pd.Series, levels: Sequence[str] = (), *, two: bool = False) -> tuple[pd.Series, list[str]]:
    """Keep the groups of ``levels`` in that order, or all in natural order; a group of one is left out.

    Returns an ordered categorical, and notes. With ``two``, exactly two groups must remain.
    """
    counts = labels.value_counts()
    present = sorted(counts.index, key=_get_natural_sort_key)
    sizes = format_ids((f"{name} ({counts[name]:,})" for name in present), 10) or "none"
    if not levels and _is_measurement(present):
        raise InputError(
            f"Column '{labels.name}' is numeric, with {len(present):,} values ({sizes}), so it holds no groups. "
            "Give a column of categories, or name the values to compare with `levels`."
        )
    name_by_key = {name.casefold(): name for name in present}
    for level in levels:
        if counts.get(name_by_key.get(level.casefold()), 0) < 2:
            raise InputError(f"Group '{level}' has fewer than two patients. The groups are: {sizes}.")
    selected = list(dict.fromkeys(name_by_key[level.casefold()] for level in levels)) or present
    if len(selected) > MAX_GROUPS:
        raise InputError(
            f"There are {len(selected):,} groups, and the limit is {MAX_GROUPS}: {sizes}. Check the column."
        )
    kept = [name for name in selected if counts[name] > 1]
    if len(kept) < 2:
        raise InputError(f"A comparison needs two groups of at least two patients each. The groups are: {sizes}.")
    if two and len(kept) > 2:
        raise InputError(f"This analysis takes two groups, not {len(kept)}: {sizes}. Choose two with `levels`.")
    notes = [f"Left out group {name}, which has one patient." for name in selected if name not in kept]
    notes.append(f"Groups: {', '.join(f'{name} ({counts[name]:,})' for name in kept)}.")
    return labels[labels.isin(kept)].astype(pd.CategoricalDtype(kept, ordered=True)).rename("group"), notes


def _is_measurement(names: Sequence[str]) -> bool:
    """Whether labels are numbers such as ages, and neither a few grades nor cluster numbers 1 to k."""
    numbers = pd.to_numeric(pd.Series(names, dtype=str).str.replace(",", "."), errors="coerce").dropna()
    is_enumeration = len(numbers) <= _MAX_CLUSTER_COUNT and set(numbers) in (
        set(range(len(numbers))),
        set(range(1, len(numbers) + 1)),
    )
    return len(numbers) > max(_MAX_GRADE_COUNT, len(names) / 2) and not is_enumeration


def _get_natural_sort_key(name: str) -> list[int | str]:
    """Cluster 2 sorts before cluster 10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d{1,18})", name.casefold()))]
