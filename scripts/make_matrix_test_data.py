"""Remake test-data/matrix*, the inputs of `classify`, `cluster` and `gsea`, from test-data/cohort.seg."""

from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.api.classify import classify_tumours
from cnscape.genes.projection import project
from cnscape.genome.intervals import overlap_pairs
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.io.cohort import read_cohort
from cnscape.io.write import write_matrix, write_table
from cnscape.results.metadata import SampleMetadata

TEST_DATA = Path(__file__).parent.parent / "test-data"


def select_planted_genes(genes: pd.DataFrame) -> dict[str, list[str]]:
    """The neighbours of each planted focal event, and genes along each planted arm."""
    planted = {}
    for symbol in ("EGFR", "CDKN2A", "MYC", "PTEN"):
        [row] = genes.index[genes["gene"] == symbol]
        planted[symbol] = list(genes["gene"][row - 5 : row + 6])
    arms = load_builtin_genome("hg19").list_arms().set_index("arm")
    for arm in ("1q", "13q", "18q", "20q"):
        symbols = genes["gene"][overlap_pairs(genes, arms.loc[[arm]])[0]]
        planted[arm] = list(symbols[:: len(symbols) // 15][1:15])
    return planted


def write_test_data() -> None:
    genes = builtin_genes("hg19").query("coding and chrom not in ['X', 'Y']").reset_index(drop=True)
    planted, background = select_planted_genes(genes), list(genes["gene"][50::100])
    selected = genes[genes["gene"].isin(set(background).union(*planted.values()))]
    matrix = project(read_cohort(TEST_DATA / "cohort.seg", build="hg19").tumours, selected).dropna()
    write_matrix(matrix, TEST_DATA / "matrix.tsv", decimals=2)
    rng = np.random.default_rng(0)
    sets = {
        "FOUR_LOCI": ["EGFR", "PTEN", *planted["20q"][::5], *planted["18q"][::5]],
        "ONE_ARM": planted["13q"],
        **{f"RANDOM_{number}": rng.choice(background, 12, replace=False) for number in range(1, 5)},
    }
    lines = ("\t".join([name, "made up", *symbols]) + "\n" for name, symbols in sets.items())
    (TEST_DATA / "matrix_sets.gmt").write_text("".join(lines))
    metadata = SampleMetadata(groups=TEST_DATA / "groups.tsv")
    result = classify_tumours(TEST_DATA / "matrix.tsv", metadata=metadata, permutations=19)
    write_table(result.model, TEST_DATA / "matrix_model.tsv", float_format=None)


if __name__ == "__main__":
    write_test_data()
