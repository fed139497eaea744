"""The report's tables, with their cells formatted as text."""

import re
from collections.abc import Callable
from itertools import takewhile

import pandas as pd

from cnscape.genome.loci import format_locus
from cnscape.plots.region_text import explain_marks, list_marks
from cnscape.profiles.ids import format_count
from cnscape.recurrence.arms import MAX_Q
from cnscape.results.report import ReportTable, format_q

LEADING_REGION_COUNT = 10
MAX_ROWS = 100_000
_CLASS_GROUPS = {
    "Uncertain regions": (["uncertain"], "for which the evidence cannot tell somatic from inherited or technical"),
    "Flagged regions": (["germline", "artefact"], "that the evidence marks as inherited (germline) or as artefact"),
}
_PROBABILITY = re.compile(r"(.+_)?[pq]")
_GENE_LIST = re.compile(r"(?<=\S),(?=\S)")
_REGION_NUMBERS = ("q", "Cohort q", "Focal", "Any length", "Carriers", "log2")
_MAIN_COLUMNS = ["Cancer genes", "Change", "Band", "q", "Focal", "Any length", "Class", "Caution"]
_DETAIL_COLUMNS = ["Region", "Gene", "Position", "Carriers", "log2", "Cohort q", "TCGA studies", "Evidence"]


def tabulate_regions(peaks: pd.DataFrame) -> list[ReportTable]:
    """All of ``Scene.peaks`` with their genes; the uncertain and the flagged ones, if any; and the details of each."""
    if peaks.empty:
        return [ReportTable("Regions", "No region was found.", pd.DataFrame())]
    rows = _format_regions(_sort_by_class(peaks))
    caption = f"Strongest first within each class. Genes are ranked by their evidence. {_explain_regions(peaks)}"
    tables = [_create_region_table("Regions", caption, rows, ["Region", "Genes", *_MAIN_COLUMNS])]
    for title, (classes, meaning) in _CLASS_GROUPS.items():
        if len(subset := rows[rows["Class"].isin(classes)]):
            columns = ["Region", "Gene", "Change", "Band", "Class", "Evidence"]
            tables.append(
                _create_region_table(title, f"{format_count(len(subset), 'region')} {meaning}.", subset, columns)
            )
    explanations = {
        "log2": "log2 is the median ratio of the carriers.",
        "Cohort q": "Cohort q is q without the atlas.",
        "TCGA studies": "TCGA studies are those with a region at the same locus.",
    }
    caption = " ".join(text for column, text in explanations.items() if (rows[column] != "").any())
    return [*tables, _create_region_table("Details of the regions", caption, rows, _DETAIL_COLUMNS)]


def tabulate_leading_regions(peaks: pd.DataFrame) -> ReportTable:
    """The first rows and the main columns of ``tabulate_regions``."""
    if peaks.empty:
        return ReportTable("Leading regions", "No region was found.", pd.DataFrame())
    leading = _sort_by_class(peaks).head(LEADING_REGION_COUNT)
    count = f"The first {len(leading)} of {len(peaks):,} regions. " * (len(leading) < len(peaks))
    columns = ["Region", "Gene", *_MAIN_COLUMNS]
    return _create_region_table("Leading regions", count + _explain_regions(leading), _format_regions(leading), columns)


def tabulate_arms(arms: pd.DataFrame) -> ReportTable:
    """The arms and whole chromosomes that change significantly often."""
    rows = pd.concat([
        pd.DataFrame({"Arm": arms["arm"], "Change": side, "Tumours": arms[f"{side}_frequency"], "q": arms[f"{side}_q"]})
        for side in ("gain", "loss")
    ], ignore_index=True)  # fmt: skip
    rows = rows[rows["q"] <= MAX_Q].sort_values("Tumours", ascending=False, kind="stable")
    rows = rows.assign(Tumours=_format_cells(rows["Tumours"], "{:.1%}".format), q=_format_cells(rows["q"], _format_q))
    caption = f"{'Those' if len(rows) else 'There are none'} with q of {MAX_Q} or less."
    return ReportTable("Arms and whole chromosomes", caption, rows, ("Tumours", "q"))


def tabulate_excluded(samples: pd.DataFrame) -> ReportTable | None:
    """The samples that were not used, with the reason for each; None if all were used."""
    rows = samples.loc[~samples["used"].astype(bool), ["sample", "role", "reason"]].rename(columns=str.capitalize)
    caption = f"Samples left out: {len(rows):,}."
    return ReportTable("Samples", caption, rows.fillna("").astype(str)) if len(rows) else None


