"""Every caller's table, described as data. The first dialect whose columns a table has is the one that is used.

Headings are compared without case and punctuation, so ``seg.mean`` stands for ``Seg_Mean`` too.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

Names = tuple[str, ...]

# fmt: off
HEADINGS: dict[str, Names] = {
    "sample": (
        "sample", "sample_id", "sample_name", "GDC_Aliquot", "GDC_Aliquot_ID", "aliquot_barcode",
        "Tumor_Sample_Barcode", "ID", "barcode", "aliquot", "tumour", "tumor", "tumour_id", "tumor_id", "samples",
        "ModelID", "DepMap_ID", "CCLE_name", "cell_line", "patient", "patient_id", "case", "case_id", "biosample_id",
        "cell_group_name", "name",
    ),
    "chrom": (
        "chrom", "chromosome", "chr", "contig", "seqnames", "seqname", "chrom_name", "chr_name", "chrs",
        "chromosome_name", "reference_name", "chro",
    ),
    "start": (
        "loc.start", "start", "start_position", "startpos", "start_bp", "chromStart", "seg_start", "segment_start",
        "Start_Position.bp.", "chr_start", "begin", "from", "position", "pos", "maploc", "physical_position",
        "position_bp", "bp", "chrompos",
    ),
    "end": (
        "loc.end", "end", "end_position", "endpos", "end_bp", "chromEnd", "seg_end", "segment_end",
        "End_Position.bp.", "chr_end", "chr_stop", "stop", "stop_position", "to",
    ),
    "probes": (
        "num.mark", "num_probes", "num_markers", "n_probes", "probes", "markers", "n_markers", "num_marks",
        "number_of_probes", "number_of_markers", "probe_count", "marker_count", "num_snps", "num_bins", "bins",
        "NUM_POINTS_COPY_RATIO", "DATAPOINTS", "Length.snp.", "num_targets",
    ),
    # One cell such as chr7:100-200, in a table without a chromosome and a start.
    "locus": ("Full Location", "SystematicName", "Chromosome Region", "locus", "location", "region", "coordinates"),
}
SEGMENT_MEANS = (
    "seg.mean", "segment_mean", "seg.CN", "mean_log2", "seg.median", "segment_median", "Median_logR", "segment_value",
)
LOG2_VALUES = (
    "log2", "log2_ratio", "log2_copy_ratio", "log2R", "logR", "log_ratio", "LRR", "Log R Ratio", "log2FC",
    "log2_TNratio_corrected",
)
# These name the measurement only where no other column could; they are never taken for a sample's id.
GENERIC_VALUES = ("value", "mean", "median", "score")
# Columns of a probe table that describe the probe and are no sample.
PROBE_ANNOTATIONS = (
    "", "id", "name", "probe", "probe_id", "probe_name", "probe_set_id", "clone", "feature", "marker", "snp", "gene",
    "gene_id", "index", "row", "strand", "width", "length", "gc", "mappability", "bases", "blacklist", "residual",
    "use", "depth", "weight", "arm", "band", "cytoband", "abspos",
)
# Columns that hold one value a sample, in a caller's segments or in a table of samples.
FACTS: dict[str, Names] = {
    "purity": (
        "purity", "tumor_purity", "tumour_purity", "tumor_fraction", "tumour_fraction", "cellularity",
        "aberrantcellfraction", "ACF",
    ),
    "ploidy": ("ploidy", "tumor_ploidy", "tumour_ploidy", "ploidy.estimate"),
    "noise": ("noise",),
    "sex": ("sex", "gender"),
    "role": ("role",),
    "diploid_log2": ("dipLogR",),
}
# Columns that only cnscape's own SEG files have.
OWN_FACTS: dict[str, Names] = {
    "patient": ("patient",), "source": ("source",), "scale": ("source_scale",), "neutral_copies": ("neutral_copies",),
}
_COMMON_FACTS = ("purity", "ploidy", "noise", "sex", "role")
_MAJOR = (
    "major_cn", "nMajor", "nMaj", "Major_Copy_Number", "majorAlleleCopyNumber", "majorAllelePloidy", "A_cn", "cn1",
)
_MINOR = (
    "minor_cn", "nMinor", "nMin", "Minor_Copy_Number", "minorAlleleCopyNumber", "minorAllelePloidy", "B_cn", "cn2",
    "Tumour BCN", "Tumor BCN", "minor.copy.number.inTumour",
)
_COPIES = ("copy_number", "total_cn", "total_copy_number", "cn", "tcn", "CNt", "copies", "modal_total_cn")
_BATTENBERG_CLONES = (("nMaj1_A", "nMin1_A", "frac1_A"), ("nMaj2_A", "nMin2_A", "frac2_A"))
# fmt: on


@dataclass(frozen=True)
class Dialect:
    """One layout.

    Attributes
    ----------
    value
        Headings of the measurement, the preferred one first.
    required
        Other headings that the table must have.
    kind
        ``segments``, ``probes``, ``genes``, or ``either`` where the lengths of the rows must decide.
    scale
        What the caller writes, or None where the values must show it.
    first_base
        The number of a chromosome's first base, or None where the starts must show it.
    min_bins
        For ``either``: this many short rows a sample are bins, even if their widths differ.
    suffix
        Each column whose heading ends like this is a sample.
    only
        Rows are used only if these columns hold these numbers.
    missing
        The number that means "not measured".
    windows
        Rows are windows of one width, of which only the start is given.
    calls_only
        The caller leaves neutral stretches out.
    lists_loh
        Rows without a value are copy-neutral LOH.
    major, minor, total, baf
        Headings of the allele-specific copies, or of the total copies and the major allele's fraction of them.
    clones
        For each clone, the headings of its major copies, minor copies and fraction of cells.
    sums_alleles
        The measurement is the sum of the alleles.
    hmm_states
        The values are inferCNV's states.
    direction
        A column that says ``gain`` or ``loss`` against a ploidy which the file does not state.
    sample
        Headings of the sample, if not the usual ones.
    id_affixes
        A regular expression for what the caller adds to a sample's id.
    facts
        The facts that columns beside the segments may give.
    """

    name: str
    value: Names = ()
    required: Names = ()
    kind: Literal["segments", "probes", "genes", "either"] = "segments"
    scale: str | None = "log2"
    first_base: int | None = 1
    min_bins: int = 1_000
    suffix: str | None = None
    only: dict[str, float] = field(default_factory=dict)
    missing: float | None = None
    windows: bool = False
    calls_only: bool = False
    lists_loh: bool = False
    major: Names = _MAJOR
    minor: Names = _MINOR
    total: Names = ()
    baf: Names = ()
    clones: tuple[Names, ...] = ()
    sums_alleles: bool = False
    hmm_states: bool = False
    direction: str | None = None
    sample: Names = ()
    id_affixes: str | None = None
    facts: Names = _COMMON_FACTS


SEG = Dialect("SEG", SEGMENT_MEANS, scale=None, first_base=None)
TABLE = Dialect("a table", LOG2_VALUES, kind="either", scale=None, first_base=None)
# Layouts without a header, in which a column's heading is its number.
BEDGRAPH = Dialect("a BED file", kind="either", scale=None, first_base=0)
FREEC_CALLS = Dialect("Control-FREEC calls", scale="copies", first_base=0, calls_only=True, direction="5")
ASCAT_NGS = Dialect("ascatNgs", scale="copies", minor=("8",))

DIALECTS = (
    Dialect(
        "Agilent Feature Extraction", ("LogRatio",), ("SystematicName", "ControlType"), "probes", "log10",
        only={"ControlType": 0},
    ),
    Dialect("GATK called segments", ("MEAN_LOG2_COPY_RATIO",)),
    Dialect("GATK modelled segments", ("LOG2_COPY_RATIO_POSTERIOR_50",)),
    Dialect("GATK copy ratios", ("LOG2_COPY_RATIO",), ("CONTIG",), "probes"),
    Dialect("SEG", ("seg.mean",), ("ID", "loc.start", "num.mark", "log2"), facts=(*_COMMON_FACTS, *OWN_FACTS)),
    Dialect("CNVkit segments", ("log2",), ("chromosome", "gene", "probes"), first_base=0),
    Dialect("CNVkit bins", ("log2",), ("chromosome", "end", "gene"), "either", first_base=0, min_bins=1),
    Dialect(
        "FACETS", ("cnlr.median",), total=("tcn.em", "tcn"), minor=("lcn.em", "lcn"),
        facts=(*_COMMON_FACTS, "diploid_log2"),
    ),
    Dialect("PURPLE", ("copyNumber",), ("bafCount",), scale="copies", baf=("baf", "actualBAF")),
    Dialect("PURPLE genes", ("minCopyNumber",), ("gene", "maxCopyNumber"), "genes", "copies"),
    Dialect("ASCAT", ("nMajor",), ("nMinor",), scale="copies", sums_alleles=True, id_affixes=r"_vs_.+\.tumour$"),
    Dialect("ASCAT", ("Tumour TCN", "Tumor TCN", "total.copy.number.inTumour"), scale="copies"),
    Dialect("Battenberg", ("LogR",), _BATTENBERG_CLONES[0], clones=_BATTENBERG_CLONES),
    Dialect(
        "Battenberg", ("nMaj1_A",), _BATTENBERG_CLONES[0], scale="copies", clones=_BATTENBERG_CLONES, sums_alleles=True
    ),
    Dialect("Sequenza", ("depth.ratio",), ("CNt", "A", "B"), scale="ratio", major=("A",), minor=("B",)),
    Dialect("GDC allele-specific segments", ("Copy_Number",), ("Major_Copy_Number",), scale="copies"),
    Dialect("GDC segments", ("Segment_Mean",), ("GDC_Aliquot",), scale=None),
    Dialect("gene-level copies", _COPIES, ("gene_name",), "genes", "copies"),
    Dialect("PureCN", ("seg.mean",), ("C",), scale=None, total=("C",), minor=("M",)),
    Dialect("PureCN", ("C",), ("M", "arm"), scale="copies", minor=("M",)),
    Dialect("ichorCNA segments", ("seg.median.logR",)),
    Dialect("ichorCNA segments", ("median",), ("event", "copy.number", "bins")),
    Dialect("ichorCNA bins", kind="either", suffix=".logR", min_bins=1),
    Dialect("QDNAseq segments", ("LOG2_RATIO_MEAN",), ("DATAPOINTS",), calls_only=True, id_affixes=r"^.*[/\\]|\.seg$"),
    Dialect("Control-FREEC ratios", ("Ratio",), ("MedianRatio",), "probes", "ratio", missing=-1, windows=True),
    replace(FREEC_CALLS, value=("copy number",), required=("status", "WilcoxonRankSumTestPvalue"), direction="status"),
    Dialect("WisecondorX aberrations", ("ratio",), ("zscore", "type"), calls_only=True),
    Dialect("WisecondorX bins", ("ratio",), ("zscore", "id"), "probes"),
    Dialect("WisecondorX segments", ("ratio",), ("zscore",)),
    Dialect(
        "ChAS", ("CN State",), ("Full Location",), scale="copies", calls_only=True, lists_loh=True, sample=("File",),
        id_affixes=r"(?i)(\.(cyhd|cy750K))?\.(OSCHP|cychp|xnchp|cnchp)$",
    ),
    Dialect("Progenetix", ("log2", "value"), ("biosample_id", "reference_name"), first_base=None, calls_only=True),
    Dialect("Progenetix", ("mean", "log2"), ("biosample_id", "variant_type"), first_base=None, calls_only=True),
    Dialect("inferCNV regions", ("state",), ("cnv_name",), scale="copies", calls_only=True, hmm_states=True),
    SEG,
    TABLE,
    Dialect("a table", ("log10", "log10_ratio"), kind="either", scale="log10", first_base=None),
    Dialect("a table", ("ratio", "copy_ratio", "depth.ratio"), kind="either", scale="ratio", first_base=None),
    Dialect("a table", _COPIES, kind="either", scale="copies", first_base=None),
    Dialect("allele-specific segments", _MAJOR, scale="copies", first_base=None, sums_alleles=True),
)  # fmt: skip
