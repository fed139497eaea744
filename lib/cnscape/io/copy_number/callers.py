"""Each caller's output as a set of files with roles, described as data. ``dialects`` describes their columns.

A role is recognised by a regular expression for the end of a file name, without case and compression suffix; the
longest match counts. What precedes it is the stem, from which the sample id follows.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Literal
from unicodedata import normalize

_TEXT = r"(?:\.(?:txt|tsv|csv|tab|tabular|dat|xlsx))"


@dataclass(frozen=True)
class FactFile:
    """A file with one sample's purity, ploidy, sex or diploid level: in a table's ``row``, or as key-value lines."""

    suffix: str
    row: int | None = None


@dataclass(frozen=True)
class Caller:
    """The files that one caller writes for a sample.

    Attributes
    ----------
    segments, bins
        Views of the same profile, in order of preference. Only one view of a sample is read.
    alleles
        The view that adds allele-specific copies to the preferred one.
    may_be_empty
        The view that is an empty file for a sample without events.
    is_centred
        Whether the views are log2 ratios against the diploid level.
    unused
        Files that resemble a profile and are none.
    """

    name: str
    segments: tuple[str, ...]
    bins: tuple[str, ...] = ()
    facts: tuple[FactFile, ...] = ()
    alleles: str | None = None
    may_be_empty: str | None = None
    is_centred: bool = False
    unused: tuple[str, ...] = ()


# In order of preference for a tumour that several callers analysed. {T} is the extension of a text table.
CALLERS = (
    Caller(
        "PURPLE", (r"\.purple\.cnv(?:\.somatic)?{T}?", r"\.purple\.(?:cnv\.gene|gene\.cnv){T}?"),
        facts=(FactFile(r"\.purple\.purity{T}?", row=0),),
        unused=(r"\.purple\.(?:cnv\.germline|segment|purity\.range){T}", r"\.(?:purple\.qc|pcf|circos)"),
    ),
    Caller(
        "Battenberg", ("_copynumber{T}", "_copynumber_extended{T}", "_subclones{T}"),
        facts=(FactFile("_(?:purity|cellularity)_ploidy{T}", row=0), FactFile("_rho_and_psi{T}", row=1)),
    ),
    Caller(
        "ASCAT", (r"\.segments{T}", r"\.cnvs{T}", r"\.segments_raw{T}"),
        facts=(FactFile(r"\.purityploidy{T}", row=0), FactFile(r"\.metrics{T}", row=0)),
        unused=(r"_alleleFrequencies_chr\w+{T}",),
    ),
    Caller(
        "ascatNgs", (r"\.(?:copynumber\.caveman|ascat_ngs\.summary){T}", r"\.copynumber\.caveman\.vcf"),
        facts=(FactFile(r"\.samplestatistics{T}"),),
    ),
    Caller("PCAWG", (r"\.consensus\.\d+\.somatic\.cna{T}", r"\.consensus\.\d+\.somatic\.cna\.annotated{T}")),
    Caller(
        "FACETS", (r"_hisens\.cncf{T}", r"_purity\.cncf{T}", "[._]cncf{T}"),
        facts=(FactFile(r"_hisens\.out"), FactFile(r"_purity\.out")),
    ),
    Caller("FACETS", (r"_hisens_diplogR\.adjusted\.seg", r"_purity_diplogR\.adjusted\.seg"), is_centred=True),
    # The diploid level in the .out files is not for these, since some versions subtract it already.
    Caller("FACETS", (r"_hisens(?:_diplogR\.unadjusted)?\.seg", r"_purity(?:_diplogR\.unadjusted)?\.seg")),
    Caller(
        "Sequenza", ("_segments{T}",),
        facts=(FactFile("_confints_CP{T}", row=1), FactFile("_alternative_solutions{T}", row=0)),
    ),
    Caller("PureCN", (r"_dnacopy\.seg", "_loh{T}"), alleles="_loh{T}", unused=(r"_(?:genes|variants)\.csv",)),
    Caller(
        "DRAGEN", (r"\.cnv\.vcf", r"\.seg\.called\.merged", r"\.seg\.called"), bins=(r"\.tn\.tsv",),
        unused=(r"\.baf\.seg", r"\.cnv_sv\.vcf", r"\.cnv\.purity\.coverage\.models{T}"),
    ),
    Caller(
        "GDC",
        (
            r"\.ascat3\.allelic_specific\.seg\.txt", r"(?:\.ascat2)?\.allelic_specific\.seg\.txt",
            r"\.wgs\.ASCAT\.copy_number_variation\.seg\.txt", r"\.nocnv_grch38\.seg(?:\.v2)?\.txt",
            r"\.grch38\.seg(?:\.v2)?\.txt",
            *(rf"{method}\.gene_level[._]copy_number(?:_variation)?(?:\.v\d+)?{{T}}"
              for method in (r"\.ascat3", r"\.wgs\.ASCAT", "", r"\.absolute_liftover")),
        ),
    ),
    Caller(
        "GATK",
        tuple(rf"\.{view}\.seg" for view in ("called", "modelFinal", "cr", r"called\.igv", r"cr\.igv", "modelBegin")),
        bins=(r"\.denoisedCR{T}", r"\.standardizedCR{T}"),
        unused=(r"\.af\.igv\.seg", r"\.(?:counts|allelicCounts|hets|hets\.normal)\.tsv"),
    ),
    Caller(
        "CNVkit", (r"\.cns", r"\.call\.cns", r"\.(?:somatic|tumor_only|germline)\.call\.cns"), bins=(r"\.cnr",),
        unused=(r"\.bintest\.cns", r"\.cnn", r"\.(?:anti)?target\.bed"),
    ),
    Caller(
        "ichorCNA, QDNAseq or DNAcopy", (r"\.seg{T}", r"\.seg"), bins=(r"\.cna\.seg", r"\.correctedDepth{T}", r"\.igv"),
        facts=(FactFile(r"\.params{T}"),),
    ),
    Caller("WisecondorX", (r"_segments\.bed", r"_aberrations\.bed"), bins=(r"_bins\.bed",)),
    Caller(
        "Control-FREEC", ("_CNVs{T}?", r"(?:_CNVs)?\.p\.value{T}"), bins=("_ratio{T}",), facts=(FactFile("_info{T}"),),
        may_be_empty="_CNVs{T}?",
        unused=(
            r"\.(?:bam|cram|m?pileup|gz)_(?:normal_CNVs|normal_ratio\.txt|subclones\.txt)",
            r"\.normal\.mpileup\.gz_(?:CNVs|ratio\.txt)", r"\.cpn",
        ),
    ),
    Caller("inferCNV", (r"\.?pred_cnv_regions\.dat",), unused=(r"pred_cnv_genes\.dat",)),
    Caller(
        "any program", (),
        unused=(
            r"\.(?:png|pdf|svg|jpe?g|html?|json|ya?ml|log|rds|rdata|npz|hdf5|bw|wig)",
            r"\.(?:bam|cram|bai|crai|tbi|csi|fastq|fq|fasta|fa|fai|seqz)",
        ),
    ),
)  # fmt: skip


@dataclass(frozen=True)
class Role:
    """What a file is in the output of ``caller``. Among views of one sample, the lowest ``rank`` is preferred."""

    caller: Caller
    kind: Literal["segments", "bins", "facts", "unused"]
    suffix: str
    rank: int
    row: int | None = None

    @property
    def is_view(self) -> bool:
        """Whether the file holds a profile."""
        return self.kind in ("segments", "bins")


def _list_roles() -> list[Role]:
    roles: list[Role] = []
    for caller in CALLERS:
        for kind in ("segments", "bins", "unused"):
            roles += [Role(caller, kind, suffix, len(roles) + i) for i, suffix in enumerate(getattr(caller, kind))]
        roles += [Role(caller, "facts", file.suffix, len(roles) + i, file.row) for i, file in enumerate(caller.facts)]
    return roles


_ROLES = _list_roles()
# The lookahead lists the first characters of all suffixes, which makes the search several times as fast.
_ROLE_PATTERN = re.compile(
    "(?=[._p])(?:"
    + "|".join(f"({role.suffix.replace('{T}', _TEXT)})" for role in _ROLES)
    + r")(?:\.(?:b?gz|bz2|xz|zst))?$",
    re.IGNORECASE,
)
_GENERIC_SUFFIXES = re.compile(
    rf"(?:{_TEXT}|\.(?:b?gz|bz2|xz|zst|seg|cns|cnr|call|called|cr|igv|vcf|bcf|bed|bedgraph|agi|cna|modelFinal|denoisedCR"
    r"|purple|cnv|somatic|segments|params|purity|bam|cram|md|recal|(?:tumou?r\.)?m?pileup|seqz)|[._](?:cncf|dnacopy))+$",
    re.IGNORECASE,
)
_GDC_PROJECT = re.compile(r"^[A-Z][\w-]+\.(?=[0-9a-f]{8}-[0-9a-f-]{27}$)")
PAIR = re.compile(r"(.+?)_vs_(.+)")  # nf-core/sarek names a tumour's files and directory TUMOUR_vs_NORMAL.


@lru_cache(maxsize=2**16)
def match_role(file_name: str) -> tuple[Role | None, str]:
    """Return the role of a file, if its name has one, and its stem."""
    name = PurePosixPath(file_name).name
    match = _ROLE_PATTERN.search(name)
    stem = _GENERIC_SUFFIXES.sub("", name[: match.start()] if match else name) or name
    role = _ROLES[match.lastindex - 1] if match and match.lastindex else None
    return role, " ".join(normalize("NFC", stem).replace("\t", " ").splitlines()).strip()  # As in tables' text.


def derive_sample_name(file_name: str) -> str:
    """Return the sample id that follows from a file name."""
    role, stem = match_role(file_name)
    pair = PAIR.fullmatch(stem) if role else None
    return pair[1] if pair else _GDC_PROJECT.sub("", stem)
