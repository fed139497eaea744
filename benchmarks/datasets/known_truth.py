"""Cohorts whose truth is known, made in ways that the calibrated method's own null does not assume."""

import numpy as np
import pandas as pd

BP_PER_PROBE = 2_000


def get_chromosome_extents(segments):
    """The measured part of each chromosome, laid end to end from ``offset``."""
    spans = segments.groupby("chrom", sort=False).agg(start=("start", "min"), end=("end", "max"))
    spans["length"] = spans["end"] - spans["start"]
    spans["offset"] = spans["length"].cumsum() - spans["length"]
    return spans


def rotate_profiles(segments, rng, *, within_chromosomes=False):
    """Rotate each tumour's genome, or each of its chromosomes, by its own random distance."""
    spans = get_chromosome_extents(segments)
    extents = spans.loc[segments["chrom"]]
    group = segments.groupby(["sample", "chrom"] if within_chromosomes else "sample").ngroup().to_numpy()
    origin = extents["offset"].to_numpy() * within_chromosomes
    circle = extents["length"].to_numpy() if within_chromosomes else np.full(len(extents), spans["length"].sum())
    start = segments["start"].to_numpy() + (extents["offset"] - extents["start"]).to_numpy() - origin
    start = origin + (start + (rng.random(group.max() + 1)[group] * circle).astype(int)) % circle
    length = (segments["end"] - segments["start"]).to_numpy()
    pieces = []
    for chrom, span in spans.iterrows():
        for wrap in (0, circle):
            left = np.maximum(start - wrap, np.maximum(span["offset"], origin))
            right = np.minimum(start - wrap + length, np.minimum(span["offset"] + span["length"], origin + circle))
            kept, shift = right > left, span["start"] - span["offset"]
            pieces.append(
                segments[kept].assign(
                    chrom=chrom,
                    start=left[kept] + shift,
                    end=right[kept] + shift,
                    n_probes=np.ceil(segments["n_probes"][kept] * (right - left)[kept] / length[kept]),
                )
            )
    return pd.concat(pieces).sort_values("sample", kind="stable").pipe(_sort_segments, list(spans.index))


def add_events(segments, events):
    """Add each event's log2 ratio to what its tumour has there."""
    chroms, samples = pd.Index(segments["chrom"].unique()), pd.Index(segments["sample"].unique())

    def encode_edges(rows):
        offset = (samples.get_indexer(rows["sample"]) * len(chroms) + chroms.get_indexer(rows["chrom"])) << 30
        return offset + rows["start"].to_numpy(), offset + rows["end"].to_numpy()

    (starts, stops), (first, last) = encode_edges(segments), encode_edges(events)
    cuts = np.unique(np.r_[starts, stops, first, last])
    steps = np.bincount(np.searchsorted(cuts, np.r_[first, last]), np.r_[events["log2"], -events["log2"]], len(cuts))
    row = np.searchsorted(starts, cuts[:-1], side="right") - 1
    kept = (row >= 0) & (cuts[:-1] < stops[row])
    pieces, length = segments.iloc[row[kept]].reset_index(drop=True), np.diff(cuts)[kept]
    return pieces.assign(
        n_probes=np.ceil(pieces["n_probes"] * length / (pieces["end"] - pieces["start"])),
        start=cuts[:-1][kept] % (1 << 30),
        end=cuts[:-1][kept] % (1 << 30) + length,
        log2=(pieces["log2"] + np.cumsum(steps)[:-1][kept]).round(4),
    )


def plant_drivers(segments, rng, *, driver_count, prevalence, median_bp, amplitude):
    """Plant point drivers, one a chromosome; each carrier's event has its own length, position and height."""
    spans = get_chromosome_extents(segments).sample(driver_count, random_state=rng)
    samples = segments["sample"].unique()
    truth = pd.DataFrame(
        {
            "chrom": spans.index,
            "position": (spans["start"] + spans["length"] * rng.uniform(0.1, 0.9, driver_count)).astype(int).to_numpy(),
            "direction": rng.choice(["gain", "loss"], driver_count),
        }
    )
    driver, sample = np.nonzero(rng.random((driver_count, len(samples))) < prevalence)
    events, length = truth.iloc[driver].assign(sample=samples[sample]), median_bp * rng.lognormal(0, 0.8, len(driver))
    start = events["position"] - length * rng.random(len(driver))
    height = np.where(events["direction"] == "gain", 1, -1) * amplitude * rng.uniform(0.6, 1.4, len(driver))
    events = events.assign(start=start.clip(0).astype(int), end=(start + length).astype(int) + 1, log2=height)
    return add_events(segments, events), truth


