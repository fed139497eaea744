"""The methods text of ``project_genes``."""

from cnscape.genes.windows import DEFAULT_FLANK_BP, DEFAULT_MIN_PROBES, PROMOTER_BP
from cnscape.profiles.values import is_segment_table
from cnscape.results.base import Description
from cnscape.results.project import GeneMatrixResult


def describe_projection(result: GeneMatrixResult) -> Description:
    """How a gene's value and call were computed."""
    settings = result.parameters
    flank_bp = DEFAULT_FLANK_BP[settings.window] if settings.flank_bp is None else settings.flank_bp
    probe_count = settings.min_probes or DEFAULT_MIN_PROBES
    window = {
        "paper": f"the gene, {PROMOTER_BP:,} bp of promoter and {flank_bp:,} bp on each side",
        "gene": "the gene's body",
        "adaptive": f"the gene, widened by up to {flank_bp:,} bp on each side until it held {probe_count} probes",
    }[settings.window]
    source, weighting = ("segments", "length-weighted ") if is_segment_table(result.profiles) else ("probes", "")
    statistic = "most extreme" if settings.summary == "extreme" else weighting + settings.summary
    methods = f"A gene's value is the {statistic} log2 ratio of the {source} over {window}."
    calls = (
        " A gene was called deeply deleted if any part of its body was, and otherwise by the length-weighted median "
        "of the segments over its body."
    )
    return Description(methods=methods + (calls if result.cohort else ""))
