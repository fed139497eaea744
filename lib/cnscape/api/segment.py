"""Segmentation of probe files, without the cleaning that belongs to a cohort."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cnscape.api.output import write_files
from cnscape.callbacks import Progress
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError, validate_range
from cnscape.io.copy_number.inputs import Sources
from cnscape.io.copy_number.measurements import Measurements
from cnscape.io.copy_number.reader import ProfileReader, ReadOptions
from cnscape.io.copy_number.segments import collect_segments
from cnscape.io.identity import identify_inputs
from cnscape.io.seg import build_seg_table, write_seg_table
from cnscape.profiles.cohort import SEGMENT_COLUMNS
from cnscape.profiles.ids import format_count, format_ids
from cnscape.results.segment import SegmentationResult


def segment_samples(
    files: Sources,
    *,
    alpha: float | None = None,
    smooth: bool | None = None,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> SegmentationResult:
    """Segment probes by circular binary segmentation, one file at a time. X and Y are kept and nothing is centred.

    Parameters
    ----------
    files, options
        Probe or bin files, and how to read them. A build is checked if given, but not required.
    alpha, smooth
        The significance level of each split, and whether to smooth outliers first; by default those of ``options``.
    """
    validate_range("alpha", alpha, 0.0001, 0.2)
    options = options or ReadOptions()
    options = replace(options, alpha=alpha or options.alpha, smooth=options.smooth if smooth is None else smooth)
    reader, log = ProfileReader(files, options, prefer_bins=True), DiagnosticLog()
    segments = collect_segments(_require_probes(reader.read_files(progress)), reader, progress)[SEGMENT_COLUMNS]
    noise = reader.collect_facts()[0]["noise"]
    segments = segments.astype({"sample": str, "chrom": str}).join(noise, on="sample")
    segments = segments.sort_values("sample", kind="stable", ignore_index=True)
    log.add(*reader.format_notes(), *([reader.resolve_genome()[1]] if options.genome else []))
    if len(empty := noise.index.difference(segments["sample"].unique())):
        log.add(f"Left out {format_ids(empty, 20)}: no probe has a value.")
    counts = format_count(len(segments), "segment"), format_count(len(noise) - len(empty), "sample")
    log.add(f"Found {' in '.join(counts)}; the median noise is {noise.median():.3f}.")
    return SegmentationResult(segments=segments, diagnostics=log.entries, inputs=identify_inputs(files=files))


def _require_probes(files: Iterator[Measurements]) -> Iterator[Measurements]:
    for data in files:
        if not data.is_probes:
            raise InputError(f"{data.source} already holds segments. Give it to `import()` or `run()`.")
        yield data


def write_segmentation(result: SegmentationResult, path: str | Path) -> None:
    """Write ``result`` as a SEG file with the further column ``noise``."""
    write_seg_table(build_seg_table(result.segments).assign(noise=result.segments["noise"]), Path(path))


@write_files.register
def _write_directory(result: SegmentationResult, directory: Path) -> None:
    write_segmentation(result, directory / "cohort.seg")
