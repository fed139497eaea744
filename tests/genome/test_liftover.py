import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.liftover import lift_intervals
from cnscape.io.chain import lift_segments, read_chains

TARGET = Genome("custom", {"1": 9_000_000, "2": 6_000_000})
# Chromosome 1 has a small deletion, a small insertion and a 2 Mb insertion; its last 1.5 Mb move to 2, reversed.
CHAIN = """\
chain 9 chr1 8000000 + 100 6000000 chr1 9000000 + 600 7999550 1
900\t1000\t0
1000\t0\t50
3997000\t0\t2000000
2000000

chain 5 chr1 8000000 + 6500000 8000000 chr2 6000000 - 0 1500000 2
1500000

chain 3 chr2 3000000 + 0 3000000 chr2 6000000 + 0 3000000 3
3000000
"""


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    path = tmp_path_factory.mktemp("chain") / "a.over.chain"
    path.write_text(CHAIN)
    return read_chains(path, TARGET)[0]


def lift_interval(chain, start, end):
    pieces = lift_intervals(pd.DataFrame({"chrom": ["1"], "start": start, "end": end}), chain)
    return pieces[["chrom", "start", "end"]].to_numpy().tolist()


@given(st.integers(0, 5000), st.integers(1, 3000))
def test_an_interval_stays_whole_from_its_first_to_its_last_aligned_base(chain, start, length):
    mapped = [
        base + offset
        for first, stop, offset in ((100, 1000, 500), (2000, 3000, -500), (3000, 9000, -450))
        for base in range(max(first, start), min(stop, start + length))
    ]
    assert lift_interval(chain, start, start + length) == ([["1", mapped[0], mapped[-1] + 1]] if mapped else [])


def test_large_insertions_and_rearrangements_split_an_interval_but_a_short_remainder_is_dropped(chain):
    expected = [["1", 600, 3_999_550], ["1", 5_999_550, 7_999_550], ["2", 4_500_000, 6_000_000]]
    assert lift_interval(chain, 0, 8_000_000) == expected
    assert lift_interval(chain, 4_000_000, 6_600_000) == expected[1:2]
    assert lift_interval(chain, 6_500_010, 6_500_030) == [["2", 5_999_970, 5_999_990]]


def test_a_long_interval_stays_whole_across_a_centromere_of_another_size(tmp_path):
    (tmp_path / "a.chain").write_text(
        "chain 1 chr1 63000000 + 0 63000000 chr1 65000000 + 0 65000000 1\n30000000 3000000 5000000\n30000000\n"
    )
    [chain] = read_chains(tmp_path / "a.chain", Genome("custom", {"1": 65_000_000}))
    assert lift_interval(chain, 0, 63_000_000) == [["1", 0, 65_000_000]]
    assert len(lift_interval(chain, 28_000_000, 35_000_000)) == 2


def lift_files(chain, **rows_by_file):
    rows = [(file, *row) for file, file_rows in rows_by_file.items() for row in file_rows]
    segments = pd.DataFrame(rows, columns=["sample", "chrom", "start", "end"]).assign(n_probes=np.nan, log2=0.5)
    return lift_segments(segments, pd.Series(list(rows_by_file), list(rows_by_file)), [chain], TARGET)


def test_lost_segments_are_listed_and_a_file_on_the_target_build_is_unchanged(chain):
    lifted, unmapped, notes = lift_files(chain, old=[("1", 0, 1000), ("1", 1200, 1500)])
    assert lifted[["start", "end"]].to_numpy().tolist() == [[600, 1500]]
    assert lift_files(chain, new=[("2", 0, 5_999_999)])[0]["end"].tolist() == [5_999_999]
    assert unmapped[["start", "lost_bp"]].to_numpy().tolist() == [[0, 100], [1200, 300]]
    assert "Lost 1 segment and parts of 1; the most: 300 bases of old at 1:1201-1500" in notes[-1]


def test_a_file_of_an_unclear_or_a_third_build_is_refused(chain):
    with pytest.raises(InputError, match="a fit several builds"):
        lift_files(chain, a=[("1", 0, 1000)], b=[("1", 0, 1000)], c=[("2", 0, 5_999_999)])
    with pytest.raises(InputError, match="a is neither on"):
        lift_files(chain, a=[("2", 0, 7_000_001)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ID\tchrom\n", "not a UCSC chain file"),
        (CHAIN[: CHAIN.index("3997000")], "damaged"),
        (CHAIN.replace("9000000", "9000001"), "does not lead to"),
    ],
    ids=["another format", "truncated", "another build"],
)
def test_a_wrong_chain_file_is_refused(text, message, tmp_path):
    (tmp_path / "a.chain").write_text(text)
    with pytest.raises(InputError, match=message) as error:
        read_chains(tmp_path / "a.chain", TARGET)
    assert error.value.parameter == "chain"
