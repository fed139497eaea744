"""Reading a copy-number table of any dialect into ``Measurements``."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.io.copy_number.alleles import compute_alleles, compute_total_copies, find_allele_columns
from cnscape.io.copy_number.dialects import FACTS, FREEC_CALLS, OWN_FACTS
from cnscape.io.copy_number.layout import LOCUS, MAX_BIN_BP, Layout, NotCopyNumberError, find_layout
from cnscape.io.copy_number.measurements import POSITION_UNITS, Measurements
from cnscape.io.copy_number.sample_facts import merge_facts, read_facts
from cnscape.io.tables.cells import MISSING
from cnscape.io.tables.table import Table, normalise_heading
from cnscape.profiles.ids import format_ids

_MAX_POSITION = 2**32
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum)")
_ROUNDED = re.compile(rb"\d[eE]\+0?8\b")
_ROUNDED_ABOVE_BP = 100_000_000
# The copies that inferCNV's states stand for, from state 1 on.
_I3_COPIES, _I6_COPIES = (1, 2, 3), (0, 1, 2, 3, 4, 6)
_QDNASEQ_HEADER = b"SAMPLE_NAME\tCHROMOSOME\tSTART\tSTOP\tDATAPOINTS\tLOG2_RATIO_MEAN\n"


def read_measurements(table: Table, sample: str, *, columns: Mapping[str, str], position_unit: str) -> Measurements:
    """Read the copy number in ``table``, of ``sample`` unless it names its samples. ``columns`` overrides roles."""
    layout = find_layout(table, columns)
    if not len(table) and not layout.dialect.calls_only:
        raise InputError(f"{table.source} has a header and no rows. Check that the caller finished.")
    data = _parse_rows(table, layout, POSITION_UNITS[position_unit])
    data.is_probes = _is_probe_table(data, layout)
    data.is_gene_level = data.is_probes and layout.dialect.kind == "genes"
    _validate_positions(data, table)
    _validate_precision(data, table)
    _convert_positions(data, table, layout)
    _assign_samples(data, table, layout, sample)
    if not (data.is_probes or layout.wide):
        _add_facts(data, table, layout)
        _validate_complete(data, table)
    data.layout = _describe_layout(table, layout, data.is_probes)
    return data


def make_flat_profile(source: str, sample: str) -> Measurements:
    """Return the profile of a sample whose list of changes is empty."""
    rows = {name: np.zeros(0, np.int64) for name in ("sample", "chrom", "start", "end", "line")}
    return Measurements(
        source=source, rows=rows, values=np.zeros((0, 1)), chroms=[], samples=[sample], scale=FREEC_CALLS.scale,
        layout="an empty list of changes", calls_only=True, named_by_file=True,
    )  # fmt: skip


def restore_single_row(content: bytes) -> bytes:
    """Undo QDNAseq's export of a sample with one segment, which is a column headed ``x``."""
    cells = content.splitlines() if len(content) < 1_000 else []
    return _QDNASEQ_HEADER + b"\t".join(cells[1:]) + b"\n" if len(cells) == 7 and cells[0] == b"x" else content


