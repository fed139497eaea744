"""Agglomerative clustering by the nearest-neighbour chain, as in SciPy, for thousands of subsamples of one cohort."""

from collections.abc import Sequence

import numpy as np

from cnscape.jit import compile_function

_INDEX_BITS = 32
_MERGED = np.iinfo(np.int64).max


def cut_hierarchy(
    distances: np.ndarray, linkage: str, ks: Sequence[int], members: np.ndarray | None = None
) -> np.ndarray:
    """Cluster labels from 0, as a row for each number of clusters in ``ks``.

    Parameters
    ----------
    distances
        A symmetric matrix. Pass float32 to avoid a copy.
    linkage
        ``ward``, ``average`` or ``complete``.
    members
        The rows to cluster; by default all.
    """
    members = np.arange(len(distances)) if members is None else members
    distances = np.ascontiguousarray(distances, np.float32)
    pairs, heights = _merge_clusters(distances, members, linkage == "ward", linkage == "complete")
    labels: np.ndarray = _label_clusters(pairs[np.argsort(heights, kind="stable")], max(ks))[list(ks)]
    return labels


@compile_function
def _merge_clusters(
    distances: np.ndarray, members: np.ndarray, is_ward: bool, is_complete: bool
) -> tuple[np.ndarray, np.ndarray]:
    """For each merge, a member of each of its two clusters, and its height (squared under Ward's linkage)."""
    count = len(members)
    matrix, sizes, tags = np.empty((count, count), np.float32), np.empty(count, np.float32), np.empty(count, np.int64)
    for row in range(count):
        source = distances[members[row]]
        for column in range(count):
            distance = source[np.uint64(members[column])]
            matrix[row, column] = distance * distance if is_ward else abs(distance)
        matrix[row, row], sizes[row], tags[row] = np.inf, 1, row
    bits = matrix.view(np.int32)
    pairs, heights = np.empty((count - 1, 2), np.int64), np.empty(count - 1, np.float32)
    chain, length, start = np.empty(count, np.int64), 0, 0
    for merge in range(count - 1):
        if length == 0:
            while tags[start] == _MERGED:
                start += 1
            chain[0], length = start, 1
        while True:
            # A positive float sorts like its bits, so a vectorised integer minimum finds the distance and its column.
            tip, key = chain[length - 1], _MERGED
            for column in range(count):
                key = min(key, (np.int64(bits[tip, column]) << _INDEX_BITS) | tags[column])
            if length > 1 and bits[tip, chain[length - 2]] <= key >> _INDEX_BITS:
                break
            chain[length] = key & (2**_INDEX_BITS - 1)
            length += 1
        length -= 2
        removed, kept = min(chain[length], chain[length + 1]), max(chain[length], chain[length + 1])
        pairs[merge, 0], pairs[merge, 1], heights[merge] = removed, kept, matrix[removed, kept]
        _update_distances(matrix[kept], matrix[removed], sizes, kept, removed, is_ward, is_complete)
        sizes[kept] += sizes[removed]
        tags[removed] = _MERGED
        for row in range(count):
            if tags[row] != _MERGED:
                matrix[row, kept] = matrix[kept, row]
    return pairs, heights


@compile_function
def _update_distances(
    row: np.ndarray, other: np.ndarray, sizes: np.ndarray, index: int, other_index: int, is_ward: bool, is_max: bool
) -> None:
    """Replace ``row`` by the distances from its union with ``other`` (Lance and Williams 1967)."""
    size, other_size, height = sizes[index], sizes[other_index], row[other_index]
    for column in range(len(row)):
        extra = sizes[column] if is_ward else np.float32(0)
        total = (size + extra) * row[column] + (other_size + extra) * other[column] - extra * height
        row[column] = max(row[column], other[column]) if is_max else abs(total / (size + other_size + extra))


@compile_function
def _label_clusters(pairs: np.ndarray, max_k: int) -> np.ndarray:
    """Row k holds the labels once the merges ``pairs``, in order, have left k clusters."""
    count = len(pairs) + 1
    parents, labels = np.empty(count, np.int64), np.zeros((max_k + 1, count), np.int8)
    for member in range(count):
        parents[member] = member
    for k in range(count, 1, -1):
        if k <= max_k:
            label = 0
            for member in range(count):
                if parents[member] == member:
                    labels[k, member] = label
                    label += 1
            for member in range(count):
                labels[k, member] = labels[k, _find_root(parents, member)]
        parents[_find_root(parents, pairs[count - k, 0])] = _find_root(parents, pairs[count - k, 1])
    return labels


@compile_function
def _find_root(parents: np.ndarray, member: int) -> int:
    while parents[member] != member:
        parents[member] = parents[parents[member]]
        member = parents[member]
    return member
