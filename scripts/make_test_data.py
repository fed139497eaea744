"""Remake the simulated inputs in test-data/ that many tests share. test-data/README.md describes them."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.cli.main import main as run_cnscape
from cnscape.genome.build import Genome
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.seg import write_segments
from cnscape.io.simulated import write_feature_extraction, write_probes
from cnscape.profiles.simulation.assays import simulate_probes
from cnscape.profiles.simulation.cohort import simulate_cohort
from cnscape.profiles.simulation.markers import draw_markers
from cnscape.profiles.simulation.truth import plan_truth

TEST_DATA = Path(__file__).parent.parent / "test-data"
COHORT_FILES = ["cohort.seg", "normals.seg", "groups.tsv", "clinical.tsv", "truth.tsv", "purity.tsv", "expression.tsv"]
COHORT_OPTIONS = "--tumours 60 --passengers 12 --expression-genes 150"
ARRAY_GENES = [("EGFR", "7", 55_086_713, 55_275_773), ("CDKN2A", "9", 21_967_750, 21_994_490)]


def make_cohort() -> None:
    with tempfile.TemporaryDirectory() as directory:
        if run_cnscape(["simulate", "-o", directory, *COHORT_OPTIONS.split()]):
            raise SystemExit(1)
        for name in COHORT_FILES:
            shutil.copy(Path(directory, name), TEST_DATA)


def make_arrays() -> None:
    """Two chromosomes only, so that few probes are dense enough to show focal events."""
    genome = Genome("custom", {chrom: load_builtin_genome("hg19").lengths[chrom] for chrom in ("7", "9")})
    genes = pd.DataFrame(ARRAY_GENES, columns=["gene", "chrom", "start", "end"])
    truth = plan_truth(genome, genes, gains=["EGFR"], losses=["CDKN2A"], prevalence=1)
    rng, *_, array_rng = np.random.default_rng(0).spawn(4)
    markers = draw_markers(genome, 2000, rng=rng)
    simulation = simulate_cohort(genome, markers, truth, n_tumours=6, passengers=2, noise=0.15, rng=rng)
    probes = markers.copy()
    for number, sample in enumerate(simulation.patients["tumour"], start=1):
        noise_rng, layout_rng = array_rng.spawn(2)
        probes[sample] = simulate_probes(simulation, sample, rng=noise_rng)[sample]
        write_feature_extraction(probes, sample, TEST_DATA / f"array_{number}.txt", rng=layout_rng)
    write_probes(probes, TEST_DATA / "probes.tsv")
    write_segments(simulation.tumours, TEST_DATA / "probes_truth.seg")


def main() -> None:
    make_cohort()
    make_arrays()


if __name__ == "__main__":
    main()
