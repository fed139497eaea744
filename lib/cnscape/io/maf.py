"""Somatic mutations in the Mutation Annotation Format (MAF) of TCGA, the GDC, cBioPortal and vcf2maf."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from cnscape.callbacks import Note, discard_note
from cnscape.errors import InputError
from cnscape.genome.chromosomes import normalise_names
from cnscape.io.own_outputs import reject_other_outputs
from cnscape.io.tables.table import Table, normalise_heading
from cnscape.io.tables.text import read_table
from cnscape.profiles.ids import format_count, format_ids

_REQUIRED = {"gene": "Hugo_Symbol", "sample": "Tumor_Sample_Barcode", "effect": "Variant_Classification"}
_OPTIONAL = {"chrom": "Chromosome", "build": "NCBI_Build", "status": "Mutation_Status", "filter": "FILTER"}
# Classes of the MAF specification and of Funcotator, as `normalise_heading` returns them.
_TRUNCATING = re.compile(
    r"(nonsense|nonstop)(mutation)?|frameshift(del|ins)?|splicesite|translationstartsite|startcodon(snp|ins|del)"
)
_NON_TRUNCATING = re.compile(r"missense(mutation)?|inframe(del|ins)")
_NON_CODING = re.compile(
    r"silent|intron|(3|5|threeprime|fiveprime)(utr|flank)|igr|(linc)?rna|targetedregion|spliceregion|denovostart\w+|"
    r"couldnotdetermine|unknown|fusion"
)
_NOT_SOMATIC = ("germline", "wildtype", "loh", "posttranscriptionalmodification")
# MC3 flags whole-genome amplified samples in FILTER, and its analyses keep their mutations.
_PASSING = re.compile(r"((pass|wga|native_wga_mix|na|\.)[;,]?)*", re.I)
_BUILDS = {
    "hg18": r"hg18|(ncbi)?36(\.\d)?",
    "hg19": r"hg19|(grch|ncbi|b)?37([.-].*)?",
    "hg38": r"hg38|(grch)?38([.-].*)?",
}
_GENE_MARGIN_BP = 5_000
_MIN_LOCATED_COUNT = 5


@dataclass(frozen=True, eq=False)
class Mutations:
    """The content of a MAF file.

    Attributes
    ----------
    table
        ``gene sample chrom position is_truncating`` of the protein-altering somatic mutations. ``position`` is 1-based;
        it and ``chrom`` are NaN where the file has none.
    samples
        The sequenced samples: those with a passing row of any class, and those in a ``#sequenced_samples:`` line.
    builds
        The builds that the file states.
    """

    source: str
    table: pd.DataFrame
    samples: tuple[str, ...]
    builds: tuple[str, ...]


def read_maf(path: str | Path, *, note: Note = discard_note) -> Mutations:
    """Read a MAF file. ``note`` is told which rows are left out."""
    reject_other_outputs(path, "mutations")
    table = read_table(Path(path), is_header=lambda cells: "hugosymbol" in map(normalise_heading, cells))
    rows = _read_rows(table)
    stated = {name: _parse_build(name) for name in rows["build"].dropna().unique()}
    is_failed = ~rows["filter"].fillna("").str.fullmatch(_PASSING)
    is_failed |= rows["status"].map(normalise_heading, na_action="ignore").isin(_NOT_SOMATIC)
    if is_failed.all():
        raise InputError(
            f"{table.source}: FILTER or Mutation_Status rejects every row. Give somatic mutations that pass."
        )
    if is_failed.any():
        note(f"Left out {format_count(int(is_failed.sum()), 'mutation')} that failed FILTER or are not somatic.")
    rows = rows[~is_failed]
    effects = rows["effect"].map(normalise_heading)
    is_truncating, is_non_truncating, is_non_coding = (
        effects.isin(list(filter(pattern.fullmatch, effects.unique())))
        for pattern in (_TRUNCATING, _NON_TRUNCATING, _NON_CODING)
    )
    table.refuse_rows(
        ~(is_truncating | is_non_truncating | is_non_coding),
        "'{}' is no Variant_Classification of the MAF format, such as Missense_Mutation or Silent. Convert the "
        "annotation, for example with vcf2maf.",
        rows["effect"],
    )
    listed = re.findall(r"(?m)^#\s*sequenced_samples:(.*)", b"".join(table.header.lines).decode())
    samples = sorted({*rows["sample"].unique(), *" ".join(listed).split()})
    mutations = rows.assign(is_truncating=is_truncating)[~is_non_coding].fillna({"gene": "Unknown"})
    note(
        f"Read {format_count(len(mutations), 'protein-altering mutation')} of {format_count(len(samples), 'sample')} "
        f"from {Path(path).name}, and left out {is_non_coding.sum():,} silent or non-coding ones."
    )
    columns = ["gene", "sample", "chrom", "position", "is_truncating"]
    return Mutations(
        table.source, mutations[columns], tuple(samples), tuple(sorted(set(filter(None, stated.values()))))
    )


def validate_maf_build(mutations: Mutations, build: str, genes_by_build: Mapping[str, pd.DataFrame]) -> str:
    """Raise ``InputError`` if the stated build or the positions contradict ``build``; else return a note.

    ``genes_by_build`` holds the gene models of the builds that can be recognised.
    """
    remedy = f"Give a MAF file on {build}, or lift the cohort to the file's build with `import()`."
    if other := [name for name in mutations.builds if name != build]:
        raise InputError(
            f"{mutations.source} states the build {format_ids(other)}, and the run is on {build}. {remedy}"
        )
    fractions = {}
    for name, genes in genes_by_build.items():
        rows = mutations.table.dropna().merge(
            genes[["gene", "chrom", "start", "end"]], on="gene", suffixes=("", "_gene")
        )
        is_inside = rows["position"].between(rows["start"] - _GENE_MARGIN_BP, rows["end"] + _GENE_MARGIN_BP)
        if len(rows) >= _MIN_LOCATED_COUNT:
            fractions[name] = (is_inside & (rows["chrom"] == rows["chrom_gene"])).mean()
    best = max(fractions, key=fractions.__getitem__, default=build)
    if best != build and fractions[best] > max(0.9, fractions.get(build, 0) + 0.2):
        raise InputError(
            f"{mutations.source} is on {best}, where {fractions[best]:.0%} of its mutations lie in their genes, and "
            f"the run is on {build}. {remedy}"
        )
    if build not in fractions:
        return f"The positions of the mutations could not be checked against {build}."
    if fractions[build] < 0.5:
        raise InputError(
            f"{mutations.source} is not on {build}: only {fractions[build]:.0%} of its mutations lie in their genes. "
            + remedy
        )
    return f"The mutations fit {build}: {fractions[build]:.0%} lie in their genes."


def _read_rows(table: Table) -> pd.DataFrame:
    if absent := [heading for heading in _REQUIRED.values() if not (table.has_header and table.find_column(heading))]:
        raise InputError(
            f"{table.source} is not a MAF file: it has no column {', '.join(absent)}. Convert a VCF file with vcf2maf."
        )
    if not len(table):
        raise InputError(f"{table.source} has a header but no mutations. Check that it was copied whole.")
    table.validate_complete_rows()
    headings = {
        name: heading for name, alias in (_REQUIRED | _OPTIONAL).items() if (heading := table.find_column(alias))
    }
    positions = list(filter(None, [table.find_column("Start_Position")]))
    rows = table.read_columns(text=headings.values(), whole=positions).set_axis(
        [*headings, *["position"] * len(positions)], axis=1
    )
    rows = rows.mask(rows.isin([""])).reindex(columns=[*_REQUIRED, *_OPTIONAL, "position"])
    rows = rows.astype(dict.fromkeys([*_REQUIRED, *_OPTIONAL], "str"))
    for name in ("sample", "effect"):
        is_missing = rows[name].isna() | (rows[name] == "__UNKNOWN__")
        table.refuse_rows(is_missing, f"{_REQUIRED[name]} is missing. Fill it in, or copy the file again.")
    return rows.assign(chrom=normalise_names(rows["chrom"].dropna()))


def _parse_build(name: str) -> str | None:
    return next((build for build, pattern in _BUILDS.items() if re.fullmatch(pattern, name, re.I)), None)
