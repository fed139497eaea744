"""Can two groups be told apart? Selects genes by Fisher's criterion, trains a support vector machine, and reports an
accuracy that no choice was tuned on. With --model, applies a saved model to new samples instead."""

import argparse
from pathlib import Path

from cnscape.api.classify import classify_tumours, predict_groups
from cnscape.cli.shared.group_options import add_group_options
from cnscape.cli.shared.matrix_options import add_matrix_options, run_analysis
from cnscape.genes.classification.classify import LARGE_COHORT_FOLD_COUNT, MAX_LEAVE_ONE_OUT, PERMUTATION_COUNT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_matrix_options(parser)
    add_group_options(parser)
    add = parser.add_argument_group("classification").add_argument
    permutations = "most label permutations; they stop early once p is clearly large (default: %(default)s)"
    folds = f"outer folds (default: leave one out; {LARGE_COHORT_FOLD_COUNT} for over {MAX_LEAVE_ONE_OUT} patients)"
    add("--permutations", type=int, default=PERMUTATION_COUNT, metavar="N", help=permutations)
    add("--folds", type=int, metavar="N", help=folds)
    add("--model", type=Path, metavar="FILE", help="model.tsv of an earlier run: predict with it; groups are optional")


def run_command(args: argparse.Namespace) -> None:
    run_analysis(args, predict_groups if args.model else classify_tumours)
