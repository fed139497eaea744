"""Recognise cnscape's own outputs, so that one given as the wrong input is named for what it is."""

import re
from enum import StrEnum
from pathlib import Path

from cnscape.errors import InputError
from cnscape.io.tables.unpack import read_raw_head

_PREFIX_BYTE_COUNT = 1 << 21  # Enough for the header of the widest matrix.


class OtherOutputError(InputError):
    """The file is an output of cnscape, of a kind that this input does not take."""


class OutputKind(StrEnum):
    """A kind of output. Its value describes it in a message."""

    RESULTS = "a results directory"
    HTML = "an HTML report"
    PDF = "a PDF document"
    IMAGE = "an image"
    SUMMARY = "a summary of an analysis"
    REGION_GENES = "a table of the regions' genes"
    REGIONS = "a table of regions"
    REGION_OVERVIEW = "an overview of regions"
    NORMAL_REGIONS = "a table of the regions in normals"
    REGIONS_BED = "a BED file of regions"
    REGION_CALLS = "a table of region calls"
    ARMS = "a table of arms"
    LOH_FREQUENCIES = "a table of LOH frequencies"
    LOH_CALLS = "a table of LOH calls"
    CN48 = "a matrix of copy-number classes"
    TRACK = "an entropy track"
    SEGMENTS = "a file of segments"
    SAMPLES = "a table of samples"
    SCORES = "a table of scores by tumour"
    CLUSTERS = "a table of clusters"
    BREAKPOINTS = "a table of breakpoints in genes"
    MODEL = "a saved model"
    TESTS = "a table of test results"
    GENE_MATRIX = "a gene matrix"


# Patterns for the start of a file, then for its header and first row. The first match decides.
_DOCUMENT_PATTERNS = {
    OutputKind.RESULTS: r"<pre>\nResults of cnscape ",  # The dataset that stands for one in Galaxy.
    OutputKind.HTML: r"(?i)\s*<(!doctype html|html)",
    OutputKind.PDF: r"%PDF-",
    OutputKind.IMAGE: r"\x89PNG|II\*\x00|<\?xml[^>]*>\s*<!DOCTYPE svg",
    OutputKind.SUMMARY: r'\{\s*"command": |# Results of cnscape ',
}
_TABLE_PATTERNS = {
    OutputKind.REGION_GENES: r"region\tgene\trank\t",
    OutputKind.REGIONS: r"region\tchrom\tstart\tend\tdirection\b",
    OutputKind.REGION_OVERVIEW: r"region\tclass\tcytoband\t",
    OutputKind.NORMAL_REGIONS: r"chrom\tstart\tend\tdirection\t.*\bpeak_start\b",
    OutputKind.REGIONS_BED: r"\S+\t\d+\t\d+\t(gain|loss)_\d+\|",
    OutputKind.REGION_CALLS: r"region\t.*\n((gain|loss)_\d+\t(-?[012]|NA)[\t\n]|\Z)",
    OutputKind.ARMS: r"arm\tchrom\tstart\tend\tgain_frequency\t",
    OutputKind.LOH_FREQUENCIES: r"kind\tname\tchrom\t.*\bloh_frequency\b",
    OutputKind.LOH_CALLS: r"loh_(arm|region|gene)\t",
    OutputKind.CN48: r"MutationType\t",
    OutputKind.TRACK: r"(?i)[^a-z]*chrom\W+start\W+end\W+entropy\b",  # Saved in any way, it would pass for probes.
    OutputKind.SEGMENTS: r"ID\tchrom\tloc\.start\tloc\.end\t",
    OutputKind.SAMPLES: r"sample\tpatient\trole\tused\t",
    OutputKind.SCORES: r"sample\taneuploidy_score\t",
    OutputKind.CLUSTERS: r"sample\tcluster\n",
    OutputKind.BREAKPOINTS: r"gene\tsample\t.*\blog2_before\t",
    OutputKind.MODEL: r"gene\tweight\tmean\tsd\t",
    OutputKind.TESTS: r"(?=.*\tp[\t\n])(?=.*\tq[\t\n]).*\t(hazard_ratio|nes|difference|expected|atlas_frequency)\t",
    OutputKind.GENE_MATRIX: r"gene\t(?!(?i:.*\b(chr|chrom|chromosome|start)\b)).*\n[^\t\n]+\t(-?[\d.]+|NA)[\t\n]",
}
_NEXT_STEPS = {OutputKind.TRACK: ' A track goes on to `call()`, or to `baseline()` with `method="published"`.'}
_TABLES_BY_SAMPLE = (OutputKind.SAMPLES, OutputKind.SCORES, OutputKind.CLUSTERS)
_MATRICES = (OutputKind.GENE_MATRIX, OutputKind.REGION_CALLS)

# For each role of an input: the outputs that can fill it, and what to choose instead of any other.
ROLES: dict[str, tuple[tuple[OutputKind, ...], str]] = {
    "cohort": ((OutputKind.SEGMENTS,), "the tumours' segments or probes, as their caller wrote them"),
    "track": ((OutputKind.TRACK,), "the entropy track from `scan()`"),
    "regions": ((OutputKind.REGIONS, OutputKind.NORMAL_REGIONS), "the regions from `run()` or `call()`"),
    "matrix": (_MATRICES, "a table of genes by samples, such as the gene matrix from `run()`"),
    "features": (
        (*_MATRICES, OutputKind.ARMS, OutputKind.LOH_CALLS, OutputKind.SCORES),
        "the region calls, arms or gene matrix from `run()`",
    ),
    "results": ((OutputKind.RESULTS,), "the results directory from `run()` or from an analysis"),
    "model": ((OutputKind.MODEL,), "the model from `classify()`"),
    "clinical": (_TABLES_BY_SAMPLE, "a table with a row for each patient"),
    "groups": (_TABLES_BY_SAMPLE, "a table of samples and their groups"),
    "sample_table": ((OutputKind.SAMPLES,), "a table with a row for each sample"),
    "pairs": ((), "a table of tumours and their normals"),
    "gene_sets": ((), "a GMT file of gene sets"),
    "gene_list": ((), "a list of gene symbols"),
    "mutations": ((), "a MAF file of mutations"),
    "variants": (
        (OutputKind.REGIONS_BED, OutputKind.NORMAL_REGIONS),
        "a catalogue of inherited variants, such as DGV",
    ),
    "reference": ((), "a reference file of this kind"),
}


def identify_output(content: str | Path | bytes) -> OutputKind | None:
    """The kind of cnscape output in a file or in its ``content``, or None for any other."""
    head = content[:_PREFIX_BYTE_COUNT] if isinstance(content, bytes) else read_raw_head(content, _PREFIX_BYTE_COUNT)
    text = head.decode("latin-1")
    table = re.sub(r"\A(#.*\n)+", "", text)
    for patterns, start in ((_DOCUMENT_PATTERNS, text), (_TABLE_PATTERNS, table)):
        for kind, pattern in patterns.items():
            if re.match(pattern, start):
                return kind
    return None


def reject_other_outputs(content: str | Path | bytes, role: str, *, name: str | None = None) -> None:
    """Raise ``OtherOutputError`` if a file or its ``content`` is an output that cannot serve as ``role``.

    ``role`` is a key of ``ROLES``. ``name`` is what the message calls the file; by default its path.
    """
    accepted, expected = ROLES[role]
    if (kind := identify_output(content)) and kind not in accepted:
        name = name or str(content)
        raise OtherOutputError(f"{name} is {kind}. Choose {expected}.{_NEXT_STEPS.get(kind, '')}", source=name)
