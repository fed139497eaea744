import io
from dataclasses import replace
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.text import Text
from PIL import Image

from cnscape.io.results import read_results
from cnscape.plots import panels, style
from cnscape.plots.gallery import cohort_figure

KNOWN = pd.DataFrame({"chrom": "7", "start": [55_000_000], "end": 55_050_000, "direction": "loss", "frequency": 0.1})


def collect_drawn_texts(figure, monkeypatch):
    """Each label that is really drawn, with its box."""
    drawn, draw = [], Text.draw

    def record_text(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            drawn.append((text.get_text(), text.get_window_extent(renderer).padded(-2)))

    monkeypatch.setattr(Text, "draw", record_text)
    figure.set_dpi(200)
    FigureCanvasAgg(figure).draw()
    return drawn


def render_pixels(figure):
    file = io.BytesIO()
    figure.savefig(file, dpi=300, format="png", pil_kwargs={"compress_level": 0})
    return np.asarray(Image.open(file).convert("RGB"))


def remove_regions(scene):
    return replace(scene, regions=scene.regions[:0], calls=scene.calls[:0], groups=None, clinical=None)


@pytest.mark.parametrize(
    ("method", "name", "place"),
    [
        *(("published", name, None) for name in ("genome", "significance", "amplitude", "regions", "region")),
        *(("calibrated", name, None) for name in ("genome", "significance", "frequency", "region", "cnar")),
        ("calibrated", "genome", "chr7"),
        ("calibrated", "cnar", "EGFR"),
        *(("empty", name, None) for name in ("genome", "significance")),
    ],
)
def test_no_label_touches_another_or_leaves_the_figure(scenes, run_directory, monkeypatch, method, name, place):
    scene = remove_regions(scenes["published"]) if method == "empty" else replace(scenes[method], known=KNOWN)
    cnar = read_results(run_directory)[1]["cnar"] if name == "cnar" else None
    figure = cohort_figure(name, scene, place, cnar=cnar).figure
    texts = collect_drawn_texts(figure, monkeypatch)
    assert texts
    assert [(a, b) for (a, one), (b, other) in combinations(texts, 2) if one.overlaps(other)] == []
    assert [text for text, box in texts if figure.bbox.count_contains(box.corners()) < 4] == []


def test_planted_genes_are_labelled_in_their_direction_and_the_inherited_one_is_not(scenes):
    labels = cohort_figure("genome", scenes["calibrated"]).figure.axes[0].texts
    colours = {label.get_text(): label.get_color() for label in labels}
    assert colours["EGFR"] == colours["MYC"] == style.GAIN
    assert {colour for gene, colour in colours.items() if gene.startswith(("CDKN2", "MTAP"))} == {style.LOSS}
    assert "UGT2B17" not in colours


def test_a_narrow_peak_reaches_the_image_and_missing_differs_from_neutral(scenes):
    scene = scenes["calibrated"]
    region = scene.somatic.query("label == 'EGFR'").assign(start=55_100_000, end=55_101_000)
    pieces = [("1", 0, 10**8, 0), ("7", 0, 55_100_000, 0), ("7", 55_100_000, 55_101_000, 3), ("22", 0, 10**7, 0)]
    segments = pd.DataFrame(pieces, columns=["chrom", "start", "end", "log2"]).assign(sample="a")
    scene = replace(scene, segments=segments, regions=region, groups=None)
    figure = cohort_figure("genome", scene).figure
    box, pixels = figure.axes[1].get_position(), render_pixels(figure)
    height, width = pixels.shape[:2]
    row = pixels[int(height * (1 - (box.y0 + box.y1) / 2)), int(width * box.x0) : int(width * box.x1)]
    for colour in (style.GAIN, style.MISSING, style.NEUTRAL):
        assert (np.abs(row - 255 * np.array(to_rgb(colour))).max(axis=1) <= 1).any()


def test_an_image_has_the_same_pixels_as_matplotlibs():
    pixels, images = style.LOG2_COLOURS(np.random.default_rng(0).random((5, 4)), bytes=True), []
    for draw in (panels.draw_image, lambda ax, image, extent: ax.imshow(image, extent=extent, aspect="auto")):
        figure = style.apply_style(style.create_figure)(1, 1, layout=None)
        style.apply_style(draw)(style.add_axes_at(figure, 0.1, 0.2, 0.8, 0.5), pixels, (3, 7, 5, 0))
        images.append(render_pixels(figure))
    assert np.array_equal(*images)


def test_the_order_of_rows_does_not_change_the_image(scenes):
    scene = scenes["calibrated"]
    shuffled = replace(scene, segments=scene.segments.sample(frac=1, random_state=0))
    assert np.array_equal(*(render_pixels(cohort_figure("genome", each).figure) for each in (scene, shuffled)))


def test_a_close_up_stacks_exactly_the_carriers(scenes):
    scene = scenes["calibrated"]
    region = scene.somatic.query("genes.str.contains('PTEN')").iloc[0]
    [image] = cohort_figure("region", scene, "pten").figure.axes[1].images
    assert len(image.get_array()) == (scene.calls.loc[region["region"]] < 0).sum() > 10


def test_frequencies_by_group_show_each_subtypes_own_arm(scenes):
    scene = scenes["calibrated"]
    axes = cohort_figure("frequency", scene, "chr20:40000001-41000000").figure.axes[:2]
    at_20q = scene.segments.query("chrom == '20' and start < 40_500_000 < end")
    expected = 100 * (at_20q["log2"] >= 0.2).groupby(at_20q["sample"].map(scene.groups), observed=True).mean()
    drawn = [np.median([y for _, y in ax.collections[1].get_paths()[0].vertices if y]) for ax in axes]
    assert drawn == pytest.approx(expected.tolist())
    assert abs(drawn[0] - drawn[1]) > 20


def test_drawing_leaves_the_callers_settings_alone(scenes):
    before = dict(mpl.rcParams)
    render_pixels(cohort_figure("amplitude", scenes["calibrated"]).figure)
    assert dict(mpl.rcParams) == before
