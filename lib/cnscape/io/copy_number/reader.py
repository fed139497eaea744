"""Reading a cohort's files, one at a time, as log2 ratios on one genome."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np
import pandas as pd

from cnscape.callbacks import Progress
from cnscape.errors import InputError, validate_choice, validate_range
from cnscape.genome.build import Genome
from cnscape.genome.build_check import find_overhangs
from cnscape.genome.chromosomes import normalise_names
from cnscape.io import limits
from cnscape.io.builtin import load_builtin_genome, resolve_genome
from cnscape.io.copy_number import gdc
from cnscape.io.copy_number.consistency import validate_common_build
from cnscape.io.copy_number.file_set import FileLog, FileSetReader
from cnscape.io.copy_number.inputs import Sources, expand_sources, format_sources, list_sources
from cnscape.io.copy_number.measurements import POSITION_UNITS, Facts, Measurements
from cnscape.io.copy_number.sample_facts import match_facts, read_sample_facts
from cnscape.io.copy_number.scales import convert_values
from cnscape.profiles.clean import GAP_CHOICES
from cnscape.profiles.ids import format_count, format_ids
from cnscape.profiles.sample_selection import parse_sample_ids
from cnscape.profiles.scale import SCALES
from cnscape.profiles.sex import CHRX_CHOICES

_FACT_TYPES = {
    **dict.fromkeys(("role", "sex", "patient", "source", "scale"), "str"),
    **dict.fromkeys(("purity", "ploidy", "noise", "diploid_log2", "neutral_copies"), "float"),
    **dict.fromkeys(("absolute", "calls_only", "needs_diploid_level"), "bool"),
}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a cohort. Each field is the command-line option of the same name; see ``docs/formats.md``."""

    genome: Genome | None = None
    scale: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    position_unit: str = "bp"
    build_check: bool = True
    gaps: str = "auto"
    chrx: str = "auto"
    all_tumours: bool = False
    normals: Sources = ()
    purity: Sources = ()
    sex: Sources | None = None
    keep_duplicates: bool = False
    id_map: str | Path | None = None
    clinical: str | Path | pd.DataFrame | None = None
    subset: Sequence[str] = ()
    chain: Sources = ()
    panel: Sources = ()
    panel_map: Sources | None = None
    alpha: float = 0.01
    smooth: bool = True
    threads: int = 1

    def __post_init__(self) -> None:
        validate_choice("scale", self.scale or "log2", SCALES)
        validate_choice("position_unit", self.position_unit, POSITION_UNITS)
        validate_choice("gaps", self.gaps, GAP_CHOICES)
        validate_choice("chrx", self.chrx, CHRX_CHOICES)
        validate_range("threads", self.threads, 1, 1024)


class _Origin(NamedTuple):
    """The file of a sample. An ``exclusive`` file holds all of the sample's rows."""

    source: str
    exclusive: bool
    is_normal: bool


