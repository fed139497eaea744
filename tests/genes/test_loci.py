import numpy as np
import pandas as pd
import pytest

from benchmarks.datasets.gene_data import label_matrix, simulate_autoregressive, simulate_blocks
from cnscape.errors import InputError
from cnscape.genes.filtering import drop_sparse_samples, filter_usable_genes
from cnscape.genes.loci import find_loci


def make_positions(matrix, chrom="1"):
    start = np.arange(len(matrix)) * 1000
    return pd.DataFrame({"gene": matrix.index, "chrom": chrom, "start": start, "end": start + 500})


@pytest.mark.parametrize("mapped", [slice(None), slice(None, None, 2), None], ids=["all", "half", "none"])
def test_blocks_of_genes_are_found_with_or_without_positions(mapped):
    matrix = label_matrix(simulate_blocks(np.random.default_rng(0), 60, r=0.95))
    loci = find_loci(matrix, mapped and make_positions(matrix)[mapped])
    assert list(pd.factorize(loci)[0]) == list(np.repeat(range(10), 20))


def test_every_pair_in_a_run_correlates_so_that_a_drift_is_cut():
    matrix = label_matrix(simulate_autoregressive(np.random.default_rng(0), 80, n_genes=700, r=0.995))
    loci = find_loci(matrix, make_positions(matrix))
    assert 10 < loci.nunique() < 100
    assert all(np.corrcoef(genes).min() > 0.7 for _, genes in matrix.groupby(loci))


def test_a_run_ends_with_its_chromosome():
    matrix = label_matrix(np.tile(np.arange(8.0), (4, 1)))
    loci = find_loci(matrix, make_positions(matrix, ["1", "1", "1", "2"]))
    assert list(loci) == ["chr1 (G00000–G00002)"] * 3 + ["chr2 (G00003)"]


def test_genes_that_share_only_a_difference_between_groups_are_separate_loci():
    first = np.arange(100) < 50
    matrix = label_matrix(np.random.default_rng(0).normal(size=(12, 100)) + 6 * first)
    assert find_loci(matrix).nunique() == 1
    assert find_loci(matrix, labels=pd.Series(first, matrix.columns)).nunique() == 12


def test_chance_does_not_join_most_genes_of_a_tiny_cohort():
    assert find_loci(label_matrix(np.random.default_rng(0).normal(size=(1000, 6)))).nunique() > 500


def test_constant_and_sparse_genes_and_empty_samples_are_left_out_and_named():
    matrix = label_matrix(np.array([[1, 2, 3, np.nan], [5, 5, 5, np.nan], [1, np.nan, np.nan, 4], [3, 1, 2, np.nan]]))
    measured, [empty] = drop_sparse_samples(matrix)
    usable, [sparse, constant] = filter_usable_genes(measured)
    assert (list(usable.index), usable.shape[1]) == (["G00000", "G00003"], 3)
    assert "S0003" in empty and "G00002" in sparse and "G00001" in constant
    with pytest.raises(InputError, match="No gene can be analysed: 1 have the same value"):
        filter_usable_genes(measured.iloc[[1]])
