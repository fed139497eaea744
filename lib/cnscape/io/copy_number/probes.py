"""Unsegmented probes, for the analyses that do not need segments."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from cnscape.callbacks import Progress
from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import encode_chromosomes
from cnscape.genome.intervals import encode_positions
from cnscape.io.copy_number.inputs import Sources
from cnscape.io.copy_number.measurements import Measurements
from cnscape.io.copy_number.reader import ProfileReader, ReadOptions
from cnscape.io.sample_metadata import resolve_samples
from cnscape.profiles.cohort import select_used_samples
from cnscape.profiles.identity import find_duplicate_probes
from cnscape.profiles.sample_selection import SAMPLE_COLUMNS, require_tumours, select_samples
from cnscape.profiles.sex import normalise_x

POSITION = ["chrom", "start", "end"]


@dataclass(frozen=True, eq=False)
class Probes:
    """``values`` is ``chrom start end`` and a column for each tumour in use; the rest is as in ``Cohort``."""

    values: pd.DataFrame
    samples: pd.DataFrame
    genome: Genome
    notes: tuple[str, ...]


def read_probes(
    files: Sources, *, options: ReadOptions | None = None, min_tumours: int = 1, progress: Progress | None = None
) -> Probes | None:
    """Read all files' probes into one frame of uncentred log2 ratios. Return None if any file holds segments."""
    reader, probe_files = ProfileReader(files, options or ReadOptions()), []
    for data in reader.read_files(progress):
        if not data.is_probes:
            return None
        probe_files.append(data)
    return assemble_probes(probe_files, reader, min_tumours)


def assemble_probes(files: list[Measurements], reader: ProfileReader, min_tumours: int) -> Probes:
    """Join the probes of ``files``, which is emptied to free memory, select the tumours and normalise X."""
    options, frames = reader.options, [sort_probes(files.pop(0), reader) for _ in range(len(files))]
    genome, build_note = reader.resolve_genome()
    facts, new_ids, notes = resolve_samples(reader)
    probes = clip_to_genome(_join_probes(frames, genome), genome, reader).rename(columns=new_ids)
    facts.loc[probes[facts.index].count() == 0, "reason"] = "it has no measured probe"
    find_duplicates = None if options.keep_duplicates else partial(find_duplicate_probes, probes)
    samples, selection_notes = select_samples(facts, all_tumours=options.all_tumours, find_duplicates=find_duplicates)
    on_x, on_y = probes["chrom"] == "X", probes["chrom"] == "Y"
    if on_x.any() or on_y.any():
        values = probes[samples.index]
        neutral = values[~on_x & ~on_y].median()
        normalisation = normalise_x(
            samples, values[on_x].median() - neutral, values[on_y].median() - neutral, chrx=options.chrx
        )
        if normalisation.offsets is not None:
            probes.loc[on_x, samples.index] -= normalisation.offsets
        probes = probes[~on_y & (~on_x | (normalisation.offsets is not None))]
        samples["sex"] = normalisation.sex
        selection_notes.append(normalisation.note)
    tumours = select_used_samples(samples, "tumour").index
    samples = samples.rename_axis("sample").reset_index()[SAMPLE_COLUMNS]
    require_tumours(samples, min_tumours, reader.source)
    values = probes[[*POSITION, *tumours]].reset_index(drop=True)
    return Probes(values, samples, genome, (*reader.format_notes(), build_note, *notes, *selection_notes))


def sort_probes(data: Measurements, reader: ProfileReader) -> pd.DataFrame:
    """Return one file's probes in genome order, without exact repeats. Ties do not depend on the row order."""
    rows, values = data.get_positions(), pd.DataFrame(data.values, columns=data.samples, copy=False)
    if clash := set(POSITION) & set(values):
        raise InputError(f"{data.source}: a sample cannot be called '{clash.pop()}'. Rename it.")
    starts = encode_positions(encode_chromosomes(rows["chrom"], reader.karyotype), rows["start"])
    order = np.argsort(starts, kind="stable")
    probes = pd.concat([rows, values], axis=1)
    same = np.diff(starts[order]) == 0
    if same.any():
        tied = np.append(same, False) | np.append(False, same)
        ties = order[tied]
        # Sorting by the values themselves would create a rising trend in every run of ties; their hash does not.
        hashes = pd.util.hash_pandas_object(values.iloc[ties][sorted(values)].round(6), index=False).to_numpy()
        order[tied] = ties[np.lexsort((hashes, rows["end"].to_numpy()[ties], starts[ties]))]
        repeated = np.zeros(len(order), bool)
        repeated[tied] = probes.iloc[order[tied]].duplicated()
        reader.tally["Dropped {n} repeated probe{s}."] += int(repeated.sum())
        order = order[~repeated]
    return probes.iloc[order].reset_index(drop=True)


def clip_to_genome(rows: pd.DataFrame, genome: Genome, reader: ProfileReader) -> pd.DataFrame:
    """Clip rows at the chromosome end, which a rounded last bin or an unchecked build may exceed."""
    lengths = np.array(list(genome.lengths.values()))[encode_chromosomes(rows["chrom"], genome)]
    past = rows["end"].to_numpy() > lengths
    if not past.any():
        return rows
    reader.tally["Cut or dropped {n} row{s} past the end of the chromosome."] += int(past.sum())
    return rows.assign(end=np.minimum(rows["end"], lengths))[rows["start"] < lengths]


def _join_probes(frames: list[pd.DataFrame], genome: Genome) -> pd.DataFrame:
    if all(frame[POSITION].equals(frames[0][POSITION]) for frame in frames[1:]):
        return pd.concat([frames[0], *(frame.iloc[:, len(POSITION) :] for frame in frames[1:])], axis=1)
    keyed = [frame.set_index([*POSITION, frame.groupby(POSITION).cumcount().rename("repeat")]) for frame in frames]
    joined = pd.concat(keyed, axis=1, sort=False).sort_index().droplevel("repeat").reset_index()
    return joined.iloc[np.argsort(encode_chromosomes(joined["chrom"], genome), kind="stable")].reset_index(drop=True)
