"""The thresholds that turn log2 ratios into calls."""

import argparse

from cnscape.profiles.levels import DEFAULT_CUTOFFS, Cutoffs


def add_level_options(parser: argparse.ArgumentParser) -> None:
    """Add ``--shallow-log2``, ``--deep-loss-log2`` and ``--high-gain-log2``."""
    add = parser.add_argument_group("thresholds for calls", "A sample whose purity is known gets its own.").add_argument
    for name, meaning in (
        ("shallow_log2", "smallest gain or loss"),
        ("deep_loss_log2", "a loss at or below this is deep"),
        ("high_gain_log2", "a gain at or above this is high"),
    ):
        flag, default = f"--{name.replace('_', '-')}", getattr(DEFAULT_CUTOFFS, name)
        add(flag, type=float, default=default, help=f"{meaning} (default: %(default)s)")


def load_cutoffs(args: argparse.Namespace) -> Cutoffs:
    """The validated thresholds."""
    return Cutoffs(args.shallow_log2, args.deep_loss_log2, args.high_gain_log2)
