"""Writing SEG files."""

from pathlib import Path

import pandas as pd

from cnscape.io.write import write_table
from cnscape.profiles.cohort import ALLELE_COLUMNS, Cohort
from cnscape.profiles.sample_selection import parse_sample_ids


def build_seg_table(segments: pd.DataFrame) -> pd.DataFrame:
    """Return the six standard columns, 1-based and inclusive."""
    return pd.DataFrame(
        {
            "ID": segments["sample"],
            "chrom": segments["chrom"],
            "loc.start": segments["start"] + 1,
            "loc.end": segments["end"],
            "num.mark": segments["n_probes"].round().astype("Int64"),
            "seg.mean": segments["log2"] + 0.0,
        }
    )


def write_seg_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write a ``build_seg_table``. IGV draws the last column, so ``seg.mean`` is repeated after any that were added."""
    if table.columns[-1] != "seg.mean":
        table = table.assign(log2=table["seg.mean"])
    write_table(table, Path(path), float_format=None)


def write_segments(segments: pd.DataFrame, path: str | Path) -> None:
    """Write the six standard columns only."""
    write_seg_table(build_seg_table(segments), path)


def write_cohort(cohort: Cohort, path: str | Path) -> None:
    """Write a cohort's segments, plain or focal, so that reading the file gives the same cohort.

    Further columns follow the standard six only if they hold information that the six cannot.
    """
    segments = cohort.segments
    table = build_seg_table(segments).join(segments.filter(["baseline", *ALLELE_COLUMNS]) + 0.0)  # No -0.0.
    samples = cohort.samples.set_index("sample")
    samples = samples[samples.index.isin(segments["sample"].unique())]
    facts = samples.filter(["purity", "ploidy", "noise", "neutral_copies"]).dropna(axis=1, how="all")
    if (segments["chrom"] == "X").any():
        facts["sex"] = samples["sex"].astype("str").fillna("unknown")
    for name, by_id in parse_sample_ids(samples.index).items():
        if (samples[name] != by_id).any():
            facts[name] = samples[name]
    if (samples["scale"] == "copies").any():
        facts["source_scale"] = samples["scale"]
    # One file for all samples, or one for each, defines no batches.
    if 1 < samples["source"].nunique() < len(samples):
        facts["source"] = samples["source"]
    write_seg_table(table.join(facts, on="ID"), path)
