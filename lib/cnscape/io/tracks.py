"""Read and write ``entropy.tsv``."""

from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import sort_chromosomes
from cnscape.io.result_tables import LOCUS_COLUMNS, open_interval_table, validate_positions
from cnscape.io.write import write_table
from cnscape.recurrence.tracks import (
    TRACK_DECIMALS,
    TRACK_SCORES,
    Track,
    create_track,
    round_scores,
)


def read_track(path: str | Path, genome: Genome | None = None) -> Track:
    """A track in genome order. The file's header says which method wrote it."""
    table = open_interval_table(Path(path))
    if not all(map(table.find_column, (*LOCUS_COLUMNS, "entropy"))) or table.find_column("direction"):
        raise InputError(
            f"{path} is not an entropy track, which has the columns chrom, start, end and entropy. "
            "Make one with `scan()`.",
            source=path,
        )
    if not len(table):
        raise InputError(f"{path} has a header but no positions. Run `scan()` again.", source=path)
    if not table.ends_with_newline and table.read_columns(numbers=[len(table.names) - 1]).iloc[-1].isna().any():
        raise table.create_error(table.lines[-1], "the file is truncated in this row. Copy it again.")
    scores = [name for name in TRACK_SCORES if table.find_column(name)]
    chrom, *edges = map(table.require_column, LOCUS_COLUMNS)
    rows = table.read_columns(text=[chrom], whole=edges, numbers=map(table.require_column, scores))
    rows = validate_positions(rows.set_axis([*LOCUS_COLUMNS, *scores], axis=1), table, genome)
    chroms = list(genome.lengths) if genome else sort_chromosomes(rows["chrom"].unique())
    order = np.lexsort((rows["end"], rows["start"], pd.Index(chroms).get_indexer(rows["chrom"])))
    rows = rows.iloc[order].reset_index(drop=True)
    return create_track(rows)


def write_track(track: Track, path: Path) -> None:
    """Write ``chrom start end`` and the scores."""
    rows = round_scores(track.table).filter([*LOCUS_COLUMNS, *TRACK_SCORES])
    write_table(rows, path, float_format=f"%.{TRACK_DECIMALS}f")