def _parse_rows(table: Table, layout: Layout, unit_bp: int) -> Measurements:
    """Parse the columns of ``layout``. Positions are floats in bases, numbered as in the file."""
    dialect, columns = layout.dialect, layout.columns
    text = {role: columns[role] for role in ("locus", "chrom", "sample") if role in columns}
    whole = {role: columns[role] for role in ("start", "end", "probes") if role in columns}
    headings = [*text.values(), *whole.values(), *layout.values]
    if len(set(headings)) < len(headings):
        repeated = Counter(headings).most_common(1)[0][0]
        raise InputError(f"{table.source}: '{repeated}' heads two columns or is given two roles. Make it one.")
    alleles = {} if layout.wide else find_allele_columns(table, dialect, layout.values[0])
    if dialect.sums_alleles and not alleles.keys() & {"major", "major0"}:
        raise NotCopyNumberError(f"{table.source} has '{layout.values[0]}' and no column for the minor allele.")
    is_focal = "baseline" in table.names and not layout.wide
    extra = alleles | {name: table.require_column(name) for name in (*dialect.only, *["baseline"] * is_focal)}
    factors, numbers = table.read_arrays(text.values(), whole.values(), [*extra.values(), *layout.values], finite=False)
    cells = dict(zip([*whole, *extra], numbers.T, strict=False))
    rows = {role: codes for role, (codes, _) in zip(text, factors, strict=True)} | {"line": table.lines}
    chroms, values = factors[0][1], numbers[:, len(whole) + len(extra) :]
    if "locus" in rows:
        parts = pd.Series(chroms, dtype=str).str.extract(f"^{LOCUS}$").iloc[rows.pop("locus")]
        positions = parts[[1, 2]].apply(lambda column: column.str.replace(",", "")).to_numpy(float)
        cells["start"], cells["end"] = np.sort(positions).T  # Minus-strand probes are reversed.
        rows["chrom"], names = pd.factorize(parts[0].fillna(""))
        chroms = list(names)
    for role in cells.keys() & {"start", "end"}:
        rows[role] = np.floor((cells[role].clip(-1, _MAX_POSITION) * unit_bp).round(3))
    rows |= {name: cells[role] for name, role in (("n_probes", "probes"), ("baseline", "baseline")) if role in cells}
    if alleles:
        allele_cells = {name: cells[name].clip(-1e6, 1e6) for name in alleles}
        rows |= compute_alleles(allele_cells)
        values = compute_total_copies(allele_cells)[:, None] if dialect.sums_alleles else values
    if dialect.missing is not None:
        values = np.where(values == dialect.missing, np.nan, values)
    data = Measurements(
        source=table.source, rows=rows, values=_convert_states(values, table) if dialect.hmm_states else values,
        chroms=chroms, scale=dialect.scale, is_focal=is_focal, samples=factors[-1][1] if "sample" in text else [],
        calls_only=dialect.calls_only, needs_diploid_level="diploid_log2" in dialect.facts,
    )  # fmt: skip
    if dialect.lists_loh:
        data.filter_rows(~np.isnan(values[:, 0]), "Left out {n} row{s} with no value.")
    for name, required in dialect.only.items():
        data.filter_rows(cells[name] == required, "Left out {n} control probe{s}.")
    return data


def _convert_states(states: np.ndarray, table: Table) -> np.ndarray:
    """Convert inferCNV's states to copies. The neutral state, 2 of three or 3 of six, is never listed."""
    listed = set(states.ravel())
    is_i3 = "HMMi3" in table.source or ("HMMi6" not in table.source and 3 in listed and listed <= {1, 3})
    copies = np.array(_I3_COPIES if is_i3 else _I6_COPIES, float)
    if (invalid := ~np.isin(states[:, 0], np.arange(len(copies)) + 1)).any():
        raise table.create_error(
            table.lines[invalid][0], f"the state is not one of inferCNV's 1 to {len(copies)}. Correct it."
        )
    return np.asarray(copies[states.astype(int) - 1])


def _is_probe_table(data: Measurements, layout: Layout) -> bool:
    if layout.dialect.kind in ("segments", "probes") or "end" not in data.rows:
        return layout.dialect.kind != "segments"
    widths = data.rows["end"] - data.rows["start"] + 1
    row_count, widths = len(widths) / max(1, len(data.samples)), widths[~np.isnan(widths)]
    if "n_probes" in data.rows or not len(widths) or widths.max() > MAX_BIN_BP:
        return False
    if layout.dialect.kind == "genes":
        return "minor_cn" not in data.rows
    narrow, wide = np.quantile(widths, [0.1, 0.9])
    return bool((row_count >= 20 and wide <= 1.5 * narrow) or row_count >= layout.dialect.min_bins)


def _validate_positions(data: Measurements, table: Table) -> None:
    """Raise an error for impossible positions and counts, and drop the rows that have no position."""
    lines = data.rows["line"]
    positions = np.array([data.rows[name] for name in ("start", "end") if name in data.rows])
    has_position = ~np.isnan(positions).any(axis=0) & ~data.select_chromosomes({""})
    if not data.is_probes and (invalid := ~has_position & ~np.isnan(data.values).all(axis=1)).any():
        raise table.create_error(
            lines[invalid][0], "the segment has no chromosome, start or end. Fill it in or remove it."
        )
    if (invalid := ((positions < 0) | (positions >= _MAX_POSITION)).any(axis=0)).any():
        raise table.create_error(
            lines[invalid][0], "the position is negative or beyond any chromosome. Check the columns."
        )
    counts = data.rows.get("n_probes", np.zeros(0))
    if (invalid := (counts < 0) | (counts >= _MAX_POSITION)).any():
        raise table.create_error(
            lines[invalid][0], f"{counts[invalid][0]:g} cannot be a number of probes. Check the columns."
        )
    data.filter_rows(has_position, "Left out {n} row{s} with no position.")


