"""The options of the built-in atlas and of the list of cancer genes."""

import argparse
from pathlib import Path

from cnscape.api.atlas import AtlasOptions


def add_atlas_options(parser: argparse.ArgumentParser, *extras: str) -> None:
    """Add ``--no-atlas``, ``--atlas-exclude`` and, if named in ``extras``, ``cancer_genes`` and ``atlas_study``."""
    add = parser.add_argument_group("atlas of TCGA studies, named as gbm or brca").add_argument
    add("--no-atlas", action="store_true", help="use the cohort's evidence alone for q, bounds and gene ranks")
    add(
        "--atlas-exclude", action="append", default=[], metavar="STUDY",
        help="leave out a study that shares tumours with the cohort; repeatable, and automatic for TCGA barcodes",
    )  # fmt: skip
    if "atlas_study" in extras:
        add("--atlas-study", metavar="STUDY", help="test the cohort's arms and regions against this study")
    if "cancer_genes" in extras:
        add("--cancer-genes", type=Path, metavar="FILE", help="genes to mark instead of the built-in list")


def build_atlas_options(args: argparse.Namespace) -> AtlasOptions:
    return AtlasOptions(no_atlas=args.no_atlas, atlas_exclude=args.atlas_exclude)
