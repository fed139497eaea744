"""Derive lib/cnscape/data/atlas.npz from the TCGA studies, with cnscape's own method and no atlas.

    python scripts/make_atlas.py "$CNSCAPE_DATA"

It reads tcga/*.seg.gz (hg19), the chains from hg19, and the barcodes of the TCGA Clinical Data Resource. It writes
aggregates only: scores, regions and tumour counts by position, and the study of each tissue source site.
"""

import argparse
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.api.annotation import annotate_recurrent_regions
from cnscape.api.atlas import AtlasOptions
from cnscape.api.methods.protocol import make_focal_cohort
from cnscape.genome.build import BUILDS
from cnscape.genome.chromosomes import encode_chromosomes, sort_by_position
from cnscape.genome.liftover import lift_intervals
from cnscape.io.atlas import ATLAS_PATH
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.io.chain import read_chains
from cnscape.io.cohort import read_cohort
from cnscape.profiles.levels import SIGNS, sample_thresholds
from cnscape.recurrence.arms import call_arms
from cnscape.recurrence.atlas.comparison import LOCUS_COUNTS, count_arm_carriers, count_locus_carriers
from cnscape.recurrence.atlas.evidence import BIN_BP, TILE_BP, TRACK_BINS
from cnscape.recurrence.calibrated.call import find_peaks, select_regions
from cnscape.recurrence.calibrated.scan import scan_cohort
from cnscape.recurrence.calibrated.weights import STEPS_PER_BIT

GENOME = load_builtin_genome("hg19")
GAP_LOCUS_BP = 200_000
# Each chromosome starts on a tile boundary of the tracks' axis.
TILE_COUNTS = pd.Series(GENOME.lengths) // TILE_BP + 1
OFFSETS_BP = (TILE_COUNTS.cumsum() - TILE_COUNTS) * TILE_BP


@dataclass(frozen=True)
class StudySummary:
    """``scores`` is directions by bins, in steps of 1/8 bit."""

    tumour_count: int
    sites: set[str]
    scores: np.ndarray
    regions: pd.DataFrame
    locus_counts: np.ndarray
    arm_counts: pd.DataFrame