def _validate_precision(data: Measurements, table: Table) -> None:
    """Detect positions rounded by a spreadsheet, such as 1.29E+08: large ones lie on a grid, small ones do not."""
    positions = np.concatenate([data.rows[name] for name in ("start", "end") if name in data.rows]).astype(np.int64)
    large, small = positions[positions >= _ROUNDED_ABOVE_BP], positions[positions < _ROUNDED_ABOVE_BP]
    is_collapsed = (data.rows["start"] == data.rows.get("end"))[data.rows["start"] >= _ROUNDED_ABOVE_BP].any()
    for step in (10**4, 10**5, 10**6, 10**7):
        if len(large) < 6 or np.mean(large % step == 0) < 0.8:
            return
        if np.count_nonzero(small % step > 1) > len(small) / 2 and (is_collapsed or _ROUNDED.search(table.body)):
            line = data.rows["line"][np.argmax(positions >= _ROUNDED_ABOVE_BP) % len(data.values)]
            raise table.create_error(
                line,
                f"positions such as {large[0]:.2E} were rounded by a spreadsheet, so short segments are lost. "
                "Use the caller's original file, or format the positions as whole numbers before saving.",
            )


def _convert_positions(data: Measurements, table: Table, layout: Layout) -> None:
    """Make the positions 0-based, half-open integers."""
    rows = data.rows
    start = rows["start"].astype(np.int64)
    end = rows["end"].astype(np.int64) if "end" in rows else start + _infer_window_bp(start, layout) - 1
    if (end < start).any():
        row = np.argmax(end < start)
        raise table.create_error(
            rows["line"][row], f"end {end[row]} is before start {start[row]}. Check the column order."
        )
    first_base = layout.dialect.first_base
    if first_base is None:
        is_bed = "end" in rows and (end > start).all() and (start == 0).sum() > (start == 1).sum()
        first_base = 0 if is_bed or normalise_heading(layout.columns.get("start", "")) == "chromstart" else 1
    if first_base == 0:
        data.tally["Starts count from 0, as in BED; they were converted."] = 1
    rows["start"] = (start - first_base).clip(min=0)
    rows["end"] = np.maximum(end, rows["start"] + 1)


def _infer_window_bp(start: np.ndarray, layout: Layout) -> int:
    """Return the bin width of a caller that gives only starts; 1 for probes and for bins of uneven width."""
    steps = np.diff(np.unique(start)) if layout.dialect.windows else np.array([])
    return int(steps.min()) if len(steps) and not (steps % steps.min()).any() else 1


def _assign_samples(data: Measurements, table: Table, layout: Layout, sample: str) -> None:
    """Set ``samples``, and reshape probes to a column for each sample and segments to a single column."""
    row_count, preamble = len(data.values), b"".join(table.header.lines).decode()
    if layout.wide:
        data.samples = [name.removesuffix(layout.dialect.suffix or "") for name in layout.values]
        if not data.is_probes:
            data.rows = {name: np.tile(column, len(data.samples)) for name, column in data.rows.items()}
            data.rows["sample"] = np.repeat(np.arange(len(data.samples)), row_count)
            data.values = data.values.reshape(-1, 1, order="F")
        return
    if "sample" in data.rows:
        codes, affixes = data.rows["sample"], layout.dialect.id_affixes
        labels = [re.sub(affixes, "", label) for label in data.samples] if affixes else data.samples
        known = set(labels)
        # A commented-out row of another sample, or a spreadsheet's row of sums.
        excluded = {label for label in labels if label.startswith("# ") and label[2:] in known}
        if len(labels) > 1 and _TOTAL.fullmatch(labels[-1]) and np.count_nonzero(codes == len(labels) - 1) == 1:
            excluded.add(labels[-1])
        if excluded:
            data.filter_rows(~pd.Index(labels).isin(excluded)[codes], "Left out {n} row{s} of comments or totals.")
            codes = data.rows["sample"]
        if "" in labels and (unnamed := (np.array(labels) == "")[codes]).any():
            raise table.create_error(
                data.rows["line"][unnamed][0], "the row names no sample. Fill in the id on every row."
            )
        # A sample without events may have only a row of NA, which has been dropped.
        names = (set(labels) - MISSING - excluded) | {labels[code] for code in np.unique(codes)}
        names.update(re.findall(r"(?m)^#sample=>(?:biosample_)?id=([^;\s]+)", preamble))  # Progenetix
        data.samples = sorted(names) or [sample]
        indices = {name: index for index, name in enumerate(data.samples)}
        data.rows["sample"] = np.array([indices.get(label, -1) for label in labels], np.int32)[codes]
    elif table.header_count > 1:
        raise InputError(
            f"{table.source} is {table.header_count} files joined, and has no sample column to tell them apart. "
            "Give the files separately."
        )
    else:
        stated = re.findall(r"(?m)^@RG.*?\tSM:([^\t\n]+)", preamble)  # GATK
        data.samples, data.named_by_file = stated[:1] or [sample], not stated
    if not data.is_probes:
        data.rows.setdefault("sample", np.zeros(row_count, np.int32))
    elif "sample" in data.rows:
        _pivot_samples(data)


