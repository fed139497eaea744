import numpy as np
import pandas as pd

from cnscape.profiles.levels import sample_thresholds
from cnscape.recurrence.carriers import find_carriers, restore_baseline

FOCAL = pd.DataFrame(
    [
        ("amplified", 150, 2.0, 0.5),
        ("broad only", 150, 0.0, 0.5),
        ("focal gain", 150, 0.4, 0.0),
        ("impure", 150, 0.15, 0.0),
        ("lost", 150, -1.0, -0.5),
        ("neutral island", 150, 0.5, -0.5),
        ("unmeasured", 110, 3.0, 0.0),
    ],
    columns=["sample", "end", "log2", "baseline"],
).assign(chrom="7", start=0)
REGIONS = pd.DataFrame(
    {"chrom": "7", "start": 100, "end": 200, "direction": ["gain", "loss"], "peak_start": 120, "peak_end": 130}
)
THRESHOLDS = sample_thresholds(FOCAL[["sample"]].assign(purity=np.where(FOCAL["sample"] == "impure", 0.3, np.nan)))


def test_a_carrier_has_a_focal_change_in_the_regions_direction():
    regions, calls = find_carriers(REGIONS, FOCAL, THRESHOLDS)
    np.testing.assert_array_equal(calls, [[2, 0, 1, 1, 0, 0, np.nan], [0, 0, 0, 0, -2, 0, np.nan]])
    assert list(calls.index) == list(regions["region"]) == ["gain_1", "loss_1"]
    np.testing.assert_allclose(regions["prevalence"], [3 / 6, 1 / 6])
    np.testing.assert_allclose(regions["any_length_prevalence"], [4 / 6, 1 / 6])
    np.testing.assert_allclose(regions["amplitude"], [0.4, -1.5])


def test_without_a_baseline_changes_of_any_length_count():
    _, calls = find_carriers(REGIONS, restore_baseline(FOCAL), THRESHOLDS, any_length=True)
    assert calls.loc["gain_1", "broad only"] == 1


def test_no_region_gives_empty_tables_with_their_columns():
    regions, calls = find_carriers(REGIONS.head(0), FOCAL, THRESHOLDS)
    assert regions.empty and "prevalence" in regions
    assert calls.shape == (0, 7)


def test_segments_with_their_baseline_give_the_carriers_of_focal_segments():
    rows = [
        ("broad", 0, 90_000_000, 0.6),
        ("focal", 0, 100, 0.0),
        ("focal", 100, 200, 2),
        ("focal", 200, 90_000_000, 0),
    ]
    segments = pd.DataFrame(rows, columns=["sample", "start", "end", "log2"]).assign(chrom="7")
    _, calls = find_carriers(REGIONS, segments, sample_thresholds(segments[["sample"]].drop_duplicates()))
    assert calls.loc["gain_1"].to_dict() == {"broad": 0, "focal": 2}


def test_a_peak_between_markers_is_read_at_the_marker_with_more_carriers():
    levels = {"left 1": (1, 0), "left 2": (1, 0), "right": (0, 1), "neither": (0, 0)}
    rows = [
        (name, *span, log2) for name in levels for span, log2 in zip([(0, 110), (140, 300)], levels[name], strict=True)
    ]
    focal = pd.DataFrame(rows, columns=["sample", "start", "end", "log2"]).assign(chrom="7", baseline=0.0)
    _, calls = find_carriers(REGIONS, focal, sample_thresholds(focal[["sample"]].drop_duplicates()))
    assert calls.loc["gain_1"].to_dict() == {"left 1": 2, "left 2": 2, "neither": 0, "right": 0}
