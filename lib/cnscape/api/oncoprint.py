"""Combine a run's gene calls with LOH and mutations, by gene and by pathway."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from cnscape.api.atlas import load_cancer_genes
from cnscape.api.output import describe_result, draw_figures
from cnscape.api.reference_input import load_genes, load_genome
from cnscape.api.stored_run import RunInput, read_run
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError
from cnscape.genes.alterations import call_alterations, call_pathways, count_gene_alterations, format_alterations
from cnscape.genome.build import BUILDS
from cnscape.genome.gene_names import get_leading_genes, match_gene_names
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.io.gene_annotations import load_gene_aliases, load_oncogenic_pathways, read_gene_list, read_pathways
from cnscape.io.identity import identify_inputs
from cnscape.io.maf import read_maf, validate_maf_build
from cnscape.io.patients.id_map import read_id_map
from cnscape.profiles.ids import format_count, format_ids, match_ids
from cnscape.profiles.loh import call_loh, select_loh_segments
from cnscape.reporting.oncoprint import describe_oncoprint
from cnscape.results.consistency import validate_same_samples
from cnscape.results.metadata import convert_to_names
from cnscape.results.oncoprint import OncoprintResult
from cnscape.results.run import StoredRun

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_GENE_COUNT = 2_000
_MAX_DIPLOID_PLOIDY = 2.5
_SYMBOL_BUILD = "hg38"  # The aliases resolve to the symbols of this build's genes.

describe_result.register(OncoprintResult, describe_oncoprint)


def build_oncoprint(
    run: RunInput, *, mutations: str | Path | None = None, gene_list: str | Path | Sequence[str] | None = None,
    gene_sets: str | Path | None = None, id_map: str | Path | None = None, build: str | None = None,
    cytobands: str | Path | None = None, chrom_sizes: str | Path | None = None,
) -> OncoprintResult:  # fmt: skip
    """List the amplifications, deep deletions, LOH and mutations of genes in each tumour, and count them by pathway.

    Parameters
    ----------
    run
        The result of ``find_recurrent_regions``, or its directory.
    mutations
        A MAF file on the run's build. A tumour that it does not mention counts as not sequenced.
    gene_list
        Symbols or aliases, or a file of them; by default the leading gene of each somatic region.
    gene_sets
        A GMT file, or a table of ``pathway gene role``; by default the ten pathways of Sanchez-Vega et al. (2018).
    id_map
        A table from the run's sample ids to those of ``mutations``.
    build, cytobands, chrom_sizes
        The genome, if it is not built in.
    """
    if id_map and not mutations:
        raise InputError("`id_map` joins the tumours to `mutations`. Give that file too, or leave it out.")
    log = DiagnosticLog()
    stored = read_run(run, genome=load_genome(build, cytobands=cytobands, chrom_sizes=chrom_sizes))
    if "gene_calls" not in stored.tables:
        raise InputError(f"{stored.name} lacks gene_calls.tsv. Give the whole directory that `run()` wrote.")
    calls = stored.tables["gene_calls"]
    validate_same_samples(calls.columns, stored.calls.columns, source=f"{stored.name}: gene_calls.tsv and calls.tsv")
    roles = _load_gene_roles(calls.index)
    pathways = _load_pathways(gene_sets, calls.index, roles, log)
    gene_list = Path(gene_list) if isinstance(gene_list, str) and Path(gene_list).is_file() else gene_list
    if gene_list is None:
        leading = get_leading_genes(stored.regions[stored.regions["class"] == "somatic"])
        selected = leading[leading.isin(calls.index)].unique().tolist()[:MAX_GENE_COUNT]
    else:
        names = read_gene_list(gene_list) if isinstance(gene_list, Path) else convert_to_names(gene_list)
        selected = _resolve_gene_list(names, calls.index, log)
    rows = pd.Index([*selected, *pathways["gene"]], name="gene").unique()
    table, sequenced = _load_mutations(mutations, id_map, stored, log) if mutations else (None, [])
    loh = _call_loh(stored, rows)
    oncogenes = [gene for gene, role in roles.items() if role == "oncogene"]
    ploidy = stored.cohort.samples.set_index("sample").reindex(columns=["neutral_copies", "ploidy"]).astype(float)
    polyploid = ploidy.index[ploidy["neutral_copies"].fillna(ploidy["ploidy"]) > _MAX_DIPLOID_PLOIDY]
    flags = call_alterations(
        calls.reindex(rows), mutations=table, sequenced=sequenced, loh=loh, oncogenes=oncogenes, polyploid=polyploid
    )
    frequencies, pathway_flags = call_pathways(flags, pathways)
    if not selected:
        selected = frequencies["leading_genes"].dropna().str.split(",").explode().unique().tolist()[:MAX_GENE_COUNT]
        log.add("The run has no somatic region with a gene, so the pathways' most altered genes are shown.")
    if unmeasured := [gene for gene in selected if gene not in calls.index or calls.loc[gene].isna().all()]:
        log.add(f"No tumour has a copy number for {format_ids(unmeasured)}.", parameter="gene_list")
    flags = flags.loc[selected]
    run_file = stored.directory and stored.directory / "gene_calls.tsv"
    inputs = identify_inputs(
        run=stored.directory, matrix=run_file, mutations=mutations, gene_sets=gene_sets, id_map=id_map,
        gene_list=gene_list if isinstance(gene_list, Path) else None,
    )  # fmt: skip
    return OncoprintResult(
        diagnostics=log.entries, inputs=inputs, alterations=format_alterations(flags), pathways=frequencies,
        gene_frequencies=count_gene_alterations(flags, has_mutations=bool(mutations), has_alleles=loh is not None),
        pathway_alterations=format_alterations(pathway_flags), sequenced_count=len(sequenced) if mutations else None,
        has_alleles=loh is not None, has_default_pathways=gene_sets is None,
    )  # fmt: skip


@draw_figures.register(OncoprintResult)
def _draw_figures(result: OncoprintResult) -> Mapping[str, Figure]:
    from cnscape.plots.analyses import oncoprint

    return oncoprint.draw_figures(result.get_tables(), result.get_statistics())


def _match_symbols(names: Iterable[str], symbols: pd.Index) -> dict[str, list[str]]:
    """Match names to the run's ``symbols``, else to built-in genes, which the run then did not measure."""
    matches = match_gene_names(names, symbols, load_gene_aliases())
    unmatched = [name for name, candidates in matches.items() if not candidates]
    return matches | match_gene_names(unmatched, builtin_genes(_SYMBOL_BUILD)["gene"], load_gene_aliases())


