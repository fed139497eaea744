"""Does the cohort fall into subtypes? Consensus clustering of the most variable genes. The number of clusters is tested
against cohorts whose chromosomes are permuted among tumours of similar load, so the answer can be "none"."""

import argparse

from cnscape.api.cluster import cluster_tumours
from cnscape.cli.shared.clinical_options import add_clinical_options
from cnscape.cli.shared.matrix_options import add_matrix_options, run_analysis
from cnscape.genes.clustering.cluster import MAX_K, TOP_GENES
from cnscape.genes.clustering.consensus import RESAMPLE_COUNT
from cnscape.genes.clustering.partition import ALGORITHMS, DISTANCES, LINKAGES
from cnscape.genes.clustering.structure import NULL_COUNT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_matrix_options(parser)
    add_clinical_options(parser)
    add = parser.add_argument_group("clustering").add_argument
    default = "(default: %(default)s)"
    add("--top-genes", type=int, default=TOP_GENES, metavar="N", help=f"most variable genes {default}")
    add("--min-variance", type=float, default=0, metavar="V", help="and only genes above this variance")
    add("--algorithm", choices=ALGORITHMS, default=ALGORITHMS[0], help=f"run on each resample {default}")
    add("--linkage", choices=LINKAGES, default=LINKAGES[0], help=f"for the hierarchical algorithm {default}")
    add("--distance", choices=DISTANCES, default=DISTANCES[0], help=f"between samples {default}")
    add("--max-k", type=int, default=MAX_K, metavar="K", help=f"most clusters {default}")
    add("--k", type=int, help="take this many clusters, whatever the test says")
    add("--resamples", type=int, default=RESAMPLE_COUNT, metavar="N", help=f"of the samples {default}")
    add("--nulls", type=int, default=NULL_COUNT, metavar="N", help=f"null cohorts {default}")


def run_command(args: argparse.Namespace) -> None:
    run_analysis(args, cluster_tumours)
