"""What is planted in a simulated cohort."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import Genome

SUBTYPES = ("A", "B")
TRUTH_COLUMNS = ["name", "kind", "chrom", "start", "end", "direction", "subtype", "prevalence"]
_INHERITED_FLANK_BP = 50_000


def plan_truth(
    genome: Genome,
    genes: pd.DataFrame,
    *,
    gains: Sequence[str] = (),
    losses: Sequence[str] = (),
    inherited: Sequence[str] = (),
    loh: Sequence[str] = (),
    prevalence: float = 0.4,
) -> pd.DataFrame:
    """The events to plant, as ``TRUTH_COLUMNS``. With none, the cohort is a null.

    Parameters
    ----------
    gains, losses
        Gene symbols (kind ``driver``) or arms such as ``20q`` (kind ``arm``). In each list they favour subtypes A
        and B in turn.
    inherited
        Genes that lie in an inherited deletion (kind ``inherited``), which favours no subtype.
    loh
        Genes or arms with copy-neutral loss of heterozygosity (kind ``loh``, direction ``neutral``).
    """
    arms = genome.list_arms().rename(columns={"arm": "name"}).assign(kind="arm")
    loci = pd.concat([arms, genes.rename(columns={"gene": "name"}).assign(kind="driver")])
    loci = loci.loc[loci["chrom"].isin(genome.autosomes), TRUTH_COLUMNS[:5]]
    rows = [
        _find_locus(loci, name) | {"direction": direction, "subtype": SUBTYPES[index % 2]}
        for direction, names in (("gain", gains), ("loss", losses))
        for index, name in enumerate(names)
    ]
    for name in inherited:
        gene = _find_locus(loci[loci["kind"] == "driver"], name)
        span = {"start": max(0, gene["start"] - _INHERITED_FLANK_BP), "end": gene["end"] + _INHERITED_FLANK_BP}
        rows.append(gene | span | {"kind": "inherited", "direction": "loss", "subtype": None})
    for index, name in enumerate(loh):
        rows.append(_find_locus(loci, name) | {"kind": "loh", "direction": "neutral", "subtype": SUBTYPES[index % 2]})
    truth = pd.DataFrame(rows, columns=TRUTH_COLUMNS).assign(prevalence=prevalence)
    for name in truth.loc[truth["name"].duplicated(), "name"]:
        raise InputError(f"{name} is planted twice. Name each gene or arm once.")
    return truth


def _find_locus(loci: pd.DataFrame, name: str) -> dict[str, Any]:
    matches = loci[loci["name"].str.casefold() == name.casefold()]
    if matches.empty:
        raise InputError(
            f"Cannot plant an event at {name}: the autosomes have no such gene or arm. Check the spelling, or name "
            "other loci with `gains`, `losses`, `inherited` and `loh`."
        )
    return dict(matches.iloc[0])
