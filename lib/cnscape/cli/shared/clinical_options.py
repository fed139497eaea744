"""The options of a clinical table and its survival coding."""

import argparse
from pathlib import Path

from cnscape.io.patients.outcome import DAYS_PER_UNIT
from cnscape.io.patients.status import ENDPOINTS


def add_clinical_options(parser: argparse.ArgumentParser, *, batch: bool = True) -> None:
    """Add ``--clinical`` and the options that locate its ids; with ``batch``, ``--batch-column`` and ``--subset``."""
    add = parser.add_argument_group("clinical table").add_argument
    add("--clinical", type=Path, metavar="FILE", help="one row per patient or sample: TSV, CSV, xlsx")
    add("--id-column", metavar="NAME", help="its column of ids (default: the one that matches most)")
    add("--sheet", metavar="NAME", help="its sheet, in a workbook (default: the first with a match)")
    add("--id-map", type=Path, metavar="FILE", help="each sample and its id in the other tables, or a GDC sample sheet")
    if batch:
        add("--batch-column", metavar="NAME", help="its batch column (default: batch, else TCGA plate)")
        add_subset_option(parser)


def add_subset_option(parser: argparse.ArgumentParser) -> None:
    """Add ``--subset``."""
    parser.add_argument(
        "--subset", action="append", default=[], metavar="COLUMN=VALUE",
        help="analyse only these samples, by a column of --clinical or --groups; repeatable",
    )  # fmt: skip


def add_outcome_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that say how the clinical table codes survival."""
    add = parser.add_argument_group("survival coding (detected from the headings unless given)").add_argument
    add("--endpoint", choices=ENDPOINTS, default="os", help="default: os, overall survival")
    add("--time-column", metavar="NAME", help="time to the event or the last contact")
    add("--follow-up-column", metavar="NAME", help="time to last contact, if in a column of its own")
    add("--time-unit", choices=DAYS_PER_UNIT, help="unit of those times")
    add("--status-column", metavar="NAME", help="whether the event happened")
    add("--event-value", action="append", default=[], metavar="VALUE", help="a status that means an event; repeatable")
