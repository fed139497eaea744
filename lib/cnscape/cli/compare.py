"""Which regions, arms or genes differ between groups (--groups, --clinical) or cohorts (--versus), which changes occur
together or exclude each other (--cooccurrence), and which genes' expression follows copy number (--expression)."""

import argparse
from pathlib import Path

from cnscape.api.compare import compare_features
from cnscape.cli.shared.feature_options import add_feature_options
from cnscape.cli.shared.genome_input import add_genes_option, add_genome_options
from cnscape.cli.shared.group_options import add_group_options, build_metadata
from cnscape.cli.shared.options import select_arguments
from cnscape.cli.shared.output import open_output_directory, track_progress
from cnscape.genes.association.differences import MIN_CARRIERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_feature_options(parser, min_carriers=MIN_CARRIERS)
    add = parser.add_argument
    add("--cooccurrence", action="store_true", help="test every pair of changes (the default if nothing else is asked)")
    add("--gene-calls", type=Path, metavar="FILE", help="for pairs on one chromosome (default: the one beside MATRIX)")
    add("--versus", type=Path, metavar="PATH", help="a second cohort: like MATRIX, which may then be a run's directory")
    add("--cohort-names", nargs=2, default=[], metavar="NAME", help="of the two cohorts (default: from the paths)")
    add(
        "--independent-groups", action="store_true", help="the clusters in --groups were not made from this copy number"
    )
    add("--expression", type=Path, metavar="FILE", help="genes by samples, to set against cnar.tsv")
    add_group_options(parser)
    add_genome_options(parser)
    add_genes_option(parser)


def run_command(args: argparse.Namespace) -> None:
    arguments = select_arguments(args, compare_features, metadata=build_metadata(args), progress=track_progress)
    with open_output_directory(args, figures=not args.no_figures) as write_result:
        write_result(compare_features(**arguments))