def _resolve_gene_list(names: Iterable[str], symbols: pd.Index, log: DiagnosticLog) -> list[str]:
    matches = _match_symbols(names, symbols)
    if unknown := [name for name, candidates in matches.items() if not candidates]:
        raise InputError(f"`gene_list`: no gene or file is named {format_ids(unknown)}. Check the spelling.")
    for name, candidates in matches.items():
        if len(candidates) > 1:
            raise InputError(
                f"`gene_list`: {name} is an alias of {' and '.join(candidates)}. Give one of those symbols."
            )
    if not 0 < len(matches) <= MAX_GENE_COUNT:
        raise InputError(f"`gene_list` takes 1 to {MAX_GENE_COUNT:,} genes, got {len(matches):,}.")
    if renamed := [f"{name} as {symbol}" for name, [symbol] in matches.items() if name.upper() != symbol.upper()]:
        log.add(f"Read {format_ids(renamed, 20)}.", parameter="gene_list")
    return list(dict.fromkeys(symbol for [symbol] in matches.values()))


def _load_gene_roles(symbols: pd.Index) -> dict[str, str]:
    """Return ``oncogene`` or ``suppressor`` for the known cancer genes, under the run's symbols."""
    cancer_genes = load_cancer_genes(None, load_builtin_genome(_SYMBOL_BUILD)).drop_duplicates("gene", keep=False)
    known = cancer_genes.set_index("gene")["direction"].map({"gain": "oncogene", "loss": "suppressor"}).to_dict()
    known = load_oncogenic_pathways().query("role != 'unknown'").set_index("gene")["role"].to_dict() | known
    return {genes[0]: known[name] for name, genes in _match_symbols(known, symbols).items() if len(genes) == 1}


