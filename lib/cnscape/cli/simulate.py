"""Simulate a cohort with known truth (on hg19 by default), or measure how well both methods find planted gains."""

import argparse
from pathlib import Path

from cnscape.api.simulate import simulate_tumours
from cnscape.api.simulation_study import run_simulation_study
from cnscape.cli.shared.genome_input import add_genes_option, add_genome_options, load_genome
from cnscape.cli.shared.options import add_output, add_seed, select_arguments
from cnscape.cli.shared.output import open_output_directory, track_progress
from cnscape.errors import InputError

_OPTIONS = {
    "tumours": (int, "patients"),
    "passengers": (float, "mean number of focal passenger events in a tumour"),
    "gains": (str, "genes or arms to gain, favouring subtypes A and B in turn"),
    "losses": (str, "genes or arms to lose, likewise"),
    "inherited": (str, "genes that lie in an inherited deletion, which the normals have too"),
    "loh": (str, "genes or arms with copy-neutral loss of heterozygosity; implies --alleles"),
    "prevalence": (float, "fraction of patients with each planted event"),
    "platform": (str, "array: markers along the genome; exome: in coding genes only, with gaps"),
    "markers": (int, "markers on the platform"),
    "noise": (float, "typical SD of a probe's log2 ratio"),
    "expression_genes": (int, "genes in expression.tsv; 0 omits it"),
    "probes": (int, "tumours to write to probes.tsv"),
    "agilent": (int, "tumours to write as Feature Extraction files in arrays/"),
    "amplitudes": (float, "with --study: log2 ratios of the planted gains"),
    "prevalences": (float, "with --study: fractions of the tumours that carry them"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output(parser, "DIR", "directory for the simulated files")
    add = parser.add_argument
    defaults = (run_simulation_study.__kwdefaults__ or {}) | (simulate_tumours.__kwdefaults__ or {})
    for name, (kind, text) in _OPTIONS.items():
        is_list = isinstance(default := defaults[name], tuple)
        text += f" (default: {' '.join(map(str, default)) or 'none' if is_list else default})"
        add(f"--{name.replace('_', '-')}", type=kind, default=default, nargs="*" if is_list else None, help=text)
    add("--null", action="store_true", help="plant nothing, so that any region found is false")
    add("--alleles", action="store_true", help="write major_cn and minor_cn, so that a one-copy loss is LOH")
    add("--study", action="store_true", help="write no cohort, but each method's AUC by amplitude and prevalence")
    add("--background", type=Path, metavar="COHORT", help="with --study: real tumours (default: simulated ones)")
    add("--no-figures", action="store_true", help="write the study's table only")
    for add_options in (add_genome_options, add_genes_option, add_seed):
        add_options(parser)


def run_command(args: argparse.Namespace) -> None:
    if args.background and not args.study:
        raise InputError("`background` belongs to the simulation study. Add `study=True`, or leave it out.")
    if args.study and (args.probes or args.agilent):
        raise InputError("`study=True` writes no cohort, so it has no probes. Leave out `probes` and `agilent`.")
    function = run_simulation_study if args.study else simulate_tumours
    extra = {"progress": track_progress} if args.study else {}
    with open_output_directory(args, figures=not args.no_figures) as write_result:
        write_result(function(**select_arguments(args, function, build=load_genome(args), **extra)))
