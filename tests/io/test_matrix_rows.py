import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cnscape.io.matrix import read_matrix

# Cells that share a prefix or a suffix, of lengths on both sides of the eight bytes that are compared.
CELLS = ("1", "11", "-1", "0.12345", "0.12346", "0.123456", "0.123457", "10.123457", "0.1234567891", "NA", "")


@given(st.lists(st.tuples(*[st.sampled_from(CELLS)] * 3), min_size=1, max_size=12), st.integers(1, 3))
def test_a_cell_takes_the_value_above_it_only_if_their_texts_are_equal(tmp_path_factory, rows, repeat_count):
    rows = [("0.5", *row, "2") for row in rows for _ in range(repeat_count)]
    path = tmp_path_factory.mktemp("matrix") / "matrix.tsv"
    lines = ["\t".join([f"G{index}", *row]) for index, row in enumerate(rows)]
    path.write_text("\n".join(["gene\ta\tb\tc\td\te", *lines, ""]))
    expected = [[float(cell) if cell not in ("NA", "") else np.nan for cell in row] for row in rows]
    np.testing.assert_allclose(read_matrix(path), expected, rtol=1e-14)
