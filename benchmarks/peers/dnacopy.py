"""DNAcopy, the peer of `segment`, run through Rscript; and the scores by which the two are compared."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.io.simulated import write_probes

SCRIPT = Path(__file__).with_suffix(".R")
TOLERANCE = 2


def run_dnacopy(probes: pd.DataFrame, scratch: Path, *, seed: int = 1) -> tuple[pd.DataFrame, float]:
    """DNAcopy's segments (``sample chrom n_probes log2``), and its CPU seconds apart from reading and writing."""
    table, result = scratch / "dnacopy_probes.tsv", scratch / "dnacopy.seg"
    write_probes(probes, table)
    process = subprocess.run(["Rscript", SCRIPT, table, result, str(seed)], check=True, capture_output=True, text=True)
    return pd.read_csv(result, sep="\t", dtype={"sample": str, "chrom": str}), float(process.stdout)


def find_breakpoints(segments: pd.DataFrame) -> dict[tuple, np.ndarray]:
    """For each sample and chromosome, the number of probes before each change."""
    return {key: rows.cumsum().to_numpy()[:-1] for key, rows in segments.groupby(["sample", "chrom"])["n_probes"]}


def measure_agreement(actual: pd.DataFrame, expected: pd.DataFrame) -> dict[str, float]:
    """Precision, recall and F1 of breakpoints, matched one to one within two probes."""
    actual_points, expected_points = find_breakpoints(actual), find_breakpoints(expected)
    matched_count = 0
    for key in actual_points.keys() & expected_points.keys():
        unmatched = list(expected_points[key])
        for point in actual_points[key]:
            candidates = [other for other in unmatched if abs(other - point) <= TOLERANCE]
            if candidates:
                unmatched.remove(candidates[0])
                matched_count += 1
    actual_count, expected_count = (sum(map(len, points.values())) for points in (actual_points, expected_points))
    return {
        "found": actual_count,
        "expected": expected_count,
        "precision": matched_count / actual_count,
        "recall": matched_count / expected_count,
        "f1": 2 * matched_count / (actual_count + expected_count),
    }
