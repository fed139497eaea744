"""Each sample's thresholds for shallow and deep changes, and calls from −2 to 2."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.errors import InputError, validate_range

SIGNS = {"gain": 1, "loss": -1}
LEVELS = ["deep_loss", "loss", "gain", "high_gain"]
# However impure the sample, a smaller step than this is indistinguishable from wave artefacts.
MIN_THRESHOLD_LOG2 = 0.1


@dataclass(frozen=True)
class Cutoffs:
    """Inclusive log2 thresholds for a diploid sample of unknown purity.

    One copy lost from a pure diploid tumour is −1, so a deep loss lies beyond that; a high gain is twice the ploidy.
    """

    shallow_log2: float = 0.2
    deep_loss_log2: float = -1.1
    high_gain_log2: float = 1.0

    def __post_init__(self) -> None:
        validate_range("shallow_log2", self.shallow_log2, 0.01, 1)
        validate_range("deep_loss_log2", self.deep_loss_log2, -10, -0.05)
        validate_range("high_gain_log2", self.high_gain_log2, 0.05, 10)
        if not self.deep_loss_log2 < -self.shallow_log2 < self.shallow_log2 < self.high_gain_log2:
            raise InputError(
                f"The deep thresholds ({self.deep_loss_log2:g} and {self.high_gain_log2:g}) must lie beyond the "
                f"shallow ones (±{self.shallow_log2:g}). Try −1.1, 1 and 0.2."
            )


DEFAULT_CUTOFFS = Cutoffs()


def sample_thresholds(samples: pd.DataFrame, cutoffs: Cutoffs = DEFAULT_CUTOFFS) -> pd.DataFrame:
    """Log2 thresholds (``LEVELS``), indexed by sample.

    At purity p and ploidy P, c copies give the ratio (pc + 2(1 − p)) / (pP + 2(1 − p)). Where the purity is known,
    the thresholds lie half-way between whole copies: at 0.5, P − 0.5, P + 0.5 and 2P + 0.5. Elsewhere ``cutoffs``
    apply, read as copies in a pure diploid tumour and moved to the sample's ploidy if that is known.

    Parameters
    ----------
    samples
        ``sample``, and optionally ``purity`` (0 to 1), ``ploidy``, ``scale`` and ``neutral_copies``, as in ``Cohort``.
        P is ``neutral_copies`` if known. Absolute copies exclude normal cells already, so their p is 1.
    """
    given = get_purity_and_ploidy(samples)
    purity = given["purity"].fillna(1).to_numpy()[:, None]
    ploidy = given["ploidy"].fillna(2).to_numpy()[:, None]
    stated = np.array([cutoffs.deep_loss_log2, -cutoffs.shallow_log2, cutoffs.shallow_log2, cutoffs.high_gain_log2])
    zero_copies, lost, gained, high = 2 * 2**stated
    copies = np.where(
        given[["purity"]].notna(),
        ploidy * [0, 1, 1, 2] + [0.5, -0.5, 0.5, 0.5],
        ploidy * [0, 1, 1, high / 2] + [zero_copies, lost - 2, gained - 2, 0],
    )
    # A diploid baseline does not make the usual copies of a polyploid tumour a high gain.
    copies[:, 3] += 2 * (given["stated_ploidy"] - given["ploidy"]).clip(lower=0).fillna(0).to_numpy()
    normal_copies = 2 * (1 - purity)
    log2 = np.log2((purity * copies.clip(0.01) + normal_copies) / (purity * ploidy + normal_copies))
    smallest = min(MIN_THRESHOLD_LOG2, cutoffs.shallow_log2)
    loss, gain = np.minimum(log2[:, 1], -smallest), np.maximum(log2[:, 2], smallest)
    margin = min(smallest, stated[1] - stated[0], stated[3] - stated[2])
    columns = [np.minimum(log2[:, 0], loss - margin), loss, gain, np.maximum(log2[:, 3], gain + margin)]
    return pd.DataFrame(np.column_stack(columns).round(4), index=pd.Index(samples["sample"]), columns=LEVELS)


def call_levels(log2: pd.DataFrame, thresholds: pd.DataFrame) -> pd.DataFrame:
    """Calls for a features-by-samples matrix: −2 deep loss, −1 loss, 0, 1 gain, 2 high gain; NaN stays NaN."""
    values = log2.to_numpy().T
    # In the matrix's own precision, so that a value equal to a threshold stays equal to it.
    limits = thresholds.loc[log2.columns, LEVELS].to_numpy(values.dtype)
    calls = np.empty(values.shape, np.float32)
    for row, sample, (deep_loss, loss, gain, high_gain) in zip(calls, values, limits, strict=True):
        row[:] = (sample >= gain).astype(np.int8) + (sample >= high_gain) - (sample <= loss) - (sample <= deep_loss)
        row[np.isnan(sample)] = np.nan
    return pd.DataFrame(calls.T, index=log2.index, columns=log2.columns, copy=False)


def get_purity_and_ploidy(samples: pd.DataFrame) -> pd.DataFrame:
    """The ``purity`` and ``ploidy`` that each sample's log2 ratios reflect, and its ``stated_ploidy``."""
    table = samples.reindex(columns=["purity", "ploidy", "neutral_copies"]).astype(float)
    purity = table["purity"].mask(samples.reindex(columns=["scale"])["scale"] == "copies", 1.0)
    ploidy = table["neutral_copies"].fillna(table["ploidy"])
    return pd.DataFrame({"purity": purity, "ploidy": ploidy, "stated_ploidy": table["ploidy"]})
