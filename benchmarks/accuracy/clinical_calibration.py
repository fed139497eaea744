"""Error rates of `compare` and `survival` under the null: python -m benchmarks.accuracy.clinical_calibration

Real glioblastomas are tested against shuffled outcomes, groups and expression. For pairs, shuffling would destroy
the tumours' loads, so events are permuted in a way that keeps them.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact

from benchmarks.harness import get_data_directory
from cnscape.cli.main import main as cnscape
from cnscape.cli.shared.output import track_progress
from cnscape.genes.association.cooccurrence import find_pairs
from cnscape.genes.association.differences import compare_groups
from cnscape.genes.association.dosage import correlate_expression
from cnscape.genes.association.features import build_features
from cnscape.genes.association.survival import scan_survival
from cnscape.genome.fdr import compute_q_values
from cnscape.io.matrix import read_matrix
from cnscape.io.patients.clinical import read_clinical
from cnscape.io.patients.outcome import read_outcome
from cnscape.io.results import read_results
from cnscape.profiles.ids import match_ids

Trial = Callable[[np.random.Generator], dict[str, pd.Series]]
EVERY_NTH_GENE = 10  # Neighbours are nearly identical, so thinning them costs little.


def shuffle_rows(table, rng):
    return table.iloc[rng.permutation(len(table))].set_axis(table.index)


def permute_chromosome_events(events: pd.DataFrame, chromosomes: pd.Series, rng: np.random.Generator) -> pd.DataFrame:
    """Permute the events, keeping each event's carriers and each tumour's number of changed chromosomes.

    Two tumours swap their events on two chromosomes where each has changes on one of them only. So what lies on one
    chromosome stays together, and after many swaps nothing but load links two chromosomes.
    """
    chrom = pd.factorize(chromosomes[events.index.get_level_values("feature")])[0]
    changed = (events == 1).groupby(chrom).any().to_numpy().copy()
    source = np.tile(np.arange(events.shape[1]), (len(changed), 1))
    for _ in range(40 * len(changed)):
        first, second = rng.choice(len(changed), 2, replace=False)
        tumours = np.flatnonzero(changed[first] != changed[second])
        permuted = rng.permutation(tumours)
        for table in (changed, source):
            table[np.ix_([first, second], tumours)] = table[np.ix_([first, second], permuted)]
    for row, flags in zip(source, changed, strict=True):
        row[flags] = rng.permutation(row[flags])
    return pd.DataFrame(np.take_along_axis(events.to_numpy(), source[chrom], axis=1), events.index, events.columns)


def make_survival_trial(features, outcome, covariates=None, **options) -> Trial:
    def run_trial(rng):
        # Age travels with the outcome, so that it still predicts it.
        patients = shuffle_rows(outcome if covariates is None else outcome.join(covariates), rng)
        results = scan_survival(features, patients[["days", "event"]], patients.iloc[:, 2:], **options)
        return {"": results["p"], "plain score test": results["score_p"]}

    return run_trial


def make_groups_trial(features, sizes) -> Trial:
    def run_trial(rng):
        samples = rng.choice(features.columns, sum(sizes), replace=False)
        labels = pd.Series(np.repeat(list("ABCD")[: len(sizes)], sizes), samples, dtype="category")
        return {"": compare_groups(features, labels)["p"]}

    return run_trial


def make_pairs_trial(events, chromosomes) -> Trial:
    def run_trial(rng):
        pairs = find_pairs(permute_chromosome_events(events, chromosomes, rng), chromosomes).dropna(subset="p")
        sampled = pairs.sample(100, random_state=rng)
        tables = zip(sampled["n"], sampled["carriers_a"], sampled["carriers_b"], sampled["both"], strict=True)
        plain = [fisher_exact([[both, a - both], [b - both, n - a - b + both]]).pvalue for n, a, b, both in tables]
        return {"": pairs["p"], "plain Fisher test, 100 pairs": pd.Series(plain)}

    return run_trial


def generate_trials(data: Path, scratch: Path) -> Iterator[tuple[str, Trial]]:
    cohort = data / "cohorts/gbm_tcga_snp6_nocnv_hg19_with_normals.seg.gz"
    assert cnscape(["run", str(cohort), "--no-report", "-o", str(scratch / "run")]) == 0
    tables = read_results(scratch / "run")[1]
    clinical = read_clinical(data / "clinical/tcga_cdr_gbm.tsv", tables["calls"].columns)
    outcome, age = read_outcome(clinical).table, clinical.numbers("age_at_initial_pathologic_diagnosis")
    regions, values = build_features(tables["calls"]), build_features(tables["cnar"][::EVERY_NTH_GENE])
    calls, deep = (
        build_features(tables["gene_calls"][::EVERY_NTH_GENE]),
        build_features(tables["gene_calls"], deep=True),
    )
    yield "survival: regions", make_survival_trial(regions, outcome)
    yield "survival: regions, adjusted for age", make_survival_trial(regions, outcome, age)
    yield "survival: gene calls", make_survival_trial(calls, outcome)
    yield "survival: gene calls, 60 patients", make_survival_trial(calls, outcome[:60])
    yield "survival: deep gene calls, from 2 carriers", make_survival_trial(deep, outcome, min_carriers=2)
    yield "survival: gene values", make_survival_trial(values, outcome)
    yield "compare: regions, 288 against 289", make_groups_trial(regions, [288, 289])
    yield "compare: gene calls, groups of 10, 50 and 200", make_groups_trial(calls, [10, 50, 200])
    yield "compare: gene values, 22 against 22", make_groups_trial(values, [22, 22])
    yield "compare: pairs of regions", make_pairs_trial(regions, tables["regions"].set_index("region")["chrom"])
    arms = tables["arms"].set_index("arm")
    yield "compare: pairs of arms", make_pairs_trial(build_features(arms[tables["calls"].columns]), arms["chrom"])
    expression = read_matrix(data / "cohorts/gbm_tcga_icluster84_expr.tsv.gz")
    pairs = match_ids(tables["cnar"].columns, expression.columns).pairs
    genes, expression = tables["cnar"][list(pairs)], expression[list(pairs.values())]
    yield (
        f"compare: expression, {len(pairs)} patients",
        lambda rng: {"": correlate_expression(genes, expression.set_axis(rng.permutation(genes.columns), axis=1))["p"]},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shuffles", type=int, default=100)
    parser.add_argument("--only", default="", help="run the trials whose names contain this")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print("| trial | tests | p ≤ 0.05 | p ≤ 0.001 | shuffles with any q ≤ 0.05 |\n|---|--:|--:|--:|--:|")
        for name, run_trial in generate_trials(get_data_directory(), Path(scratch)):
            if args.only not in name:
                continue
            rng = np.random.default_rng(0)
            outcomes = [run_trial(rng) for _ in track_progress(range(args.shuffles), name)]
            for test in outcomes[0]:
                runs = [run[test].dropna().to_numpy() for run in outcomes]
                p, false_discovery_count = (
                    np.concatenate(runs),
                    sum(compute_q_values(run).min() <= 0.05 for run in runs),
                )
                print(
                    f"| {name}{f' ({test})' if test else ''} | {len(p) // len(runs):,} | {(p <= 0.05).mean():.1%} | "
                    f"{(p <= 0.001).mean():.2%} | {false_discovery_count} of {len(runs)} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
