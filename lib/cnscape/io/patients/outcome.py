"""Survival times and events from a clinical table, however it codes them."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from cnscape.errors import InputError, validate_choice
from cnscape.io.patients.clinical import Clinical
from cnscape.io.patients.status import ENDPOINTS, decode_status, parse_status_word
from cnscape.io.tables.table import Table, normalise_heading
from cnscape.profiles.ids import format_ids

DAYS_PER_UNIT = {"days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}
_MAX_DAYS = 100 * 365.25
_MAX_MONTHS = 600  # Nobody is followed for longer, so a larger number counts days.

_UNIT = r"(in)?(days?|d|weeks?|months?|mos?|m|years?|yrs?|y)"
_DEATH_TIME = rf"(diagnos[ie]s|demographic)?(({_UNIT}|time)todeath{_UNIT}?|death{_UNIT}(to)?)"
_LAST_CONTACT = "(last)?(followup|contact)"
_FOLLOW_UP_TIME = rf"(diagnos[ie]s)?(({_UNIT}|time)to{_LAST_CONTACT}{_UNIT}?|{_LAST_CONTACT}(time)?{_UNIT}(to)?)"
_NOT_DEATH = re.compile("relaps|recurr|progress|metasta|free|new.?tumou?r", re.I)
_DEATH = re.compile("overall|surviv|dea[dt]|died|deceas|vital|alive", re.I)
_VITAL_STATUS = "(demographic)?vitalstatus"
_OUTCOME_HEADING = re.compile(
    rf"({'|'.join(ENDPOINTS)})(status|event|time|{_UNIT}|\d|cr)*|status|event|time|"
    r".*(surviv|death|dead|vital|follow|lastcontact|tumou?rstatus|neoplasmcancerstatus|newtumou?r|recurr|progress|"
    r"relapse|outcome|censor).*"
)


@dataclass(frozen=True, eq=False)
class Outcome:
    """Follow-up of the samples that have a usable one.

    Attributes
    ----------
    table
        ``days`` and ``event`` (False is censored), by sample.
    excluded
        Why each other sample has none.
    columns
        The headings that were read.
    endpoint
        What the times measure, such as "overall survival".
    """

    table: pd.DataFrame
    excluded: pd.Series
    columns: tuple[str, ...]
    notes: tuple[str, ...]
    endpoint: str


def read_outcome(
    clinical: Clinical,
    *,
    endpoint: str = "os",
    time_column: str | None = None,
    follow_up_column: str | None = None,
    status_column: str | None = None,
    event_values: Collection[str] = (),
    time_unit: str | None = None,
) -> Outcome:
    """Find the time and status columns and decode them. An ambiguous table raises ``InputError``.

    Parameters
    ----------
    endpoint
        One of ``ENDPOINTS``: the headings to look for, such as ``OS.time`` or ``PFS_MONTHS``.
    time_column, follow_up_column
        The time to the event or the last contact; or, with both, the time of death and of last contact.
    event_values
        The values of ``status_column`` that mean an event.
    time_unit
        A key of ``DAYS_PER_UNIT``; by default from the heading.
    """
    validate_choice("endpoint", endpoint, ENDPOINTS)
    if time_unit is not None:
        validate_choice("time_unit", time_unit, DAYS_PER_UNIT)
    table = clinical.table
    time, follow_up, status = _find_columns(clinical, endpoint, time_column, follow_up_column, status_column)
    days, note = _read_days(clinical, time, time_unit, other_column=follow_up)
    notes, exclusions = [note], {}
    is_dead = days.notna().astype(float) if follow_up else None
    if status is None:
        event = days.notna().astype(float)
        notes.append(f"There is no status column, so a value in '{time}' means death.")
    else:
        if is_dead is None and endpoint == "os" and not status_column and (vital := _find_column(table, _VITAL_STATUS)):
            is_dead = clinical.read_text(vital, strict=False).map(parse_status_word, na_action="ignore").astype(float)
        event, note = decode_status(
            clinical.read_text(status), table.source, event_values=event_values, is_dead=is_dead
        )
        notes.append(note)
        if is_dead is not None:
            exclusions["the columns disagree on whether the patient died"] = (is_dead == 1) & (event == 0)
            if not follow_up:
                exclusions["the columns disagree on whether the patient died"] |= (is_dead == 0) & (event == 1)
    if follow_up:
        last_contact, note = _read_days(clinical, follow_up, time_unit, other_column=time)
        notes.append(f"{note} It is used for the living.")
        exclusions["the last contact is after death"] = last_contact > days
        days = days.where(event == 1, last_contact)
    exclusions |= {
        "the time is negative": days < 0,
        "the status is missing": event.isna(),
        "the time is missing": days.isna(),
    }
    excluded = pd.Series(index=days.index, dtype=str)
    for reason, applies in exclusions.items():
        samples = excluded.index[applies & excluded.isna()]
        excluded[samples] = reason
        if len(samples):
            notes.append(f"Left out {len(samples):,} where {reason}: {format_ids(samples, 20)}.")
    usable = pd.DataFrame({"days": days, "event": event == 1})[excluded.isna()]
    living_count, usable_count = (event == 0).sum(), (~usable["event"]).sum()
    if 2 * usable_count < living_count:
        raise InputError(
            f"{table.source}: only {usable_count:,} of {living_count:,} living patients can be used "
            f"({excluded[event == 0].mode()[0]}), and an analysis of the dead alone is biased. The living need a time "
            "of last contact (`follow_up_column`) and an empty time of death."
        )
    if usable.empty:
        raise InputError(f"{table.source}: no matched patient has both a time and a status. {' '.join(notes)}")
    event_labels = clinical.read_text(status)[event == 1].unique().tolist() if status else []
    name = _name_endpoint(endpoint, time, status or "", event_labels, is_detected=not (time_column or status_column))
    return Outcome(usable, excluded.dropna(), tuple(filter(None, (time, follow_up, status))), tuple(notes), name)


def is_outcome_heading(name: str) -> bool:
    """Whether a column tells what happened after diagnosis, and so cannot be a confounder."""
    return _OUTCOME_HEADING.fullmatch(normalise_heading(name)) is not None


def _name_endpoint(endpoint: str, time: str, status: str, event_labels: list[str], *, is_detected: bool) -> str:
    """Name the endpoint that the columns measure, which may not be the default ``endpoint``."""
    headings = "|".join(map(normalise_heading, (time, status)))
    if prefix := re.search(rf"(?:^|\|)({'|'.join(ENDPOINTS)})(?:time|status|event|{_UNIT}|\||$)", headings):
        return ENDPOINTS[prefix[1]]
    evidence = " ".join([time, status, *event_labels])
    if endpoint != "os" or (not _NOT_DEATH.search(evidence) and (is_detected or _DEATH.search(evidence))):
        return ENDPOINTS[endpoint]
    return f"survival without the event '{status or time}'"


def _find_column(table: Table, *patterns: str) -> str | None:
    return next(
        (name for candidate in patterns for name in table.names if re.fullmatch(candidate, normalise_heading(name))),
        None,
    )


def _find_columns(
    clinical: Clinical, endpoint: str, time: str | None, follow_up: str | None, status: str | None
) -> tuple[str, str | None, str | None]:
    table = clinical.table
    time, follow_up, status = (table.require_column(name) if name else None for name in (time, follow_up, status))
    if bool(time) != bool(status) and endpoint == "os" and _NOT_DEATH.search(str(time or status)):
        raise InputError(
            f"{table.source}: '{time or status}' is not of overall survival, so which column goes with it? "
            "Give both `time_column` and `status_column`."
        )
    if time:  # The status must be of the same endpoint as a time that the user chose.
        endpoint = next(
            (candidate for candidate in ENDPOINTS if normalise_heading(time).startswith(candidate)), endpoint
        )
    elif status:
        endpoint = next(
            (candidate for candidate in ENDPOINTS if normalise_heading(status).startswith(candidate)), endpoint
        )
    stem = "(os|overallsurvival)" if endpoint == "os" else endpoint
    bare = _find_column(table, stem)
    bare_is_time = bare is not None and clinical.read_text(bare, strict=False).nunique() > 3
    time = time or _find_column(table, f"{stem}(time)?{_UNIT}", f"{stem}time") or (bare if bare_is_time else None)
    status = status or _find_column(table, f"{stem}(status|event|ind|indicator)") or (None if bare_is_time else bare)
    status = status or _find_column(table, f"{stem}censor(ed)?")
    if endpoint == "os":
        death = _find_column(table, _DEATH_TIME)
        time = time or _find_column(
            table, f"(survival|surv)(time)?{_UNIT}?", f"time{_UNIT}?|(days|months|years)(survival)?"
        )
        time = time or death or _find_column(table, f"(followup|fu)(time)?{_UNIT}?", _FOLLOW_UP_TIME)
        if time == death:
            follow_up = follow_up or _find_column(table, _FOLLOW_UP_TIME)
        status = status or _find_column(
            table, _VITAL_STATUS, "survival(status|event)", "(is)?(dead|death|died|deceased)(event|status)?",
            "event|fustat", "status", "(is)?alive|cens(or(ed)?)?|cnsr",
        )  # fmt: skip
    for name, role, parameter in ((time, "time", "`time_column`"), (status or follow_up, "status", "`status_column`")):
        if not name:
            raise InputError(
                f"{table.source}: which column holds the {role} of {endpoint.upper()}? Name it with {parameter}. "
                f"The columns are: {table.format_names()}."
            )
    return str(time), follow_up, status


def _read_days(clinical: Clinical, column: str, unit: str | None, *, other_column: str | None) -> tuple[pd.Series, str]:
    """A column of times in days. ``other_column`` is a column in the same unit, whose range helps to infer it."""
    table, basis = clinical.table, "as `time_unit` says"
    if unit is None:
        unit, basis = _parse_unit(column), "as its heading says"
    if unit is None and table.find_column("bcr_patient_barcode", "_PATIENT") and column.endswith(".time"):
        unit, basis = "days", "as in the TCGA Clinical Data Resource"
    if unit is None:
        largest = pd.concat([clinical.numbers(name) for name in (column, other_column) if name]).max()
        if not largest > _MAX_MONTHS:
            raise InputError(
                f"{table.source}: is column '{column}' in days, months or years? Its largest value is {largest:g}. "
                "Say which with `time_unit`."
            )
        unit, basis = "days", f"since {largest:g} is too many for months"
    times = clinical.numbers(column, whole=unit == "days")
    if unit == "days":
        _validate_thousands_separator(table, column, times)
    days = times * DAYS_PER_UNIT[unit]
    if days.max() > _MAX_DAYS:
        raise InputError(
            f"{table.source}: {days.idxmax()} has {times.max():g} {unit} in column '{column}': over 100 years. "
            "Correct the value, or give the right `time_unit`."
        )
    return days, f"Time is column '{column}', in {unit} ({basis})."


def _parse_unit(heading: str) -> str | None:
    words = re.findall("[a-z]+", heading.casefold())
    for unit, short in (("days", {"d"}), ("weeks", {"wk", "wks"}), ("months", {"mo", "mos"}), ("years", {"yr", "yrs"})):
        if unit[:-1] in heading.casefold() or short.intersection(words):
            return unit
    return None


def _validate_thousands_separator(table: Table, column: str, days: pd.Series) -> None:
    """Among whole days that are all below 1,000, a value such as 1.232 is a continental spelling of 1,232."""
    cells = table.read_text(column)
    dotted = cells[cells.str.contains(r"\d\.\d")]
    if len(dotted) and days.max() < 1000 and dotted.str.fullmatch(r"[1-9]\d?\.\d{3}").all():
        raise table.create_error(
            dotted.index[0],
            f"'{dotted.iloc[0]}' in column '{column}' could be a fraction or a number of thousands. "
            "Save the file without thousands separators.",
        )
