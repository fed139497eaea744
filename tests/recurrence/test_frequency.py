import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from cnscape.genome.build import Genome
from cnscape.recurrence.frequency import compute_frequency_track, split_at_breakpoints

GENOME = Genome("custom", {"1": 200, "2": 200})


@given(seed=st.integers(0, 10_000))
def test_frequency_is_the_fraction_of_the_samples_measured_at_a_base(seed):
    rng = np.random.default_rng(seed)
    rows = [
        (chrom, start, end, rng.integers(-2, 3))
        for chrom in [*GENOME.lengths] * 6
        for start, end in np.sort(rng.choice(200, 8, replace=False)).reshape(-1, 2)
    ]
    segments = pd.DataFrame(rows, columns=["chrom", "start", "end", "call"]).assign(log2=1.0)
    track = compute_frequency_track(split_at_breakpoints(segments, GENOME), segments, GENOME)
    calls = [
        np.array([call for chrom, start, end, call in rows if chrom == row.chrom and start <= row.start < end])
        for row in track.itertuples()
    ]
    min_count = max(map(len, calls)) / 2
    expected = [((row > 0).mean(), (row < 0).mean()) if len(row) >= min_count else (np.nan, np.nan) for row in calls]
    np.testing.assert_allclose(track[["gain_frequency", "loss_frequency"]], expected)
