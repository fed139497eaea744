"""Which genome build a set of positions can be on, judged by the chromosomes' lengths."""

import math
from collections.abc import Mapping, Sequence

import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import Genome

_MAX_BIN_BP = 1_000_000
_END_TOLERANCE_BP = 2_000  # Annotations of one build differ this little at most ends; builds differ by more.
_MIN_LANDMARKS = 10
_CUSTOM_GENOME_HINT = "For another build or species, give `chrom_sizes` or `cytobands`."


def find_last_positions(intervals: pd.DataFrame) -> dict[str, int]:
    """The largest ``end`` on each chromosome."""
    return {str(chrom): int(end) for chrom, end in intervals.groupby("chrom", observed=True)["end"].max().items()}


def find_overhangs(last: Mapping[str, int], genome: Genome) -> dict[str, int]:
    """Bases by which each chromosome's last position lies past its end in this genome, where it does.

    Callers with fixed bins round the last bin up, so a round position may overhang by up to its own roundness.
    """
    excess = {chrom: end - genome.lengths[chrom] for chrom, end in last.items() if chrom in genome.lengths}
    return {chrom: bp for chrom, bp in excess.items() if bp > math.gcd(last[chrom], _MAX_BIN_BP)}


def resolve_build(
    intervals: pd.DataFrame, stated: Genome | None, builds: Sequence[Genome], *, source: str
) -> tuple[Genome, str]:
    """Check the stated genome against the intervals, or infer the one of ``builds`` that they fit.

    Returns the genome and a message on whether the positions confirm it. ``source`` names the data in the error
    raised if the stated genome is contradicted, or if none is stated and the data do not decide.
    """
    last = find_last_positions(intervals)
    fitting = [build for build in builds if not find_overhangs(last, build) and last.keys() & build.lengths.keys()]
    names = [build.name for build in fitting]
    if stated is None:
        if len(fitting) == 1:
            return fitting[0], f"Build {names[0]} was inferred: the positions fit no other built-in build."
        if fitting:
            raise InputError(f"{source}: the positions fit {' and '.join(names)} alike. Say which with `build`.")
        raise InputError(
            f"{source}: the positions fit none of {', '.join(b.name for b in builds)}. {_CUSTOM_GENOME_HINT}"
        )
    if not last.keys() & stated.lengths.keys():
        raise InputError(
            f"{source}: none of its chromosomes ({', '.join(list(last)[:3])}) is in {describe_genome(stated)} "
            f"({', '.join(list(stated.lengths)[:3])}). Check the chromosome column and the genome."
        )
    if fault := describe_overhang(last, stated):
        remedy = f"The positions fit {' and '.join(names)}: use `build={names[0]!r}`." if names else _CUSTOM_GENOME_HINT
        raise InputError(f"{source} is not on {describe_genome(stated)}: {fault}. {remedy}")
    others = [name for name in names if name != stated.name]
    if others and stated.name != "custom":
        return stated, f"Build {stated.name} could not be confirmed: the positions also fit {' and '.join(others)}."
    return stated, f"The positions fit {describe_genome(stated)}."


def describe_overhang(last: Mapping[str, int], genome: Genome) -> str:
    """The worst overhang in words, or empty text if there is none."""
    excess = find_overhangs(last, genome)
    if not excess:
        return ""
    chrom = max(sorted(excess), key=excess.__getitem__)
    return f"it reaches position {last[chrom]:,} on chromosome {chrom}, which ends at {genome.lengths[chrom]:,}"


def describe_genome(genome: Genome) -> str:
    """A genome's name for use in a sentence."""
    return "the given genome" if genome.name == "custom" else genome.name


def check_reference(intervals: pd.DataFrame, genome: Genome, builds: Sequence[Genome], *, source: str) -> str:
    """Refuse a reference file that runs past the genome's chromosomes; else name the other builds that it fits."""
    last = find_last_positions(intervals)
    others = [build.name for build in builds if build.name != genome.name and not find_overhangs(last, build)]
    if fault := describe_overhang(last, genome):
        raise make_reference_error(source, genome, fault + (f"; it fits {' and '.join(others)}" if others else ""))
    if others and genome.name != "custom":
        return f"Its positions fit {' and '.join(others)} as well, so make sure that it is on {genome.name}."
    return ""


def check_gene_positions(
    genes: pd.DataFrame, genome: Genome, landmarks: Mapping[str, pd.DataFrame], *, source: str
) -> bool:
    """Refuse genes that lie where another build has them. Returns whether they confirm this one.

    ``landmarks`` holds known genes of two builds or more. Unlike lengths, they can judge a short list of genes.
    """
    shared = {build: genes.merge(known, on="gene", suffixes=("", "_known")) for build, known in landmarks.items()}
    match_counts = {
        build: ((merged["start"] - merged["start_known"]).abs() <= _END_TOLERANCE_BP).sum()
        + ((merged["end"] - merged["end_known"]).abs() <= _END_TOLERANCE_BP).sum()
        for build, merged in shared.items()
    }
    runner_up, best = sorted(match_counts, key=match_counts.__getitem__)[-2:]
    # Half of all ends agree with another build, and with that one alone: the builds coincide at some loci.
    if best != genome.name and match_counts[best] > max(len(shared[best]), _MIN_LANDMARKS, 2 * match_counts[runner_up]):
        raise make_reference_error(source, genome, f"its genes lie where {best} has them")
    if genome.name not in shared or len(current := shared[genome.name]) < _MIN_LANDMARKS:
        return False
    is_at_locus = (
        (current["chrom"] == current["chrom_known"])
        & (current["start"] < current["end_known"])
        & (current["end"] > current["start_known"])
    )
    if is_at_locus.mean() < 0.5:
        raise make_reference_error(
            source, genome, f"only {is_at_locus.sum():,} of {len(current):,} known genes are at their known positions"
        )
    return True


def make_reference_error(source: str, genome: Genome, fault: str) -> InputError:
    """The error for a reference file of another build."""
    return InputError(
        f"{source} is not on {describe_genome(genome)}: {fault}. Use this file's version for {describe_genome(genome)}."
    )
