"""A cohort encoded for the report's browser; ``assets/browser/cohort.js`` decodes it."""

import base64
import gzip
import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_hex

from cnscape.plots import style
from cnscape.plots.cohort.calls import get_clinical_tracks
from cnscape.plots.panels import STAIN_COLOURS
from cnscape.plots.pixels import close_small_gaps
from cnscape.plots.region_text import describe_region
from cnscape.plots.scene import Scene
from cnscape.profiles.levels import LEVELS
from cnscape.results.report import MISSING_CALL

_COLOURS = style.DIRECTION_COLOURS | {
    "calls": {-2: style.LOSS, -1: style.SHALLOW_LOSS, 1: style.SHALLOW_GAIN, 2: style.GAIN},
    "log2": [to_hex(colour) for colour in style.LOG2_COLOURS(np.linspace(0, 1, 101))],
    "missing": style.MISSING, "ink": style.INK, "muted": style.MUTED,
    "groups": style.GROUP_COLOURS, "amounts": style.AMOUNT_ENDS,
}  # fmt: skip


def encode_scene(scene: Scene, thresholds: pd.DataFrame, gene_calls: Iterable[pd.DataFrame], aliases: bytes) -> str:
    """The browser's data as JSON, in which arrays are little-endian, gzipped and in base 64.

    Parameters
    ----------
    thresholds
        Each sample's log2 thresholds.
    gene_calls
        Blocks of genes by ``scene.samples``, with ``MISSING_CALL`` for NA.
    aliases
        The gzipped table ``alias gene``, with aliases in upper case.
    """
    window = scene.genome_window
    segments = window.project_intervals(scene.segments[["sample", "chrom", "start", "end", "log2"]])
    sample_indices = scene.samples.get_indexer(segments["sample"])
    order = np.lexsort((segments["left"], sample_indices))
    segments, sample_indices = segments.iloc[order], sample_indices[order]
    log2 = segments["log2"].to_numpy()
    deep_loss, loss, gain, high_gain = thresholds.loc[scene.samples, LEVELS].to_numpy().T[:, sample_indices]
    calls = (log2 >= gain).astype(np.int8) + (log2 >= high_gain) - (log2 <= loss) - (log2 <= deep_loss)

    bands, regions = window.project_intervals(scene.genome.cytobands), window.project_intervals(scene.peaks)
    bands = bands.assign(
        name=bands["chrom"] + bands["band"], colour=bands["stain"].map(STAIN_COLOURS).fillna(style.FAINT)
    )
    regions = regions.assign(name=regions["region"], facts=list(map(describe_region, regions.to_dict("records"))))
    region_calls = scene.calls.reindex(index=regions["region"], columns=scene.samples).fillna(MISSING_CALL)
    called_genes, encoded_gene_calls = _encode_calls(
        block[block.to_numpy().max(axis=1) != MISSING_CALL] for block in gene_calls
    )
    metadata = {
        "build": scene.genome.name,
        "samples": scene.samples.tolist(),
        "firstSegment": np.searchsorted(sample_indices, np.arange(len(scene.samples) + 1)).tolist(),
        "chromosomes": [
            {"name": name, "left": offset, "right": offset + window.lengths[name]}
            for name, offset in window.offsets.items()
        ],
        "bands": _convert_to_records(bands, "colour"),
        "regions": _convert_to_records(regions, "label", "gene", "direction", "somatic", "facts"),
        "clinical": [
            {"name": str(name), "values": json.loads(column.to_json(orient="values"))}
            for name, column in get_clinical_tracks(scene).items()
        ],
        "colours": _COLOURS,
    }
    return json.dumps({
        "metadata": encode_json(metadata | _list_genes(scene, called_genes)),
        "segments": {
            "intervals": _encode_intervals(segments), "log2": _encode_array(log2, "<f4"),
            "calls": _encode_array(calls, "i1"),
        },
        "aliases": base64.b64encode(aliases).decode(),
        "tracks": _encode_tracks(scene),
        "geneCalls": encoded_gene_calls,
        "regionCalls": _encode_calls([region_calls])[1],
    })  # fmt: skip


def encode_json(content: object) -> str:
    """``content`` as gzipped JSON in base 64."""
    return _encode_bytes(json.dumps(content, separators=(",", ":"), allow_nan=False).encode())