def _add_facts(data: Measurements, table: Table, layout: Layout) -> None:
    rows, codes = np.searchsorted(table.lines, data.rows["line"]), data.rows["sample"]
    for fact in layout.dialect.facts:
        if heading := table.find_column(*(FACTS.get(fact) or OWN_FACTS[fact])):
            try:
                merge_facts(data.facts, read_facts(table, rows, codes, data.samples, fact))
                data.states_sex |= fact == "sex"
            except InputError:  # Some callers use these headings for a value that differs between segments.
                data.tally[f"Warning: column '{heading}' was not used, as it does not give one {fact} a sample."] = 1
    if layout.dialect.direction and len(data.samples) == 1:
        [(directions, labels)], _ = table.read_arrays([layout.dialect.direction])
        autosomal = ~data.select_chromosomes({"X", "Y", "chrX", "chrY"})
        losses, gains = (
            data.values[(np.array(labels)[directions[rows]] == name) & autosomal] for name in ("loss", "gain")
        )
        # The ploidy nearest to 2 that lies between the losses and the gains.
        ploidy = max(min(2, np.nanmin(gains, initial=np.inf) - 1), np.nanmax(losses, initial=0) + 1)
        if 1 <= ploidy <= 16 and ploidy != 2:
            merge_facts(data.facts, {data.samples[0]: {"ploidy": float(ploidy)}})


def _pivot_samples(data: Measurements) -> None:
    """Pivot probes from a row for each sample to a column for each sample."""
    long = pd.DataFrame(data.rows).assign(value=data.values[:, 0]).sort_values("value")
    long["repeat"] = long.groupby(["sample", "chrom", "start", "end"]).cumcount()
    keys = ["chrom", "start", "end", "repeat"]
    if len(long.drop_duplicates(keys)) * len(data.samples) > 20 * len(long) + 10**6:
        raise InputError(f"{data.source}: its samples do not share their probes. Give a file for each sample.")
    wide = long.pivot(index=keys, columns="sample", values="value").reindex(columns=range(len(data.samples)))
    data.rows, data.values = {key: wide.index.get_level_values(key).to_numpy() for key in keys[:3]}, wide.to_numpy()


def _describe_layout(table: Table, layout: Layout, is_probes: bool) -> str:
    dialect = layout.dialect
    name = dialect.name + (" of probes" if is_probes else " of segments") * dialect.name.startswith("a ")
    if layout.wide:
        used = {*layout.values, *layout.columns.values(), ""}
        unused = [] if dialect.suffix else [heading for heading in table.names if heading not in used]
        return f"{name}, a column a sample" + (f" (but for {format_ids(unused)})" if unused else "")
    column = f"column '{layout.values[0]}'" if table.has_header else f"column {layout.values[0]} (there is no header)"
    return f"{name}, with values from {column}" + " and the other alleles" * dialect.sums_alleles


def _validate_complete(data: Measurements, table: Table) -> None:
    """Detect a file truncated inside its last cell: it has no final newline, and its last sample ends early."""
    if table.ends_with_newline or not len(data.values):
        return
    chrom_counts = pd.Series(data.rows["chrom"]).groupby(data.rows["sample"]).nunique()
    last = data.rows["sample"][-1]
    expected = chrom_counts.drop(last).min()
    if expected >= 19 and chrom_counts[last] < expected - 2:
        raise table.create_error(
            data.rows["line"][-1],
            f"the file is cut off: its last line has no end, and {data.samples[last]} stops after "
            f"{chrom_counts[last]} chromosomes. Copy or download it again.",
        )