def make_loci() -> pd.DataFrame:
    """The coding genes, each cut at the end of earlier ones, and tiles of at most ``GAP_LOCUS_BP`` in long gaps."""
    genes, rows = builtin_genes("hg19").query("coding and chrom != 'Y'"), []
    for chrom, intervals in sort_by_position(genes, GENOME).groupby("chrom", sort=False):
        position, length = 0, GENOME.lengths[chrom]
        for start, end in [*intervals[["start", "end"]].to_numpy(), (length, length)]:
            if start - position > GAP_LOCUS_BP / 2:
                cuts = np.linspace(position, start, (start - position) // GAP_LOCUS_BP + 2).astype(int)
                rows += [(chrom, low, high) for low, high in pairwise(cuts)]
            if end > max(start, position):
                rows.append((chrom, max(start, position), end))
            position = max(position, end)
    return pd.DataFrame(rows, columns=["chrom", "start", "end"])


def make_tiles() -> pd.DataFrame:
    """One base at the start of each tile of the tracks' axis."""
    starts = np.concatenate([np.arange(count) * TILE_BP for count in TILE_COUNTS])
    return pd.DataFrame({"chrom": TILE_COUNTS.index.repeat(TILE_COUNTS), "start": starts, "end": starts + 1})


def summarise_study(path: Path, loci: pd.DataFrame) -> StudySummary:
    focal = make_focal_cohort(read_cohort(path, build="hg19"))
    tumours, thresholds = focal.tumours, sample_thresholds(focal.samples)
    scanned = scan_cohort(tumours, GENOME)
    called = select_regions(find_peaks(scanned, builtin_genes("hg19")))
    annotation = annotate_recurrent_regions(called, focal, atlas=AtlasOptions(no_atlas=True))
    edges = scanned.track[["start", "end"]].to_numpy() + scanned.track["chrom"].map(OFFSETS_BP).to_numpy()[:, None]
    first, after = np.rint(edges / BIN_BP).astype(int).T
    steps = [scanned.track[direction].to_numpy() * STEPS_PER_BIT for direction in SIGNS]
    deltas = [np.bincount(first, values, TRACK_BINS) - np.bincount(after, values, TRACK_BINS) for values in steps]
    return StudySummary(
        tumour_count=tumours["sample"].nunique(),
        sites={name[5:7] for name in tumours["sample"].unique()},
        scores=np.rint(np.cumsum(deltas, axis=1)).astype(np.int32),
        regions=mask_regions(annotation.regions, annotation.region_genes),
        locus_counts=count_locus_carriers(loci, tumours, thresholds, GENOME)[list(LOCUS_COUNTS)].to_numpy().T,
        arm_counts=count_arm_carriers(call_arms(tumours, GENOME, thresholds)),
    )


def mask_regions(regions: pd.DataFrame, region_genes: pd.DataFrame) -> pd.DataFrame:
    """Mask the regions that are not somatic, and those at a fragile site, which are widened to its whole gene.

    Regions of uncertain class are dropped: they neither add weight nor remove it.
    """
    regions = regions[regions["class"] != "uncertain"]
    fragile = region_genes[region_genes["fragile"]].groupby("region").agg(start=("start", "min"), end=("end", "max"))
    fragile = fragile.reindex(regions["region"]).set_axis(regions.index)
    is_somatic = regions["class"] == "somatic"
    return regions.assign(
        start=np.fmin(regions["start"], fragile["start"]).astype(int),
        end=np.fmax(regions["end"], fragile["end"]).astype(int),
        is_somatic=is_somatic,
        is_masked=~is_somatic | fragile["start"].notna(),
    )


def encode_intervals(intervals: pd.DataFrame, build: str, chain_directory: Path) -> np.ndarray:
    """Differences of chromosome code, start and length in ``build``. The code is −1 where a row does not lift."""
    lifted = intervals[["chrom", "start", "end"]].reset_index(drop=True)
    if build != "hg19":
        path = chain_directory / f"hg19To{build.capitalize()}.over.chain.gz"
        [chain] = read_chains([path], load_builtin_genome(build))
        pieces = lift_intervals(lifted, chain).sort_values("source_bp").drop_duplicates("row", keep="last")
        lifted = pieces[pieces["chrom"].to_numpy() == lifted["chrom"].to_numpy()[pieces["row"]]].set_index("row")
    encoded = np.zeros((3, len(intervals)), np.int32)
    encoded[0] = -1
    codes = encode_chromosomes(lifted["chrom"], load_builtin_genome(build))
    encoded[:, lifted.index] = codes, lifted["start"], lifted["end"] - lifted["start"]
    return np.diff(encoded, prepend=0).astype(np.int32)


def read_site_studies(path: Path) -> dict[str, str]:
    patients = pd.read_excel(path, sheet_name="TCGA-CDR")
    studies = patients["type"].str.lower().replace({"coad": "coadread", "read": "coadread"})
    return dict(zip(patients["bcr_patient_barcode"].str[5:7], studies, strict=True))


def build_arrays(studies: dict[str, StudySummary], loci: pd.DataFrame, data_directory: Path) -> dict[str, np.ndarray]:
    names, summaries = list(studies), list(studies.values())
    sites = read_site_studies(data_directory / "clinical" / "TCGA-CDR-SupplementalTableS1.xlsx")
    sites = {site: name for site, name in sites.items() if name in studies}
    sites |= {site: name for name, study in studies.items() for site in sorted(study.sites)}
    regions = pd.concat([study.regions.assign(study=index) for index, study in enumerate(summaries)])
    deltas = np.diff(np.concatenate([study.scores.ravel() for study in summaries]), prepend=np.int32(0))
    steps = np.union1d([0, len(deltas) - 1], np.flatnonzero(deltas))
    arms = pd.concat([study.arm_counts for study in summaries]).index.unique()
    arrays = {
        "studies": np.array(names),
        "tumour_counts": np.array([study.tumour_count for study in summaries]),
        "sites": np.array(list(sites)),
        "site_studies": np.array([names.index(name) for name in sites.values()], np.int8),
        "step_deltas": np.diff(steps, prepend=0).astype(np.int32),
        "score_deltas": deltas[steps].astype(np.int16, casting="same_value"),
        "region_studies": regions["study"].to_numpy(np.int8),
        "region_directions": (regions["direction"] == "loss").to_numpy(np.int8),
        "region_log10_q": np.log10(regions["q"]).round(2).to_numpy(np.float32),
        "region_is_somatic": regions["is_somatic"].to_numpy(bool),
        "region_is_masked": regions["is_masked"].to_numpy(bool),
        "locus_count_deltas": np.diff([study.locus_counts for study in summaries], prepend=0).astype(np.int16),
        "arms": np.array(arms.tolist()),
        "arm_counts": np.array([study.arm_counts.reindex(arms, fill_value=0) for study in summaries], np.int16),
    }
    for build in BUILDS:
        for name, intervals in {"region": regions, "locus": loci, "tile": make_tiles()}.items():
            arrays[f"{build}_{name}_deltas"] = encode_intervals(intervals, build, data_directory / "chains")
    return arrays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_directory", type=Path)
    data_directory, loci = parser.parse_args().data_directory, make_loci()
    paths = sorted((data_directory / "tcga").glob("*.seg.gz"))
    studies = {path.name.removesuffix(".seg.gz"): summarise_study(path, loci) for path in paths}
    np.savez_compressed(ATLAS_PATH, allow_pickle=False, **build_arrays(studies, loci, data_directory))
    print(f"{ATLAS_PATH.name}: {len(studies)} studies, {ATLAS_PATH.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
