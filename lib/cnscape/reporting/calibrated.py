"""The calibrated method in words."""

from cnscape.recurrence.calibrated.baseline import HALF_WINDOW_BP


def describe_calibrated_method(max_q: float, confidence: float) -> str:
    """The methods paragraph."""
    return (
        f"A running median (±{HALF_WINDOW_BP / 1e6:g} Mb) was subtracted from each tumour. Each remaining focal change "
        "was weighted by its rarity in the cohort, given its amplitude and length, after the entropy scan of Freire et "
        "al. (2008, PLoS ONE 3:e4076), and the weights were summed by position, gains and losses separately. Peaks "
        "were peeled off iteratively, each with its carriers' nearby events, and compared with the number of peaks "
        "expected under uniform placement at the chromosome's background rate, allowing for telomere- and "
        f"centromere-bounded events. Regions with q ≤ {max_q:g} (Benjamini–Hochberg, gains and losses together) were "
        f"kept, with {confidence:.0%} confidence bounds from the tumours' paired differences to the summit."
    )