def measure_driver_distances(regions, truth, *, within_bp):
    """For each driver that has a region of its direction nearby, the distance to the nearest; 0 if it is inside."""
    pairs = regions.merge(truth, on=["chrom", "direction"])
    distance = np.maximum(pairs["start"] - pairs["position"], pairs["position"] - pairs["end"] + 1).clip(lower=0)
    return distance[distance <= within_bp].groupby(pairs["chrom"]).min()


def simulate_passengers(arms, rng, *, tumour_count, anchored=0.0, load_sd=0.0, event_count=40):
    """Tumours with passengers alone. ``anchored`` is the fraction that runs to a telomere or a centromere."""
    samples = np.array([f"T{number:05d}" for number in range(tumour_count)])
    whole = arms.groupby("chrom", sort=False, as_index=False).agg(start=("start", "min"), end=("end", "max"))
    flat = pd.DataFrame({"sample": samples}).merge(whole, how="cross")
    flat = flat.assign(n_probes=(flat["end"] - flat["start"]) / BP_PER_PROBE, log2=0.0)
    sample = np.repeat(samples, rng.poisson(event_count * rng.lognormal(-(load_sd**2) / 2, load_sd, tumour_count)))
    count = len(sample)
    arm = arms.sample(count, replace=True, weights=arms["end"] - arms["start"], random_state=rng)
    low, high = arm["start"].to_numpy(), arm["end"].to_numpy()
    length = np.exp(rng.uniform(np.log(5e4), np.log(1e8), count))
    start = np.where(
        rng.random(count) < anchored,
        np.where(rng.random(count) < 0.5, low, high - length),
        rng.uniform(low - length, high),
    )
    if not anchored:  # Overhang would run to the ends; keep events clear of them.
        length = np.minimum(length, (high - low) * rng.random(count))
        start = rng.uniform(low, high - length)
    events = pd.DataFrame(
        {
            "sample": sample,
            "chrom": arm["chrom"].to_numpy(),
            "start": np.maximum(start, low).astype(int),
            "end": np.minimum(start + length, high).astype(int),
            "log2": rng.choice([-1, 1], count) * rng.lognormal(np.log(0.5), 0.5, count),
        }
    )
    segments = add_events(flat, events)
    return segments.assign(log2=(segments["log2"] + rng.normal(0, 0.03, len(segments))).round(4))


def keep_targets(segments, targets):
    """Simulate a capture assay: segments run from their first target to their last, or vanish."""
    pieces = []
    for chrom, rows in segments.groupby("chrom", sort=False):
        positions = np.sort(targets.loc[targets["chrom"] == chrom, "position"].to_numpy())
        first, after = np.searchsorted(positions, rows["start"]), np.searchsorted(positions, rows["end"])
        measured = after > first
        first, after = first[measured], after[measured]
        pieces.append(
            rows[measured].assign(start=positions[first], end=positions[after - 1] + 1, n_probes=after - first)
        )
    return _sort_segments(pd.concat(pieces), list(segments["chrom"].unique()))


def simulate_exome_targets(genes, rng, *, per_gene=10):
    """Capture targets scattered over each gene."""
    rows = genes.loc[genes.index.repeat(per_gene)]
    return rows.assign(position=rng.integers(rows["start"], rows["end"]))[["chrom", "position"]].drop_duplicates()


def _sort_segments(segments, chroms):
    rank = pd.Index(chroms).get_indexer(segments["chrom"])
    order = np.lexsort((segments["start"], rank, pd.factorize(segments["sample"], sort=True)[0]))
    return segments.iloc[order].reset_index(drop=True)
