"""Which samples are tumours, whose they are, and which one represents each patient."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.profiles.cohort import select_used_samples
from cnscape.profiles.ids import (
    PAIRED_ID_PATTERN,
    format_count,
    format_ids,
    is_normal,
    parse_patient_id,
    parse_sample_type,
)

SAMPLE_COLUMNS = [
    "sample", "patient", "role", "used", "reason", "sex", "purity", "ploidy", "noise", "shift",
    "source", "scale", "neutral_copies",
]  # fmt: skip
FACT_DEFAULTS: dict[str, object] = {
    **dict.fromkeys(["patient", "role", "sex", "source", "scale"]),
    **dict.fromkeys(["purity", "ploidy", "noise", "neutral_copies", "diploid_log2"], np.nan),
    "absolute": False,  # The values are log2(copies / 2).
    "calls_only": False,  # The file omits neutral segments.
    "reason": "",
    "shift": 0.0,
}
OUTSIDE_SUBSET = "it is outside the subset"
_PRIMARY_TYPES = (1, 3, 9)
_NUMBERED_TOKEN = r"(?!tumou?r)[a-z]*\d[a-z\d]*"
_NAMED_NORMAL = re.compile(rf"normal([-_. ]|(?=\d)){_NUMBERED_TOKEN}|{_NUMBERED_TOKEN}[-_. ]normal", re.IGNORECASE)
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def parse_sample_ids(samples: pd.Index, *, by_word: bool = True) -> pd.DataFrame:
    """``patient`` and ``role`` from the ids: by barcode, by a pair (``P1-T``, ``P1-N``), or ``by_word`` (``normal_3``).

    ``by_word`` is false for a matrix, whose columns a run may have counted as tumours.
    """
    named = set(filter(_NAMED_NORMAL.fullmatch, samples)) if by_word else set()
    table = pd.DataFrame(
        {
            "patient": [parse_patient_id(sample) for sample in samples],
            "role": ["normal" if is_normal(sample) or sample in named else "tumour" for sample in samples],
        },
        samples,
        dtype="str",
    )
    marked = {
        sample: match
        for sample in samples
        if (match := PAIRED_ID_PATTERN.fullmatch(sample)) and not parse_sample_type(sample)
    }
    stems = {match[1] for match in marked.values() if match[2]} & {
        match[1] for match in marked.values() if not match[2]
    }
    if stems:
        table.loc[list(marked), "patient"] = [match[1] for match in marked.values()]
        table.loc[list(marked), "role"] = ["tumour" if match[2] else "normal" for match in marked.values()]
    return table


def complete_facts(facts: pd.DataFrame) -> pd.DataFrame:
    """``facts`` with every column of ``FACT_DEFAULTS``, and the default for each missing value."""
    columns = {}
    for name, default in FACT_DEFAULTS.items():
        column = facts.get(name, pd.Series(index=facts.index))
        columns[name] = (
            column.astype("str") if default is None else column.astype(object).fillna(default).astype(type(default))
        )
    facts = facts.assign(**columns)
    return facts.assign(scale=facts["scale"].mask(facts["absolute"], "copies"))


def select_samples(
    facts: pd.DataFrame, *, all_tumours: bool = False, find_duplicates: Callable[[pd.Index], pd.DataFrame] | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """Complete ``patient`` and ``role`` in facts that are indexed by sample, add ``used``, and return notes.

    A sample that already has a ``reason`` is not used. Of a patient's other tumours the primary is preferred, of the
    normals the blood, and then the first id in alphabetical order. ``find_duplicates`` receives the remaining tumours
    and returns the pairs among them that are one specimen; one tumour of each connected set is used.
    """
    facts, parsed = complete_facts(facts), parse_sample_ids(facts.index)
    roles = facts["role"].fillna("tumour" if all_tumours else parsed["role"])
    table = facts.assign(patient=facts["patient"].fillna(parsed["patient"]), role=roles)
    ranked = table.loc[sorted(table.index[table["reason"] == ""], key=rank_sample)]
    selected = ranked.index.to_series().groupby([ranked["patient"], ranked["role"]]).transform("first")
    repeats = selected[selected != selected.index]
    table.loc[repeats.index, "reason"] = "another sample of this patient is used: " + repeats.astype("str")
    duplicates = _select_originals(table, find_duplicates) if find_duplicates else repeats[:0]
    table.loc[duplicates.index, "reason"] = "its profile is a duplicate of " + duplicates.astype("str")
    table["used"] = table["reason"] == ""

    counts = (format_count(len(select_used_samples(table, role)), role) for role in ("tumour", "normal"))
    notes = [f"In use: {' and '.join(counts)}, of {len(table):,} read."]
    if len(duplicates):
        listed = format_ids(f"{sample} (as {original})" for sample, original in duplicates.sort_index().items())
        notes.append(
            f"Warning: left out {format_count(len(duplicates), 'tumour')} with the same profile as another: {listed}. "
            "If they are different specimens, give `keep_duplicates=True`."
        )
    is_parsed_normal = facts["role"].isna() & (roles == "normal")
    if named := sorted(filter(_NAMED_NORMAL.fullmatch, table.index[is_parsed_normal])):
        notes.append(f"Counted as normals by their ids: {format_ids(named, 3)}. `all_tumours=True` overrides that.")
    if all_tumours and (reassigned_count := ((parsed["role"] == "normal") & (roles == "tumour")).sum()):
        notes.append(f"`all_tumours=True` overrides the normal id of {format_count(reassigned_count, 'sample')}.")
    if len(repeats):
        further = format_count(len(repeats), "further sample")
        notes.append(f"Left out {further} of a patient who has one in use: {format_ids(sorted(repeats.index))}.")
    for reason, group in facts[facts["reason"] != ""].groupby("reason"):
        notes.append(f"Left out {format_ids(group.index, 3 if reason == OUTSIDE_SUBSET else 20)}: {reason}.")
    return table, notes + ([] if all_tumours else _describe_ambiguous_ids(table.index[table["role"] == "tumour"]))


def require_tumours(samples: pd.DataFrame, minimum: int, source: str) -> None:
    """Raise ``InputError`` if fewer than ``minimum`` tumours are in use."""
    tumours = samples[samples["role"] == "tumour"]
    used_count = int(tumours["used"].sum())
    if used_count >= minimum:
        return
    if tumours.empty:
        raise InputError(
            f"{source}: all {len(samples):,} samples are normals, by their ids. Add the tumours, or give "
            "`all_tumours=True` to analyse these as if they were tumours."
        )
    left_out = [f"{row.sample} ({row.reason})" for row in tumours[~tumours["used"]].itertuples()]
    detail = f" Left out: {format_ids(left_out, 2)}." if left_out else ""
    raise InputError(
        f"{source}: too few tumours: {used_count} can be used, and this needs at least {minimum}.{detail} Add more."
    )


def rank_sample(sample: str) -> tuple[bool, int, str]:
    """A sort key for the samples of one patient: a primary tumour first, then by type and id."""
    code = parse_sample_type(sample) or 1
    return code not in _PRIMARY_TYPES, code, sample


def _select_originals(samples: pd.DataFrame, find_duplicates: Callable[[pd.Index], pd.DataFrame]) -> pd.Series:
    """The tumour that is used in place of each duplicate: the one with the most metadata, then the first by rank."""
    is_eligible = samples["reason"] == ""
    tumours = samples[is_eligible & (samples["role"] == "tumour")]
    has_normal = tumours["patient"].isin(samples.loc[is_eligible & (samples["role"] == "normal"), "patient"])
    known_counts = (tumours[["sex", "purity", "ploidy"]].count(axis=1) + has_normal).to_dict()
    ranked = pd.Index(sorted(tumours.index, key=lambda name: (-known_counts[name], rank_sample(name))), dtype="str")
    pairs = find_duplicates(ranked)
    a, b = (ranked.get_indexer(pairs[name]) for name in ("sample_a", "sample_b"))
    labels = np.arange(len(ranked))
    while (labels[a] != labels[b]).any():  # Propagate the lowest rank through each connected set.
        np.minimum.at(labels, np.r_[a, b], labels[np.r_[b, a]])
    originals = pd.Series(ranked[labels], ranked)
    return originals[originals != originals.index]


def _describe_ambiguous_ids(tumours: pd.Index) -> list[str]:
    notes = []
    if named := [sample for sample in tumours if re.search(r"(?i)(?<![a-z])(normal|blood|germline)(?![a-z])", sample)]:
        notes.append(
            f"Warning: named like a normal but counted as tumour: {format_ids(named, 3)}. Move any normals to a "
            "file for `normals`."
        )
    if any(_UUID.fullmatch(sample) for sample in tumours):
        notes.append(
            "Warning: GDC aliquot ids do not tell tumours from normals, so all count as tumours. Add the GDC sample "
            "sheet to the files to get barcodes."
        )
    return notes
