"""Simulated probes, in the layouts that instruments and other programs write."""

from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.io.write import write_table

_PROBES_PER_CONTROL = 200
_FEATURE_TYPES = {
    "FeatureNum": "integer",
    "ControlType": "integer",
    "ProbeName": "text",
    "SystematicName": "text",
    "LogRatio": "float",
}


def write_probes(probes: pd.DataFrame, path: Path) -> None:
    """Write a probe table: ``chrom position``, then a column a sample."""
    table = probes.drop(columns=["start", "end"])
    table.insert(1, "position", probes["start"] + 1)
    write_table(table, path)


def write_feature_extraction(probes: pd.DataFrame, sample: str, path: Path, *, rng: np.random.Generator) -> None:
    """Write one sample as Agilent Feature Extraction does: three blocks, log10 ratios, shuffled spots, controls."""
    measured = probes[["chrom", "start", "end", sample]].dropna()
    spots = [
        f"0\tSIM_{row}\tchr{chrom}:{start + 1:09d}-{end:09d}\t{log2 * np.log10(2):.4f}"
        for row, chrom, start, end, log2 in measured.itertuples()
    ]
    spots += ["1\tBrightCorner\tBrightCorner\t0.0000"] * (1 + len(spots) // _PROBES_PER_CONTROL)
    lines = [
        "TYPE\ttext\ttext",
        "FEPARAMS\tProtocol_Name\tFeatureExtractor_ArrayName",
        f"DATA\tSimulated by cnscape\t{sample}",
        "*",
        "TYPE\tinteger",
        "STATS\tTotalNumFeatures",
        f"DATA\t{len(spots)}",
        "*",
        "\t".join(["TYPE", *_FEATURE_TYPES.values()]),
        "\t".join(["FEATURES", *_FEATURE_TYPES]),
        *(f"DATA\t{number}\t{spots[spot]}" for number, spot in enumerate(rng.permutation(len(spots)), start=1)),
    ]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
