"""Simulated cohorts with known truth."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.api.output import describe_result, write_files, write_tables
from cnscape.api.reference_input import TableInput, load_genes, load_genome
from cnscape.diagnostics import DiagnosticLog
from cnscape.genome.build import Genome
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.identity import identify_inputs
from cnscape.io.seg import build_seg_table, write_seg_table, write_segments
from cnscape.io.simulated import write_feature_extraction, write_probes
from cnscape.io.write import write_matrix
from cnscape.profiles.cohort import ALLELE_COLUMNS
from cnscape.profiles.simulation.assays import simulate_clinical, simulate_expression, simulate_probes
from cnscape.profiles.simulation.cohort import Simulation
from cnscape.profiles.simulation.model import SimulationParameters
from cnscape.reporting.simulate import describe_simulation
from cnscape.results.simulate import SimulationResult


def simulate_tumours(
    *,
    tumours: int = 100,
    passengers: float = 25.0,
    gains: Sequence[str] = ("EGFR", "MYC", "20q", "1q"),
    losses: Sequence[str] = ("CDKN2A", "PTEN", "13q", "18q"),
    inherited: Sequence[str] = ("UGT2B17",),
    loh: Sequence[str] = (),
    alleles: bool = False,
    prevalence: float = 0.4,
    null: bool = False,
    platform: str = "array",
    markers: int = 240_000,
    noise: float = 0.2,
    expression_genes: int = 500,
    probes: int = 0,
    agilent: int = 0,
    build: str | Genome | None = None,
    genes: TableInput | None = None,
    seed: int = 0,
) -> SimulationResult:
    """Simulate tumours with matched normals, subtypes, survival and expression.

    Parameters
    ----------
    tumours, passengers
        The number of patients, and the mean number of focal passenger events in a tumour.
    gains, losses, inherited
        Genes or arms to gain and to lose, which favour subtypes A and B in turn; genes in an inherited deletion.
    loh, alleles
        Genes or arms with copy-neutral loss of heterozygosity; whether segments have allele counts without ``loh`` too.
    prevalence, null
        The expected fraction of patients with each planted event; whether to plant nothing.
    platform, markers, noise
        ``array`` or ``exome``; the number of markers; the typical SD of a probe's log2 ratio.
    expression_genes, probes, agilent
        The number of genes with expression, of tumours in the probe table, and of Feature Extraction files to write.
    build, genes
        The genome (hg19 by default) and its gene models.
    """
    planted = [
        () if null else [names] if isinstance(names, str) else names for names in (gains, losses, inherited, loh)
    ]
    parameters = SimulationParameters(
        tumours=tumours, passengers=passengers, gains=planted[0], losses=planted[1], inherited=planted[2],
        prevalence=prevalence, platform=platform, markers=markers, noise=noise, expression_genes=expression_genes,
        probes=probes, agilent=agilent, loh=planted[3], alleles=alleles or bool(loh), seed=seed,
    )  # fmt: skip
    genome, log = load_genome(build) or load_builtin_genome("hg19"), DiagnosticLog()
    gene_table = load_genes(genes, genome, note=log.add)
    simulation = parameters.draw_cohort(genome, gene_table)
    expression = simulate_expression(simulation, gene_table, expression_genes, rng=parameters.create_rng("expression"))
    columns = [table[sample] for sample, table, _ in _simulate_arrays(simulation, parameters, probes)]
    return SimulationResult(
        **vars(simulation),
        clinical=simulate_clinical(simulation, rng=parameters.create_rng("clinical")),
        expression=expression if expression_genes else None,
        probes=pd.concat([simulation.markers, *columns], axis=1) if probes else None,
        build=genome.name,
        parameters=parameters,
        diagnostics=log.entries,
        inputs=identify_inputs(genes=genes),
    )


def _simulate_arrays(
    simulation: Simulation, parameters: SimulationParameters, count: int
) -> Iterator[tuple[str, pd.DataFrame, np.random.Generator]]:
    """The id, the probe table and a generator for the spot layout of each of the first ``count`` tumours."""
    rng = parameters.create_rng("probes")
    for sample in simulation.patients["tumour"][:count]:
        noise_rng, layout_rng = rng.spawn(2)
        yield sample, simulate_probes(simulation, sample, rng=noise_rng), layout_rng


describe_result.register(SimulationResult, describe_simulation)


@write_files.register(SimulationResult)
def _write_files(result: SimulationResult, directory: Path) -> None:
    alleles = result.tumours[ALLELE_COLUMNS if result.parameters.alleles else []].astype(int)
    write_seg_table(build_seg_table(result.tumours).join(alleles), directory / "cohort.seg")
    write_segments(result.normals, directory / "normals.seg")
    patients = result.patients.rename(columns={"tumour": "sample", "subtype": "group"})
    tables = {"groups": patients[["sample", "group"]], "purity": patients[["sample", "purity"]]}
    write_tables(tables | {"truth": result.truth, "clinical": result.clinical}, directory)
    write_matrix(result.carriers.astype(int), directory / "carriers.tsv", decimals=0)
    if result.expression is not None:
        write_matrix(result.expression, directory / "expression.tsv", decimals=2)
    if result.probes is not None:
        write_probes(result.probes, directory / "probes.tsv")
    for sample, table, rng in _simulate_arrays(result, result.parameters, result.parameters.agilent):
        (directory / "arrays").mkdir(exist_ok=True)
        write_feature_extraction(table, sample, directory / "arrays" / f"{sample}.txt", rng=rng)
