"""The published method in words."""


def describe_scan_settings(bandwidth: float, normalise: str, density: str, missing: str) -> str:
    """The clause on the parameters of ``published.scan.scan``, for ``describe_published_method``."""
    divisor = "each position's own sum" if normalise == "row" else "the largest sum at any position"
    return (
        f", with a Gaussian kernel of bandwidth {bandwidth:g}, densities taken by {density} and divided by {divisor}, "
        f"and sums {'rescaled for' if missing == 'rescale' else 'left without'} unmeasured tumours"
    )


def describe_published_method(
    quantile: float, threshold: float, *, has_baseline: bool, baseline_mb: float | None = None, scan_settings: str = ""
) -> str:
    """The methods paragraph. ``baseline_mb`` and ``scan_settings`` are omitted where they are unknown."""
    wavelength = "" if baseline_mb is None else f" (cut-off wavelength {baseline_mb:g} Mb)"
    baseline = f"A Whittaker smoother{wavelength} removed the baseline" if has_baseline else "No baseline was removed"
    return (
        "Recurrent regions were found by the entropy method of Freire et al. (2008, PLoS ONE 3:e4076)"
        f"{scan_settings}. {baseline}. Regions are two or more consecutive positions below the bootstrap {quantile:g} "
        f"quantile of the entropy ({threshold:.4g} bits)."
    )
