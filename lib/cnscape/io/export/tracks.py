"""Tracks for IGV and the UCSC Genome Browser: BED, bedGraph and SEG."""

import re
from pathlib import Path

from cnscape.genome.build import BUILDS
from cnscape.io.export.source import ExportSource, merge_equal_rows, split_region_genes, write_lines
from cnscape.io.seg import write_segments
from cnscape.recurrence.tracks import EvidenceTrack

_COLOURS = {"gain": "178,24,43", "loss": "33,102,172"}
_GREY = "107,107,107"


def write_tracks(source: ExportSource, directory: Path) -> None:
    """Write the regions, the scores and frequencies along the genome, and the tumours' segments."""
    build = f" db={source.genome.name}" if source.genome.name in BUILDS else ""
    lines = [f'track name="cnscape regions" description="Recurrent regions; the peak is thick" itemRgb=On{build}']
    regions = source.run.regions.assign(first_gene=[names[:1] for names in split_region_genes(source.run.regions)])
    for _, row in regions.sort_values(["chrom", "start", "region"]).iterrows():
        flags = [] if row["class"] == "somatic" else [row["class"]]
        name = re.sub(r"\s", "_", "|".join([row["region"], *row["first_gene"], *flags]))
        thick = [min(max(row[edge], row["start"]), row["end"]) for edge in ("peak_start", "peak_end")]
        cells = [f"chr{row['chrom']}", row["start"], row["end"], name, round(1000 * row["prevalence"]), ".", *thick]
        lines.append("\t".join(map(str, [*cells, _GREY if flags else _COLOURS[row["direction"]]])))
    write_lines(lines, directory / "regions.bed")
    scores = (
        {f"{side}_score": side for side in _COLOURS}
        if isinstance(source.run.track, EvidenceTrack)
        else {"entropy": "entropy"}
    )
    for name, column in (scores | {f"{side}_frequency": f"{side}_frequency" for side in _COLOURS}).items():
        colour = _COLOURS.get(name.split("_")[0], _GREY)
        header = f'track type=bedGraph name="cnscape {name.replace("_", " ")}" visibility=full color={colour}{build}'
        rows = merge_equal_rows(source.track[["chrom", "start", "end", column]].dropna().round(5))
        rows = rows.sort_values(["chrom", "start"])  # The order that bedGraphToBigWig needs.
        records = zip(*(rows[heading].tolist() for heading in rows), strict=True)
        body = (f"chr{chrom}\t{start}\t{end}\t{value:g}" for chrom, start, end, value in records)
        write_lines([header, *body], directory / f"{name}.bedgraph")
    write_segments(source.run.called_segments, directory / "tumours.seg")
