"""Copy-number variants from the site records of a VCF or BCF file, such as gnomAD SV's."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.build_check import make_reference_error
from cnscape.genome.chromosomes import normalise_name
from cnscape.io import limits
from cnscape.io.vcf import open_vcf

FREQUENCY_KEYS = ("CN_NONREF_FREQ", "SF", "AF")
_DIRECTIONS = {"DEL": "loss", "DUP": "gain", "CNV": "both", "MCNV": "both"}
_PASSING = {"PASS", "MULTIALLELIC"}  # gnomAD marks its commonest variants with the latter.


def read_variant_records(path: Path, genome: Genome) -> tuple[pd.DataFrame, int]:
    """``chrom start end direction frequency`` of the copy-number variants that pass, and the count of the rest."""
    rows, record_count = [], 0
    # htslib streams the file itself: gnomAD's is many gigabytes once decompressed.
    with path.open("rb") as handle, open_vcf(handle, str(path), drop_samples=True) as records:
        _check_contigs(records.header, genome, str(path))
        for record_count, record in enumerate(records, 1):
            limits.validate_size(str(path), record_count, limits.MAX_ROWS, "records")
            if direction := _DIRECTIONS.get(_get_variant_type(record)):
                values = {key: list(map(float, _get_info_values(record, key))) for key in FREQUENCY_KEYS}
                if (frequency := compute_carrier_frequency(values, list(map(str, record.filter.keys())))) is not None:
                    # POS is the base before the variant, so it is also the variant's 0-based start.
                    rows.append((record.chrom, record.pos, _get_variant_end(record), direction, frequency))
    return pd.DataFrame(rows, columns=["chrom", "start", "end", "direction", "frequency"]), record_count - len(rows)


def compute_carrier_frequency(values: Mapping[str, Sequence[float]], filters: Sequence[str]) -> float | None:
    """The fraction of people with a gnomAD variant, from its ``FREQUENCY_KEYS``; None if it fails a filter."""
    # gnomAD's exome CNVs fail if their site frequency is over 1%, and those are the variants that matter here.
    if not (_PASSING.issuperset(filters) or (values["SF"] and values["SF"][0] >= 0.01)):
        return None
    if carriers := values["CN_NONREF_FREQ"] or values["SF"]:
        return carriers[0]
    if not values["AF"]:
        return math.nan
    if "MULTIALLELIC" in filters:  # Here AF is the fraction of people at each copy number.
        return 1 - max(values["AF"])
    return 1 - (1 - min(sum(values["AF"]), 1)) ** 2  # Alleles to people, under Hardy–Weinberg equilibrium.


def _check_contigs(header: Any, genome: Genome, source: str) -> None:
    for name, contig in header.contigs.items():
        length = genome.lengths.get(normalise_name(name))
        if length and contig.length and contig.length != length:
            raise make_reference_error(
                source, genome, f"its header gives {name} {contig.length:,} bases, not {length:,}"
            )


def _get_info_values(record: Any, key: str) -> list[Any]:
    value = record.info[key] if key in record.info else ()
    return [item for item in (value if isinstance(value, tuple) else [value]) if item not in (None, ".")]


def _get_variant_end(record: Any) -> int:
    lengths = _get_info_values(record, "SVLEN") if record.stop <= record.pos else []
    return int(record.pos + abs(int(lengths[0])) if lengths else record.stop)


def _get_variant_type(record: Any) -> str:
    kinds = _get_info_values(record, "SVTYPE") or [
        allele[1:-1] for allele in record.alts or () if allele.startswith("<")
    ]
    return str(kinds[0]).partition(":")[0].upper() if kinds else ""
