"""The 48 copy-number classes of Steele et al. (2022, Nature 606:984), named and ordered as SigProfiler reads them."""

import numpy as np
import pandas as pd

_COPY_LIMITS = [0, 1, 2, 4, 8]
_COPY_NAMES = ["1", "2", "3-4", "5-8", "9+"]
_LENGTH_LIMITS_BP = [100_000, 1_000_000, 10_000_000, 40_000_000]
_LENGTH_NAMES = ["0-100kb", "100kb-1Mb", "1Mb-10Mb", "10Mb-40Mb", ">40Mb"]
_DELETION_CLASSES = [f"0:homdel:{length}" for length in (*_LENGTH_NAMES[:2], ">1Mb")]
CLASS_NAMES = [
    *_DELETION_CLASSES,
    *(f"{copies}:LOH:{length}" for copies in _COPY_NAMES for length in _LENGTH_NAMES),
    *(f"{copies}:het:{length}" for copies in _COPY_NAMES[1:] for length in _LENGTH_NAMES),
]


def count_segment_classes(segments: pd.DataFrame) -> pd.DataFrame:
    """Classes by samples: the number of segments by total copies, heterozygosity and length.

    ``segments`` has ``sample start end major_cn minor_cn``, with no missing allele.
    """
    major, minor = (segments[name].round().to_numpy() for name in ("major_cn", "minor_cn"))
    copy_bin = np.searchsorted(_COPY_LIMITS, major + minor) - 1
    # SigProfiler subtracts 1-based inclusive positions, which gives one base less than the length.
    length_bin = np.searchsorted(_LENGTH_LIMITS_BP, segments["end"] - segments["start"] - 1)
    state = copy_bin + (minor > 0) * (len(_COPY_NAMES) - 1)
    class_index = np.where(
        major == 0,
        length_bin.clip(max=len(_DELETION_CLASSES) - 1),
        len(_DELETION_CLASSES) + state * len(_LENGTH_NAMES) + length_bin,
    )
    sample_index, samples = pd.factorize(segments["sample"], sort=True)
    counts = np.bincount(class_index * len(samples) + sample_index, minlength=len(CLASS_NAMES) * len(samples))
    index = pd.Index(CLASS_NAMES, name="MutationType")
    return pd.DataFrame(counts.reshape(len(CLASS_NAMES), len(samples)), index=index, columns=samples)
