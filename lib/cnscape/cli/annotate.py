"""Add genes, cytobands and a class (somatic, germline, artefact or uncertain, with the evidence) to recurrent regions.

Writes regions.tsv, regions.bed, region_genes.tsv and, where there are normals, normal_regions.tsv.
"""

import argparse
from pathlib import Path

from cnscape.api.annotation import annotate_recurrent_regions
from cnscape.cli.shared.atlas_options import add_atlas_options, build_atlas_options
from cnscape.cli.shared.cohort_input import add_cohort_options, build_read_options, list_input_files
from cnscape.cli.shared.genome_input import add_genes_option, add_known_cnv_options
from cnscape.cli.shared.options import add_output, add_seed, select_arguments
from cnscape.cli.shared.output import open_output_directory, track_progress
from cnscape.recurrence.annotation.annotate import RULES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "regions", type=Path, metavar="REGIONS", help="from `call`, or any table of chrom, start, end and direction"
    )
    parser.add_argument(
        "--cohort", nargs="+", type=Path, default=[], metavar="FILE", help="the regions' cohort, or its focal.seg"
    )
    add_output(parser, "DIR", "directory for the results")
    add_genes_option(parser)
    add_annotation_options(parser)
    add_atlas_options(parser, "cancer_genes")
    add_seed(parser)
    add_cohort_options(parser)


def add_annotation_options(parser: argparse.ArgumentParser) -> None:
    """Add the options of the classifier."""
    add_known_cnv_options(parser)
    parser.add_argument("--segdups", type=Path, metavar="FILE", help="UCSC's genomicSuperDups (default: built in)")
    parser.add_argument("--no-builtin-cnv", action="store_true", help="leave out the built-in common variants of DGV")
    parser.add_argument(
        "--germline-rule",
        choices=list(RULES),
        default="evidence",
        help="evidence is the classifier; overlap is the paper's rule, germline if over half lies in "
        "known variants or peaks of normals, which discards true drivers too (default: %(default)s)",
    )


def run_command(args: argparse.Namespace) -> None:
    inputs = {
        "cohort": list_input_files(args.cohort, args),
        "options": build_read_options(args),
        "progress": track_progress,
    }
    inputs["atlas"] = build_atlas_options(args)
    with open_output_directory(args) as write_result:
        write_result(annotate_recurrent_regions(**select_arguments(args, annotate_recurrent_regions, **inputs)))
