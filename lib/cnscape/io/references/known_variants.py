"""Catalogues of inherited copy-number variants: DGV's three layouts, UCSC tables, BED, and VCF or BCF."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.callbacks import Note, discard_note
from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import sort_by_position
from cnscape.io.own_outputs import reject_other_outputs
from cnscape.io.references import interval_tables
from cnscape.io.references.gff import GFF, extract_attribute, is_gff
from cnscape.io.references.interval_tables import ColumnLayout
from cnscape.io.references.variant_vcf import (
    FREQUENCY_KEYS,
    compute_carrier_frequency,
    read_variant_records,
)
from cnscape.io.tables.cells import parse_numbers
from cnscape.io.tables.table import Table
from cnscape.io.tables.text import parse_table
from cnscape.io.tables.unpack import InputFile
from cnscape.io.vcf import is_vcf

VARIANT_COLUMNS = ["chrom", "start", "end", "direction", "frequency", "source"]
MIN_STUDY_SIZE = 20  # One carrier in a study of one is not a frequency of 100%.

_KIND = ("variantsubtype", "varType", "subtype", "svtype", "VariationType", "direction", "type")
_NOT_COPY_NUMBER = r"inversion|insertion|translocation|sequence alteration|^(?:inv|ins|bnd|ctx|cpx)\b"
_MISSING = {"", ".", "NA", "None", "nan"}
_GAIN = r"(?<![a-z])(?:gain|dup|duplication|amp|amplification|both)s?(?![a-z])"
_LOSS = r"(?<![a-z])(?:loss|del|deletion|both)s?(?![a-z])"


def read_known_variants(path: str | Path, genome: Genome, *, note: Note = discard_note) -> pd.DataFrame:
    """``VARIANT_COLUMNS``, in genome order.

    ``direction`` is gain, loss or both (also where unknown). ``frequency`` is the fraction of people who carry the
    variant, NaN where unknown. ``source`` is the file's name. A file of another build is refused.
    """
    path = Path(path)
    reject_other_outputs(path, "variants")
    if is_vcf((file := InputFile(path)).head):
        layout, (rows, skipped_count) = "VCF", read_variant_records(path, genome)
    else:
        layout, rows, skipped_count = _read_text(file)
    variants, dropped = interval_tables.restrict_to_genome(rows, genome, str(path))
    build_warning = interval_tables.check_build(variants, genome, str(path))
    note(
        interval_tables.join_sentences(
            f"Read {len(variants):,} known variants, {variants['frequency'].count():,} with a frequency, from "
            f"{path.name} as {layout}.",
            f"Records that are filtered or change no copy number: {skipped_count:,}." if skipped_count else "",
            "" if variants["frequency"].count() else "Without frequencies, every variant counts as common.",
            dropped,
            build_warning,
        )
    )
    return sort_by_position(variants.assign(source=path.name)[VARIANT_COLUMNS], genome)


def _read_text(file: InputFile) -> tuple[str, pd.DataFrame, int]:
    table = parse_table(file.read_bytes(), file.source, is_header=interval_tables.is_interval_header)
    layout = _detect_header_layout(table) if table.has_header else _detect_headerless_layout(table)
    rows = interval_tables.read_intervals(table, layout)
    if layout is GFF:
        rows = _parse_gold_standard(rows, table)
    is_skipped = _match_column(rows, "kind", _NOT_COPY_NUMBER)
    rows = rows.assign(direction=_parse_direction(rows), frequency=_parse_frequency(rows, table))
    if any(name in rows for name in (*FREQUENCY_KEYS, "filter")):
        frequencies = _parse_gnomad_frequencies(rows, table)
        is_skipped |= np.array([frequency is None for frequency in frequencies], bool)
        rows["frequency"] = rows["frequency"].fillna(pd.Series(frequencies, rows.index, float))
    return layout.name, rows[~is_skipped], int(is_skipped.sum())


def _parse_gnomad_frequencies(rows: pd.DataFrame, table: Table) -> list[float | None]:
    """``compute_carrier_frequency`` for a table that has VCF fields as columns, as gnomAD's BED files do."""
    frequencies = []
    for line, *cells in rows.reindex(columns=[*FREQUENCY_KEYS, "filter"], fill_value="").itertuples():
        *values, filters = ([item for item in re.split("[,;]", cell) if item not in _MISSING] for cell in cells)
        try:
            numbers = [list(map(float, items)) for items in values]
        except ValueError as error:
            raise table.create_error(
                line, f"a frequency is not a number ({error}). Correct or remove the row."
            ) from error
        if not all(0 <= number <= 1 for items in numbers for number in items):
            raise table.create_error(line, "a frequency is outside 0 to 1. Give fractions, with a decimal point.")
        frequencies.append(compute_carrier_frequency(dict(zip(FREQUENCY_KEYS, numbers, strict=True)), filters))
    return frequencies


