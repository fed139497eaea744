"""Draw one figure from a result directory, and print its caption.

From `run`: genome (heatmap under the scan), significance, frequency, amplitude, regions (regions by samples),
region (one close up), cnar (the gene matrix), atlas (beside a TCGA study) and profile (one tumour).
From another command: any figure that it draws.
"""

import argparse
from contextlib import ExitStack
from pathlib import Path

from cnscape.api.plot import plot_figure
from cnscape.cli.shared.options import select_arguments
from cnscape.cli.shared.output import log_messages, open_output_file
from cnscape.cli.shared.scene_options import add_scene_options, build_scene_options
from cnscape.io.figures import DEFAULT_DPI, FORMATS, save_figure, validate_figure_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("figure", metavar="FIGURE", help="the figure's name")
    add("result", type=Path, metavar="DIR", help="a directory that a cnscape command wrote")
    suffixes = f"ending in {', '.join(FORMATS)}; repeatable"
    add("-o", "--output", type=Path, action="append", required=True, metavar="FILE", help=suffixes)
    add("--place", help="chr7, chr7:54000001-56000000, a gene or a region's name (default: the genome)")
    add("--dpi", type=int, default=DEFAULT_DPI, help="of a PNG or TIFF (default: 300)")
    add = parser.add_argument_group("for the figure profile").add_argument
    add("--sample", help="the tumour's name")
    add("--probes", type=Path, metavar="FILE", help="the file of its probes that the run was given")
    add_scene_options(parser)


def run_command(args: argparse.Namespace) -> None:
    with ExitStack() as stack:
        paths = [stack.enter_context(open_output_file(args, validate_figure_path(path))) for path in args.output]
        result = plot_figure(**select_arguments(args, plot_figure), options=build_scene_options(args))
        for path in paths:
            save_figure(result.figure, path, dpi=args.dpi)
    log_messages(args, [*result.diagnostics, result.caption])
