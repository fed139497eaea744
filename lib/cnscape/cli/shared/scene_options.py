"""The options of `plot` and `report` for references, groups and clinical columns."""

import argparse

from cnscape.api.scene import SceneOptions
from cnscape.cli.shared import genome_input
from cnscape.cli.shared.clinical_options import add_clinical_options
from cnscape.cli.shared.group_options import add_label_options, build_metadata
from cnscape.cli.shared.options import select_arguments


def add_scene_options(parser: argparse.ArgumentParser) -> None:
    """Add an option for each field of ``SceneOptions``."""
    genome_input.add_genome_options(parser)
    genome_input.add_genes_option(parser)
    genome_input.add_known_cnv_options(parser)
    add_label_options(parser)
    add_clinical_options(parser, batch=False)
    parser.add_argument(
        "--tracks", nargs="+", action="extend", default=[], metavar="NAME",
        help="columns of --clinical or of the run's scores.tsv to embed and draw (default: none)",
    )  # fmt: skip
    parser.add_argument("--atlas-study", metavar="STUDY", help="a TCGA study to compare with, such as gbm or brca")


def build_scene_options(args: argparse.Namespace) -> SceneOptions:
    """The options that ``add_scene_options`` parsed."""
    return SceneOptions(**select_arguments(args, SceneOptions, metadata=build_metadata(args)))