def _detect_header_layout(table: Table) -> ColumnLayout:
    counts = {
        "gains": table.find_column("observedGains", "gain"),
        "losses": table.find_column("observedLosses", "loss"),
    }
    text = {
        "kind": table.find_column(*_KIND),
        "label": table.find_column("name"),
        "size": table.find_column("sampleSize"),
    }
    if all(counts.values()) and text["size"]:
        return interval_tables.make_header_layout(
            table, text=text, integers=counts | {"total": table.find_column("TotalGainLossInv")}
        )
    # DGV's Gold Standard gives percentages, and is known by its outer limits.
    frequency = "percent" if table.find_column("outer_start") else "fraction"
    text |= {frequency: table.find_column("frequency", "freq"), "filter": table.find_column("FILTER")}
    return interval_tables.make_header_layout(
        table, text=text | {key: table.find_column(key) for key in FREQUENCY_KEYS}
    )


def _detect_headerless_layout(table: Table) -> ColumnLayout:
    row, width = table.first_row, interval_tables.count_filled_columns(table)
    if is_gff(row, width):
        return GFF
    offset = interval_tables.find_bed_offset(row)
    if offset is None:
        raise InputError(
            f"{table.source} is not a catalogue of variants. Give a file from DGV, a UCSC table, VCF, BCF, BED, or a "
            "table with the columns chrom, start and end."
        )
    if width - offset in range(19, 24):
        text, counts = {"kind": offset + 9, "size": offset + 16}, {"gains": offset + 17, "losses": offset + 18}
        return ColumnLayout("UCSC's dgvMerged", offset, offset + 1, offset + 2, text=text, integers=counts)
    return ColumnLayout(
        "BED", offset, offset + 1, offset + 2, text={"label": offset + 3 if width > offset + 3 else None}
    )


def _parse_gold_standard(rows: pd.DataFrame, table: Table) -> pd.DataFrame:
    """A variant of DGV's Gold Standard may take several lines, and only its attributes give its span."""
    rows = rows.assign(id=extract_attribute(rows["attributes"], "ID"))
    rows = rows[rows["id"].isna() | ~rows["id"].duplicated()]
    fields = {
        name: extract_attribute(rows["attributes"], key).rename(key)
        for name, key in {
            "start": "outer_start",
            "end": "outer_end",
            "kind": "variant_sub_type",
            "percent": "Frequency",
        }.items()
    }
    if fields["start"].isna().any() or fields["end"].isna().any():
        raise InputError(f"{table.source} is GTF or GFF3, but not DGV's Gold Standard. Give the variants as BED.")
    span = {name: _parse_cells(fields[name], table) for name in ("start", "end")}
    rows = rows.assign(**span, kind=fields["kind"].fillna(""), percent=fields["percent"].fillna(""))
    return interval_tables.validate_positions(rows, table, one_based=True)


def _parse_cells(cells: pd.Series, table: Table) -> pd.Series:
    values, faults = parse_numbers(cells.to_numpy(), None, whole=False)
    for index, fault in faults.items():
        raise table.create_error(cells.index[index], f"the {cells.name} '{cells.iloc[index][:60]}' {fault}")
    return pd.Series(values, cells.index)


def _match_column(rows: pd.DataFrame, column: str, pattern: str) -> np.ndarray:
    if column not in rows:
        return np.zeros(len(rows), bool)
    codes, labels = pd.factorize(rows[column])
    return np.asarray(labels.str.contains(pattern, case=False)[codes], bool)


def _parse_direction(rows: pd.DataFrame) -> np.ndarray:
    labels = "kind" if "kind" in rows else "label"
    gain, loss = _match_column(rows, labels, _GAIN), _match_column(rows, labels, _LOSS)
    if "gains" in rows:
        gain, loss = gain | (rows["gains"] > 0), loss | (rows["losses"] > 0)
    return np.select([gain == loss, gain], ["both", "gain"], "loss")


def _parse_frequency(rows: pd.DataFrame, table: Table) -> pd.Series | float:
    if "gains" in rows:
        # DGV of 2010 describes a study in words that start with its size: "2,026 healthy controls".
        codes, studies = pd.factorize(rows["size"])
        ungrouped = studies.str.replace(r"[,.'’\s](?=\d{3}\b)", "", regex=True)
        size = pd.to_numeric(ungrouped.str.extract(r"^([0-9]+)", expand=False)).to_numpy(float)[codes]
        carriers = rows[["gains", "losses"]].sum(axis=1, min_count=1).fillna(rows.get("total", np.nan))
        return (carriers / np.maximum(size, 1)).where((size >= MIN_STUDY_SIZE) & (carriers > 0)).clip(upper=1)
    column = next((name for name in ("percent", "fraction") if name in rows), None)
    if column is None:
        return np.nan
    cells = rows[column].rename("frequency")
    values = _parse_cells(cells.str.rstrip("% "), table)
    table.refuse_rows((values < 0) | (values > 100), "{} is no frequency. Give a fraction or a percentage.", cells)
    return values / np.where(cells.str.endswith("%") | (column == "percent") | (values.max() > 1), 100, 1)
