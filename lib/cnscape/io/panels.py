"""Gene panels, and the table that assigns samples to panels and batches."""

import re
from dataclasses import replace
from difflib import get_close_matches

import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import BUILDS, Genome
from cnscape.genome.gene_names import match_gene_names
from cnscape.io.builtin import builtin_genes
from cnscape.io.copy_number.callers import derive_sample_name
from cnscape.io.copy_number.inputs import NamedFile, Sources, expand_sources
from cnscape.io.gene_annotations import load_gene_aliases, parse_gene_list
from cnscape.io.references import interval_tables
from cnscape.io.tables.table import normalise_heading
from cnscape.io.tables.text import parse_table, read_table
from cnscape.io.tables.unpack import convert_to_utf8, read_bytes
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.ids import format_count, format_ids, match_ids
from cnscape.profiles.platforms import infer_platforms

_SAMPLE = ("sample", "sample_id", "ID", "Tumor_Sample_Barcode")
_PANEL = ("panel", "cna", "gistic", "SEQ_ASSAY_ID", "gene_panel", "platform", "mutations")
_INTERVAL_ROW = re.compile(r'^"?\w+"?[\s,;]+"?\d+"?[\s,;]+"?\d+\b', re.MULTILINE)


def assign_platforms(cohort: Cohort, panels: Sources | None, panel_map: Sources | None) -> Cohort:
    """``cohort`` with each sample's ``platform`` and ``batch``, and each panel's targets; stated, else inferred."""
    platforms, targets = infer_platforms(cohort.segments, cohort.genome)
    platforms = platforms.reindex(cohort.samples["sample"])
    stated: dict[str, pd.DataFrame] = {}
    notes = []
    with expand_sources(panels) as files:
        for file in files:
            name, intervals, note = read_panel(file, cohort.genome)
            if name.casefold() in map(str.casefold, stated):
                raise InputError(f"{file} is a second panel named {name}. Give each `panel` once.", source=file)
            stated[name] = intervals
            notes.append(note)
    labels = pd.DataFrame(columns=["platform", "batch"], dtype="str")
    with expand_sources(panel_map) as files:
        if files:
            labels = _read_panel_map(files[0], platforms.index, list(stated))
            if stated:
                _validate_panel_names(files[0], labels["platform"].dropna(), list(stated), platforms.isin(targets))
            notes.append(f"{files[0]} lists {len(labels):,} of {format_count(len(platforms), 'sample')}.")
    if labels["platform"].count():
        platforms.update(labels["platform"])
    elif len(stated) > 1:
        raise InputError("Several panels were given. Give `panel_map` to assign each sample to one.")
    elif stated:
        # In a cohort that mixes assays, a single panel describes the samples that look like panel data.
        platforms[platforms.isin(targets) | (not targets)] = next(iter(stated))
    sizes = platforms.value_counts().sort_index()
    for name in sizes.index.difference([*stated, *targets]):
        members = cohort.segments[cohort.segments["sample"].isin(platforms.index[platforms == name])]
        if name in labels["platform"].to_numpy() and len(inferred := infer_platforms(members, cohort.genome)[1]) > 0:
            targets[name] = pd.concat(inferred.values(), ignore_index=True)
    targets = {name: intervals for name, intervals in (targets | stated).items() if name in sizes}
    if len(sizes) > 1 or targets:
        notes.append(f"Samples by platform: {'; '.join(f'{size:,} {name}' for name, size in sizes.items())}.")
    if targets.keys() - stated.keys():
        notes.append("The targets of gene panels were inferred from the gaps between segments; `panel` states them.")
    samples = cohort.samples.assign(platform=platforms.array, batch=labels["batch"].reindex(platforms.index).array)
    return replace(cohort, samples=samples, targets=targets, notes=(*cohort.notes, *notes))


