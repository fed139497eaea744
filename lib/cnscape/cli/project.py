"""Project copy number onto genes (CNAR): a matrix with a row a gene and a column a tumour.

Tools made for expression can read it; so can `classify`, `cluster` and `gsea`. A gene with no data is NA.
"""

import argparse
from contextlib import ExitStack
from pathlib import Path

from cnscape.api.project import project_genes, write_gene_matrices
from cnscape.cli.shared.cohort_input import add_cohort_options, build_read_options, list_input_files
from cnscape.cli.shared.genome_input import add_genes_option
from cnscape.cli.shared.level_options import add_level_options, load_cutoffs
from cnscape.cli.shared.options import add_output, select_arguments
from cnscape.cli.shared.output import log_messages, open_output_file, track_progress
from cnscape.genes.windows import DEFAULT_MIN_PROBES, SUMMARIES, WINDOWS
from cnscape.io.write import write_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cohort", nargs="*", type=Path, metavar="COHORT", help="segments or probes, in any dialect")
    add_output(parser, "FILE", "the matrix of log2 ratios")
    parser.add_argument("--calls", type=Path, metavar="FILE", help="also write the genes' calls, from -2 to 2")
    parser.add_argument("--breakpoints", type=Path, metavar="FILE", help="also list the breakpoints inside genes")
    for add_options in (add_genes_option, add_window_options, add_level_options, add_cohort_options):
        add_options(parser)


def add_window_options(parser: argparse.ArgumentParser) -> None:
    """Add the fields of ``ProjectionSettings``."""
    add = parser.add_argument_group("gene matrix").add_argument
    windows = "paper (default): gene, promoter and flanks; gene: the gene alone; adaptive: widened to --min-probes"
    add("--window", choices=WINDOWS, default="paper", help=windows)
    add("--summary", choices=SUMMARIES, default="mean", help="of a window; extreme is furthest from 0 (default: mean)")
    add("--flank-bp", type=int, help="bases on each side (default: 100000; adaptive window: at most 1000000)")
    add("--min-probes", type=int, help=f"probes that the adaptive window must hold (default: {DEFAULT_MIN_PROBES})")


def run_command(args: argparse.Namespace) -> None:
    with ExitStack() as stack:
        log2_path, calls_path, breakpoints_path = (
            path and stack.enter_context(open_output_file(args, path))
            for path in (args.output, args.calls, args.breakpoints)
        )
        inputs = {"cohort": list_input_files(args.cohort, args), "segment_probes": bool(args.calls or args.breakpoints)}
        arguments = select_arguments(args, project_genes, cutoffs=load_cutoffs(args), **inputs)
        result = project_genes(**arguments, options=build_read_options(args), progress=track_progress)
        log_messages(args, [*result.diagnostics, result.get_description().methods])
        write_gene_matrices(result, log2_path, calls_path)
        log_messages(args, [result.threshold_description] if calls_path else [])
        if breakpoints_path and result.breakpoints is not None:
            write_table(result.breakpoints, breakpoints_path)
