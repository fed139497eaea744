"""Samples whose quality metrics are outliers."""

import numpy as np
import pandas as pd

FLAT_FRACTION = 0.01
OUTLIER_Z = 3.5
_MIN_EXCESS_RATIO = 1.5
_MIN_COVERAGE_RATIO = 0.8
_MIN_PEERS = 5


def flag_outliers(samples: pd.DataFrame) -> pd.DataFrame:
    """A column of True and False for each flag, from ``role noise`` and the columns of ``sample_quality``.

    Tumours are compared with tumours and normals with normals. A sample is ``noisy`` or ``oversegmented`` if the
    logarithm of its metric has a modified z-score (Iglewicz and Hoaglin 1993) over 3.5 and it is 1.5 times the median.
    """
    roles = samples["role"]
    return pd.DataFrame(
        {
            "noisy": _is_high_outlier(samples["noise"].astype(float), roles),
            "oversegmented": _is_high_outlier(samples["n_segments"].astype(float), roles),
            "low coverage": samples["measured_mb"] < _MIN_COVERAGE_RATIO * samples["measured_mb"].median(),
            "flat": (roles == "tumour") & (samples["altered_fraction"] < FLAT_FRACTION),
        }
    )


def _is_high_outlier(metric: pd.Series, roles: pd.Series) -> pd.Series:
    logs = np.log(metric.where(metric > 0))
    excess = logs - logs.groupby(roles).transform("median")
    sd = 1.4826 * excess.abs().groupby(roles).transform("median")
    enough = logs.groupby(roles).transform("count") >= _MIN_PEERS
    return enough & (excess > OUTLIER_Z * sd) & (excess > np.log(_MIN_EXCESS_RATIO))
