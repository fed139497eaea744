"""Read the built-in atlas, ``data/atlas.npz``, which ``scripts/make_atlas.py`` writes.

Arrays named ``*_deltas`` hold differences along their last axis, which compress better than the values.
"""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from cnscape.genome.chromosomes import sort_by_position
from cnscape.genome.intervals import encode_positions
from cnscape.io.builtin import DATA_DIRECTORY, load_builtin_genome
from cnscape.profiles.levels import SIGNS
from cnscape.recurrence.atlas.comparison import ARM_COUNTS, LOCUS_COUNTS, AtlasStudy
from cnscape.recurrence.atlas.evidence import TILE_BP, StudyTracks
from cnscape.recurrence.atlas.model import Atlas
from cnscape.recurrence.calibrated.weights import STEPS_PER_BIT

ATLAS_PATH = DATA_DIRECTORY / "atlas.npz"


@cache
def read_study_sizes() -> pd.Series:
    """The number of tumours in each study, indexed by the study's name."""
    with np.load(ATLAS_PATH) as arrays:
        return pd.Series(arrays["tumour_counts"], index=arrays["studies"].tolist())


@cache
def read_site_studies() -> dict[str, str]:
    """The study of each tissue source site, which is the second field of a TCGA barcode."""
    with np.load(ATLAS_PATH) as arrays:
        return dict(zip(arrays["sites"].tolist(), read_study_sizes().index[arrays["site_studies"]], strict=True))


@cache
def read_atlas(build: str) -> Atlas:
    """The atlas of all studies in hg18, hg19 or hg38."""
    with np.load(ATLAS_PATH) as arrays:
        regions = _read_intervals(arrays, "region", build)
        rows = regions.index
        regions = regions.assign(
            study=read_study_sizes().index[arrays["region_studies"][rows]],
            direction=np.array(list(SIGNS))[arrays["region_directions"][rows]],
            q=10.0 ** arrays["region_log10_q"][rows].astype(float),
            is_somatic=arrays["region_is_somatic"][rows],
            is_masked=arrays["region_is_masked"][rows],
        )
        codes, starts, _ = np.cumsum(arrays[f"{build}_tile_deltas"], axis=1, dtype=np.int64)
        steps, scores = (np.cumsum(arrays[name], dtype=np.int64) for name in ("step_deltas", "score_deltas"))
    genome, positions = load_builtin_genome(build), encode_positions(codes, starts)
    tiles = np.argsort(positions, kind="stable")[np.count_nonzero(codes < 0) :]
    tracks = StudyTracks(genome, steps, scores / STEPS_PER_BIT, positions[tiles], tiles * TILE_BP)
    return Atlas(genome, read_study_sizes(), regions, tracks)


def read_atlas_study(name: str, build: str) -> AtlasStudy:
    """The frequencies and somatic regions of the study ``name``."""
    index = read_study_sizes().index.get_loc(name)
    with np.load(ATLAS_PATH) as arrays:
        loci = _read_intervals(arrays, "locus", build)
        loci[list(LOCUS_COUNTS)] = np.cumsum(arrays["locus_count_deltas"][index], axis=1, dtype=int).T[loci.index]
        arms = pd.DataFrame(arrays["arm_counts"][index].astype(int), arrays["arms"].tolist(), list(ARM_COUNTS))
    regions = read_atlas(build).all_regions.query("study == @name and is_somatic")
    ranks = regions.groupby("direction").cumcount() + 1
    regions = regions.assign(region=f"{name}_" + regions["direction"] + "_" + ranks.astype("str"))
    loci = sort_by_position(loci, load_builtin_genome(build))
    return AtlasStudy(name, int(read_study_sizes()[name]), loci, arms, regions)


def _read_intervals(arrays: Any, name: str, build: str) -> pd.DataFrame:
    """``chrom start end`` of the rows that exist in ``build``, indexed by their position among all rows."""
    codes, start, length = np.cumsum(arrays[f"{build}_{name}_deltas"], axis=1, dtype=np.int64)
    rows = np.flatnonzero(codes >= 0)
    chroms = pd.array(list(load_builtin_genome(build).lengths), dtype="str").take(codes[rows])
    return pd.DataFrame({"chrom": chroms, "start": start[rows], "end": (start + length)[rows]}, index=rows)
