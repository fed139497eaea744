"""Checks that the files of one cohort agree in genome build, in the meaning of gaps and in amplitude."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import BUILDS, Genome
from cnscape.genome.build_check import find_overhangs
from cnscape.io.builtin import load_builtin_genome
from cnscape.profiles.centre import MIN_COVERAGE, TOLERANCE
from cnscape.profiles.ids import format_ids

_MAX_NEUTRAL_FRACTION = 0.12  # Of the bases in a file that lists only changes.
_MIN_AMPLITUDE_RATIO = 0.45  # Log10 ratios are 0.30 times log2 ratios.
_FLAT_AMPLITUDE_RATIO = 0.1  # log10 gives 0.3; far below that, the tumours are flat on any scale.
_MIN_COMPARED_SAMPLES = 3


def validate_common_build(last_positions: Mapping[str, Mapping[str, int]]) -> None:
    """Raise an error that names each file's build if no built-in build fits the last positions of all files."""
    files: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for source, last in last_positions.items():
        files[tuple(b for b in BUILDS if not find_overhangs(last, load_builtin_genome(b)))].append(source)
    if len(files) < 2 or set.intersection(*map(set, files)):
        return
    groups = [
        f"{format_ids(sources, 3)} {'is' if len(sources) == 1 else 'are'} on {' or '.join(builds) or 'another build'}"
        for builds, sources in files.items()
        if len(builds) < len(BUILDS)
    ]
    raise InputError(
        f"The files are on different builds: {'; '.join(groups)}. Lift them to one build with `import()` and `chain`."
    )


def validate_gaps(segments: pd.DataFrame, sources: pd.Series, genome: Genome) -> None:
    """Raise an error if some files cover the genome and others list only changes. ``sources`` is each sample's file."""
    lengths = (segments["end"] - segments["start"]).where(segments["chrom"].isin(genome.autosomes), 0)
    bases = pd.DataFrame({"covered": lengths, "neutral": lengths.where(segments["log2"].abs() < TOLERANCE, 0)})
    by_sample = bases.groupby(segments["sample"], observed=False).sum().set_axis(segments["sample"].cat.categories)
    files = by_sample.loc[sources.index].groupby(sources).mean()
    is_complete = files["covered"] >= MIN_COVERAGE * sum(genome.lengths[chrom] for chrom in genome.autosomes)
    lists = files.index[~is_complete & (files["neutral"] < _MAX_NEUTRAL_FRACTION * files["covered"])]
    if len(lists) and is_complete.any():
        raise InputError(
            f"{format_ids(lists, 3)}: hardly any segment is neutral, so only gains and losses may be listed, whereas "
            f'{format_ids(files.index[is_complete], 1)} covers the genome. Give `gaps="neutral"` if so, or '
            '`gaps="missing"` if the rest was not measured.'
        )


def compare_amplitudes(segments: pd.DataFrame, sources: pd.Series) -> list[str]:
    """Return a warning for each file whose tumours have far smaller log2 ratios than those of the other files.

    A tumour's amplitude is the 90th percentile of its segments' distances from their median.
    """
    counts = sources.value_counts()
    candidates = counts.index[(counts >= _MIN_COMPARED_SAMPLES) & (len(sources) - counts >= _MIN_COMPARED_SAMPLES)]
    if candidates.empty:
        return []
    samples = segments["sample"]
    distances = (segments["log2"] - segments["log2"].groupby(samples, observed=True).transform("median")).abs()
    amplitudes = distances.groupby(samples, observed=True).quantile(0.9).rename(index=str).reindex(sources.index)
    warnings = []
    for source in candidates:
        inside, outside = amplitudes[sources == source].median(), amplitudes[sources != source].median()
        if _FLAT_AMPLITUDE_RATIO * outside < inside < _MIN_AMPLITUDE_RATIO * outside:
            warnings.append(
                f"Warning: the amplitudes in {PurePosixPath(source).name} are {inside / outside:.1f} times those in "
                'the other files. If they are log10 ratios, convert it alone with `import()` and `scale="log10"`.'
            )
    return warnings
