import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cnscape.genome.medians import compute_weighted_medians

rows = st.lists(st.tuples(st.floats(-1e9, 1e9), st.integers(0, 9), st.integers(0, 3)), max_size=20)


@given(rows=rows, unit=st.sampled_from([1, 0.25]))
def test_weighted_medians_equal_the_median_of_repeated_values(rows, unit):
    values, weights, groups = np.array(rows).reshape(-1, 3).T
    weights = weights.astype(int)
    repeated = [np.repeat(values[groups == group], weights[groups == group]) for group in range(4)]
    expected = [np.quantile(group, 0.5, method="lower") if len(group) else np.nan for group in repeated]
    np.testing.assert_array_equal(compute_weighted_medians(values, weights * unit, groups, 4), expected)
    expected = [np.median(group) if len(group) else np.nan for group in repeated]
    np.testing.assert_allclose(compute_weighted_medians(values, weights * unit, groups, 4, midpoint=True), expected)
