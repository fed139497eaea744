"""Parsing of sample ids, and matching of ids that were shortened or altered."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from unicodedata import normalize

_TCGA = re.compile(
    r"(TCGA[-._][0-9A-Z]{2}[-._][0-9A-Z]{4})(?:[-._](\d\d)(?:([A-Z])(?:[-._](\d\d))?|(?!\d))|(?![0-9A-Z]))", re.I
)
_MSK = re.compile(r"((?:GENIE[-._]MSK[-._])?P[-._]\d{7})(?:[-._]([TN])(\d\d)(?!\d)|(?![0-9A-Z]))", re.I)

PAIRED_ID_PATTERN = re.compile(r"(.+)[-_. ](?:(t|tumou?r)|n|normal)", re.I)


@dataclass(frozen=True)
class IdMatches:
    """The outcome of ``match_ids``.

    Attributes
    ----------
    pairs
        The other table's id for each sample that has one. Samples of one patient may share it.
    rules
        How many samples each rule matched.
    unmatched, ambiguous
        Samples with no candidate, and samples with several. Neither is in ``pairs``.
    """

    pairs: dict[str, str]
    rules: dict[str, int]
    unmatched: list[str]
    ambiguous: list[str]

    def describe_matches(self, other: str) -> str:
        """A sentence on what matched; ``other`` names the table."""
        total = len(self.pairs) + len(self.unmatched) + len(self.ambiguous)
        rules = ", ".join(f"{count:,} by {rule}" for rule, count in self.rules.items())
        text = f"Matched {len(self.pairs):,} of {total:,} samples to {other}" + (f" ({rules})." if rules else ".")
        if self.unmatched:
            text += f" Not found: {format_ids(self.unmatched)}."
        if self.ambiguous:
            text += f" Left unmatched because several ids fit: {format_ids(self.ambiguous)}."
        return text


def format_ids(ids: Iterable[str], limit: int = 5) -> str:
    """The first few ids, for a message."""
    names = list(ids)
    return ", ".join(names[:limit]) + (f" and {len(names) - limit:,} more" if len(names) > limit else "")


def format_percentage(fraction: float) -> str:
    """A whole percentage; ``<1%`` where rounding would make a frequency above 0 read as 0."""
    return "<1%" if 0 < fraction <= 0.005 else f"{fraction:.0%}"


def format_count(count: int, noun: str) -> str:
    """``1 sample``, ``1,200 samples``."""
    return f"{count:,} {noun}{'s' * int(count != 1)}"


def parse_patient_id(sample: str) -> str:
    """The patient in a TCGA barcode or an MSK-IMPACT id, with hyphens. Any other id is its own patient."""
    match = _TCGA.match(sample) or _MSK.match(sample)
    return re.sub("[._]", "-", match[1]).upper() if match else sample


def parse_sample_type(sample: str) -> int | None:
    """TCGA's type code: 1 to 9 tumours, 10 to 19 normals, 20 to 29 controls. MSK's T counts as 1 and N as 10."""
    if (match := _TCGA.match(sample)) and match[2]:
        return int(match[2])
    if (match := _MSK.match(sample)) and match[2]:
        return 1 if match[2].upper() == "T" else 10
    return None


def is_normal(sample: str) -> bool:
    """Whether the id marks normal tissue or a control."""
    return 10 <= (parse_sample_type(sample) or 0) < 30


def match_ids(samples: Iterable[str], others: Iterable[str]) -> IdMatches:
    """Find each sample among another table's ids, by the strictest rule that gives any candidate.

    The rules: the same id; the same but for what R and spreadsheets change; the same TCGA or MSK sample; the same
    patient, where one of the two ids names only the patient. A loose match counts only if it is unique, and a
    tumour never matches a normal's id.
    """
    remaining, candidates = list(dict.fromkeys(samples)), list(dict.fromkeys(others))
    exact = set(candidates) & set(remaining)
    pairs = {sample: sample for sample in remaining if sample in exact}
    rules, ambiguous = {"exact id": len(pairs)}, []
    remaining = [sample for sample in remaining if sample not in exact]
    for rule, key, other_key, shared in _RULES:
        index, groups = _build_index(candidates, other_key), _build_index(remaining, key)
        for value, group in groups.items():
            hits = [other for other in index.get(value, []) if shared or other not in exact]
            if len(hits) == 1 and (shared or len(group) == 1):
                pairs |= dict.fromkeys(group, hits[0])
                rules[rule] = rules.get(rule, 0) + len(group)
            elif hits:
                ambiguous += group
        resolved = pairs.keys() | set(ambiguous)
        remaining = [sample for sample in remaining if sample not in resolved]
    return IdMatches(pairs, {rule: count for rule, count in rules.items() if count}, remaining, sorted(ambiguous))


def _build_index(ids: list[str], key: Callable[[str], str | None]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for name in ids:
        if value := key(name):
            index[value].append(name)
    return index


def _normalise_id(name: str) -> str:
    """Undo R's ``make.names``, and a spreadsheet's reading of 002 as 2."""
    key = re.sub(r"^x(?=[\d.])", "", re.sub(r"[\W_]", ".", normalize("NFC", name).strip().casefold()))
    return key.lstrip("0") or key if key.isdigit() else key


def _make_barcode_key(depth: int, *, exactly: bool = False) -> Callable[[str], str | None]:
    """A key of a barcode's first parts: patient, sample type, vial, portion. ``exactly`` allows no further parts."""

    def make_key(name: str) -> str | None:
        match = _TCGA.match(name) or _MSK.match(name)
        parts = [part.upper() for part in match.groups()[1:] if part] if match else []
        if match and match.re is _MSK:
            parts = ["".join(parts)] if parts else []
        if not match or len(parts) < depth or (exactly and len(parts) > depth):
            return None
        return "-".join([parse_patient_id(name), *parts[:depth]])

    return make_key


def _parse_tumour_patient(name: str) -> str | None:
    return None if is_normal(name) else _make_barcode_key(0)(name)


def _parse_pair_stem(name: str) -> str | None:
    return _normalise_id(match[1]) if (match := PAIRED_ID_PATTERN.fullmatch(name)) else None


# A rule's name, the key of a sample, the key of the other table's id, and whether samples may share one id.
_RULES: list[tuple[str, Callable[[str], str | None], Callable[[str], str | None], bool]] = [
    ("altered id", _normalise_id, _normalise_id, False),
    ("aliquot", _make_barcode_key(3), _make_barcode_key(3), True),
    ("sample", _make_barcode_key(2), _make_barcode_key(2), True),
    ("sample", _make_barcode_key(1), _make_barcode_key(1), True),
    ("patient", _make_barcode_key(0), _make_barcode_key(0, exactly=True), True),
    ("patient", _make_barcode_key(0, exactly=True), _parse_tumour_patient, True),
    ("patient", _parse_pair_stem, _normalise_id, True),
]
