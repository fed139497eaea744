"""Fit the region classifier, print its cross-validation, and write ``recurrence/annotation/coefficients.py``.

The examples are the regions of five real cohorts and four from ``biased_cohorts.py``, whole and in subsets of 35 to 130
tumours. A region is labelled somatic if the germline-masked SNP 6.0 arrays of at least 40% of its carriers show a focal
change there. Run with ``CNSCAPE_DATA`` set to the directory that holds ``platforms/``, ``cohorts/``, ``tcga/`` and
``chains/``.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from biased_cohorts import Pipeline, simulate_pipeline
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from cnscape.api.annotation import load_catalogues
from cnscape.genome.liftover import lift_intervals
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.io.chain import read_chains
from cnscape.io.cohort import read_cohort
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.levels import sample_thresholds
from cnscape.profiles.values import summarise_intervals
from cnscape.recurrence.annotation import coefficients
from cnscape.recurrence.annotation.classifier import FEATURE_SIGNS, compute_somatic_threshold, predict_probability
from cnscape.recurrence.annotation.events import FocalProfiles, get_signs
from cnscape.recurrence.annotation.features import compute_features
from cnscape.recurrence.calibrated.baseline import remove_baseline
from cnscape.recurrence.calibrated.call import find_peaks, select_regions
from cnscape.recurrence.calibrated.scan import scan_cohort
from cnscape.recurrence.carriers import find_carriers

# File, build and cross-validation fold. The two Agilent cohorts share patients and a platform, so they are one fold.
COHORTS = {
    "exome": ("platforms/exome_ascat.tsv.gz", "hg19", 0),
    "shallow genome": ("platforms/shallow_genome_ascatsc.tsv.gz", "hg19", 1),
    "genome": ("platforms/genome_pcawg_consensus.tsv.gz", "hg19", 2),
    "Agilent, Harvard": ("cohorts/gbm_tcga_agilent244a_hms_hg18.seg.gz", "hg18", 3),
    "Agilent, MSKCC": ("cohorts/gbm_tcga_agilent244a_mskcc84_hg18.seg.gz", "hg18", 3),
}
# Source study and pipeline. Each is a fold of its own, and together they weigh as much as one real platform.
BIASED_COHORTS = {
    "biased, exome": ("brca.seg.gz", Pipeline(None, 0.2, 0.06, 0.3)),
    "biased, 100 kb bins with waves": ("blca.seg.gz", Pipeline(100_000, 0.15, 0.12, 0.3)),
    "biased, 300 kb bins with waves": ("luad.seg.gz", Pipeline(300_000, 0.08, 0.1, 0.25)),
    "biased, 100 kb bins": ("sarc.seg.gz", Pipeline(100_000, 0.12, 0.05, 0.45)),
}
BIASED_SAMPLE_COUNT = 200
REAL_FOLD_COUNT = 4
MIN_STEP_LOG2 = 0.1
MIN_CONFIRMED_FRACTION = 0.4
RIDGE_PENALTY = 2e-4
CATALOGUE_FEATURE = "common_variant_overlap"


def read_arrays(data: Path) -> pd.DataFrame:
    """The TCGA array segments, with the patient as ``sample``, and their ``study``."""
    names = ["sample", "chrom", "start", "end", "n_probes", "log2"]
    tables = [
        pd.read_csv(path, sep="\t", header=0, names=names, dtype={"chrom": "str"}).assign(study=path.name)
        for path in sorted((data / "tcga").glob("*.seg.gz"))
    ]
    arrays = pd.concat(tables, ignore_index=True).query("chrom != '23'")
    return arrays.assign(sample=arrays["sample"].str[:12], start=arrays["start"] - 1).query("end > start")


def split_samples(studies: pd.Series, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """All samples; then disjoint subsets of about 35 and 100 that follow the cancer type, and random ones of 60."""
    shuffled = studies.sample(frac=1, random_state=rng)
    yield studies.index.to_numpy()
    for size, order in (
        (35, shuffled.sort_values(kind="stable")),
        (60, shuffled),
        (100, shuffled.sort_values(kind="stable")),
    ):
        if len(order) >= 2 * size:
            yield from np.array_split(order.index.to_numpy(), len(order) // size)


def label_regions(loci: pd.DataFrame, calls: pd.DataFrame, arrays: pd.DataFrame) -> np.ndarray:
    """1 if the ``arrays`` of the carriers confirm the region, else 0; NaN if no carrier has an array there."""
    highest, lowest = (
        summarise_intervals(arrays, loci, summary=summary, samples=list(calls.columns)) for summary in ("max", "min")
    )
    step = np.where(get_signs(loci)[:, None] > 0, highest, -lowest)
    is_tested = (calls.abs() > 0).to_numpy() & calls.columns.isin(arrays["sample"].unique())
    is_tested &= loci["chrom"].isin(arrays["chrom"].unique()).to_numpy()[:, None]
    is_confirmed = (is_tested & (step >= MIN_STEP_LOG2)).sum(axis=1) >= MIN_CONFIRMED_FRACTION * is_tested.sum(axis=1)
    return np.where(is_tested.any(axis=1), is_confirmed, np.nan)


def load_cohorts(data: Path, arrays: pd.DataFrame) -> Iterator[tuple[str, int, Cohort, np.random.Generator]]:
    """The name, fold and cohort of each source of examples, and the generator that draws its subsets."""
    rng, genome = np.random.default_rng(0), load_builtin_genome("hg19")
    for name, (file, build, fold) in COHORTS.items():
        yield name, fold, read_cohort(data / file, build=build), rng
    for index, (name, (study, pipeline)) in enumerate(BIASED_COHORTS.items()):
        rng, source = np.random.default_rng(index), arrays[arrays["study"] == study]
        samples = source[["sample"]].drop_duplicates(ignore_index=True).head(BIASED_SAMPLE_COUNT)
        segments = simulate_pipeline(source[source["sample"].isin(samples["sample"])], genome, pipeline, rng)
        yield name, REAL_FOLD_COUNT + index, Cohort(segments, samples.assign(used=True, role="tumour"), genome), rng


def collect_examples(data: Path) -> pd.DataFrame:
    """The features and the ``label`` of every region, with its ``cohort``, ``fold`` and ``subset`` (0: all tumours)."""
    arrays, tables = read_arrays(data), []
    [to_hg19] = read_chains(data / "chains/hg18ToHg19.over.chain.gz", load_builtin_genome("hg19"))
    for name, fold, cohort, rng in load_cohorts(data, arrays):
        genes = builtin_genes(cohort.genome.name)
        genome, thresholds = cohort.genome, sample_thresholds(cohort.samples)
        focal, evidence = remove_baseline(cohort.tumours, genome), load_catalogues(genome)
        patients = pd.Series({sample: sample[:12].replace(".", "-") for sample in focal["sample"].unique()})
        matched = remove_baseline(arrays[arrays["sample"].isin(patients)], load_builtin_genome("hg19"))
        for subset, samples in enumerate(split_samples(patients.map(matched.groupby("sample")["study"].first()), rng)):
            segments = focal[focal["sample"].isin(samples)]
            regions = select_regions(find_peaks(scan_cohort(segments, genome), genes))
            regions, calls = find_carriers(regions, segments, thresholds)
            loci = regions
            if genome.name == "hg18":
                lifted = lift_intervals(regions, to_hg19).drop_duplicates("row").set_index("row").reindex(regions.index)
                loci = regions.assign(**lifted[["chrom", "start", "end"]].fillna({"chrom": "", "start": 0, "end": 1}))
            features, _ = compute_features(regions, FocalProfiles(segments, genome), genome, evidence)
            label = label_regions(loci, calls.rename(columns=patients), matched)
            tables.append(features.assign(label=label, cohort=name, fold=fold, subset=subset))
    return pd.concat(tables, ignore_index=True)


def compute_example_weights(examples: pd.DataFrame) -> np.ndarray:
    """Weights that sum to 1, and equally for the whole cohorts and the subsets of each fold."""
    weights = 1 / examples.groupby(["fold", examples["subset"] == 0])["label"].transform("size").to_numpy()
    weights[examples["fold"] >= REAL_FOLD_COUNT] /= len(BIASED_COHORTS)
    return weights / weights.sum()


def fit_model(examples: pd.DataFrame, names: list[str]) -> dict[str, float]:
    """Ridge logistic regression in which each coefficient is constrained to the sign in ``FEATURE_SIGNS``."""
    examples = examples.dropna(subset="label")
    design, label = examples[names].assign(intercept=1).to_numpy(float), examples["label"].to_numpy()
    weights, penalty = compute_example_weights(examples), np.append(np.full(len(names), RIDGE_PENALTY), 0)

    def compute_loss(beta: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = design @ beta
        loss = -weights @ log_expit((2 * label - 1) * log_odds) + penalty @ beta**2 / 2
        return loss, (weights * (expit(log_odds) - label)) @ design + penalty * beta

    bounds = [(0, None) if FEATURE_SIGNS[name] > 0 else (None, 0) for name in names] + [(None, None)]
    beta = minimize(compute_loss, np.zeros(len(bounds)), jac=True, bounds=bounds, tol=1e-12).x
    return dict(zip([*names, "intercept"], beta.round(2).tolist(), strict=True))


def cross_validate(examples: pd.DataFrame) -> pd.DataFrame:
    """Precision and recall of the class ``somatic`` in each cohort, under the model of the other folds."""
    is_somatic = pd.Series(False, examples.index)
    for fold, held_out in examples.assign(is_in_normals=False, is_tumour_specific=False).groupby("fold"):
        model = fit_model(examples[examples["fold"] != fold], list(FEATURE_SIGNS))
        for _, features in held_out.groupby(["cohort", "subset"]):
            threshold = compute_somatic_threshold(features["tumour_count"])
            is_somatic[features.index] = predict_probability(features, model) >= threshold
    counts = pd.DataFrame({"regions": 1, "confirmed": examples["label"], "somatic": is_somatic}).dropna()
    examples = examples.loc[counts.index]
    counts["correct"] = counts["confirmed"] * counts["somatic"]
    counts = (
        counts.groupby([examples["cohort"], np.where(examples["subset"] == 0, "whole", "subsets")]).sum().astype(int)
    )
    return counts.assign(
        precision=counts["correct"] / counts["somatic"], recall=counts["correct"] / counts["confirmed"]
    )


def write_coefficients(examples: pd.DataFrame) -> None:
    """Without the built-in catalogue, a match in the user's catalogue keeps the coefficient of the full model."""
    examples = examples.dropna(subset="label")
    full = fit_model(examples, list(FEATURE_SIGNS))
    reduced = full | fit_model(examples, [name for name in FEATURE_SIGNS if name != CATALOGUE_FEATURE])
    lines = [
        '"""The region classifier\'s coefficients. ``scripts/fit_region_classifier.py`` writes this file."""\n',
        f"SOMATIC_FRACTION = {compute_example_weights(examples) @ examples['label']:.2f}",
    ]
    for constant, model in {"WITH_CATALOGUE": full, "WITHOUT_CATALOGUE": reduced}.items():
        lines += [f"{constant} = {{", *(f'    "{name}": {value + 0.0},' for name, value in model.items()), "}"]
    Path(coefficients.__file__).write_text("\n".join(lines) + "\n")


def main() -> None:
    examples = collect_examples(Path(os.environ["CNSCAPE_DATA"]))
    write_coefficients(examples)
    print(cross_validate(examples).round(2).to_string())


if __name__ == "__main__":
    main()
