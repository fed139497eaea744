"""Load the matrix that ``compare`` and ``survival`` test, with the regions that describe its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

import numpy as np
import pandas as pd

from cnscape.api.table_input import load_numeric_table, open_matrix
from cnscape.callbacks import Note, discard_note
from cnscape.errors import InputError
from cnscape.genes.alterations import build_alteration_features
from cnscape.genes.association.features import (
    KEYS,
    MAX_Q,
    build_events,
    build_features,
    find_correlated_rows,
    is_call_matrix,
    label_values,
    select_uncorrelated_rows,
)
from cnscape.genome.gene_names import get_leading_genes, match_gene_names
from cnscape.io.feature_tables import is_alteration_table, is_score_table, parse_alteration_table, parse_scores
from cnscape.io.gene_annotations import load_gene_aliases
from cnscape.io.results import read_regions
from cnscape.io.summary import SUMMARY
from cnscape.io.tables.text import parse_table
from cnscape.io.tables.unpack import InputFile
from cnscape.profiles.ids import format_ids
from cnscape.results.consistency import validate_region_calls
from cnscape.results.features import FeatureParameters, ShownFeature
from cnscape.results.metadata import TableInput

DEFAULT_SHOWN_COUNT = 4
_LOH_HEADINGS = ("loh_arm", "loh_region", "loh_gene")


class Encoding(StrEnum):
    """What the cells of a matrix hold."""

    CALLS = "calls"
    VALUES = "values"
    LOH = "LOH states"
    ALTERATIONS = "alterations"


@dataclass(frozen=True, eq=False)
class FeatureMatrix:
    """The rows to test by samples; what a row is, such as ``gene``; and the run's regions and the file, if known."""

    values: pd.DataFrame
    row_kind: str
    encoding: Encoding
    regions: pd.DataFrame | None = None
    path: Path | None = None

    def select_rows(self, names: Sequence[str]) -> FeatureMatrix:
        """Return the matrix of the rows that ``names`` refer to, or of all if there are no names."""
        rows = self.find_rows(names, self.values.index, "features")
        return replace(self, values=self.values.loc[rows]) if rows else self

    def build_features(self, parameters: FeatureParameters, note: Note, samples: pd.Index) -> pd.DataFrame:
        """Return the rows of ``genes.association.features.build_features`` for ``samples``, and note their kind."""
        if parameters.deep and self.encoding is not Encoding.CALLS:
            raise InputError(
                f"`deep` takes calls from -2 to 2, and this table holds {self.encoding}. Give gene_calls.tsv."
            )
        match self.encoding:
            case Encoding.VALUES:
                return label_values(self.values)  # With all samples, since selecting some would copy the matrix.
            case Encoding.LOH:
                return build_events(self.values, {"loh": (1, 2), "copy_neutral_loh": (2,)}, samples)
            case Encoding.ALTERATIONS:
                note(
                    "Altered means amplified, deeply deleted or mutated. A kind is also tested if its carriers differ."
                )
                return build_alteration_features(self.values[samples])
        gain, loss = ("2", "-2") if parameters.deep else ("1 or 2", "-1 or -2")
        note(f"The matrix holds calls. Carriers of a gain ({gain}) or a loss ({loss}) are set against all others.")
        return build_features(self.values, deep=parameters.deep, samples=samples)

    def insert_loci(self, results: pd.DataFrame, suffix: str = "") -> pd.DataFrame:
        """Return ``results`` with ``place``, a region's band and leading gene, after ``change``."""
        if self.regions is None or not results[f"feature{suffix}"].isin(self.regions["region"]).any():
            return results
        regions = self.regions.set_index("region")
        text = regions.reindex(columns=["cytoband", "class"]).astype("str").fillna("")
        bands = text["cytoband"].replace("", None).fillna("chr" + regions["chrom"])
        flags = (" [" + text["class"] + "]").where(~text["class"].isin(["", "somatic"]), "")
        loci = (bands + " " + get_leading_genes(regions).fillna("")).str.strip() + flags
        results = results.copy()
        position = results.columns.get_loc(f"change{suffix}") + 1
        results.insert(position, f"place{suffix}", results[f"feature{suffix}"].map(loci))
        return results

    def find_rows(self, names: Sequence[str], rows: pd.Index, parameter: str) -> list[str]:
        """Return the ``rows`` that ``names`` refer to: in any letter case, by a gene alias, or by a region's gene."""
        if not names:
            return []
        rows = rows.unique()
        matches = match_gene_names(names, rows, {})
        if unmatched := [name for name in names if not matches[name]]:
            # Each gene is its own row, except in a matrix of regions.
            members = pd.Series(rows, rows) if self.regions is None or self.row_kind == "gene" else self.list_genes()
            members = members[members.index.isin(rows)]
            for name, genes in match_gene_names(unmatched, members, load_gene_aliases()).items():
                if len(genes) > 1:
                    raise InputError(f"`{parameter}`: {name} is an alias of {' and '.join(genes)}. Give one of those.")
                matches[name] = members.index[members.isin(genes)].tolist()
        if absent := [name for name in names if not matches[name]]:
            remedy = (
                " To name a region by a gene, give `regions`."
                if self.row_kind == "region" and self.regions is None
                else ""
            )
            raise InputError(
                f"`{parameter}`: there is no result for {format_ids(absent)}. There are: {format_ids(rows)}.{remedy}"
            )
        return list(dict.fromkeys(row for name in names for row in matches[name]))

    def list_genes(self) -> pd.Series:
        """Return the genes of the regions, indexed by region. A nearest gene is in brackets."""
        if self.regions is None or "genes" not in self.regions:
            raise InputError("`regions` has no column 'genes'. Add it with `annotate()`.")
        genes = self.regions.set_index("region")["genes"].dropna().astype("str")
        return genes.str.split(",").explode().str.strip().rename("gene")

    def select_shown(
        self, show: Sequence[str], features: pd.DataFrame, samples: pd.Index, results: pd.DataFrame
    ) -> list[ShownFeature]:
        """Return the first row of ``results`` for each name in ``show``, else the first uncorrelated tested rows."""
        is_significant = (results["q"] <= MAX_Q).to_numpy()
        positions = features.index.get_indexer(pd.MultiIndex.from_frame(results[KEYS]))
        if show:
            names = self.find_rows(show, pd.Index(results["feature"]), "show")
            indices = [np.argmax(results["feature"] == name) for name in names]
        else:
            tested = pd.unique(positions[results["p"].notna()])
            selected = select_uncorrelated_rows(features, samples, tested, DEFAULT_SHOWN_COUNT)
            indices = [np.argmax(positions == position) for position in selected]
        significant, references = pd.unique(positions[is_significant]), positions[indices].tolist()
        is_correlated = find_correlated_rows(features, samples, significant, references)
        is_correlated &= significant[:, None] != references
        return [
            ShownFeature(results.iloc[index], tuple(features.index[significant[column]]))
            for index, column in zip(indices, is_correlated.T, strict=True)
        ]


