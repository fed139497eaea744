"""The findings and methods of an oncoprint."""

from collections.abc import Iterator

import pandas as pd

from cnscape.profiles.ids import format_count, format_ids
from cnscape.results.base import Description
from cnscape.results.oncoprint import OncoprintResult

_MAX_NAMED_COUNT = 5


def describe_oncoprint(result: OncoprintResult) -> Description:
    """Describe the most frequently altered genes and pathways."""
    has_mutations = result.sequenced_count is not None
    methods = "A gene was counted as altered by an amplification (a call of 2)"
    if has_mutations:
        second_hit = "LOH or, where alleles are unknown, a shallow loss" if result.has_alleles else "a shallow loss"
        methods += (
            ", a deep deletion (−2) or a protein-altering somatic mutation, among the sequenced tumours in which its "
            "copy number was measured. Mutations were not filtered for oncogenicity. Biallelic loss is a deep deletion "
            f"or, outside oncogenes, a mutation with {second_hit}."
        )
    else:
        methods += " or a deep deletion (−2), among the tumours in which its copy number was measured."
    methods += (
        f" A {'pathway (Sanchez-Vega et al. 2018)' if result.has_default_pathways else 'gene set'} was counted as "
        "altered if any of its genes was, leaving out deletions of oncogenes and amplifications of tumour suppressors."
    )
    return Description(tuple(_describe_frequencies(result)), methods)


def _describe_frequencies(result: OncoprintResult) -> Iterator[str]:
    tumours = format_count(result.alterations.shape[1] - 1, "tumour")
    if result.sequenced_count is None:
        yield f"Alterations are amplifications and deep deletions in {tumours}; no mutations were given."
    else:
        yield f"Of {tumours}, {result.sequenced_count:,} were sequenced, and only those count in the fractions altered."
    for noun, table in (("genes", result.gene_frequencies), ("pathways", result.pathways)):
        yield f"The most often altered {noun}: {_format_leaders(table) or 'none is altered'}."
    genes = result.gene_frequencies
    biallelic = genes[genes["biallelic_count"].fillna(0) > 0].sort_values(
        "biallelic_count", ascending=False, kind="stable"
    )
    if result.sequenced_count is not None and len(biallelic):
        counts = (f"{row.gene} ({row.biallelic_count:,} of {row.biallelic_total:,})" for row in biallelic.itertuples())
        yield f"Biallelic loss is seen in {format_ids(counts, _MAX_NAMED_COUNT)}."


def _format_leaders(table: pd.DataFrame) -> str:
    leaders = table[table["altered_fraction"] > 0].nlargest(_MAX_NAMED_COUNT, "altered_fraction")
    return ", ".join(
        f"{row[1]} in {row.altered_fraction:.0%} ({row.altered_count:,} of {row.altered_total:,})"
        for row in leaders.itertuples()
    )
