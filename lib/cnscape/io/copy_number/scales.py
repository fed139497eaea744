"""Conversion of one file's values to log2 ratios."""

from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.medians import compute_weighted_medians
from cnscape.io.copy_number.measurements import Measurements
from cnscape.profiles.centre import MIN_COVERAGE
from cnscape.profiles.scale import MISSING_CODE, SCALES, check_log2_scale, convert_to_log2, infer_scale

_MIN_INFORMATIVE_COVERAGE = 0.015  # A fraction of the autosomes, about the smallest chromosome.
_MAX_VARIANT_BP = 1_000  # A row without a value that is no longer than this is a mutation.
_LEVEL_COLUMNS = pd.Index(["median", "lowest", "extent"], object)


def convert_values(data: Measurements, stated_scale: str | None, genome: Genome, *, gaps: str) -> None:
    """Convert ``data.values`` to log2 ratios from the stated, the caller's or the inferred scale, in this order."""
    scale = "log2" if data.is_focal else stated_scale or data.scale
    if scale == "ratio" and not stated_scale and (data.values < 0).any() and abs(np.nanmedian(data.values)) < 0.3:
        scale = None  # Some callers head log2 ratios "ratio".
    if scale is None:
        is_log2 = _is_mostly_near_zero(data, genome)  # Saves a tenth of the time to read a file for each sample.
        scale = "log2" if is_log2 else infer_scale(data.values, _summarise_levels(data, genome), data.source)
        if scale == "log2" and (warning := check_log2_scale(data.values, PurePosixPath(data.source).name)):
            data.tally[warning] = 1
    if not data.is_focal:
        data.values, tally = convert_to_log2(data.values, scale, data.source, probes=data.is_probes)
        data.tally.update(tally)
    if data.is_probes and scale == "copies":
        _merge_equal_copies(data)
    keep = np.isfinite(data.values).any(axis=1)
    if not data.is_probes and (gaps == "neutral" or (gaps == "auto" and data.calls_only)):
        # Without these rows their bases would become neutral. A sample's only row declares that it has no events.
        samples, lengths = data.rows["sample"], data.rows["end"] - data.rows["start"]
        is_unmeasured = ~keep & (lengths > _MAX_VARIANT_BP) & (np.bincount(samples)[samples] > 1)
        data.tally["Warning: counted {n} row{s} with no value as not measured."] += int(is_unmeasured.sum())
        keep |= is_unmeasured
    data.filter_rows(keep, "Left out {n} row{s} with no value.")
    data.scale = scale
    data.layout += f": {SCALES[scale]}" + ", converted to log2 ratios" * (scale != "log2")


def _merge_equal_copies(data: Measurements) -> None:
    """Turn genes or bins that repeat the copies of their segment into these segments. Noisy copies stay probes."""
    order = np.lexsort((data.rows["start"], data.rows["chrom"]))
    chrom, start, end = (data.rows[name][order] for name in ("chrom", "start", "end"))
    values = data.values[order].T
    is_first = np.ones(values.shape, bool)
    is_first[:, 1:] = (values[:, 1:] != values[:, :-1]) | (chrom[1:] != chrom[:-1])
    measured = np.isfinite(values)
    if not measured.any() or not (data.is_gene_level or is_first[measured].mean() <= 0.5):
        return
    firsts = np.flatnonzero(is_first)
    samples, rows = np.divmod(firsts, len(order))
    data.rows = {"sample": samples, "chrom": chrom[rows], "start": start[rows], "line": np.zeros_like(rows)}
    data.rows["end"] = np.maximum.reduceat(np.tile(end, len(values)), firsts)
    data.rows["n_probes"] = np.diff(firsts, append=values.size).astype(float)
    data.values, data.is_probes = values[samples, rows][:, None], False
    data.tally["Merged genes or bins with equal copies into segments in {n} sample{s}."] += len(values)


def _is_mostly_near_zero(data: Measurements, genome: Genome) -> bool:
    """Whether one sample's segments have fractional values within ±0.5 over most autosomal bases, as only log2 has."""
    if data.is_probes or len(data.samples) != 1:
        return False
    lengths = (data.rows["end"] - data.rows["start"]) * data.select_chromosomes(genome.autosomes)
    distances = np.abs(data.values[:, 0])
    return bool(2 * lengths[(distances > 0) & (distances < 0.5)].sum() > lengths.sum())


def _summarise_levels(data: Measurements, genome: Genome) -> pd.DataFrame:
    """Return the autosomal ``median``, ``lowest`` value and ``extent`` of each sample, for ``infer_scale``."""
    autosomal = data.select_chromosomes(genome.autosomes)
    if data.is_probes:
        probes = pd.DataFrame(data.values[autosomal], columns=data.samples).where(lambda v: v > -MISSING_CODE)
        extent = np.digitize(probes.count(), [20, 200])
        return pd.DataFrame({"median": probes.median(), "lowest": probes.min(), "extent": extent})
    selected = autosomal & (data.values[:, 0] > -MISSING_CODE)
    values, codes, count = data.values[selected, 0], data.rows["sample"][selected], len(data.samples)
    lengths = (data.rows["end"] - data.rows["start"])[selected]
    coverage = np.bincount(codes, lengths, count) / max(1, sum(genome.lengths[chrom] for chrom in genome.autosomes))
    lowest = np.full(count, np.inf)
    np.minimum.at(lowest, codes, values)
    medians = compute_weighted_medians(values, lengths, codes, count)
    extent = np.digitize(coverage, [_MIN_INFORMATIVE_COVERAGE, MIN_COVERAGE])
    return pd.DataFrame(np.column_stack([medians, lowest, extent]), pd.Index(data.samples, object), _LEVEL_COLUMNS)