def tabulate_result(stem: str, caption: str, table: pd.DataFrame) -> ReportTable:
    """Any result table, with every column that has a value. Start positions are 1-based, as in its file."""
    if len(table) > MAX_ROWS:
        table, caption = table.head(MAX_ROWS), f"{caption} These are the first {MAX_ROWS:,} of {len(table):,} rows."
    columns, numeric = {}, []
    for name, values in table.loc[:, (table.notna() & table.ne("")).any()].items():
        heading = str(name).replace("_", " ")
        if pd.api.types.is_bool_dtype(values):
            columns[heading] = _format_cells(values, lambda value: "yes" if value else "no")
        elif pd.api.types.is_numeric_dtype(values):
            numeric.append(heading)
            formatter = _format_q if _PROBABILITY.fullmatch(str(name)) else _format_number
            columns[heading] = _format_cells(values + (name in ("start", "peak_start")), formatter)
        else:
            columns[heading] = _format_cells(values, _format_list if is_gene_list(heading) else str)
    # p and q follow the columns that identify a row, so that they are in view without scrolling.
    names = list(columns)
    keys = [*names[:1], *takewhile(lambda name: name not in numeric, names[1:])]
    order = dict.fromkeys([*keys, *sorted({"p", "q"} & {*names}), *names])
    return ReportTable(stem.replace("_", " ").capitalize(), caption, pd.DataFrame(columns)[[*order]], tuple(numeric))


def is_gene_list(heading: str) -> bool:
    """Whether the column ``heading`` of a result table has several genes in a cell."""
    return "genes" in heading or heading == "leading edge"


def _sort_by_class(peaks: pd.DataFrame) -> pd.DataFrame:
    ranks = {"somatic": 0, "uncertain": 1}
    return peaks.sort_values("class", key=lambda classes: classes.map(ranks).fillna(len(ranks)), kind="stable")


def _format_regions(peaks: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({
        "Region": peaks["region"],
        "Gene": peaks["gene"],
        "Change": peaks["direction"],
        "Band": _format_cells(peaks["cytoband"], str),
        "Genes": _format_cells(peaks["genes"], _format_list),
        "Cancer genes": _format_cells(peaks["cancer_genes"], _format_list),
        "q": _format_cells(peaks["q"], _format_q),
        "Cohort q": _format_cells(peaks["cohort_q"], _format_q),
        "Focal": _format_cells(peaks["focal_prevalence"], "{:.1%}".format),
        "Any length": _format_cells(peaks["any_length_prevalence"], "{:.1%}".format),
        "Carriers": _format_cells(peaks["n_carriers"], _format_number),
        "log2": _format_cells(peaks["amplitude"], "{:.2f}".format),
        "Class": peaks["class"],
        "Caution": [", ".join(mark.name for mark in list_marks(region)) for region in peaks.to_dict("records")],
        "Position": [format_locus(*bounds) for bounds in peaks[["chrom", "start", "end"]].to_numpy()],
        "TCGA studies": _format_cells(peaks["atlas_studies"], _format_list),
        "Evidence": _format_cells(peaks["evidence"], str),
    })  # fmt: skip


def _explain_regions(peaks: pd.DataFrame) -> str:
    frequencies = (
        "Focal is the percentage of tumours with a change that stands out from its surroundings; any length also "
        "counts changes of the whole arm or chromosome."
        if peaks["focal_prevalence"].count()
        else "Any length is the percentage of tumours with the change, focal or broad."
    )
    brackets = ["Brackets hold the nearest gene."] * ("[" in "".join(peaks["gene"]))
    return " ".join([frequencies, *brackets, *explain_marks(peaks, symbols=False)])


def _create_region_table(title: str, caption: str, rows: pd.DataFrame, columns: list[str]) -> ReportTable:
    filled = [column for column in columns if (rows[column] != "").any()]
    return ReportTable(title, caption, rows[filled], _REGION_NUMBERS, "Region")


def _format_cells(values: pd.Series, formatter: Callable[..., str]) -> pd.Series:
    cells = zip(values.tolist(), values.isna().tolist(), strict=True)
    return pd.Series(["" if is_missing else formatter(value) for value, is_missing in cells], values.index, object)


def _format_q(q: float) -> str:
    return format_q(q).removeprefix("= ")


def _format_number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _format_list(names: object) -> str:
    return _GENE_LIST.sub(", ", str(names))
