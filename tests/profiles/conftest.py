import numpy as np
import pandas as pd
import pytest

from cnscape.io.builtin import load_builtin_genome
from cnscape.profiles.clean import clean_cohort

HG19 = load_builtin_genome("hg19")


@pytest.fixture(scope="session")
def make_segments():
    """Segments of one sample: ``levels`` by chromosome, ``default`` on the other autosomes, and ``events`` on top."""

    def make_sample_segments(sample, levels=(), default=0.0, events=()):
        levels = dict.fromkeys(HG19.autosomes, default) | dict(levels)
        rows = [(chrom, 0, HG19.lengths[chrom], value) for chrom, value in levels.items()]
        frame = pd.DataFrame([*rows, *events], columns=["chrom", "start", "end", "log2"])
        return frame.assign(sample=sample, n_probes=np.nan).astype({"log2": float})

    return make_sample_segments


@pytest.fixture(scope="session")
def clean_segments():
    """Clean a list of segment frames. ``facts`` maps a column to one value or to a value for each sorted sample."""

    def clean_frames(frames, facts=None, **options):
        segments = pd.concat(frames, ignore_index=True)
        return clean_cohort(segments, pd.DataFrame(facts, sorted(set(segments["sample"]))), HG19, **options)

    return clean_frames