class ProfileReader:
    """Reads files one at a time, and retains only what applies to the whole cohort.

    With ``prefer_bins``, a caller's bins are read in place of its segments of the same sample.
    """

    def __init__(self, files: Sources, options: ReadOptions, *, prefer_bins: bool = False) -> None:
        self.files, self.options, self._prefer_bins = files, options, prefer_bins
        if not list_sources(files):
            raise InputError("No copy-number file was given. Name one or more files.")
        if not options.build_check and options.genome is None:
            raise InputError("`build_check=False` needs a genome to put the positions on. Add `build`.")
        self.source = format_sources(files)
        # All built-in builds have the same chromosomes, at nearly the same lengths.
        self.karyotype = options.genome or load_builtin_genome("hg19")
        self.tally = Counter[str]()
        self.facts: Facts = {}
        self.states_sex = True  # Whether every file has a column for sex.
        self.is_focal = False
        self._layouts: dict[str, list[str]] = defaultdict(list)
        self._log = FileLog()
        self._origins: dict[str, _Origin] = {}
        self._chrom_names: dict[str, str] = {}
        self._last_positions: dict[str, dict[str, int]] = {}  # By file, then by chromosome.

    def read_files(self, progress: Progress | None = None) -> Iterator[Measurements]:
        """Yield the log2 ratios of each file, and then of each file of normals."""
        yield from self._read_group(self.files, progress, is_normal=False)
        if list_sources(self.options.normals):
            yield from self._read_group(self.options.normals, None, is_normal=True)

    def resolve_genome(self) -> tuple[Genome, str]:
        """Return the genome of the files read so far, and a note on the evidence for it."""
        stated, files = self.options.genome, self._last_positions
        last = {
            chrom: end for end, chrom in sorted((end, chrom) for file in files.values() for chrom, end in file.items())
        }
        if stated and not (self.options.build_check and last):
            return stated, "Warning: the positions were not checked against the genome."
        try:
            return resolve_genome(_build_position_frame(last), stated, source=self.source)
        except InputError:
            validate_common_build(files)
            raise

    def get_sources(self) -> dict[str, str]:
        """Return the file that each sample was read from, under the id in that file."""
        return {sample: origin.source for sample, origin in self._origins.items()}

    def map_sample_ids(self) -> dict[str, str]:
        """Return the ids that a GDC sample sheet among the files gives to aliquots."""
        return {key: entry.sample for key, entry in gdc.match_aliquots(self.get_sources(), self._log.sheet).items()}

    def collect_facts(self, aliases: Mapping[str, str] | None = None) -> tuple[pd.DataFrame, list[str]]:
        """Return what is known about each sample, and notes on the id matching.

        ``purity`` and ``sex`` override a caller's files, which override other tables among the files. A sample that
        a table lacks is looked up under its entry in ``aliases``.
        """
        sheet = gdc.match_aliquots(self.get_sources(), self._log.sheet)
        rows = [{**(sheet[sample].facts if sample in sheet else {}), **facts} for sample, facts in self.facts.items()]
        facts = pd.DataFrame(rows, pd.Index(list(self.facts), dtype=str), list(_FACT_TYPES)).astype(_FACT_TYPES)
        facts = facts.sort_index().rename(index=self.map_sample_ids())
        count = facts["purity"].count()
        notes = [f"Purity came with the segments of {format_count(count, 'sample')}."] if count else []
        own_levels, purity_names = facts["diploid_log2"].copy(), ("purity", "ploidy", "diploid_log2")
        for sources, names in ((self.options.purity, purity_names), (self.options.sex, ("sex",))):
            beside = {key: values for key, values in self._log.facts.items() if not values.keys().isdisjoint(names)}
            if not (beside or list_sources(sources)):
                continue
            is_tumour = facts["role"].fillna(parse_sample_ids(facts.index)["role"]) == "tumour"
            ids = list(facts.index[is_tumour] if "purity" in names and is_tumour.any() else facts.index)
            if beside:
                matched, note = match_facts(beside, ids, names, "the tables among the files", aliases or {})
                facts.update(matched.dropna(axis=1, how="all"), overwrite=False)
                notes.append(note)
            if list_sources(sources):
                stated, source = read_sample_facts(sources, names), format_sources(sources)
                matched, note = match_facts(stated, ids, names, PurePosixPath(source).name, aliases or {})
                if matched.empty:
                    raise InputError(
                        f"{source}: none of its ids ({format_ids(stated, 2)}) matches a sample ({format_ids(ids, 2)}). "
                        "Use the cohort's ids."
                    )
                facts.update(matched.dropna(axis=1, how="all"))
                notes.append(note)
        # A table's dipLogR is on the scale of FACETS' own ratios, and fits no other file.
        facts["diploid_log2"] = facts["diploid_log2"].where(facts.pop("needs_diploid_level"), own_levels)
        return facts, notes

    def format_notes(self) -> list[str]:
        """Return what was recognised, converted and dropped."""
        notes = [
            f"Read {names[0] if len(names) == 1 else f'{len(names):,} files'} as {layout}."
            for layout, names in self._layouts.items()
        ]
        notes += self._log.format_notes()
        if self._log.sheet:
            total = format_count(len(self._origins), "sample")
            notes.append(f"The sample sheet named {len(self.map_sample_ids()):,} of {total}.")
        counts = [(message, count) for message, count in self.tally.items() if count]
        return notes + [text.replace("{n}", f"{count:,}").replace("{s}", "s" * (count != 1)) for text, count in counts]

    def _read_group(self, sources: Sources, progress: Progress | None, *, is_normal: bool) -> Iterator[Measurements]:
        read_count, options = 0, self.options
        with expand_sources(sources) as files:
            reader = FileSetReader(
                files,
                self._log,
                columns=options.columns,
                position_unit=options.position_unit,
                prefer_bins=self._prefer_bins,
            )
            for data in reader.read_profiles(progress):
                self._normalise_chromosomes(data)
                convert_values(data, options.scale, self.karyotype, gaps=options.gaps)
                self._register_samples(data, is_normal)
                read_count += 1
                yield data
        if not read_count:
            skipped = " ".join(self._log.format_notes())
            raise self._log.last_error or InputError(f"{format_sources(sources)} holds no copy-number file. {skipped}")

    def _normalise_chromosomes(self, data: Measurements) -> None:
        """Spell the chromosomes as the genome does, and validate the file's positions against it."""
        if unseen := [chrom for chrom in data.chroms if chrom not in self._chrom_names]:
            self._chrom_names |= zip(unseen, normalise_names(pd.Series(unseen), self.options.genome), strict=True)
        data.chroms = [self._chrom_names[chrom] for chrom in data.chroms]
        ends = np.zeros(len(data.chroms), np.int64)
        np.maximum.at(ends, data.rows["chrom"], data.rows["end"])
        last = {chrom: end for end, chrom in sorted(zip(ends.tolist(), data.chroms, strict=True)) if end}
        lengths, is_checked = self.karyotype.lengths, self.options.genome is not None and self.options.build_check
        if last and (last.keys().isdisjoint(lengths) or (is_checked and find_overhangs(last, self.karyotype))):
            resolve_genome(_build_position_frame(last), self.karyotype, source=data.source)
        data.filter_rows(data.select_chromosomes(lengths), "Left out {n} row{s} on contigs that the genome lacks.")
        last = {chrom: end for chrom, end in last.items() if chrom in lengths}
        if len(last) >= 15 and all(end < lengths[chrom] / 200 for chrom, end in last.items()):
            pairs = np.array([(end, lengths[chrom]) for chrom, end in last.items()]).T
            if np.ptp(pairs, axis=1).all() and np.corrcoef(pairs)[0, 1] > 0.8:
                raise InputError(
                    f"{data.source}: no position is above {max(last.values()):,}, so they are not in bases. "
                    'Give `position_unit="kb"` or mb.'
                )
        earlier = self._last_positions.get(data.source, {})  # The sheets of a workbook share its name.
        self._last_positions[data.source] = {
            chrom: max(last.get(chrom, 0), earlier.get(chrom, 0)) for chrom in last | earlier
        }

    def _register_samples(self, data: Measurements, is_normal: bool) -> None:
        """Record a file's samples. An id that two files use for different profiles is an error."""
        if self._origins and data.is_focal != self.is_focal:
            raise InputError(f"{self.source}: focal segments from `baseline()` cannot be mixed with other files.")
        origin = _Origin(data.source, data.is_probes or data.named_by_file, is_normal)
        defaults = {"source": PurePosixPath(data.source).name, "scale": data.scale or "log2"}
        shared: dict[str, float | str] = {"absolute": data.scale == "copies", "calls_only": data.calls_only}
        shared["needs_diploid_level"] = data.needs_diploid_level
        if is_normal or self.options.all_tumours:
            shared["role"] = "normal" if is_normal else "tumour"
        for sample in data.samples:
            other = self._origins.get(sample)
            if other and (
                origin.exclusive
                or other.exclusive
                or is_normal != other.is_normal
                or self.facts[sample]["absolute"] != shared["absolute"]
            ):
                raise InputError(f"Sample {sample} is in both {other.source} and {data.source}. Rename or remove one.")
            self._origins[sample] = origin
            self.facts[sample] = {**defaults, **data.facts.get(sample, {}), **shared, **self.facts.get(sample, {})}
        if len(self._origins) > limits.MAX_SAMPLES:
            raise InputError(
                f"{data.source} brings the cohort to over {limits.MAX_SAMPLES:,} samples, which is the limit. "
                "Check that the sample column holds samples."
            )
        self.is_focal = data.is_focal
        self.states_sex &= data.states_sex
        self._layouts[data.layout].append(defaults["source"])
        self.tally.update(data.tally)


def _build_position_frame(last_positions: Mapping[str, int]) -> pd.DataFrame:
    return pd.DataFrame({"chrom": list(last_positions), "end": list(last_positions.values())})
