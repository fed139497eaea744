"""The segments of all of a cohort's files in one frame. Probes are segmented one file at a time."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from cnscape.callbacks import Progress
from cnscape.errors import InputError
from cnscape.io import limits
from cnscape.io.copy_number.consistency import compare_amplitudes, validate_gaps
from cnscape.io.copy_number.measurements import Measurements
from cnscape.io.copy_number.probes import sort_probes
from cnscape.io.copy_number.reader import ProfileReader
from cnscape.io.limits import validate_size
from cnscape.profiles.centre import DECIMALS
from cnscape.profiles.sample_selection import parse_sample_ids


def collect_segments(files: Iterable[Measurements], reader: ProfileReader, progress: Progress | None) -> pd.DataFrame:
    """Concatenate the segments of ``files``, which ``reader`` yields. ``sample`` and ``chrom`` are categorical."""
    labels: dict[str, dict[str, int]] = {"sample": {}, "chrom": {}}
    parts, row_count = [], 0
    for data in files:
        if data.is_probes:
            _segment_probes(data, reader, progress if len(data.samples) > 1 else None)
        part = data.rows | {"log2": data.values[:, 0]}
        for name, names in (("sample", data.samples), ("chrom", data.chroms)):
            codes = [labels[name].setdefault(label, len(labels[name])) for label in names]
            part[name] = np.array(codes, np.int32)[part[name]]
        parts.append(part)
        row_count += len(data.values)
        validate_size(reader.source, row_count, limits.MAX_ROWS, "segments in all")
    columns = {
        name: np.concatenate([part[name] if name in part else np.full(len(part["end"]), np.nan) for part in parts])
        for name in dict.fromkeys(["n_probes", *(name for part in parts for name in part)])
    }
    categories = {
        name: pd.Categorical.from_codes(columns[name], pd.Index(list(labels[name]), dtype=str)) for name in labels
    }
    segments = pd.DataFrame({**columns, **categories}, copy=False)
    if len(parts) > 1 and not reader.is_focal:
        _compare_files(segments, reader)
    return segments


def _compare_files(segments: pd.DataFrame, reader: ProfileReader) -> None:
    """Check that gaps and amplitudes mean the same in all files."""
    sources, facts = pd.Series(reader.get_sources()), reader.facts
    if reader.options.gaps == "auto":
        validate_gaps(
            segments, sources[[not facts[sample]["calls_only"] for sample in sources.index]], reader.karyotype
        )
    # Normals are flat, and copies are free of the normal cells that compress log2 ratios.
    is_comparable = [
        facts[sample].get("role", role) == "tumour"
        and facts[sample]["scale"] != "copies"
        and not facts[sample]["calls_only"]
        for sample, role in parse_sample_ids(sources.index)["role"].items()
    ]
    reader.tally.update(compare_amplitudes(segments, sources[is_comparable]))


def _segment_probes(data: Measurements, reader: ProfileReader, progress: Progress | None) -> None:
    """Replace the probes of ``data`` by their segments, and record each sample's noise in ``reader``."""
    from cnscape.profiles.cbs.segment import segment_probes  # Imports numba, which segment files do not need.

    options, probes = reader.options, sort_probes(data, reader)
    if probes.empty:
        raise InputError(f"{data.source}: no probe has both a position and a value. Check that it is the right file.")
    segments, noise = segment_probes(
        probes, alpha=options.alpha, smooth=options.smooth, threads=options.threads, progress=progress
    )
    for sample, value in noise.round(DECIMALS).items():
        reader.facts[str(sample)]["noise"] = value
    reader.tally["Segmented the probes of {n} sample{s} by circular binary segmentation."] += len(data.samples)
    chroms, names = pd.factorize(segments["chrom"])
    data.rows = {name: segments[name].to_numpy() for name in ("start", "end")} | {
        "sample": pd.Index(data.samples).get_indexer(pd.Index(segments["sample"])),
        "chrom": chroms,
        "n_probes": segments["n_probes"].to_numpy(float),
        "line": np.zeros(len(segments), np.int64),
    }
    data.values, data.chroms, data.is_probes = segments[["log2"]].round(DECIMALS).to_numpy(), list(names), False
