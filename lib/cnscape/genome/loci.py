"""Intervals as text."""


def format_locus(chrom: str, start: float, end: float) -> str:
    """A 0-based interval in a genome browser's 1-based notation, as ``chr7:1,001–2,000``."""
    return f"chr{chrom}:{start + 1:,.0f}–{end:,.0f}"
