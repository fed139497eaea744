"""The findings of ``import``."""

from cnscape.results.base import Description
from cnscape.results.import_cohort import ImportResult


def describe_import(result: ImportResult) -> Description:
    """State the size and the genome of the cohort."""
    return Description((f"Wrote {len(result.cohort.segments):,} segments on {result.cohort.genome.name}.",))
