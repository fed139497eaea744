"""Join two cohorts into one matrix, with each sample's cohort as its group."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import pandas as pd

from cnscape.api.feature_input import Encoding, FeatureMatrix, load_feature_matrix
from cnscape.api.stored_run import RunInput, read_run
from cnscape.callbacks import Note
from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.intervals import overlap_pairs
from cnscape.profiles.ids import format_count, format_ids
from cnscape.profiles.levels import Cutoffs
from cnscape.recurrence.carriers import find_carriers
from cnscape.results.metadata import TableInput
from cnscape.results.run import StoredRun

type CohortTables = TableInput | RunInput

_REGION_COLUMNS = ["chrom", "start", "end", "direction", "peak_start", "peak_end", "cytoband", "genes", "cancer_genes"]


def load_cohort_pair(
    inputs: Sequence[CohortTables], cohort_names: Sequence[str], genome: Genome | None, note: Note
) -> tuple[FeatureMatrix, pd.Series]:
    """Return the features that two runs, or two matrices of one kind, share; and the cohort of each sample."""
    names = list(cohort_names) or _name_cohorts(inputs)
    if len(names) != 2 or len({name.strip().casefold() for name in names} - {""}) != 2:
        raise InputError(f"`cohort_names` takes two different names, got {format_ids(names)}.")
    tables = [item for item in inputs if isinstance(item, pd.DataFrame | str | Path) and not _is_directory(item)]
    if len(tables) == 1:
        raise InputError("`versus` compares two runs' directories or two tables, not one of each.")
    if tables:
        first, second = (load_feature_matrix(table, None, note) for table in tables)
        _validate_matrices(first, second)
        parts, regions, row_kind, encoding = [first.values, second.values], None, first.row_kind, first.encoding
    else:
        runs = [read_run(item, genome=genome) for item in inputs if not isinstance(item, pd.DataFrame)]
        (parts, regions), row_kind, encoding = _call_shared_loci(runs, names, note), "arm and region", Encoding.CALLS
    rows = parts[0].index.intersection(parts[1].index, sort=False)
    if rows.empty:
        raise InputError("The two cohorts share no row. Give tables of the same kind, with the same gene names.")
    if unshared_count := len(parts[0]) + len(parts[1]) - 2 * len(rows):
        note(f"Left out {format_count(unshared_count, 'row')} that only one cohort has.")
    parts = _disambiguate_samples([part.loc[rows] for part in parts], names, note)
    labels = pd.concat(pd.Series(name, part.columns) for name, part in zip(names, parts, strict=True))
    return FeatureMatrix(pd.concat(parts, axis=1), row_kind, encoding, regions), labels


def _is_directory(item: object) -> bool:
    return isinstance(item, str | Path) and Path(item).is_dir()


def _name_cohorts(inputs: Sequence[CohortTables]) -> list[str]:
    """Name the cohorts after their files or directories, or after their parent directories if those names are equal."""
    paths = [Path(item).absolute() for item in inputs if isinstance(item, str | Path)]
    candidates = [path.name.partition(".")[0] for path in paths], [path.parent.name for path in paths]
    return next((names for names in candidates if len(set(map(str.casefold, names)) - {""}) == 2), ["first", "second"])


def _validate_matrices(first: FeatureMatrix, second: FeatureMatrix) -> None:
    if "region" in (first.row_kind, second.row_kind):
        raise InputError("Two runs name different regions alike. To compare regions, give the runs' directories.")
    if (first.row_kind, first.encoding) != (second.row_kind, second.encoding):
        raise InputError("The two cohorts' tables are of different kinds. Give the same table of each run.")


def _call_shared_loci(
    runs: Sequence[StoredRun], names: Sequence[str], note: Note
) -> tuple[list[pd.DataFrame], pd.DataFrame]:
    """Call the arms and the somatic regions of either run in both. Of overlapping regions the narrowest is kept."""
    builds = [run.cohort.genome.name for run in runs]
    if builds[0] != builds[1]:
        raise InputError(
            f"The runs are on {' and '.join(builds)}. Compare their arms.tsv or gene_calls.tsv, or lift one cohort."
        )
    for name in (item.name for item in fields(Cutoffs)):
        first, second = (run.summary.options[name] for run in runs)
        if first != second:
            raise InputError(
                f"The runs call changes at different thresholds ({name} {first:g} and {second:g}), which by itself "
                "changes the frequencies. Repeat one of them with the other's thresholds."
            )
    somatic = [run.regions[run.regions["class"] == "somatic"] for run in runs]
    regions = pd.concat(
        table.reindex(columns=_REGION_COLUMNS).assign(cohort=name) for table, name in zip(somatic, names, strict=True)
    )
    regions = regions.sort_values(["chrom", "start", "end"], ignore_index=True)
    i, j = overlap_pairs(regions, regions)
    direction, cohort, width = (
        column.to_numpy() for column in (regions["direction"], regions["cohort"], regions["end"] - regions["start"])
    )
    is_twin = (direction[i] == direction[j]) & (cohort[i] != cohort[j])
    regions.loc[i[is_twin], "cohort"] = "both"
    regions = regions.drop(i[is_twin & ((width[i] > width[j]) | ((width[i] == width[j]) & (i > j)))])
    parts = []
    for run in runs:
        named, calls = find_carriers(regions, run.cohort.tumours, run.thresholds)
        arms = [run.tables["arms"].set_index("arm")[calls.columns]] if "arms" in run.tables else []
        parts.append(pd.concat([calls, *arms]).astype(float))
    note(f"The cohorts' somatic regions merge into {len(named):,}, whose focal carriers were called in both.")
    return parts, named[["region", *_REGION_COLUMNS, "cohort"]]


def _disambiguate_samples(parts: list[pd.DataFrame], names: Sequence[str], note: Note) -> list[pd.DataFrame]:
    shared = parts[0].columns.intersection(parts[1].columns)
    if shared.empty:
        return parts
    first, second = (part[shared].fillna(0) for part in parts)
    if len(same := shared[(first == second).all() & ((first != 0).sum() > 2)]):
        raise InputError(f"Both cohorts hold the tumours {format_ids(same, 3)}. Compare cohorts that do not overlap.")
    note(f"Warning: both cohorts have samples named {format_ids(shared, 3)}. They count as different tumours.")
    return [
        part.rename(columns={sample: f"{sample} ({name})" for sample in shared})
        for part, name in zip(parts, names, strict=True)
    ]