def read_panel(file: NamedFile, genome: Genome) -> tuple[str, pd.DataFrame, str]:
    """The name and the ``chrom start end`` targets of a cBioPortal gene panel, a gene list or BED, and a note."""
    content = read_bytes(file.path, file.name)
    text = convert_to_utf8(content, file.name).decode()
    name = derive_sample_name(file.name)
    if _INTERVAL_ROW.search(text):
        table = parse_table(content, file.name, is_header=interval_tables.is_interval_header)
        bed = interval_tables.ColumnLayout("BED", 0, 1, 2)
        layout = interval_tables.make_header_layout(table, text={}) if table.has_header else bed
        targets, _ = interval_tables.restrict_to_genome(
            interval_tables.read_intervals(table, layout), genome, file.name
        )
        interval_tables.check_build(targets, genome, file.name)
        return name, targets, f"Panel {name} has {format_count(len(targets), 'target')}."
    if genome.name not in BUILDS:
        raise InputError(f"{file} lists genes, which needs a built-in build. Give `panel` as BED.", source=file)
    fields = dict(re.findall(r'^"?(stable_id|gene_list):"?[\s,;]*(.*)', text, re.MULTILINE))
    if "gene_list" in fields:
        name, names = fields.get("stable_id", name).strip('",; \t'), re.findall(r'[^\s,;"]+', fields["gene_list"])
    else:
        names = parse_gene_list(content, file.name)
    genes = builtin_genes(genome.name)
    matches = match_gene_names(names, genes["gene"], load_gene_aliases())
    unknown = [gene for gene, symbols in matches.items() if not symbols]
    if 2 * len(unknown) >= len(matches):
        raise InputError(
            f"{file}: {len(unknown):,} of {len(matches):,} entries are not gene symbols ({format_ids(unknown)}). "
            "Give `panel` a cBioPortal gene panel file, a list of symbols or BED.",
            source=file,
        )
    targets = genes.loc[genes["gene"].isin(set().union(*matches.values())), ["chrom", "start", "end"]]
    note = f"Panel {name} has {format_count(len(targets), 'gene')}."
    return name, targets, f"{note} Left out unknown symbols: {format_ids(unknown, 30)}." if unknown else note


def _read_panel_map(file: NamedFile, samples: pd.Index, panel_names: list[str]) -> pd.DataFrame:
    """``platform`` and ``batch`` of the samples that the file lists, indexed by sample."""
    headings = set(map(normalise_heading, (*_PANEL, "batch")))
    table = read_table(
        file.path, is_header=lambda cells: not headings.isdisjoint(map(normalise_heading, cells)), source=file.name
    )
    if len(table.names) < 2:
        raise InputError(f"{file} has one column. Give `panel_map` the columns sample and panel.", source=file)
    columns = {"platform": table.find_column(*_PANEL) if table.has_header else 1, "batch": table.find_column("batch")}
    rows = pd.DataFrame({"id": table.read_text(table.find_column(*_SAMPLE) or 0)})
    for name, column in columns.items():
        rows[name] = pd.Series(dtype="str") if column is None else table.read_text(column).replace(["", "NA"], None)
    rows = rows.drop_duplicates()
    table.refuse_rows(rows["id"].duplicated(), "the sample has an earlier row with other values. Keep one.")
    pairs = match_ids(samples, rows["id"]).pairs
    if not pairs:
        raise InputError(f"{file} lists none of the samples ({format_ids(samples)}). Check `panel_map`.", source=file)
    labels = rows.set_index("id").loc[list(pairs.values())].set_axis(list(pairs))
    spellings = {name.casefold(): name for name in panel_names}
    labels["platform"] = labels["platform"].str.casefold().map(spellings).astype("str").fillna(labels["platform"])
    return labels


def _validate_panel_names(file: NamedFile, names: pd.Series, panel_names: list[str], is_panel: pd.Series) -> None:
    """Refuse a name in ``names`` that no panel has, unless it can only be a genome-wide assay such as ``WES``."""
    has_unused_panel, folded = not set(panel_names) <= set(names), [name.casefold() for name in panel_names]
    for name in sorted(set(names) - set(panel_names)):
        if has_unused_panel or is_panel[names.index[names == name]].any() or get_close_matches(name.casefold(), folded):
            raise InputError(
                f"{file} names the panel {name}, but `panel` gives only {format_ids(panel_names)}. Use each panel's "
                "stable_id, or its file name without the suffix, in `panel_map`, or add the missing panel.",
                source=file,
            )
