"""Gains and losses of copies, as frames of ``patient chrom start end copies``; ``patient`` is a row number.

An event of 0 copies is a copy-neutral loss of heterozygosity.
"""

from typing import Any

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome

_LOAD_SHAPE = 2.0  # Of the gamma distribution of loads: the 90th percentile is seven times the 10th.
_ARM_EVENTS_PER_PASSENGER = 0.2
_TO_TELOMERE, _TO_CENTROMERE = 0.15, 0.08
_RARE_VARIANTS = 6
_SUBTYPE_CONTRAST = 0.85


def draw_passengers(genome: Genome, patient_count: int, mean_count: float, *, rng: np.random.Generator) -> pd.DataFrame:
    """Events that favour no locus: focal ones, ones that run to an end of their arm, arms and whole chromosomes."""
    load = mean_count * rng.gamma(_LOAD_SHAPE, 1 / _LOAD_SHAPE, patient_count)
    focal, point = _draw_arm_positions(genome, rng.poisson(load), rng)
    n = len(focal)
    half = np.exp(rng.uniform(np.log(5e4), np.log(3e7), n)) / 2
    bound = rng.random(n)
    to_telomere, to_centromere = bound < _TO_TELOMERE, bound > 1 - _TO_CENTROMERE
    on_p = (focal["start"] == 0).to_numpy()
    leftward, rightward = np.where(on_p, to_telomere, to_centromere), np.where(on_p, to_centromere, to_telomere)
    start = np.where(leftward, focal["start"], np.maximum(focal["start"], np.where(rightward, point, point - half)))
    end = np.where(rightward, focal["end"], np.minimum(focal["end"], np.where(leftward, point, point + half)))
    copies = rng.choice([-2, -1, 1, 2, 6], n, p=[0.03, 0.49, 0.40, 0.06, 0.02])
    copies = np.where(end - start > 5e6, np.sign(copies), copies)  # Only short events are deep.
    focal = focal.assign(start=start.astype(np.int64), end=end.astype(np.int64), copies=copies)

    broad, _ = _draw_arm_positions(genome, rng.poisson(load * _ARM_EVENTS_PER_PASSENGER), rng, by_length=False)
    whole = rng.random(len(broad)) < 0.3
    broad = broad.assign(
        start=broad["start"].mask(whole, 0),
        end=broad["end"].mask(whole, broad["chrom"].map(genome.lengths)),
        copies=rng.choice([-1, 1], len(broad)),
    )
    return pd.concat([focal, broad])


def draw_rare_variants(genome: Genome, patient_count: int, *, rng: np.random.Generator) -> pd.DataFrame:
    """Small inherited variants that are private to a patient, and so tie a tumour to its normal."""
    events, point = _draw_arm_positions(genome, rng.poisson(_RARE_VARIANTS, patient_count), rng)
    end = np.minimum(events["end"], point + rng.integers(40_000, 300_000, len(events)))
    return events.assign(start=point, end=end, copies=rng.choice([-1, 1], len(events)))


def draw_planted_events(locus: Any, subtypes: np.ndarray, *, rng: np.random.Generator) -> pd.DataFrame:
    """The events at one row of the truth, one for each carrier."""
    probability = np.full(len(subtypes), float(locus.prevalence))
    if locus.kind != "inherited":
        contrast = _SUBTYPE_CONTRAST * min(locus.prevalence, 1 - locus.prevalence)
        probability += np.where(subtypes == locus.subtype, contrast, -contrast)
    carriers = np.flatnonzero(rng.random(len(subtypes)) < probability)
    n, gain = len(carriers), locus.direction == "gain"
    flanks = np.zeros((2, n), dtype=np.int64)
    if locus.kind == "driver":
        flanks = rng.lognormal(np.log(5e5), 1.1, (2, n)).astype(np.int64)
        copies = 1 + rng.geometric(0.2, n) if gain else rng.choice([-2, -1], n, p=[0.6, 0.4])
    elif locus.kind == "inherited":
        copies = rng.choice([-2, -1], n, p=[0.2, 0.8])
    else:
        copies = np.full(n, 0 if locus.kind == "loh" else 1 if gain else -1)
    start, end = locus.start - flanks[0], locus.end + flanks[1]
    return pd.DataFrame({"patient": carriers, "chrom": locus.chrom, "start": start, "end": end, "copies": copies})


def _draw_arm_positions(
    genome: Genome, counts: np.ndarray, rng: np.random.Generator, *, by_length: bool = True
) -> tuple[pd.DataFrame, np.ndarray]:
    arms = genome.list_arms()
    arms = arms[arms["chrom"].isin(genome.autosomes)]
    lengths = (arms["end"] - arms["start"]).to_numpy()
    selected = arms.iloc[rng.choice(len(arms), counts.sum(), p=lengths / lengths.sum() if by_length else None)]
    events = selected.drop(columns="arm").assign(patient=np.repeat(np.arange(len(counts)), counts))
    return events.reset_index(drop=True), rng.integers(selected["start"].to_numpy(), selected["end"].to_numpy())