def load_feature_matrix(matrix: TableInput, regions: TableInput | None, note: Note) -> FeatureMatrix:
    """Load any table that can be tested, and verify it against ``regions`` or the regions in its directory."""
    name, path = format_input_name(matrix, "matrix"), None if isinstance(matrix, pd.DataFrame) else Path(matrix)
    loaded = _load_encoded_table(matrix, name, note)
    if loaded.values.shape[1] < 2:
        raise InputError(f"{name} has only one column of values. If it lists groups, give it as `groups`.")
    if loaded.encoding is Encoding.LOH and regions is not None:
        raise InputError(f"{name} holds LOH, against which `regions` cannot be verified. Leave them out.")
    regions = find_sibling(path, "regions.tsv") if regions is None else regions
    table = read_regions(Path(regions)) if isinstance(regions, str | Path) else regions
    if table is not None:
        regions_name = format_input_name(regions, "regions")
        if "region" not in table:
            raise InputError(f"{regions_name} has no column 'region'. Give regions.tsv from `run()` or `annotate()`.")
        if loaded.row_kind == "region" and loaded.encoding is not Encoding.LOH:
            validate_region_calls(table, loaded.values, source=f"{name} and {regions_name}")
        note(f"Regions are described by {regions_name}.")
    return replace(loaded, regions=table, path=path)


def _load_encoded_table(matrix: TableInput, name: str, note: Note) -> FeatureMatrix:
    source, table = open_matrix(matrix, "features"), None
    if isinstance(source, InputFile):
        table = parse_table(source.head, source.source)
        if is_score_table(table) or is_alteration_table(table):
            table = parse_table(source.read_bytes(), source.source)
    elif source.index.name in ("sample", *_LOH_HEADINGS) or not all(map(pd.api.types.is_numeric_dtype, source.dtypes)):
        table = parse_table(source.to_csv(sep="\t", index=source.index.name is not None).encode(), name)
    if table is not None and is_score_table(table):
        return FeatureMatrix(parse_scores(table), "score", Encoding.VALUES)
    if table is not None and is_alteration_table(table):
        row_kind = "pathway" if table.find_column("pathway") else "gene"
        return FeatureMatrix(parse_alteration_table(table), row_kind, Encoding.ALTERATIONS)
    if table is not None and table.names[0] in _LOH_HEADINGS:
        return FeatureMatrix(
            load_numeric_table(source, "matrix", discard_note), table.names[0].removeprefix("loh_"), Encoding.LOH
        )
    values = load_numeric_table(source, "matrix", note)
    return FeatureMatrix(values, values.index.name, Encoding.CALLS if is_call_matrix(values) else Encoding.VALUES)


def find_sibling(matrix: Path | None, name: str) -> Path | None:
    """Return the file ``name`` in the result directory that holds a run's ``matrix``, if there is one."""
    if matrix is None or matrix.name not in ("calls.tsv", "cnar.tsv", "gene_calls.tsv", "region_loh.tsv"):
        return None
    path = matrix.with_name(name)
    return path if path.is_file() and path.with_name(SUMMARY).is_file() else None


def format_input_name(table: TableInput | None, parameter: str) -> str:
    """Return what a message calls an input: its file name, or its parameter."""
    return Path(table).name if isinstance(table, str | Path) else f"`{parameter}`"


def describe_untested(results: pd.DataFrame, reason: str) -> list[str]:
    """Return a note on the rows of ``results`` that have no p-value, if there are any."""
    untested_count = results["p"].isna().sum()
    return [f"Not tested, and listed with NA: {untested_count:,} {reason}."] if untested_count else []
