"""Segmental duplications from UCSC's genomicSuperDups table."""

from pathlib import Path

import pandas as pd

from cnscape.callbacks import Note, discard_note
from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import normalise_names, sort_by_position
from cnscape.io.own_outputs import reject_other_outputs
from cnscape.io.references import interval_tables
from cnscape.io.references.interval_tables import ColumnLayout
from cnscape.io.tables.text import read_table

SEGDUP_COLUMNS = ["chrom", "start", "end", "strand", "other_chrom", "other_start", "other_end"]


def read_segdups(path: str | Path, genome: Genome, *, note: Note = discard_note) -> pd.DataFrame:
    """``SEGDUP_COLUMNS``: an interval and its copy elsewhere, which is reversed where ``strand`` is ``-``."""
    reject_other_outputs(path, "reference")
    table = read_table(Path(path), is_header=interval_tables.is_interval_header)
    if table.has_header:
        text = {"strand": table.find_column("strand"), "other_chrom": table.require_column("otherChrom")}
        integers = {"other_start": table.require_column("otherStart"), "other_end": table.require_column("otherEnd")}
        layout = interval_tables.make_header_layout(table, text=text, integers=integers)
    elif (offset := interval_tables.find_bed_offset(table.first_row)) is not None and len(table.names) >= offset + 9:
        labels, copy = (
            {"strand": offset + 5, "other_chrom": offset + 6},
            {"other_start": offset + 7, "other_end": offset + 8},
        )
        layout = ColumnLayout("genomicSuperDups", offset, offset + 1, offset + 2, text=labels, integers=copy)
    else:
        raise InputError(f"{path} does not pair each duplication with its copy. Give UCSC's genomicSuperDups table.")
    rows, dropped = interval_tables.restrict_to_genome(
        interval_tables.read_intervals(table, layout), genome, table.source
    )
    # UCSC writes the minus strand of this table as an underscore in some builds.
    strand = pd.Series(rows.get("strand", "+"), rows.index).isin(["-", "_"]).map({True: "-", False: "+"})
    rows = rows.assign(strand=strand, other_chrom=normalise_names(rows["other_chrom"], genome))
    rows = rows[rows["other_chrom"].isin(genome.lengths) & (rows["other_end"] > rows["other_start"])]
    if rows.empty:
        raise InputError(f"{path} has no duplication with both copies in the genome. Give UCSC's genomicSuperDups.")
    build_warning = interval_tables.check_build(rows, genome, table.source)
    note(
        interval_tables.join_sentences(
            f"Read {len(rows):,} segmental duplications from {Path(path).name}.", dropped, build_warning
        )
    )
    return sort_by_position(rows[SEGDUP_COLUMNS].astype({"other_start": "int64", "other_end": "int64"}), genome)