def _list_genes(scene: Scene, called_genes: list[str]) -> dict[str, Any]:
    columns = ["gene", "chrom", "start", "end", "coding"]
    genes = (pd.DataFrame(columns=columns) if scene.genes is None else scene.genes[columns]).rename(
        columns={"gene": "name"}
    )
    visible = scene.genome_window.project_intervals(genes)
    call_rows = {gene: index for index, gene in enumerate(called_genes)}
    excluded = genes[~genes["chrom"].isin(scene.genome_window.lengths)].rename(columns={"chrom": "chromosome"})
    return {
        "genes": {name: visible[name].tolist() for name in ("name", "left", "right", "coding")}
        | {"callRow": [call_rows.get(gene, -1) for gene in visible["name"].tolist()]},
        "excludedGenes": excluded[["name", "chromosome"]].to_dict("records"),
    }


def _encode_tracks(scene: Scene) -> list[dict[str, Any]]:
    """The lanes above the heatmap. Each series is a column, its label, a label for a phone and its colour."""

    def encode_track(kind: str, table: pd.DataFrame, *series: tuple[str, str, str, str]) -> dict[str, Any]:
        rows = close_small_gaps(scene.genome_window.project_intervals(table))
        encoded = [
            {"values": _encode_array(rows[column], "<f4"), "label": label, "shortLabel": short_label, "colour": colour}
            for column, label, short_label, colour in series
        ]
        return {"kind": kind, "intervals": _encode_intervals(rows), "series": encoded}

    if line := scene.scan.line:
        scan = encode_track("line", line.table, ("entropy", line.label, "Entropy", style.MUTED))
        tracks = [scan | {"threshold": line.threshold, "thresholdColour": style.GAIN}]
    else:
        sides = [
            (direction, f"{direction.capitalize()} score (bits)", direction.capitalize(), colour)
            for direction, colour in style.DIRECTION_COLOURS.items()
        ]
        tracks = [encode_track("mirrored", scene.scan.mirrored.table, *sides)]
    if scene.loh is not None:
        percentages = scene.loh.assign(**{column: 100 * scene.loh[column] for column in style.LOH_SERIES})
        loh = [(column, f"{label} (%)", short, colour) for column, (label, short, colour) in style.LOH_SERIES.items()]
        tracks.append(encode_track("frequency", percentages, *loh))
    return tracks


def _encode_calls(blocks: Iterable[pd.DataFrame]) -> tuple[list[str], Mapping[str, Any]]:
    """The names of the rows, and each row's differences from the one before; neighbouring genes rarely differ."""
    names: list[str] = []
    changes, previous = [np.empty((3, 0), np.int32)], np.zeros((1, 1), np.int8)
    for block in filter(len, blocks):
        calls = np.ascontiguousarray(block.to_numpy(np.int8))
        rows, samples = np.vstack([calls[:1] != previous, calls[1:] != calls[:-1]]).nonzero()
        changes.append(np.array([len(names) + rows, samples, calls[rows, samples]], np.int32))
        names += block.index.tolist()
        previous = calls[-1:]
    rows, samples, calls = np.hstack(changes)
    return names, {
        "rowEnds": _encode_array(np.searchsorted(rows, np.arange(len(names)), side="right"), "<u4"),
        "samples": _encode_array(samples, "<u4"),
        "calls": _encode_array(calls, "i1"),
        "missing": MISSING_CALL,
    }


def _encode_intervals(intervals: pd.DataFrame) -> str:
    """The gap before each interval, then each length: mostly small or equal numbers, which compress well."""
    left, right = intervals["left"].to_numpy(), intervals["right"].to_numpy()
    return _encode_array(np.r_[left - np.r_[0, right][:-1], right - left], "<f8")


def _encode_array(values: np.ndarray | pd.Series, dtype: str) -> str:
    return _encode_bytes(np.asarray(values, dtype).tobytes())


def _encode_bytes(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 3, mtime=0)).decode()


def _convert_to_records(intervals: pd.DataFrame, *columns: str) -> list[dict[Any, Any]]:
    return list(intervals[["name", "left", "right", *columns]].to_dict("records"))
