"""Inference of the scale of values, and conversion to log2 ratios."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.profiles.centre import DECIMALS
from cnscape.profiles.ids import format_count

SCALES = {
    "log2": "log2 ratios",
    "log10": "log10 ratios",
    "ratio": "linear ratios",
    "copies": "absolute copy numbers",
}
FLOOR_RATIO = 0.05  # Stands for zero copies, whose logarithm is minus infinity.
FLOOR = round(float(np.log2(FLOOR_RATIO)), DECIMALS)
_COMPRESSION_LOG2 = -4.0
PLACEHOLDER = 12  # No assay spans a 4,096-fold range; CNVkit writes about -20 for a bin without reads.
MISSING_CODE = 90  # Such as -99 or 999.
_DROPPED = f"Left out {{n}} placeholder value{{s}} (beyond a log2 ratio of ±{PLACEHOLDER})."
_FLOORED = f"Raised {{n}} value{{s}} at or near zero copies to a log2 ratio of {FLOOR:.2f}."
_SCALE_HINT = "Say what they are with `scale`: log2, log10, ratio or copies."


def infer_scale(values: np.ndarray, levels: pd.DataFrame, source: str) -> str:
    """The scale of a file's values. Raises ``InputError`` if it is ambiguous.

    Parameters
    ----------
    levels
        A row a sample: its ``median`` and ``lowest`` value, and its ``extent``: 2 where it was measured widely enough
        for the median to be the neutral level, 1 where it may have been, 0 for a few short segments.
    """
    measured = values[np.isfinite(values)]
    is_integer = len(measured) >= 20 and bool((measured == np.round(measured)).all())
    if not is_integer and np.abs(levels["median"].to_numpy()).max(initial=0) < 0.7:
        return "log2"
    informative = levels[levels["extent"] > 0]
    if is_integer and -2 <= measured.min() < 0 and measured.max() <= 2 and len(np.unique(measured)) >= 4:
        raise InputError(
            f"{source}: the values are whole numbers from -2 to 2, so they look like calls and not log2 ratios. "
            "Give the caller's log2 ratios, or `scale='log2'` to take these as they are."
        )
    if is_integer and measured.min() >= 0 and measured.max() > 2 and not (levels["extent"] == 2).any():
        raise InputError(f"{source}: the values are whole numbers, none below 0, so they may be copies. {_SCALE_HINT}")
    linear = (informative["lowest"] >= -0.5 * (informative["median"] > 1.5)) & (informative["median"] >= 0.7)
    is_complete = informative["extent"] == 2
    if not (linear & is_complete).any() and not (len(informative) and linear.all() and measured.min() >= 0):
        centre = informative.loc[is_complete, "median"].median() if is_complete.any() else 0
        if abs(centre) >= 0.7:
            raise InputError(f"{source}: the values centre on {centre:.2f}, and log2 ratios centre on 0. {_SCALE_HINT}")
        return "log2"
    medians = informative["median"]
    if not linear[is_complete].all():
        raise InputError(
            f"{source}: {(linear & is_complete).idxmax()} looks like copies or linear ratios, and "
            f"{(~linear & is_complete).idxmax()} like log2 ratios. Give each scale its own file, or `scale='log2'`."
        )
    if is_complete.any() and medians[is_complete].between(0.7, 1.35).all() and not is_integer:
        return "ratio"
    if (
        is_complete.any()
        and medians[is_complete].median() >= 1.7
        and medians[is_complete].max() <= 10
        and (is_integer or medians[is_complete].min() > 1.35)
    ):
        return "copies"
    raise InputError(f"{source}: the values centre on {medians.median():.2f} and none is far below 0. {_SCALE_HINT}")


def check_log2_scale(values: np.ndarray, source: str) -> str:
    """A warning where values that were taken as log2 ratios might be something else; otherwise empty.

    Raises ``InputError`` if the file name ``source`` says log10, since the values cannot confirm or refute that.
    """
    if re.search(r"(?i)(?<![a-z])log10(?!\d)", source):
        raise InputError(f"{source} is named log10, but its values may have been converted. {_SCALE_HINT}")
    measured = values[np.isfinite(values)]
    if measured.size and measured.min() >= 0 and np.median(measured) > 0.3:
        return "Warning: a file with no value below 0 was read as log2 ratios. For copies or ratios, give `scale`."
    if measured.any() and (measured == np.round(measured)).all():
        return "Warning: a file of whole numbers was read as log2 ratios. Calls from -2 to 2 are not log2 ratios."
    return ""


def convert_to_log2(values: np.ndarray, scale: str, source: str, *, probes: bool) -> tuple[np.ndarray, Counter[str]]:
    """Log2 ratios (copies against two), and counts of what was floored or dropped.

    A placeholder among probes becomes missing, so that it cannot pull a segment down. A whole segment of them may be a
    true homozygous deletion, so it is kept for ``apply_floor``.
    """
    counts = Counter[str]()
    if scale in ("ratio", "copies"):
        is_placeholder = (values <= -MISSING_CODE) | (values > 2**PLACEHOLDER)
        counts[_DROPPED] += int(is_placeholder.sum())
        values = np.where(is_placeholder, np.nan, values)
        if np.count_nonzero(values < 0) > 0.2 * np.count_nonzero(~np.isnan(values)):
            raise InputError(f"{source}: many values are negative, which {SCALES[scale]} cannot be. Check `scale`.")
        ratios = values / 2 if scale == "copies" else values
        empty = ratios <= 0 if probes and scale == "ratio" else np.zeros(ratios.shape, bool)
        counts["Left out {n} probe value{s} of zero or below, a placeholder for no signal."] += int(empty.sum())
        floored = int(((ratios < FLOOR_RATIO) & ~empty).sum())
        counts[_FLOORED] += floored
        return np.where(empty, np.nan, np.log2(np.maximum(ratios, FLOOR_RATIO)).round(DECIMALS)), counts
    if scale == "log10":
        values = (values.clip(-1e6, 1e6) * np.log2(10)).round(DECIMALS)
    is_placeholder = np.abs(values) > PLACEHOLDER
    if not is_placeholder.any():
        return values, counts
    is_deletion = (values < 0) & ((values > -MISSING_CODE) | np.isinf(values)) & (not probes)
    counts[_FLOORED] += int((is_deletion & np.isinf(values)).sum())
    counts[_DROPPED] += int((is_placeholder & ~is_deletion).sum())
    return np.where(is_placeholder & ~is_deletion, np.nan, np.where(np.isinf(values), FLOOR, values)), counts


def apply_floor(log2: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Raise values below ``FLOOR`` without changing the order of any two; and return a note if there are such values.

    A value d below -4 becomes FLOOR + s² / (d + s), where s = -4 - FLOOR. ``FLOOR`` itself stands for zero copies,
    and stays. Without a value below ``FLOOR`` nothing changes, so floored segments read back the same.
    """
    if not (log2 < FLOOR).any():
        return log2, []
    is_deep, span = (log2 < _COMPRESSION_LOG2) & (log2 != FLOOR), _COMPRESSION_LOG2 - FLOOR
    log2 = log2.copy()
    log2[is_deep] = (FLOOR + span**2 / (_COMPRESSION_LOG2 - log2[is_deep] + span)).round(DECIMALS)
    count = format_count(is_deep.sum(), "log2 ratio")
    return log2, [
        f"Compressed {count} below {_COMPRESSION_LOG2:g} into the range down to {FLOOR:.2f}, keeping their order."
    ]
