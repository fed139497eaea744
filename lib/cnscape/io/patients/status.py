"""Which values of a status column mean that the event happened."""

import re
from collections.abc import Collection

import pandas as pd

from cnscape.errors import InputError
from cnscape.io.tables.table import normalise_heading
from cnscape.profiles.ids import format_ids

ENDPOINTS = {
    "os": "overall survival", "dss": "disease-specific survival", "pfi": "progression-free interval",
    "pfs": "progression-free survival", "dfi": "disease-free interval", "dfs": "disease-free survival",
    "rfs": "relapse-free survival", "efs": "event-free survival",
}  # fmt: skip

_EVENT_WORDS = re.compile(
    r"(dead|died|death|deceased)((of|from|with)(disease|tumou?r|cancer))?|expired|dod|event|"
    r"progress(ed|ion)|recurr(ed|ence)|relapsed?|recurredprogressed"
)
_CENSORED_WORDS = re.compile(
    r"(alive|living)(with(out)?(disease|tumou?r))?|censored|ned|awd|lost(tofollowup)?|"
    r"(disease|progression|recurrence|relapse|event)free|no(event|progression|recurrence|relapse)"
)
_YES = {"1": True, "yes": True, "y": True, "true": True, "0": False, "no": False, "n": False, "false": False}
_YES_IS_EVENT = re.compile(
    rf"({'|'.join(ENDPOINTS)}|overallsurvival|survival)?(status|event|ind|indicator)?|fustat|"
    r"(is)?(dead|death|died|deceased|event|relapsed?|recurrence|progression)(status|event|observed|ind|indicator)?"
)
_YES_IS_CENSORED = re.compile(r"(is)?(alive|living|censored)")


def decode_status(
    cells: pd.Series, source: str, *, event_values: Collection[str] = (), is_dead: pd.Series | None = None
) -> tuple[pd.Series, str]:
    """Turn a status column into 1 (event), 0 (censored) and NaN, with a sentence that gives the mapping.

    Parameters
    ----------
    cells
        Text, named by the column's heading.
    event_values
        The values that mean an event, if the user gave them; all others are then censored.
    is_dead
        The same patients' status from another column (1, 0 or NaN). It resolves an ambiguous coding, and rejects one
        that it contradicts in most patients.
    """
    counts = cells.value_counts().sort_index()
    values, heading = list(counts.index), str(cells.name)
    if event_values:
        absent = {_normalise_value(value) for value in event_values} - set(map(_normalise_value, values))
        if absent:
            raise InputError(
                f"{source}: no patient has '{min(absent)}' in column '{heading}', which holds {format_ids(values, 8)}. "
                "Check `event_value`."
            )
        coding = {value: _normalise_value(value) in map(_normalise_value, event_values) for value in values}
    else:
        coding = _infer_coding(cells, values, is_dead)
    if len(coding) < len(values):
        raise InputError(
            f"{source}: which values in column '{heading}' mean that the patient died or had the event? It holds "
            f"{format_ids(values, 8)}. Name each such value with `event_value`; the others then count as censored."
        )
    parts = [f"'{value}' = {'event' if coding[value] else 'censored'} ({counts[value]:,})" for value in values]
    return cells.map(coding).astype(float), f"Status is column '{heading}': {format_ids(parts, 12)}."


def parse_status_word(value: str) -> bool | None:
    """Whether a status in words means an event; None if it does not say. cBioPortal puts its code first: 1:DECEASED."""
    if coded := re.match(r"([01])\s*:\s*\w", value):
        return coded[1] == "1"
    key = normalise_heading(value)
    return True if _EVENT_WORDS.fullmatch(key) else False if _CENSORED_WORDS.fullmatch(key) else None


def _normalise_value(value: str) -> str:
    return re.sub(r"^(\d+)[.,]0+$", r"\1", value.strip().casefold())


def _infer_coding(cells: pd.Series, values: list[str], is_dead: pd.Series | None) -> dict[str, bool]:
    words = {value: word for value in values if (word := parse_status_word(value)) is not None}
    if words or not values:
        return words
    heading = normalise_heading(str(cells.name))
    stated = None
    if all(_normalise_value(value) in _YES for value in values):
        # "censor" and "vital_status" are left out: tables use 1 both ways under them.
        if _YES_IS_EVENT.fullmatch(heading):
            stated = {value: _YES[_normalise_value(value)] for value in values}
        elif _YES_IS_CENSORED.fullmatch(heading):
            stated = {value: not _YES[_normalise_value(value)] for value in values}
    if is_dead is None:
        return stated or {}
    event_fractions = is_dead.groupby(cells).mean().dropna()
    if stated:
        return {} if (cells.map(stated).astype(float) - is_dead).abs().mean() > 0.5 else stated
    decisive = len(event_fractions) == 2 and event_fractions.min() <= 0.05 and event_fractions.max() >= 0.95
    return (event_fractions > 0.5).to_dict() if decisive else {}
