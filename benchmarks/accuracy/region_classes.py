"""The region classes on real, degraded and simulated cohorts. Prints Markdown tables.

Run with ``python -m benchmarks.accuracy.region_classes [platforms|arrays|simulated]``.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import get_data_directory
from cnscape.api.annotation import load_catalogues
from cnscape.api.regions import find_recurrent_regions
from cnscape.genome.intervals import merge, overlap_pairs
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.io.cohort import read_cohort
from cnscape.io.write import write_matrix, write_table
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.simulation.cohort import simulate_cohort
from cnscape.profiles.simulation.markers import draw_markers
from cnscape.profiles.simulation.truth import plan_truth
from cnscape.recurrence.annotation.annotate import annotate_regions
from cnscape.recurrence.annotation.classifier import CLASSES
from cnscape.recurrence.calibrated.baseline import remove_baseline
from cnscape.recurrence.calibrated.call import find_regions

ARRAYS = [
    "gbm_tcga_agilent244a_hms",
    "gbm_tcga_agilent244a_mskcc",
    "gbm_tcga_snp6",
    "ov",
    "hnsc",
    "lusc",
    "stad",
    "ucec",
]
BIN_BP = 500_000


def run_scorer(name: str, *arguments: object) -> Any:
    script = get_data_directory().parent / "tools" / name
    return json.loads(subprocess.check_output([sys.executable, script, *map(str, arguments)]))


def format_counts(regions: pd.DataFrame) -> str:
    return " / ".join(str((regions["class"] == name).sum()) for name in CLASSES)


def cut_to_exons(segments: pd.DataFrame) -> pd.DataFrame:
    """What an exome would show of hg19 segments: each runs from its first exon to its last, and needs three."""
    table = pd.read_csv(get_data_directory() / "reference/hg19.refFlat.txt.gz", sep="\t", header=None)
    edges = {edge: table[column].str.rstrip(",").str.split(",") for edge, column in (("start", 9), ("end", 10))}
    coding = pd.DataFrame({"chrom": table[2].str.removeprefix("chr"), **edges})[table[7] > table[6]]
    parts = []
    for chrom, exons in merge(coding.explode(list(edges)).astype(dict.fromkeys(edges, int))).groupby("chrom"):
        rows = segments[segments["chrom"] == chrom]
        first, stop = (np.searchsorted(exons["start"], rows[edge]) for edge in edges)
        is_kept = stop - first >= 3
        start, end = exons["start"].to_numpy()[first[is_kept]], exons["end"].to_numpy()[stop[is_kept] - 1]
        parts.append(rows[is_kept].assign(start=start, end=end, n_probes=(stop - first)[is_kept]))
    return pd.concat(parts).sort_index()


def round_to_bins(segments: pd.DataFrame) -> pd.DataFrame:
    """What a caller with wide bins would show: breakpoints move to the nearest bin edge, and short segments vanish."""
    edges = {edge: (segments[edge] / BIN_BP).round().astype(int) * BIN_BP for edge in ("start", "end")}
    binned = segments.assign(**edges, n_probes=np.nan)
    return binned[binned["end"] > binned["start"]]


def measure_platforms(scratch: Path) -> Iterator[list[object]]:
    for path in sorted((get_data_directory() / "platforms").iterdir()):
        result = find_recurrent_regions(read_cohort(path, build="hg19"))
        write_matrix(result.calls, scratch / "calls.tsv", decimals=0)
        cells = []
        for regions in (result.regions.assign(**{"class": "somatic"}), result.regions):
            write_table(regions, scratch / "regions.tsv")
            score = run_scorer("confirm_regions.py", scratch)
            cells += [score["confirmed_in_top_20"], f"{score['confirmed']} of {score['somatic_regions']}"]
        yield [path.name.partition(".")[0], format_counts(result.regions), *cells]


def degrade_cohort(name: str, cohort: Cohort) -> Iterator[tuple[str, Cohort]]:
    yield name, cohort
    if name in ("hnsc", "stad"):
        yield f"{name}, exons only", replace(cohort, segments=cut_to_exons(cohort.segments))
        yield f"{name}, 500 kb bins", replace(cohort, segments=round_to_bins(cohort.segments))
    if name == "ov":
        roles = cohort.samples["role"] == "normal"
        samples = cohort.samples.assign(used=cohort.samples["used"] & roles, role="tumour")
        yield f"{name}, normals as tumours", replace(cohort, samples=samples)


def measure_arrays(scratch: Path) -> Iterator[list[object]]:
    for name in ARRAYS:
        original = read_cohort(list((get_data_directory() / "cohorts").glob(f"{name}*.seg.gz")))
        for label, cohort in degrade_cohort(name, original):
            regions, scores = find_recurrent_regions(cohort).regions, []
            for table in (regions.drop(columns="class"), regions):
                write_table(table, scratch / "regions.tsv")
                scores.append(run_scorer("score_regions.py", scratch / "regions.tsv", cohort.genome.name))
            yield [label, format_counts(regions), *(score["beyond_chance"] for score in scores)]


def measure_simulations(scratch: Path) -> Iterator[list[object]]:
    genome, genes = load_builtin_genome("hg19"), builtin_genes("hg19")
    coding, catalogues = genes[genes["coding"] & genes["chrom"].isin(genome.autosomes)], load_catalogues(genome)
    for platform, targets in (("array", None), ("exome", coding)):
        tables: dict[str, list[pd.DataFrame]] = {"no": [], "yes": []}
        for seed in range(5):
            rng = np.random.default_rng(seed)
            gains, losses, inherited = rng.choice(coding["gene"], (3, 10), replace=False).tolist()
            truth = plan_truth(genome, genes, gains=gains, losses=losses, inherited=inherited, prevalence=0.3)
            markers = draw_markers(genome, 240_000, targets=targets, rng=rng)
            cohort = simulate_cohort(genome, markers, truth, n_tumours=100, gaps=targets is not None, rng=rng)
            regions, focal = find_regions(cohort.tumours, genome, genes=genes), remove_baseline(cohort.tumours, genome)
            for label, normals in (("no", None), ("yes", remove_baseline(cohort.normals, genome))):
                annotated, _ = annotate_regions(regions, focal, genome, genes, replace(catalogues, normals=normals))
                i, j = overlap_pairs(annotated, truth)
                tables[label].append(annotated.iloc[i].assign(kind=truth["kind"].to_numpy()[j]))
        for label, parts in tables.items():
            by_kind = pd.concat(parts).groupby("kind")
            yield [platform, label, *(format_counts(by_kind.get_group(kind)) for kind in ("driver", "inherited"))]


TABLES = {
    "platforms": (measure_platforms, ["cohort", "classes", "top 20, all", "confirmed, all", "top 20", "confirmed"]),
    "arrays": (measure_arrays, ["cohort", "classes", "drivers, all regions", "drivers, somatic"]),
    "simulated": (measure_simulations, ["platform", "normals", "regions over drivers", "over inherited variants"]),
}


def main() -> None:
    print(f"Classes are {' / '.join(CLASSES)}.")
    for name in sys.argv[1:] or TABLES:
        measure, header = TABLES[name]
        with tempfile.TemporaryDirectory() as scratch:
            rows = [header, ["---"] * len(header), *measure(Path(scratch))]
        print("", *(f"| {' | '.join(map(str, cells))} |" for cells in rows), sep="\n", flush=True)


if __name__ == "__main__":
    main()
