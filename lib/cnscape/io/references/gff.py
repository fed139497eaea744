"""GTF and GFF3: nine columns, the last of them a list of attributes."""

import re

import pandas as pd

from cnscape.io.references.interval_tables import ColumnLayout, has_positions_at

GFF = ColumnLayout("GTF or GFF3", 0, 3, 4, one_based=True, text={"feature": 2, "strand": 6, "attributes": 8})

_GENE_FEATURE = r"(?:\w+_|pseudo)?gene"
_GENE_LINE = re.compile(rb"^[^\t\n]+\t[^\t\n]+\t%b\t[0-9]" % _GENE_FEATURE.encode(), re.MULTILINE)
_PART_LINE = re.compile(rb"^[^\t\n]+\t[^\t\n]+\t(?!%b\t)\w+\t[0-9]+\t[0-9]+\t.*" % _GENE_FEATURE.encode(), re.MULTILINE)


def is_gff(row: list[str], column_count: int) -> bool:
    """Whether a table with this first row is GTF or GFF3."""
    return (
        column_count == 9 and has_positions_at(row, 3) and not has_positions_at(row, 1) and not has_positions_at(row, 2)
    )


def strip_gene_parts(content: bytes) -> bytes:
    """The file without its sequences and, if it has gene lines, with the lines of their parts blanked.

    Transcripts and exons are 98% of a GENCODE file, which need not be parsed. Other formats pass unchanged.
    """
    if (sequences := content.find(b"\n##FASTA")) >= 0:
        content = content[: sequences + 1]
    return _PART_LINE.sub(b"", content) if _GENE_LINE.search(content) else content


def extract_attribute(attributes: pd.Series, *keys: str) -> pd.Series:
    """The value of the first of ``keys`` that each row has, in either syntax; missing where it has none."""
    values = pd.Series(None, index=attributes.index, dtype="str")
    for key in keys:
        values = values.fillna(attributes[values.isna()].str.extract(rf'(?:^|;) *{key}[ =]"?([^";]+)', expand=False))
    return values


def extract_gff_transcripts(rows: pd.DataFrame) -> pd.DataFrame:
    """``gene chrom start end strand coding`` from the gene lines or, where there are none, from the parts."""
    genes = rows[rows["feature"].str.fullmatch(_GENE_FEATURE)]
    if len(genes):
        biotype = extract_attribute(genes["attributes"], "gene_type", "gene_biotype", "biotype")
        coding = (biotype == "protein_coding") | (
            biotype.isna() & genes["feature"].isin(["gene", "protein_coding_gene"])
        )
        names = extract_attribute(genes["attributes"], "gene_name", "Name", "gene", "gene_id", "ID")
        return genes.assign(gene=names.fillna(""), coding=coding)
    is_cds = rows["feature"] == "CDS"
    parts = rows.assign(
        gene=extract_attribute(rows["attributes"], "gene_name", "gene", "gene_id", "geneID").fillna(""),
        transcript=extract_attribute(rows["attributes"], "transcript_id").fillna(""),
        coding=is_cds | (not is_cds.any()),
    )
    by_transcript = parts.groupby(["gene", "transcript", "chrom", "strand"], as_index=False)
    return by_transcript.agg(start=("start", "min"), end=("end", "max"), coding=("coding", "any"))
