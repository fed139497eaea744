"""Do patients whose tumours carry a change live longer or shorter? Kaplan–Meier curves, log-rank tests and Cox models
for every region, arm or gene of MATRIX, or for the groups of --groups, with q over all that was tested."""

import argparse

from cnscape.api.survival import analyse_survival
from cnscape.cli.shared.clinical_options import add_clinical_options, add_outcome_options, add_subset_option
from cnscape.cli.shared.feature_options import add_feature_options
from cnscape.cli.shared.group_options import add_label_options, build_metadata
from cnscape.cli.shared.options import select_arguments
from cnscape.cli.shared.output import open_output_directory, track_progress
from cnscape.genes.association.survival import MIN_CARRIERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_feature_options(parser, min_carriers=MIN_CARRIERS, optional=True)
    parser.add_argument(
        "--covariate", action="append", default=[], metavar="NAME", help="clinical column to adjust for; repeatable"
    )
    add_label_options(parser)
    add_clinical_options(parser, batch=False)
    add_subset_option(parser)
    add_outcome_options(parser)


def run_command(args: argparse.Namespace) -> None:
    arguments = select_arguments(args, analyse_survival, metadata=build_metadata(args), progress=track_progress)
    with open_output_directory(args, figures=not args.no_figures) as write_result:
        write_result(analyse_survival(**arguments))