def _load_pathways(
    gene_sets: str | Path | None, symbols: pd.Index, roles: Mapping[str, str], log: DiagnosticLog
) -> pd.DataFrame:
    pathways = load_oncogenic_pathways() if gene_sets is None else read_pathways(gene_sets)
    matches = _match_symbols(pathways["gene"].unique(), symbols)
    symbol_by_name = {name: candidates[0] for name, candidates in matches.items() if len(candidates) == 1}
    if not symbol_by_name:
        raise InputError(f"`gene_sets` names no known gene; it has {format_ids(matches)}. Give gene symbols.")
    if unmatched := sorted(matches.keys() - symbol_by_name.keys()):
        count = format_count(len(unmatched), "unknown or ambiguous gene name")
        log.add(f"Left {count} out of the pathways: {format_ids(unmatched)}.", parameter="gene_sets")
    pathways = pathways.assign(gene=pathways["gene"].map(symbol_by_name)).dropna(subset="gene")
    return pathways.assign(role=pathways["role"].fillna(pathways["gene"].map(roles)).fillna("unknown"))


def _load_mutations(
    path: str | Path, id_map: str | Path | None, run: StoredRun, log: DiagnosticLog
) -> tuple[pd.DataFrame, list[str]]:
    """Return ``gene sample is_truncating`` with the run's symbols and sample ids, and the sequenced tumours."""
    maf, tumours, build = read_maf(path, note=log.add), run.calls.columns, run.cohort.genome.name
    models = {name: builtin_genes(name) for name in BUILDS}
    if build in BUILDS:
        log.add(validate_maf_build(maf, build, models), parameter="mutations")
    matches = (read_id_map(id_map, tumours).match_ids if id_map else match_ids)(tumours, maf.samples)
    if not matches.pairs:
        raise InputError(
            f"No sample of {maf.source} ({format_ids(maf.samples, 3)}) is a tumour of the run "
            f"({format_ids(tumours, 3)}). Use the same ids in both, or give `id_map`.",
            source=path,
        )
    log.add(matches.describe_matches(Path(path).name), parameter="mutations")
    pairs = pd.DataFrame(matches.pairs.items(), columns=["tumour", "sample"])
    joined = maf.table.merge(pairs, on="sample")
    symbols = _match_symbols(joined["gene"].unique(), run.tables["gene_calls"].index)
    table = joined.assign(symbol=joined["gene"].map(symbols)).explode("symbol")
    # An alias can be that of several genes, or a withdrawn symbol of another one. The chromosome decides.
    chrom = table["symbol"].map(models[_SYMBOL_BUILD].set_index("gene")["chrom"])
    is_plausible = (table["symbol"] == table["gene"]) | (chrom == table["chrom"]) | chrom.isna() | table["chrom"].isna()
    table = table[is_plausible].dropna(subset="symbol")
    table = table[~table.index.duplicated(keep=False)]
    if len(unnamed := joined["gene"].drop(table.index)):
        count, examples = format_count(len(unnamed), "mutation"), format_ids(unnamed.value_counts().index, 3)
        if len(unnamed) > len(table):
            raise InputError(f"{maf.source}: {count} name no known gene ({examples}). Put gene symbols in Hugo_Symbol.")
        log.add(f"Left out {count} of unknown or ambiguous genes ({examples}).", parameter="mutations")
    return table.assign(gene=table["symbol"], sample=table["tumour"]), list(matches.pairs)


def _call_loh(run: StoredRun, symbols: pd.Index) -> pd.DataFrame | None:
    if not run.cohort.has_alleles:
        return None
    models = run.genes if run.genes is not None else load_genes(None, run.cohort.genome)
    intervals = models.set_index("gene").reindex(symbols).dropna(subset="chrom").astype({"start": int, "end": int})
    states = call_loh(select_loh_segments(run.cohort, run.thresholds), intervals, run.calls.columns)
    return states.clip(upper=1)
