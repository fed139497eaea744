"""Verify that an analysis was made from a given run."""

import re

import pandas as pd

from cnscape.errors import InputError
from cnscape.profiles.ids import format_count, format_ids, match_ids
from cnscape.results.run import StoredRun
from cnscape.results.stored import StoredResult

_SAMPLE_TABLES = ("samples", "patients", "predictions", "clusters", "scores")
_RUN_TABLES = ("calls.tsv", "regions.tsv", "arms.tsv", "cnar.tsv", "gene_calls.tsv")
_FEATURE_TABLES = {"survival": [""], "differences": [""], "pairs": ["_a", "_b"]}


def verify_analysis(analysis: StoredResult, run: StoredRun) -> list[str]:
    """Raise ``InputError`` if ``analysis`` is of another cohort or run. Returns a warning if it has further samples."""
    # A comparison of two cohorts appends the cohort's name to an id that both have.
    samples = [re.sub(r" \([^()]*\)$", "", name) if name not in run.calls else name for name in _list_samples(analysis)]
    unmatched = match_ids(samples, _list_samples(run) or run.calls.columns).unmatched
    if unmatched and len(unmatched) == len(set(samples)):
        raise InputError(
            f"{analysis.name} is of another cohort: none of its samples ({format_ids(unmatched, 3)}) is in the run. "
            "Give it a report of its own.",
            parameter="results",
        )
    if analysis.summary.options.get("versus") or analysis.summary.options.get("cohort_names"):
        return []  # It has a second cohort's samples, and regions of its own.
    if conflict := _find_input_conflict(analysis, run) or _find_region_conflict(analysis, run):
        raise InputError(
            f"{analysis.name} is an analysis of another run than {run.name}: {conflict}. Repeat it on this run's "
            "tables, or give it a report of its own.",
            parameter="results",
        )
    warning = f"This analysis was also given {format_count(len(unmatched), 'sample')} from outside the cohort"
    return [f"{warning} ({format_ids(unmatched, 3)})."] if unmatched else []


def _list_samples(result: StoredResult) -> list[str]:
    tables = (result.tables[stem]["sample"].tolist() for stem in _SAMPLE_TABLES if stem in result.tables)
    return result.summary.statistics.get("samples") or next(tables, [])


def _find_input_conflict(analysis: StoredResult, run: StoredRun) -> str | None:
    """Compare content hashes, which results of format version 1 and tables in memory do not have."""
    checksums = set(run.summary.checksums.values())
    files = [item for item in analysis.summary.inputs if item.name != "DataFrame"]
    if not checksums:
        return None
    for item in files:
        if item.name in _RUN_TABLES and item.sha256 not in checksums:
            return f"its {item.name} differs from the run's"
    # Galaxy renames files. A region's name means nothing outside its run, so one input must be the run's own.
    tests_regions = analysis.summary.statistics.get("rows") == "region"
    if (
        tests_regions
        and any(item.parameter == "matrix" for item in files)
        and not checksums & {item.sha256 for item in files}
    ):
        return "neither its calls nor its regions are the run's"
    return None


def _find_region_conflict(analysis: StoredResult, run: StoredRun) -> str | None:
    """Compare the tested regions' names, and their cytobands where the analysis recorded them."""
    if analysis.summary.statistics.get("rows") != "region":
        return None
    bands = run.regions.set_index("region")["cytoband"].fillna("")
    for stem, suffixes in _FEATURE_TABLES.items():
        for suffix in suffixes if stem in analysis.tables else ():
            rows = analysis.tables[stem].reindex(columns=[f"feature{suffix}", f"place{suffix}"]).drop_duplicates()
            for region, label in rows.to_numpy():
                if region not in bands.index:
                    return f"the run has no region {region}"
                if pd.notna(label) and bands[region] and label.split()[0] != bands[region]:
                    return f"its {region} is at {label}, and the run's at {bands[region]}"
    return None
