import bioframe
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from cnscape.genome.intervals import count_shared_bp, covered_bp, find_nearest, merge, overlap_pairs


def make_frame(rows):
    return pd.DataFrame(rows, columns=["chrom", "start", "end"]).astype({"chrom": "str", "start": int, "end": int})


def list_bases(row):
    return {(row[0], position) for position in range(row[1], row[2])}


def make_strategy(shortest=0):
    one = st.tuples(st.sampled_from(["1", "2", "X"]), st.integers(0, 30), st.integers(shortest, 12))
    return st.lists(one.map(lambda row: (row[0], row[1], row[1] + row[2])), max_size=12)


@given(a=make_strategy(), b=make_strategy())
def test_pairs_are_those_that_share_a_base(a, b):
    expected = [
        (i, j, len(list_bases(x) & list_bases(y)))
        for i, x in enumerate(a)
        for j, y in enumerate(b)
        if list_bases(x) & list_bases(y)
    ]
    i, j = overlap_pairs(make_frame(a), make_frame(b))
    assert list(zip(i, j, count_shared_bp(make_frame(a), make_frame(b), i, j), strict=True)) == expected


@given(a=make_strategy(), b=make_strategy())
def test_a_base_is_covered_once_however_many_intervals_hold_it(a, b):
    union = set().union(*map(list_bases, b))
    assert covered_bp(make_frame(a), make_frame(b)).tolist() == [len(list_bases(row) & union) for row in a]


@given(rows=make_strategy(1).filter(len))
def test_merge_agrees_with_bioframe(rows):
    expected = bioframe.merge(make_frame(rows).astype({"chrom": object}), min_dist=0)[["chrom", "start", "end"]]
    assert sorted(merge(make_frame(rows)).values.tolist()) == sorted(expected.values.tolist())


@given(a=make_strategy(1), b=make_strategy(1))
def test_nearest_is_as_close_as_any(a, b):
    for x, j, distance in zip(a, *find_nearest(make_frame(a), make_frame(b)), strict=True):
        gaps = {index: max(x[1] - y[2], y[1] - x[2], 0) for index, y in enumerate(b) if y[0] == x[0]}
        assert distance == min(gaps.values(), default=-1) == gaps.get(j, -1)


def test_nearest_prefers_an_overlap_to_a_touch():
    assert (
        find_nearest(make_frame([("1", 10, 20)]), make_frame([("1", 0, 10), ("1", 12, 14), ("1", 20, 30)]))[0].item()
        == 1
    )
