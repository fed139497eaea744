"""Verify from their content that tables come from the same run."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.profiles.ids import format_count, format_ids
from cnscape.profiles.levels import SIGNS

_PREVALENCE_TOLERANCE = 1e-5  # regions.tsv has six significant digits.


def validate_region_calls(
    regions: pd.DataFrame, calls: pd.DataFrame, *, source: str, is_complete: bool = False
) -> None:
    """Raise ``InputError`` unless each row of ``calls`` agrees with its row of ``regions``.

    Every run names its regions ``gain_1``, ``loss_1`` and so on, so equal names prove nothing. The direction, the
    carrier count and the prevalence of each region are therefore recomputed from its calls.

    Parameters
    ----------
    regions
        With a column ``region``. Of ``direction``, ``n_carriers`` and ``prevalence``, those present are compared.
    calls
        Regions by samples. Rows may have been removed, but not samples.
    source
        The names of the two tables, for the message.
    is_complete
        Whether ``calls`` must have a row for every region.
    """
    remedy = "Give both as one run wrote them, with all their samples."
    if len(absent := calls.index.difference(regions["region"])):
        raise InputError(f"{source} do not belong together: the regions lack {format_ids(absent)}. {remedy}")
    if is_complete and len(absent := pd.Index(regions["region"]).difference(calls.index)):
        raise InputError(f"{source} do not belong together: the calls lack {format_ids(absent)}. {remedy}")
    stated = regions.set_index("region").loc[calls.index]
    carrier_count, measured_count = (calls.abs() > 0).sum(axis=1), calls.count(axis=1)
    differs = pd.Series(False, calls.index)
    for column, computed in (("n_carriers", carrier_count), ("prevalence", carrier_count / measured_count.clip(1))):
        if column in stated:
            differs |= np.abs(pd.to_numeric(stated[column], errors="coerce") - computed) > _PREVALENCE_TOLERANCE
    if "direction" in stated:
        differs |= (calls.mul(stated["direction"].map(SIGNS), axis=0) < 0).any(axis=1)
    if differs.any():
        name = differs.idxmax()
        listed = stated.loc[name].filter(["direction", "n_carriers", "prevalence"])
        raise InputError(
            f"{source} do not belong together: they disagree on {format_count(int(differs.sum()), 'region')}. "
            f"The calls of {name} give {carrier_count[name]:,} carriers of {measured_count[name]:,} tumours, and its "
            f"row has {', '.join(f'{column} {value}' for column, value in listed.items())}. {remedy}"
        )


def validate_same_samples(first: Iterable[str], second: Iterable[str], *, source: str) -> None:
    """Raise ``InputError`` unless two tables, named in ``source``, hold the same samples."""
    if unshared := sorted(set(first) ^ set(second)):
        raise InputError(
            f"{source} do not belong together: only one of them has {format_ids(unshared, 3)}. Take both from one run."
        )


def validate_region_genes(regions: pd.DataFrame, matrix: pd.DataFrame, *, source: str) -> None:
    """Raise ``InputError`` unless a genes-by-samples ``matrix`` can be of the cohort in which ``regions`` were found.

    Half of a region's carriers reach its ``amplitude``. A gene's window dilutes that, so the matrix must show half the
    amplitude, at the first gene, in a quarter of the prevalence, for at least half of the regions.
    """
    stated = regions.reindex(columns=["genes", "direction", "amplitude", "prevalence", "n_carriers"])
    measured_count = (stated["n_carriers"] / stated["prevalence"]).max()
    stated["gene"] = stated["genes"].astype("str").str.split(",").str[0]
    stated = stated[stated["gene"].isin(matrix.index)].dropna(subset=["direction", "amplitude", "prevalence"])
    values = matrix.loc[stated["gene"]].set_axis(stated.index).mul(stated["direction"].map(SIGNS), axis=0)
    fractions = values.ge((stated["amplitude"].abs() / 2).clip(upper=1), axis=0).mean(axis=1)
    if measured_count > matrix.shape[1] + 0.5 or (fractions < stated["prevalence"] / 4).sum() > len(stated) / 2:
        raise InputError(
            f"{source} do not belong together: the carriers that the regions list are not among the matrix's "
            f"{matrix.shape[1]:,} samples. Give both as one run wrote them, with all their samples."
        )
