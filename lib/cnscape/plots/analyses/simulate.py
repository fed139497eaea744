"""The figure of `simulate --study`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cnscape.plots.style import FRACTION_COLOURS, INK, NEUTRAL, WIDTH, apply_style, create_figure
from cnscape.results.stored import Summary

CAPTIONS = {
    "study": "Area under the ROC curve for planted gains, by amplitude and prevalence, after Figure 1 of Freire et al. "
    "(2008): 1 is perfect and 0.5 is chance. The background is noise alone (quiet), tumours' values drawn at random "
    "(shuffled, as in the paper) or whole tumours (intact). The data are simulated."
}
REPORT_TABLES = {
    "truth": "The planted events, with the subtype that each favours and the fraction of tumours that carry it.",
    "study": "Each method's area under the ROC curve by background, amplitude (log2 ratio) and prevalence.",
}


def describe_design(tables: Mapping[str, pd.DataFrame], summary: Summary) -> str:
    """The size and build of the simulation."""
    return f"Simulated events in a cohort of {summary.statistics['n_tumours']:,} on {summary.statistics['build']}."


@apply_style
def draw_figures(tables: Mapping[str, pd.DataFrame], statistics: Mapping[str, Any]) -> dict[str, Figure]:
    """A grid of areas for each method and background; nothing for a simulated cohort."""
    if "study" not in tables:
        return {}
    study = tables["study"]
    figure = create_figure(WIDTH, 4.4)
    panels = figure.subplots(study["method"].nunique(), study["background"].nunique(), squeeze=False)
    for row, (method, results) in zip(panels, study.groupby("method", sort=False), strict=True):
        for ax, (background, cases) in zip(row, results.groupby("background", sort=False), strict=True):
            grid = cases.pivot_table("auc", "prevalence", "amplitude")
            image = ax.imshow(grid, cmap=FRACTION_COLOURS, vmin=0.5, vmax=1, origin="lower", aspect="auto")
            for (y, x), area in np.ndenumerate(grid.to_numpy()):
                ax.text(x, y, f"{area:.2f}", ha="center", va="center", size=6, color=NEUTRAL if area > 0.78 else INK)
            ax.set_xticks(range(grid.shape[1]), [f"{amplitude:g}" for amplitude in grid.columns])
            ax.set_yticks(range(grid.shape[0]), [f"{100 * fraction:g}" for fraction in grid.index])
            ax.set(title=f"{method.capitalize()}, {background}", xlabel="Amplitude (log₂)")
        row[0].set_ylabel("Prevalence (%)")
    figure.colorbar(image, ax=panels, label="Area under the ROC curve", shrink=0.6)
    return {"study": figure}
