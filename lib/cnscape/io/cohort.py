"""The reader behind every command: from any caller's files to a cleaned cohort."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import pandas as pd

from cnscape.callbacks import Progress
from cnscape.errors import InputError
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.chain import lift_segments, read_chains
from cnscape.io.copy_number.inputs import Sources, list_sources
from cnscape.io.copy_number.measurements import Measurements
from cnscape.io.copy_number.probes import Probes, assemble_probes, clip_to_genome
from cnscape.io.copy_number.reader import ProfileReader, ReadOptions
from cnscape.io.copy_number.segments import collect_segments
from cnscape.io.panels import assign_platforms
from cnscape.io.sample_metadata import resolve_samples
from cnscape.profiles.clean import clean_cohort
from cnscape.profiles.cohort import Cohort
from cnscape.profiles.sample_selection import require_tumours


def read_cohort(
    files: Sources,
    *,
    build: str | None = None,
    options: ReadOptions | None = None,
    min_tumours: int = 1,
    progress: Progress | None = None,
    roles: pd.Series | None = None,
) -> Cohort:
    """Read and clean segments or probes in any dialect of ``docs/formats.md``. Probes are segmented.

    Parameters
    ----------
    files
        A file, directory or archive, a sequence of them, or a DataFrame. A frame with the columns ``chrom``,
        ``start``, ``end`` and ``log2`` is 0-based, like ``Cohort.segments``; any other is read as its file would be.
    build
        ``hg18``, ``hg19`` or ``hg38``; inferred if neither this nor ``options`` gives a genome.
    options
        The scale, the columns, the normals and the other settings of the command line.
    min_tumours
        Fewer tumours in use are an error.
    roles
        ``tumour`` or ``normal`` by sample, in place of the roles that the ids imply.
    """
    options = options or ReadOptions()
    if build:
        options = replace(options, genome=load_builtin_genome(build))
    if list_sources(options.chain):
        if options.genome is None:
            raise InputError("`chain` needs the build to lift to. Add `build`.")
        options = replace(options, build_check=False)  # Each file is checked when its chain is selected.
    reader = ProfileReader(files, options)
    return _assemble_cohort(reader.read_files(progress), reader, min_tumours, progress, roles)


def read_profiles(
    files: Sources, *, options: ReadOptions | None = None, min_tumours: int = 1, progress: Progress | None = None
) -> Probes | Cohort:
    """Return the probes if every file holds probe ratios, and otherwise the cohort. Each file is read once."""
    if options and list_sources(options.chain):
        return read_cohort(files, options=options, min_tumours=min_tumours, progress=progress)
    reader = ProfileReader(files, options or ReadOptions())
    probe_files: list[Measurements] = []
    for data in (remaining := reader.read_files(progress)):
        if not data.is_probes or data.scale == "copies":  # Only a cohort puts copies on their baseline.
            return _assemble_cohort(chain(probe_files, [data], remaining), reader, min_tumours, progress)
        probe_files.append(data)
    return assemble_probes(probe_files, reader, min_tumours)


def _assemble_cohort(
    files: Iterable[Measurements],
    reader: ProfileReader,
    min_tumours: int,
    progress: Progress | None,
    roles: pd.Series | None = None,
) -> Cohort:
    segments, options = collect_segments(files, reader, progress), reader.options
    genome, build_note = reader.resolve_genome()
    facts, new_ids, notes = resolve_samples(reader)
    facts = facts if roles is None else facts.assign(role=roles)
    segments["sample"] = segments["sample"].cat.rename_categories(new_ids)
    unmapped, build_notes = None, [build_note]
    if list_sources(options.chain):
        sources = pd.Series(reader.get_sources()).rename(index=new_ids)
        segments, unmapped, build_notes = lift_segments(segments, sources, read_chains(options.chain, genome), genome)
    # cnscape's own SEG files have a sex column exactly if X was kept.
    chrx = "include" if options.chrx == "auto" and reader.states_sex else options.chrx
    cohort = clean_cohort(
        clip_to_genome(segments, genome, reader), facts, genome, gaps=options.gaps, chrx=chrx,
        all_tumours=options.all_tumours, keep_duplicates=options.keep_duplicates, is_focal=reader.is_focal,
    )  # fmt: skip
    require_tumours(cohort.samples, min_tumours, reader.source)
    cohort = replace(cohort, notes=(*reader.format_notes(), *build_notes, *notes, *cohort.notes), unmapped=unmapped)
    return assign_platforms(cohort, options.panel, options.panel_map)
