"""The options that ``compare`` and ``survival`` share."""

import argparse
from pathlib import Path

from cnscape.cli.shared.options import add_output


def add_feature_options(parser: argparse.ArgumentParser, *, min_carriers: int, optional: bool = False) -> None:
    """Add the matrix, the output directory, and the options that select what is tested and drawn."""
    parser.add_argument(
        "matrix", type=Path, nargs="?" if optional else None, metavar="MATRIX",
        help="calls.tsv, arms.tsv, gene_calls.tsv, cnar.tsv, scores.tsv, alterations.tsv, or any table by samples",
    )  # fmt: skip
    add_output(parser, "DIR", "directory for the results")
    add = parser.add_argument_group("what is tested and drawn").add_argument
    add("--regions", type=Path, metavar="FILE", help="regions.tsv of the same run (default: the one beside MATRIX)")
    add("--features", nargs="+", action="extend", default=[], metavar="NAME", help="test only these rows")
    add("--deep", action="store_true", help="count only deep losses and high gains (calls of ±2)")
    add(
        "--min-carriers", type=int, default=min_carriers, metavar="N",
        help="fewest tumours with a change, and without it, for a test (default: %(default)s)",
    )  # fmt: skip
    add("--show", nargs="+", action="extend", default=[], metavar="NAME", help="rows to draw (default: the strongest)")
    add("--no-figures", action="store_true", help="write the tables only")
