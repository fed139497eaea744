"""One sample's copy number along the genome."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.plots.panels import RULER_MARGIN, create_panel_stack, draw_ruler, get_figure, shade_chromosomes
from cnscape.plots.style import GAIN, INK, LOSS, MUTED, apply_style, draw_empty_message, shorten_label
from cnscape.plots.window import Window
from cnscape.profiles.ids import format_ids
from cnscape.profiles.levels import DEFAULT_CUTOFFS

CAPTION = "One sample's log₂ ratios: probes in grey, and segments in red (gain), blue (loss) or black."


@apply_style
def draw_profile_figure(
    segments: pd.DataFrame,
    sample: str,
    genome: Genome,
    *,
    probes: pd.DataFrame | None = None,
    window: Window | None = None,
) -> Figure:
    """A sample's segments, over its probes if ``probes`` has its column. By default all its chromosomes are shown."""
    profile = segments[segments["sample"] == sample]
    if profile.empty:
        raise InputError(
            f"There is no sample named {sample}. The samples are {format_ids(segments['sample'].unique())}."
        )
    window = window or Window.from_chromosomes(genome, list(profile["chrom"].unique()))
    profile = window.project_intervals(profile)
    ax, ruler = create_panel_stack(window, [2.2, 0.09], top=0.3, bottom=RULER_MARGIN)
    shade_chromosomes(ax, window)
    low, high = min(-1, profile["log2"].to_numpy().min(initial=0)), max(1, profile["log2"].to_numpy().max(initial=0))
    if probes is not None and sample in probes:
        points = window.project_intervals(probes[["chrom", "start", "end", sample]].dropna())
        if len(points):
            low, high = min(low, points[sample].quantile(0.001)), max(high, points[sample].quantile(0.999))
            size = np.interp(np.log10(len(points)), [2, 5.5], [3, 0.5])
            middle = (points["left"] + points["right"]) / 2
            ax.plot(middle, points[sample], ".", color="#a0a0a0", markersize=size, markeredgewidth=0, rasterized=True)
    shallow = DEFAULT_CUTOFFS.shallow_log2
    call = profile.get("call", np.sign(profile["log2"]) * (profile["log2"].abs() >= shallow))
    colours = np.select([call > 0, call < 0], [GAIN, LOSS], INK)
    # Projecting caps keep a segment narrower than a pixel visible.
    ax.hlines(
        profile["log2"],
        profile["left"],
        profile["right"],
        list(colours),
        linewidth=1.3,
        capstyle="projecting",
        zorder=3,
    )
    ax.axhline(0, color=MUTED, linewidth=0.4)
    ax.set(ylim=(low - 0.2, high + 0.2), ylabel="Log₂ ratio", title=f"{shorten_label(sample, 60)}, {window.name}")
    if profile.empty:
        draw_empty_message(ax, "This sample was not measured here.")
    draw_ruler(ruler, window, genome)
    return get_figure(ax)
