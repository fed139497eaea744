"""Regions as BED, for genome browsers."""

from pathlib import Path

import pandas as pd


def write_regions_bed(regions: pd.DataFrame, path: Path) -> None:
    """Write ``chrom start end name``: 0-based, ``chr`` names, no header. The name is ``region|direction|class``."""
    names = (regions["region"] + "|" + regions["direction"] + "|" + regions["class"]).str.replace(
        r"\s", "_", regex=True
    )
    rows = zip(regions["chrom"], regions["start"], regions["end"], names, strict=True)
    path.write_text("".join(f"chr{chrom}\t{start}\t{end}\t{name}\n" for chrom, start, end, name in rows), "utf-8")
