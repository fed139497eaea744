"""The main job: from a cohort to annotated regions of recurrent change, a gene matrix and a report.

It gives the same tables as baseline, scan, call, annotate and project do one by one. Probes are segmented first.
"""

import argparse
from pathlib import Path

from cnscape.api.regions import find_recurrent_regions
from cnscape.cli.annotate import add_annotation_options
from cnscape.cli.project import add_window_options
from cnscape.cli.shared import method_options
from cnscape.cli.shared.atlas_options import add_atlas_options, build_atlas_options
from cnscape.cli.shared.cohort_input import add_cohort_options, build_read_options, list_input_files
from cnscape.cli.shared.genome_input import add_genes_option
from cnscape.cli.shared.level_options import add_level_options, load_cutoffs
from cnscape.cli.shared.options import add_output, add_seed, select_arguments
from cnscape.cli.shared.output import open_output_directory, track_progress
from cnscape.genes.windows import ProjectionSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cohort", nargs="*", type=Path, metavar="COHORT", help="segments or probes, in any dialect")
    add_output(parser, "DIR", "directory for the results")
    method_options.add_method_options(parser, "call", "scan", "baseline", "run")
    add_genes_option(parser)
    add_seed(parser)
    parser.add_argument("--no-report", action="store_true", help="write the tables only, no figures or report")
    add_annotation_options(parser)
    add_atlas_options(parser, "cancer_genes", "atlas_study")
    add_window_options(parser)
    add_level_options(parser)
    add_cohort_options(parser)


def run_command(args: argparse.Namespace) -> None:
    arguments = select_arguments(
        args,
        find_recurrent_regions,
        cohort=list_input_files(args.cohort, args),
        method=method_options.build_method(args),
        projection=ProjectionSettings(**select_arguments(args, ProjectionSettings)),
        cutoffs=load_cutoffs(args),
        atlas=build_atlas_options(args),
        options=build_read_options(args),
        progress=track_progress,
    )
    with open_output_directory(args, figures=not args.no_report) as write_result:
        write_result(find_recurrent_regions(**arguments))
