"""Gene models from refGene, refFlat, GTF, GFF3, BioMart exports and BED."""

from pathlib import Path

import pandas as pd

from cnscape.callbacks import Note, discard_note
from cnscape.errors import InputError
from cnscape.genome.build import BUILDS, Genome
from cnscape.genome.build_check import check_gene_positions
from cnscape.genome.gene_models import GENE_COLUMNS, collapse_transcripts
from cnscape.io.builtin import builtin_genes
from cnscape.io.references import interval_tables
from cnscape.io.references.gff import GFF, extract_gff_transcripts, is_gff, strip_gene_parts
from cnscape.io.references.interval_tables import ColumnLayout
from cnscape.io.tables.table import Table
from cnscape.io.tables.text import parse_table
from cnscape.io.tables.unpack import read_bytes

_SYMBOL = (
    "name2", "Gene name", "Associated Gene Name", "external_gene_name", "HGNC symbol", "Hugo_Symbol", "gene_symbol",
    "symbol", "gene", "name",
)  # fmt: skip
_ID = ("Gene stable ID", "Ensembl Gene ID", "gene_id")
_BIOTYPE = ("Gene type", "gene_biotype", "biotype", "coding")
_STRANDS = {"+": "+", "1": "+", "+1": "+", "-": "-", "-1": "-", "−1": "-"}
_BIOMART_STAMP = b"[success]"


def read_genes(path: str | Path, genome: Genome | None = None, *, note: Note = discard_note) -> pd.DataFrame:
    """``gene chrom start end strand coding``: one row a symbol, in genome order.

    The layout is recognised from the content. ``strand`` is ``.`` and ``coding`` True where the file does not say.
    With a ``genome``, genes on other contigs are left out and a file of another build is refused.
    """
    content = strip_gene_parts(read_bytes(Path(path))).replace(b"\n" + _BIOMART_STAMP, b"\n")
    table = parse_table(content, str(path), is_header=interval_tables.is_interval_header)
    layout = _detect_header_layout(table) if table.has_header else _detect_headerless_layout(table)
    rows = interval_tables.read_intervals(table, layout)
    transcripts = extract_gff_transcripts(rows) if layout is GFF else _extract_transcripts(rows)
    named = transcripts[~transcripts["gene"].isin(["", "."])]
    named = named.assign(strand=named["strand"].map(_STRANDS).fillna(".").astype("str"))
    contigs = genome or interval_tables.infer_contigs(named)
    known, dropped = interval_tables.restrict_to_genome(named[GENE_COLUMNS], contigs, table.source)
    genes, multi_locus_count = collapse_transcripts(known, contigs)
    unnamed_count = len(transcripts) - len(named)
    note(
        interval_tables.join_sentences(
            f"Read {len(genes):,} genes from {Path(path).name} as {layout.name}.",
            dropped,
            f"Rows without a gene name: {unnamed_count:,}." if unnamed_count else "",
            f"Symbols with several loci, of which one was kept: {multi_locus_count:,}." if multi_locus_count else "",
            _check_build(genes, genome, table.source) if genome else "",
        )
    )
    return genes


def _detect_header_layout(table: Table) -> ColumnLayout:
    symbol = table.find_column(*_SYMBOL, *_ID) or table.require_column("gene")
    stable_id = table.find_column(*_ID)
    text = {"gene": symbol, "strand": table.find_column("strand"), "biotype": table.find_column(*_BIOTYPE)}
    coding = {"cds_start": table.find_column("cdsStart"), "cds_end": table.find_column("cdsEnd")}
    return interval_tables.make_header_layout(
        table, text=text | {"id": stable_id if stable_id != symbol else None}, integers=coding
    )


def _detect_headerless_layout(table: Table) -> ColumnLayout:
    row, width = table.first_row, interval_tables.count_filled_columns(table)
    if is_gff(row, width):
        return GFF
    if interval_tables.find_bed_offset(row) == 0 and width >= 4:
        thick = {"cds_start": 6, "cds_end": 7} if width == 12 else {}
        return ColumnLayout("BED", 0, 1, 2, text={"gene": 3, "strand": 5 if width > 5 else None}, integers=thick)
    # UCSC's genePred: name chrom strand txStart txEnd cdsStart cdsEnd …, after a bin or a symbol, if any.
    offset = next((offset for offset in (2, 3) if width >= offset + 8 and row[offset] in ("+", "-")), None)
    if offset is None:
        raise InputError(
            f"{table.source} is not a file of genes. Give refGene, refFlat, GTF, GFF3, BED with a name column, or a "
            "table with the columns gene, chrom, start and end."
        )
    name, symbol = ("refGene", offset + 9) if width > offset + 9 else ("refFlat", 0)
    coding = {"cds_start": offset + 3, "cds_end": offset + 4}
    return ColumnLayout(
        name, offset - 1, offset + 1, offset + 2, text={"gene": symbol, "strand": offset}, integers=coding
    )


def _extract_transcripts(rows: pd.DataFrame) -> pd.DataFrame:
    coding = True
    if "cds_start" in rows and "cds_end" in rows:
        coding = rows["cds_end"] > rows["cds_start"]
    elif "biotype" in rows:
        coding = rows["biotype"].str.fullmatch("protein.coding|yes|true|1|", case=False)
    names = rows["gene"].mask(rows["gene"] == "", rows.get("id", ""))
    return rows.assign(gene=names, strand=rows.get("strand", "."), coding=coding)


def _check_build(genes: pd.DataFrame, genome: Genome, source: str) -> str:
    build_warning = interval_tables.check_build(genes, genome, source)
    if genome.name == "custom":  # Other primates share our symbols.
        return build_warning
    builtin = {build: builtin_genes(build) for build in BUILDS}
    return "" if check_gene_positions(genes, genome, builtin, source=source) else build_warning
