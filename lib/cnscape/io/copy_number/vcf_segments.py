"""Segments from a copy-number VCF or BCF."""

import re
import tempfile
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.io.copy_number.alleles import compute_alleles
from cnscape.io.copy_number.layout import NotCopyNumberError
from cnscape.io.copy_number.measurements import Measurements
from cnscape.io.copy_number.sample_facts import parse_caller_facts
from cnscape.io.tables.unpack import convert_to_utf8
from cnscape.io.vcf import open_vcf

# Where callers put the measurement, and its scale; the first that any record has is used.
_VALUES = (
    ("INFO", "FOLD_CHANGE_LOG", "log2"),  # CNVkit
    ("INFO", "LOG2CNT", "log2"),  # QDNAseq
    ("INFO", "CNLR_MEDIAN", "log2"),  # cnv_facets
    ("FORMAT", "CN", "copies"),  # The VCF specification, GATK
    ("FORMAT", "TCN", "copies"),
    ("INFO", "CN", "copies"),
    ("FORMAT", "SM", "ratio"),  # DRAGEN
)
_PROBE_COUNTS = (("FORMAT", "NP"), ("INFO", "PROBES"), ("INFO", "BINS"), ("INFO", "NUM_MARK"), ("FORMAT", "BC"))
# Total and minor copies: cnv_facets, DRAGEN and ascatNgs.
_ALLELES = (("INFO", "TCN_EM", "LCN_EM"), ("FORMAT", "CN", "MCN"), ("FORMAT", "TCN", "MCN"))
_WHOLE_GENOME_BP = 2_000_000_000
_NO_DOSAGE = {"BND", "INV", "INS", "TRA"}
_PASSING = {"PASS", "neutral"}  # cnv_facets marks neutral segments with a filter.
_NEAR_NEUTRAL = "cnvCopyRatio"  # DRAGEN's filter for a ratio close to 1, which is a valid measurement.
_PLACEHOLDER_NAMES = {"TUMOR", "TUMOUR", "SAMPLE"}


def classify_vcf(head: bytes, source: str) -> bool:
    """Return whether a VCF's header shows that it holds segments, and not only variants with a copy number."""
    header = head.replace(b"\0", b"")
    scales = [scale for section, key, scale in _VALUES if f"##{section}=<ID={key},".encode() in header]
    if not scales:
        raise NotCopyNumberError(f"{source} is a VCF without copy number.")
    return scales[0] == "log2"


def read_vcf(content: bytes, source: str, sample: str) -> Measurements:
    """Read every sample's passing records. ``sample`` is the id if the file names none."""
    data = content if content.startswith(b"BCF") else re.sub(rb"(?<!\s)\s*\n", b"\n", convert_to_utf8(content, source))
    with tempfile.NamedTemporaryFile() as handle:
        handle.write(data)
        handle.seek(0)
        with open_vcf(handle, source) as vcf:
            return _read_records(vcf, source, sample)


def _read_records(vcf: Any, source: str, sample: str) -> Measurements:
    declared = {("INFO", key) for key in vcf.header.info} | {("FORMAT", key) for key in vcf.header.formats}
    candidates = [entry for entry in _VALUES if entry[:2] in declared]
    if not candidates:
        fields = ", ".join(f"{section}/{key}" for section, key, _ in _VALUES)
        raise NotCopyNumberError(f"{source} is a VCF without copy number: it declares none of {fields}.")
    columns = [name for name in vcf.header.samples if name.upper() != "NORMAL"] or [""]
    records, tally, has_neutral = [], Counter[str](), False
    for record in vcf:
        kind = record.info.get("SVTYPE") if ("INFO", "SVTYPE") in declared else None
        if kind in _NO_DOSAGE or (set(record.filter) - _PASSING and _NEAR_NEUTRAL not in record.filter):
            tally["Left out {n} VCF record{s} for a failed filter or a balanced rearrangement."] += 1
        else:
            has_neutral |= not record.alts or kind == "NEUTR"
            records.append(record)

    def read_field(section: str, key: str) -> np.ndarray:
        return np.array([_read_number(record, column, section, key) for record in records for column in columns])

    section, key, scale = next((e for e in candidates if not np.isnan(read_field(*e[:2])).all()), candidates[0])
    if section == "INFO" and len(columns) > 1:
        raise InputError(f"{source} has several samples and one {key} for all of them. Give a VCF for each sample.")
    # DRAGEN's POS is the base before a symbolic allele, as the specification asks. GATK's is the first base.
    padding = int(("FORMAT", "BC") in declared)
    start = np.repeat([max(record.start + padding * bool(record.alts), 0) for record in records], len(columns))
    end = np.maximum(np.repeat([record.stop for record in records], len(columns)), start + 1)
    if len(records) and (end - start).max() == 1:
        raise InputError(f"{source}: no record has an END after its POS, so it holds no segment. Check the file.")
    codes, chroms = pd.factorize(np.repeat(np.array([record.chrom for record in records], object), len(columns)))
    rows = {"sample": np.tile(np.arange(len(columns)), len(records)), "chrom": codes, "line": np.zeros_like(codes)}
    rows |= {"start": start.astype(np.int64), "end": end.astype(np.int64)}
    if counts := next((entry for entry in _PROBE_COUNTS if entry in declared), None):
        rows["n_probes"] = read_field(*counts)
    if alleles := next((entry for entry in _ALLELES if {entry[:2], entry[::2]} <= declared), None):
        rows |= compute_alleles({"total": read_field(*alleles[:2]), "minor": read_field(alleles[0], alleles[2])})
    by_file = len(columns) == 1 and columns[0].upper() in {"", *_PLACEHOLDER_NAMES}
    samples, values = [sample] if by_file else columns, read_field(section, key)
    autosomal = np.array([not re.search("[XY]", chrom) for chrom in chroms], bool)[codes]
    is_loh = np.array(["LOH" in f"{record.id}{record.alts}" for record in records], bool).repeat(len(columns))
    has_neutral |= scale == "copies" and bool((values[autosomal & ~is_loh] == 2).any())
    has_neutral |= bool((end - start).sum() > _WHOLE_GENOME_BP * len(columns) and scale == "copies")
    facts = parse_caller_facts((line.key, line.value) for line in vcf.header.records if line.type == "GENERIC")
    return Measurements(
        source=source, rows=rows, values=values[:, None], chroms=list(chroms), samples=samples,
        facts={samples[0]: facts} if len(samples) == 1 else {}, scale=scale, calls_only=not has_neutral,
        layout=f"copy-number VCF, with values from {section}/{key}", named_by_file=by_file, is_vcf=True, tally=tally,
    )  # fmt: skip


def _read_number(record: Any, column: str, section: str, key: str) -> float:
    value = (record.info if section == "INFO" else record.samples[column]).get(key)
    value = value[0] if isinstance(value, tuple) else value
    return np.nan if value in (None, ".") else round(float(value), 6)
