"""A genome from plain files: chromosome sizes, bands, or both."""

from pathlib import Path

import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import BAND_COLUMNS, BUILDS, Genome
from cnscape.genome.build_check import make_reference_error
from cnscape.genome.chromosomes import is_main_chromosome, normalise_name, sort_by_position, sort_chromosomes
from cnscape.genome.cytobands import compute_chromosome_lengths
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.own_outputs import reject_other_outputs
from cnscape.io.references import interval_tables
from cnscape.io.references.interval_tables import ColumnLayout
from cnscape.io.tables.table import normalise_heading
from cnscape.io.tables.text import read_table

_LENGTH = ("size", "length", "chromSize", "seqlengths", "bp")


def read_genome(
    *, build: str | None = None, cytobands: str | Path | None = None, chrom_sizes: str | Path | None = None
) -> Genome:
    """The genome that these describe; all that are given must agree.

    Files with the lengths of a built-in build are that build, so that its genes and bands need not be given.
    """
    genome = load_builtin_genome(build) if build else None
    if chrom_sizes:
        genome = _match_genome(read_chrom_sizes(Path(chrom_sizes)), genome, str(chrom_sizes))
    if cytobands:
        bands = read_cytobands(Path(cytobands), genome)
        genome = genome or _match_genome(compute_chromosome_lengths(bands), None, str(cytobands))
        return Genome(genome.name, genome.lengths, bands[bands["band"] != ""].reset_index(drop=True))
    if genome is None:
        raise InputError("A genome needs a build, a file of chromosome sizes or a file of bands. Give one.")
    return genome


def read_chrom_sizes(path: Path) -> dict[str, int]:
    """Lengths of the main chromosomes in karyotype order, from a ``chrom.sizes`` file or a FASTA index."""
    table = read_table(
        path, is_header=lambda cells: any(normalise_heading(cell) in map(normalise_heading, _LENGTH) for cell in cells)
    )
    if len(table.names) < 2 or not len(table) or "0" in table.peek_column(1):  # Bands and BED start at 0.
        raise InputError(f"{path} is not a file of chromosome sizes. Give two columns: name and length.")
    length = table.find_column(*_LENGTH) or table.names[1]
    names = table.read_text(int(table.names[0] == length)).map(normalise_name)
    lengths = table.read_numbers(length, whole=True)
    is_invalid = ~lengths.between(1, 1e12) | (lengths % 1 > 0)
    table.refuse_rows(is_invalid, "the length is missing or is no length. Give it in base pairs.")
    is_repeated = names.duplicated() & ~(names + "\t" + lengths.astype(str)).duplicated()
    table.refuse_rows(is_repeated, "chromosome {} has a second length. Keep one.", names)
    by_name = dict(zip(names, map(int, lengths), strict=True))
    if not (main := sort_chromosomes(filter(is_main_chromosome, by_name))):
        raise InputError(f"{path} lists only unplaced contigs and mitochondria. Give the main chromosomes.")
    return {name: by_name[name] for name in main}


def read_cytobands(path: Path, genome: Genome | None = None) -> pd.DataFrame:
    """``chrom start end band stain`` of the main chromosomes. Bands must end where the ``genome``'s chromosomes do."""
    reject_other_outputs(path, "reference")
    table = read_table(path, is_header=interval_tables.is_interval_header)
    if table.has_header:
        text = {
            "band": table.require_column("name", "band", "cytoband"),
            "stain": table.find_column("gieStain", "stain"),
        }
        layout = interval_tables.make_header_layout(table, text=text)
    elif (
        interval_tables.count_filled_columns(table) in (4, 5) and interval_tables.find_bed_offset(table.first_row) == 0
    ):
        layout = ColumnLayout("cytoBand", 0, 1, 2, text={"band": 3, "stain": 4 if len(table.names) > 4 else None})
    else:
        raise InputError(f"{path} is not a file of bands. Give the columns chrom, start, end, band and stain.")
    rows = interval_tables.read_intervals(table, layout)
    stain = rows["stain"].str.lower() if "stain" in rows else ""
    bands, _ = interval_tables.restrict_to_genome(
        rows.assign(stain=stain), genome or interval_tables.infer_contigs(rows), str(path)
    )
    lengths = compute_chromosome_lengths(bands)
    return sort_by_position(bands[BAND_COLUMNS], _match_genome(lengths, genome, str(path)))


def _match_genome(lengths: dict[str, int], genome: Genome | None, source: str) -> Genome:
    if genome is None:
        same = (build for build in map(load_builtin_genome, BUILDS) if lengths.items() <= build.lengths.items())
        return next(same, Genome("custom", lengths))
    for chrom, length in lengths.items():
        if length != genome.lengths.get(chrom, length):
            raise make_reference_error(
                source, genome, f"chromosome {chrom} ends at {length:,}, not {genome.lengths[chrom]:,}"
            )
    return genome
