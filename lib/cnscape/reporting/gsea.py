"""The findings and methods text of gene set enrichment analysis."""

from cnscape.genes.association.features import MAX_Q
from cnscape.profiles.ids import format_count
from cnscape.reporting.confounders import describe_confounders
from cnscape.results.base import Description
from cnscape.results.gsea import EnrichmentResult

_MAX_LISTED_SETS = 5


def describe_enrichment(result: EnrichmentResult) -> Description:
    """The significant gene sets, and how they were tested."""
    parameters, significant = result.parameters, result.get_significant_sets()
    tested = format_count(len(result.gene_sets), "gene set")
    findings = [f"{len(significant):,} of {tested} {'has' if len(significant) == 1 else 'have'} q ≤ {MAX_Q}."]
    findings += [
        f"{row.gene_set} is higher in {row.higher_in}: NES {row.nes:.2f}, q = {row.q:.2g}, "
        f"loci in the leading edge: {row.leading_loci}."
        for row in significant.head(_MAX_LISTED_SETS).itertuples()
    ]
    if parameters.statistic == "classic" and len(significant):
        findings.append("The classic statistic counts neighbouring genes separately: check the leading edge's loci.")
    by_locus = (
        f" A set's genes on one locus (r > {parameters.locus_r:g}) shared one gene's weight, and each set was scored "
        "without its most favourable locus, in the data and in every permutation."
    )
    return Description(
        (*findings, *describe_confounders(result.confounders)),
        f"Genes were ranked by signal-to-noise, and {tested} of {parameters.min_size} to {parameters.max_size} genes "
        "were tested by gene set enrichment analysis (Subramanian et al. 2005) with the weighted running sum, tied "
        f"genes taken as one step, and {parameters.permutations:,} permutations of the samples."
        f"{by_locus if parameters.statistic == 'loci' else ''} Each set was also compared with all other genes by "
        "a normal-scores rank test"
        f"{' whose variance allowed for genes on one locus' if parameters.statistic == 'loci' else ''}, and p is the "
        "larger of the two p-values. q is its Benjamini–Hochberg adjustment; p-values below the permutations' "
        "resolution were first refined from the permutations of all sets.",
    )
