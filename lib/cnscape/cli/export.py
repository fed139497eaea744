"""Write a result for other programs: GISTIC2's files (gistic2), a cBioPortal study (cbioportal), GCT and CLS for GSEA
and GenePattern (gct), tracks for IGV and UCSC (bed), or an Excel workbook in which names stay text (xlsx)."""

import argparse
from pathlib import Path

from cnscape.api.export import export_results
from cnscape.cli.shared.genome_input import add_genes_option, add_genome_options
from cnscape.cli.shared.group_options import add_group_options, build_metadata
from cnscape.cli.shared.options import add_output, select_arguments
from cnscape.cli.shared.output import open_output_directory
from cnscape.results.export import FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "result", type=Path, metavar="RESULT", help="a run's directory; for xlsx that of any result, for gct any matrix"
    )
    add_output(parser, "DIR", "directory for the exported files")
    add("--format", nargs="+", action="extend", choices=FORMATS, required=True, help="one or more")
    add("--all-regions", action="store_true", help="also regions flagged as germline or artefact")
    add = parser.add_argument_group("cBioPortal").add_argument
    add("--study-id", default="cnscape_study", metavar="ID", help="default: %(default)s")
    add("--cancer-type", default="mixed", metavar="CODE", help="OncoTree code (default: %(default)s)")
    add_group_options(parser)
    add_genome_options(parser)
    add_genes_option(parser)


def run_command(args: argparse.Namespace) -> None:
    with open_output_directory(args) as write_result:
        write_result(export_results(**select_arguments(args, export_results, metadata=build_metadata(args))))
