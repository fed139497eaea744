"""UCSC chain files, and lifting the files of a cohort to one build."""

import io
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.genome.build_check import describe_genome, describe_overhang, find_overhangs
from cnscape.genome.chromosomes import normalise_name
from cnscape.genome.liftover import Chain, lift_intervals
from cnscape.io.copy_number.inputs import Sources, expand_sources
from cnscape.io.tables.unpack import convert_to_utf8, read_bytes
from cnscape.profiles.ids import format_count, format_ids

UNMAPPED_COLUMNS = ["sample", "chrom", "start", "end", "log2", "lost_bp"]


def read_chains(sources: Sources, genome: Genome) -> list[Chain]:
    """Read chain files, each of which must lead to ``genome``."""
    with expand_sources(sources) as files:
        return [_parse_chain(read_bytes(file.path, file.name), file.name, genome) for file in files]


def lift_segments(
    segments: pd.DataFrame, sources: pd.Series, chains: Sequence[Chain], genome: Genome
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """Lift each file's segments to ``genome`` with the chain whose source build they fit.

    ``sources`` gives the file of each sample. Returns the segments, those that lost bases (``UNMAPPED_COLUMNS``, in
    their original build), and notes.
    """
    files = segments["sample"].map(sources).astype("str")
    last = segments.groupby([files, "chrom"], observed=True)["end"].max()
    selected, ambiguous = _select_chains(
        {str(file): ends[file].to_dict() for file, ends in last.groupby(level=0)}, chains, genome
    )
    parts, losses, notes = [segments[~files.isin(list(selected))]], [], []
    if unchanged := sorted(set(files.unique()) - set(selected)):
        notes.append(f"Already on {describe_genome(genome)}: {_format_files(unchanged)}.")
    if ambiguous:
        notes.append(f"Warning: lifted {_format_files(ambiguous)}, although the positions fit several builds.")
    for chain in chains:
        names = [file for file in selected if selected[file] is chain]
        if not names:
            notes.append(f"No file needs the chain {_format_files([chain.name])}.")
            continue
        rows = segments[files.isin(names)].reset_index(drop=True)
        pieces, lengths = lift_intervals(rows, chain), (rows["end"] - rows["start"]).to_numpy()
        lifted = rows.iloc[pieces["row"]].assign(**{name: pieces[name].array for name in ("chrom", "start", "end")})
        kept_bp = np.bincount(pieces["row"], pieces["source_bp"], len(rows))
        lifted["n_probes"] = np.ceil(lifted["n_probes"] * (pieces["source_bp"] / kept_bp[pieces["row"]]).to_numpy())
        is_analysed = (rows["chrom"] != "Y").to_numpy()
        lost = rows.assign(lost_bp=(lengths - kept_bp).astype(np.int64))[is_analysed & (kept_bp < lengths)]
        parts.append(lifted)
        losses.append(lost[UNMAPPED_COLUMNS])
        kept = 1 - lost["lost_bp"].sum() / max(1, lengths[is_analysed].sum())
        notes.append(
            f"Lifted {_format_files(names)} to {describe_genome(genome)} with {_format_files([chain.name])}: "
            f"{kept:.2%} of the bases are kept.{_describe_losses(lost)}"
        )
    result = pd.concat([part.astype({"chrom": "str"}) for part in parts], ignore_index=True)
    unmapped = pd.concat(losses, ignore_index=True) if losses else pd.DataFrame(columns=UNMAPPED_COLUMNS)
    return result, unmapped.astype({"sample": "str", "chrom": "str"}), notes


def _parse_chain(content: bytes, name: str, genome: Genome) -> Chain:
    from Bio import Align

    text = convert_to_utf8(content, name).decode("utf-8-sig").strip() + "\n"
    if len(text.rstrip().rpartition("\n")[2].split()) != 1:  # Every chain ends in a line with one number.
        raise InputError(f"{name} is damaged or is not a UCSC chain file.", parameter="chain", source=name)
    source_lengths: dict[str, int] = {}
    tables = []
    try:
        # UCSC calls the build to lift from the target, and the build to lift to the query.
        alignments = Align.parse(io.StringIO(text), "chain")  # type: ignore[no-untyped-call]
        for index, alignment in enumerate(alignments):
            chrom, new_chrom = (normalise_name(record.id) for record in alignment.sequences)
            source_lengths[chrom] = len(alignment.target)
            if new_chrom not in genome.lengths:
                continue
            if len(alignment.query) != genome.lengths[new_chrom]:
                raise InputError(
                    f"{name} does not lead to {describe_genome(genome)}: its chromosome {new_chrom} has "
                    f"{len(alignment.query):,} bases, not {genome.lengths[new_chrom]:,}. Check `chain` and `build`.",
                    source=name,
                )
            positions, steps = alignment.coordinates, np.diff(alignment.coordinates)
            is_aligned = (steps[0] > 0) & (steps[1] != 0)
            (start, new_start), end = positions[:, :-1][:, is_aligned], positions[0, 1:][is_aligned]
            tables.append((index, chrom, new_chrom, np.array([start, end, new_start, np.sign(steps[1, is_aligned])])))
    except InputError:
        raise
    except (ValueError, IndexError) as error:
        raise InputError(f"{name} is damaged or is not a UCSC chain file.", parameter="chain", source=name) from error
    if not tables:
        raise InputError(f"{name} aligns no chromosome to {describe_genome(genome)}. Check `chain`.", source=name)
    labels = pd.DataFrame([table[:3] for table in tables], columns=["chain", "chrom", "target_chrom"])
    blocks = labels.loc[labels.index.repeat([table[3].shape[1] for table in tables])].reset_index(drop=True)
    blocks[["start", "end", "target_start", "sign"]] = np.hstack([table[3] for table in tables]).T
    return Chain(name, source_lengths, blocks)


def _select_chains(
    last: dict[str, dict[str, int]], chains: Sequence[Chain], genome: Genome
) -> tuple[dict[str, Chain], list[str]]:
    """The chain of each file that needs one, given the files' last positions; and the files that fit several builds.

    Such a file takes the one chain in use, provided that no other file is on another build.
    """
    candidates: list[tuple[Chain | None, Genome]] = [
        (chain, Genome("custom", chain.source_lengths)) for chain in chains
    ]
    candidates.append((None, genome))
    fits = {
        file: [chain for chain, build in candidates if not find_overhangs(ends, build)] for file, ends in last.items()
    }
    in_use = {options[0] for options in fits.values() if len(options) == 1} or set(chains)
    selected = {}
    for file, options in fits.items():
        if not options:
            raise InputError(
                f"{file} is neither on {describe_genome(genome)} ({describe_overhang(last[file], genome)}) nor on a "
                "build that `chain` starts from. Add the chain from its build.",
                source=file,
            )
        if len(options) > 1 and not (len(in_use) == 1 and None not in in_use and in_use <= set(options)):
            raise InputError(
                f"The positions in {file} fit several builds, so it is unclear which `chain` it needs, if any. Give it "
                "to `import()` alone with its chain, and join the results.",
                source=file,
            )
        if chain := options[0] if len(options) == 1 else next(iter(in_use)):
            selected[file] = chain
    return selected, [file for file, options in fits.items() if len(options) > 1]


def _format_files(paths: Sequence[str]) -> str:
    return format_ids((PurePath(path).name for path in paths), 3)


def _describe_losses(lost: pd.DataFrame) -> str:
    if lost.empty:
        return ""
    whole_count = (lost["lost_bp"] == lost["end"] - lost["start"]).sum()
    largest = lost.nlargest(3, "lost_bp").itertuples()
    listed = "; ".join(
        f"{row.lost_bp:,} bases of {row.sample} at {row.chrom}:{row.start + 1}-{row.end}" for row in largest
    )
    return f" Lost {format_count(whole_count, 'segment')} and parts of {len(lost) - whole_count:,}; the most: {listed}."
