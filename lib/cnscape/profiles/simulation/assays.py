"""What else would be measured on a simulated cohort: probes, expression and survival."""

import numpy as np
import pandas as pd

from cnscape.genome.intervals import expand_ranges
from cnscape.profiles.simulation.cohort import Simulation
from cnscape.profiles.simulation.markers import find_marker_ranges

_OUTLIER_FRACTION, _OUTLIER_SDS = 0.002, 6
_MEDIAN_DAYS = {"A": 300, "B": 1100}
_FOLLOW_UP_DAYS = (400, 4000)
_DOSAGE_EFFECT, _EXPRESSION_SD = 0.9, 0.4


def simulate_probes(simulation: Simulation, sample: str, *, rng: np.random.Generator) -> pd.DataFrame:
    """The probe table of one tumour: its segments, normal noise and a few single-probe outliers."""
    markers, noise = simulation.markers, simulation.patients.set_index("tumour").at[sample, "noise"]
    segments = simulation.tumours[simulation.tumours["sample"] == sample]
    segment, marker = expand_ranges(*find_marker_ranges(markers, segments))
    log2 = np.full(len(markers), np.nan)
    log2[marker] = segments["log2"].to_numpy()[segment]
    spread = noise * np.where(rng.random(len(markers)) < _OUTLIER_FRACTION, _OUTLIER_SDS, 1)
    return markers.assign(**{sample: rng.normal(log2, spread).round(3)})


def simulate_expression(
    simulation: Simulation, genes: pd.DataFrame, gene_count: int, *, rng: np.random.Generator
) -> pd.DataFrame:
    """Log2 expression of the planted genes and of random others, ``gene_count`` in all. It follows copy number."""
    genes = genes[genes["chrom"].isin(simulation.markers["chrom"].unique())]
    priority = rng.random(len(genes)) + genes["coding"].to_numpy() + 2 * genes["gene"].isin(simulation.truth["name"])
    genes = genes.iloc[np.sort(np.argsort(-priority.to_numpy())[:gene_count])]
    samples, segments, marker_count = (
        pd.Index(simulation.patients["tumour"]),
        simulation.tumours,
        len(simulation.markers),
    )
    cuts = samples.get_indexer(segments["sample"]) * marker_count + find_marker_ranges(simulation.markers, segments)[0]
    middle = np.minimum(np.add(*find_marker_ranges(simulation.markers, genes)) // 2, marker_count - 1)
    rows = np.searchsorted(cuts, np.arange(len(samples))[:, None] * marker_count + middle, side="right") - 1
    log2 = segments["log2"].to_numpy()[rows.T.clip(0)]
    values = rng.normal(8, 1.5, (len(genes), 1)) + rng.normal(_DOSAGE_EFFECT * log2, _EXPRESSION_SD)
    return pd.DataFrame(values, index=pd.Index(genes["gene"], name="gene"), columns=list(samples))


def simulate_clinical(simulation: Simulation, *, rng: np.random.Generator) -> pd.DataFrame:
    """``sample subtype age os_days os_status``. Subtype A dies sooner; age is unrelated to everything."""
    patients = simulation.patients
    death = patients["subtype"].map(_MEDIAN_DAYS) * rng.weibull(1.3, len(patients)) / np.log(2) ** (1 / 1.3)
    follow_up = rng.uniform(*_FOLLOW_UP_DAYS, len(patients))
    return pd.DataFrame(
        {
            "sample": patients["tumour"],
            "subtype": patients["subtype"],
            "age": rng.normal(60, 11, len(patients)).clip(20, 90).astype(int),
            "os_days": np.ceil(np.minimum(death, follow_up)).astype(int),
            "os_status": np.where(death <= follow_up, "deceased", "living"),
        }
    )
