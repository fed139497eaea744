"""The simulation study of Freire et al. (2008, Figure 1), for both methods and on three backgrounds."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from cnscape.callbacks import Progress
from cnscape.errors import InputError
from cnscape.genome.auc import compute_auc
from cnscape.genome.build import Genome
from cnscape.profiles.values import summarise_intervals
from cnscape.recurrence.calibrated import baseline as calibrated_baseline
from cnscape.recurrence.calibrated import scan as calibrated_scan
from cnscape.recurrence.published import baseline as published_baseline
from cnscape.recurrence.published import scan as published_scan

BACKGROUNDS = ("quiet", "shuffled", "intact")
BIN_BP = 1_000_000
QUIET_SD = 0.05
_PLANT_EVERY = 20


def run_study(
    tumours: pd.DataFrame,
    genome: Genome,
    *,
    amplitudes: Sequence[float],
    prevalences: Sequence[float],
    rng: np.random.Generator,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """``background method amplitude prevalence auc``: how well each scan separates planted gains from other positions.

    The tumours' segments are averaged in 1 Mb bins, and every twentieth bin is raised by the amplitude in a random
    fraction of them. The background is the tumours ``intact``, their values ``shuffled`` over tumours and bins as in
    the paper, or ``quiet``: normal noise of SD 0.05.
    """
    starts = [(chrom, bp) for chrom in genome.autosomes for bp in range(0, genome.lengths[chrom] - BIN_BP, BIN_BP)]
    bins = pd.DataFrame(starts, columns=["chrom", "start"]).assign(end=lambda rows: rows["start"] + BIN_BP)
    intact = summarise_intervals(tumours, bins)
    measured = intact.notna().mean(axis=1) >= 0.9
    bins, values = bins[measured].reset_index(drop=True), intact[measured].fillna(0).to_numpy().round(4)
    if len(bins) < 5 * _PLANT_EVERY:
        raise InputError(
            f"The study needs {5 * _PLANT_EVERY} Mb that nine tumours in ten measure; these have {len(bins)}."
        )
    planted = np.arange(len(bins)) % _PLANT_EVERY == _PLANT_EVERY // 2
    cases, rows = list(product(BACKGROUNDS, amplitudes, prevalences)), []
    for background, amplitude, prevalence in progress(cases, "Simulating") if progress else cases:
        log2 = _build_background(background, values, rng)
        carriers = np.arange(log2.shape[1]) < round(prevalence * log2.shape[1])
        log2[planted] += amplitude * rng.permuted(np.tile(carriers, (planted.sum(), 1)), axis=1)
        for method, score in _score_bins(_convert_to_segments(log2, bins), bins, genome).items():
            rows.append((background, method, amplitude, prevalence, round(compute_auc(score, planted), 3)))
    return pd.DataFrame(rows, columns=["background", "method", "amplitude", "prevalence", "auc"])


def _build_background(name: str, values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    if name == "quiet":
        return rng.normal(0, QUIET_SD, values.shape).round(4)
    return rng.permuted(values, axis=None) if name == "shuffled" else values.copy()


def _convert_to_segments(log2: np.ndarray, bins: pd.DataFrame) -> pd.DataFrame:
    """Runs of bins with one value, from bins by tumours."""
    is_start = np.diff(log2.T, prepend=np.nan) != 0
    is_start |= bins["chrom"].ne(bins["chrom"].shift()).to_numpy(bool)
    tumour, first = np.nonzero(is_start)
    last = np.roll(first - 1, -1)  # A tumour's first bin is 0, which makes its predecessor's last -1.
    names = pd.array([f"{index:06d}" for index in range(log2.shape[1])], dtype="str")
    return pd.DataFrame(
        {
            "sample": names.take(tumour),
            "chrom": bins["chrom"].array.take(first),
            "start": bins["start"].to_numpy()[first],
            "end": bins["end"].to_numpy()[last],
            "n_probes": np.nan,
            "log2": log2[first, tumour],
        }
    )


def _score_bins(segments: pd.DataFrame, bins: pd.DataFrame, genome: Genome) -> dict[str, np.ndarray]:
    """Each method's mean score in each bin, with its default settings; higher is more like a recurrent gain."""
    published = published_baseline.remove_baseline(published_scan.scan(segments, genome))
    calibrated = calibrated_scan.scan(calibrated_baseline.remove_baseline(segments, genome), genome)

    def average_by_bin(track: pd.DataFrame, column: str) -> np.ndarray:
        track = track.dropna(subset=column).assign(sample="")
        return np.asarray(summarise_intervals(track, bins, column=column, samples=[""])[""].fillna(0).to_numpy())

    return {"published": -average_by_bin(published, "entropy"), "calibrated": average_by_bin(calibrated, "gain")}
