"""Reading a set of files by their roles, so that each sample is read once, with the facts that its caller wrote."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from cnscape.callbacks import Progress
from cnscape.errors import InputError
from cnscape.io.copy_number import gdc
from cnscape.io.copy_number.alleles import transfer_alleles
from cnscape.io.copy_number.callers import Role
from cnscape.io.copy_number.inputs import NamedFile
from cnscape.io.copy_number.layout import (
    MarkerFileError,
    NotCopyNumberError,
    find_layout,
    has_known_header,
    is_segment_layout,
    make_header_predicate,
)
from cnscape.io.copy_number.measurements import Facts, Measurements
from cnscape.io.copy_number.sample_facts import (
    ID_HEADINGS,
    merge_facts,
    parse_fact_table,
    read_caller_facts,
    read_fact_table,
)
from cnscape.io.copy_number.sample_keys import Entry, assign_keys, find_prefix
from cnscape.io.copy_number.table_reader import make_flat_profile, read_measurements, restore_single_row
from cnscape.io.copy_number.vcf_segments import classify_vcf, read_vcf
from cnscape.io.own_outputs import OtherOutputError, reject_other_outputs
from cnscape.io.tables.table import Table
from cnscape.io.tables.text import parse_table
from cnscape.io.tables.unpack import InputFile, NotTextError, read_bytes, read_raw_head
from cnscape.io.vcf import is_vcf
from cnscape.profiles.ids import format_count, format_ids

_SAMPLE_FACTS = ("purity", "ploidy", "sex", "diploid_log2")
_PLACEHOLDER_ID = re.compile(r"(?i)tumou?r|sample(\.1)?")
_MAX_LISTED_FILES = 50
_INTERVAL_ROW = re.compile(rb'[\t,; "]\d+[\t,; "]+\d{4,}[\t,; "]')
_OTHER_VIEW = "Skipped {} with another view of a sample that was read"
_NO_PROFILE = "Skipped {} without a copy-number profile"
_UNKNOWN_LAYOUT = "Warning: skipped {} with positions in an unknown layout (see `columns`)"
_UNRELATED = "Warning: skipped {} of no known caller, beside a caller's segments"
_EMPTY = "Warning: skipped {} that the caller left empty"
_INVALID_FACTS = "Warning: a purity, ploidy or sex is missing or invalid in {}"
_FACTS = "Took purity, ploidy or sex from {}"


@dataclass
class FileLog:
    """What the files gave besides profiles, and the names of the files that were not read as profiles, by reason."""

    sheet: dict[str, gdc.SheetEntry] = field(default_factory=dict)
    facts: Facts = field(default_factory=dict)
    names: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    last_error: InputError | None = None

    def add_file(self, reason: str, file: NamedFile) -> None:
        """Record ``file`` under ``reason``, a message with ``{}`` for the count of such files."""
        self.names[reason].append(PurePosixPath(file.name).name)

    def format_notes(self) -> list[str]:
        """Return a message for each reason."""
        return [
            f"{reason.format(format_count(len(names), 'file'))}: {format_ids(names, _MAX_LISTED_FILES)}."
            for reason, names in self.names.items()
        ]


class FileSetReader:
    """Yields the profiles in a list of files. Directories, archives and Galaxy collections all become such a list."""

    def __init__(
        self, files: list[NamedFile], log: FileLog, *, columns: Mapping[str, str], position_unit: str, prefer_bins: bool
    ) -> None:
        self.log, self.columns, self.position_unit = log, columns, position_unit
        self._entries, self._normals = assign_keys(files)
        self._preferred_kind = "bins" if prefer_bins else "segments"
        self._sources: dict[str, tuple[Role | None, str]] = {}  # The role and the layout of each sample's file.
        self._keys: dict[str, str] = {}  # The sample of each file that held one, by key.
        # Only a caller's raw output has several kinds of file for a sample; a user's selection has not.
        roles = Counter(entry.key for entry in self._entries if entry.role)
        self._is_raw_output = any(
            entry.role and (entry.role.kind == "unused" or roles[entry.key] > 1) for entry in self._entries
        )

    def read_profiles(self, progress: Progress | None = None) -> Iterator[Measurements]:
        """Yield the preferred view of each sample, then the profiles in files whose names have no role."""
        groups: dict[str, list[Entry]] = defaultdict(list)
        for entry in self._entries:
            groups[entry.key].append(entry)
        views = [entry for entry in self._entries if entry.is_view]
        is_gdc = any(entry.role and entry.role.caller.name == "GDC" for entry in views)
        handled = set(map(id, self._read_sample_sheets() if is_gdc else ()))
        views.sort(key=lambda entry: (entry.role and (entry.role.kind != self._preferred_kind, entry.role.rank)) or ())
        selected: dict[str, tuple[Role | None, int]] = {}  # The role and the sample count of each key's file.
        for entry in progress(views, "Reading") if progress and len(views) > 1 else views:
            key = row.sample if (row := self.log.sheet.get(entry.path.name)) else entry.key
            role, sample_count = selected.get(key, (entry.role, 0))
            if id(entry) in handled:
                continue
            if role != entry.role and (sample_count == 1 or (entry.role and entry.role.kind != self._preferred_kind)):
                self.log.add_file(_OTHER_VIEW, entry.file)
            elif data := self._read_view(entry):
                self._resolve_stated_id(data, entry, groups)
                selected.setdefault(key, (entry.role, len(data.samples)))
                handled |= set(map(id, self._add_companions(data, entry, groups[entry.key])))
                yield from self._drop_known_samples(data, entry)
        others = []
        for entry in (entry for entry in self._entries if not (entry.is_view or id(entry) in handled)):
            if entry.role and entry.role.kind == "unused":
                self.log.add_file(_NO_PROFILE, entry.file)
            else:
                others.append(replace(entry, role=None))
        yield from self._read_others(others, progress)

    def _read_sample_sheets(self) -> Iterator[Entry]:
        """Read and yield the GDC's sheets before the profiles: only they show which files are views of one sample."""
        for entry in (entry for entry in self._entries if not entry.role):
            is_sheet = gdc.SHEET_COLUMNS[0].encode() in read_raw_head(entry.file.path, 1_000)
            if is_sheet or entry.path.name.startswith("gdc_sample_sheet"):
                self._parse_profile(entry, read_bytes(entry.file.path, entry.file.name))
                yield entry

    def _read_view(self, entry: Entry) -> Measurements | None:
        content = read_bytes(entry.file.path, entry.file.name)
        if entry.role and len(content) < 10 and not content.strip(b'"x\r\n\xef\xbb\xbf'):
            if entry.role.suffix == entry.role.caller.may_be_empty:
                return make_flat_profile(entry.file.name, entry.key)
            if self._is_raw_output:
                self.log.add_file(_EMPTY, entry.file)
                return None
        return self._parse_profile(entry, content)

    def _resolve_stated_id(self, data: Measurements, entry: Entry, groups: Mapping[str, list[Entry]]) -> None:
        """Use the key as a file's only sample id if the stated one has a suffix, is generic or is another VCF's."""
        if len(data.samples) != 1 or (stated := data.samples[0]) == entry.key:
            return
        roles = [self._sources.get(stated, (None,))[0], *(other.role for other in groups.get(stated, []))]
        is_repeated = data.is_vcf and entry.role in roles
        data.tally["Warning: named {n} sample{s} after the file, as another VCF has the same sample id."] += is_repeated
        has_suffix = stated.startswith(entry.key) and entry.path.name.startswith(stated)
        if is_repeated or has_suffix or (_PLACEHOLDER_ID.fullmatch(stated) and len(groups) > 1):
            data.samples, data.facts = [entry.key], {entry.key: data.facts.get(stated, {})}

    def _add_companions(self, data: Measurements, entry: Entry, group: list[Entry]) -> Iterator[Entry]:
        """Add the facts and alleles in the same caller's other files for this sample, and yield these files."""
        if len(data.samples) != 1 or entry.role is None:
            return
        caller, sample, stated = entry.role.caller, data.samples[0], dict[str, float | str]()
        if caller.is_centred:
            stated["diploid_log2"] = 0.0
        for other in sorted(group, key=lambda other: other.role.rank if other.role else 0):
            role, file = other.role, other.file
            if role is None or role.caller != caller or role == entry.role:
                continue
            if role.kind == "facts":
                facts = read_caller_facts(read_bytes(file.path, file.name), file.name, role.row)
                stated = facts | stated
                self.log.add_file(_FACTS if {"purity", "ploidy"} <= stated.keys() else _INVALID_FACTS, file)
                yield other
            elif role.suffix == caller.alleles and not data.is_probes:
                if alleles := self._read_view(other):
                    transfer_alleles(alleles, data)
                    self.log.add_file("Took allele-specific copies from {}", file)
                yield other
        data.facts[sample] = data.facts.get(sample, {}) | stated

    def _read_others(self, entries: list[Entry], progress: Progress | None) -> Iterator[Measurements]:
        """Read the files without a role. A table that only resembles copy number is not read beside a caller's."""
        view_keys, keys = set(self._keys), {entry.key for entry in entries}
        # Such a table stays open until the files that it may be named after are read, so these are read together.
        groups: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            name = entry.path.name
            while prefix := find_prefix(name, keys):
                name = prefix
            groups["" if self._is_raw_output and not self._sources else name].append(entry)
        batches = list(groups.values())
        for batch in progress(batches, "Reading") if progress and len(batches) > 1 else batches:
            deferred = []
            for entry in batch:
                file = InputFile(entry.file.path, entry.file.name)
                try:
                    is_recognised, table = self._inspect_head(file) if len(self._entries) > 1 else (False, None)
                except InputError as error:
                    if isinstance(error, NotCopyNumberError | NotTextError) or not has_known_header(file.head):
                        self._skip_file(entry, file.head, error, is_complete=file.is_complete)
                        continue
                    is_recognised = False
                if not is_recognised:
                    deferred.append((entry, file))
                elif data := self._parse_profile(entry, file.read_bytes(), table if file.is_complete else None):
                    if len(data.samples) == 1 and self._is_raw_output and find_prefix(entry.path.name, view_keys):
                        self.log.add_file(_OTHER_VIEW, entry.file)
                    else:
                        yield from self._drop_known_samples(data, entry)
            yield from self._read_unrecognised(deferred)

    def _inspect_head(self, file: InputFile) -> tuple[bool, Table | None]:
        """Return whether the start of a file shows segments or a sample sheet, and its table unless it is a VCF."""
        if is_vcf(file.head):
            return classify_vcf(file.head, file.source), None
        table = self._parse_table(file.head, file.source)
        is_known = gdc.is_sample_sheet(table) or is_segment_layout(table, find_layout(table, self.columns))
        return is_known or bool(self.columns), table

    def _read_unrecognised(self, files: list[tuple[Entry, InputFile]]) -> Iterator[Measurements]:
        has_segments = bool(self._sources) and self._preferred_kind == "segments"
        for entry, file, is_named in [(entry, file, self._is_named_after_sample(entry)) for entry, file in files]:
            if is_named or (has_segments and self._is_raw_output):
                self.log.add_file(_NO_PROFILE if is_named and self._is_raw_output else _UNRELATED, entry.file)
            elif data := self._parse_profile(entry, file.read_bytes()):
                yield from self._drop_known_samples(data, entry)

    def _parse_table(self, content: bytes, source: str) -> Table:
        is_header = make_header_predicate(self.columns)
        return parse_table(restore_single_row(content), source, is_header=is_header, keep_marked_rows=True)

    def _parse_profile(self, entry: Entry, content: bytes, table: Table | None = None) -> Measurements | None:
        name = entry.file.name
        try:
            reject_other_outputs(content, "cohort", name=name)
            if is_vcf(content):
                return read_vcf(content, name, entry.key)
            table = self._parse_table(content, name) if table is None else table
            if not gdc.is_sample_sheet(table):
                return read_measurements(table, entry.key, columns=self.columns, position_unit=self.position_unit)
            self.log.sheet |= gdc.read_sample_sheet(table)
        except (NotCopyNumberError, NotTextError, OtherOutputError) as error:
            self._skip_file(entry, content, error, is_complete=True)
        return None

    def _skip_file(self, entry: Entry, head: bytes, error: InputError, *, is_complete: bool) -> None:
        """Use a table of samples for its facts, or log the file. A named file that may hold a profile is an error."""
        file, self.log.last_error = entry.file, error
        if is_complete and not entry.role and self._read_fact_table(entry, head):
            return
        rows = head[:5_000].replace(b"\0", b"")
        has_intervals = _INTERVAL_ROW.search(rows) and not isinstance(error, MarkerFileError)
        is_ancillary = not entry.role and self._is_named_after_sample(entry)
        is_unreadable = isinstance(error, NotTextError) or not head.strip()
        is_required = len(self._entries) == 1 or has_intervals or entry.role or is_unreadable
        if is_required and not (file.bundled or is_ancillary or self._is_raw_output):
            raise error
        self.log.add_file(_UNKNOWN_LAYOUT if (has_intervals or entry.role) and not is_ancillary else _NO_PROFILE, file)

    def _read_fact_table(self, entry: Entry, content: bytes) -> bool:
        """Keep the valid facts in a table of samples, or in one sample's summary. Return whether it is either."""
        try:
            table = parse_fact_table(content, entry.file.name, _SAMPLE_FACTS)
        except InputError:
            return False
        id_column = table.find_column(*ID_HEADINGS)
        ids = set(table.read_text(id_column or 0))
        key = find_prefix(entry.path.name, self._keys, r"[._](?!\d)")
        if key and len(table) <= 2 - (id_column is None) and (id_column is None or len(ids) == 1):
            facts = read_caller_facts(content, entry.file.name, 0)  # FACETS writes a row for each of two runs.
            merge_facts(self.log.facts, {min(ids) if id_column else self._keys[key]: facts})
            self.log.add_file(_FACTS if facts else _INVALID_FACTS if id_column else _NO_PROFILE, entry.file)
            return True
        # Rows that repeat their sample are segments, and a caller's other tables have rows of chromosomes or settings.
        is_ancillary = self._is_named_after_sample(entry) or (self._is_raw_output and ids.isdisjoint(self._sources))
        if len(table) > 2 * len(ids) or (id_column is None and is_ancillary):
            return False
        reason = _FACTS
        for name in _SAMPLE_FACTS:
            try:
                merge_facts(self.log.facts, read_fact_table(table, [name]))
            except InputError:
                reason = _INVALID_FACTS
        self.log.add_file(reason, entry.file)
        return True

    def _is_named_after_sample(self, entry: Entry) -> bool:
        return any(find_prefix(entry.path.name, samples) for samples in (self._keys, self._normals))

    def _drop_known_samples(self, data: Measurements, entry: Entry) -> Iterable[Measurements]:
        """Drop the samples that another kind of file has supplied. Files of one kind may share a sample."""
        known = [
            sample
            for sample in data.samples
            if (source := self._sources.get(sample))
            and source[0] != entry.role
            and ((source[0] and entry.role) or source[1] != data.layout)
        ]
        if known and len(known) == len(data.samples):
            self.log.add_file(_OTHER_VIEW, entry.file)
            return []
        data.drop_samples(known, "Left out {n} sample{s} from a second file, in favour of the caller's preferred one.")
        if len(data.samples) == 1 and (entry.role or data.is_vcf or not data.named_by_file):
            self._keys.setdefault(entry.key, data.samples[0])
        for sample in data.samples:
            self._sources.setdefault(sample, (entry.role, data.layout))
            if sample in self._normals:
                data.facts.setdefault(sample, {}).setdefault("role", "normal")
        return [data]
