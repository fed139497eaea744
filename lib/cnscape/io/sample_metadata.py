"""The facts of a cohort's samples under their final ids, with the id map and the subset applied."""

import pandas as pd

from cnscape.errors import InputError
from cnscape.io.copy_number.reader import ProfileReader
from cnscape.io.patients.clinical import read_clinical
from cnscape.io.patients.id_map import IdMap, read_id_map
from cnscape.io.patients.subset import select_subset
from cnscape.profiles.ids import parse_patient_id
from cnscape.profiles.sample_selection import OUTSIDE_SUBSET, complete_facts, parse_sample_ids, rank_sample


def resolve_samples(reader: ProfileReader) -> tuple[pd.DataFrame, dict[str, str], list[str]]:
    """The facts of the samples that ``reader`` has read, the new id of each id in the files, and notes."""
    options, sheet_ids = reader.options, reader.map_sample_ids()
    if bool(options.subset) == (options.clinical is None):
        raise InputError("`subset` selects samples by a column of `clinical`. Give both or neither.")
    ids = {sample: sheet_ids.get(sample, sample) for sample in reader.facts}
    id_map = read_id_map(options.id_map, ids.values()) if options.id_map else None
    names = id_map.get_names() if id_map else {}
    facts, notes = reader.collect_facts(names)
    facts = complete_facts(facts)
    renamed, new_ids = _apply_id_map(facts, id_map) if id_map and names else (facts, {})
    notes += [id_map.note] if id_map else []
    if options.clinical is not None:
        is_tumour = (renamed["role"].fillna(parse_sample_ids(renamed.index)["role"]) == "tumour").to_numpy()
        clinical = read_clinical(options.clinical, facts.index[is_tumour], id_map=options.id_map)
        selected, note = select_subset(facts.index[is_tumour], options.subset, [clinical])
        renamed.loc[is_tumour & ~facts.index.isin(selected), "reason"] = OUTSIDE_SUBSET
        notes += [*clinical.notes, note]
    return renamed, {old: new_ids.get(name, name) for old, name in ids.items()}, notes


def _apply_id_map(facts: pd.DataFrame, id_map: IdMap) -> tuple[pd.DataFrame, dict[str, str]]:
    """Rename samples, keeping the roles and pairs that their old ids gave.

    Of samples that map to one id, the preferred tumour takes it, and the others append their own.
    """
    names, parsed = id_map.get_names(), parse_sample_ids(facts.index)
    roles = facts["role"].fillna(parsed["role"].where(parsed["role"] == "normal"))
    is_normal, old_patients = (roles == "normal").to_dict(), facts["patient"].fillna(parsed["patient"])
    taken, new_ids = set(facts.index) - set(names), {}
    for sample in sorted(names, key=lambda name: (is_normal[name], rank_sample(name))):
        new_ids[sample] = f"{names[sample]} {sample}" if names[sample] in taken else names[sample]
        taken.add(new_ids[sample])
    patients = pd.Series(id_map.get_patients(), dtype="str").map(parse_patient_id).reindex(facts.index)
    patients = patients.groupby(old_patients).transform("first").fillna(facts["patient"])
    return facts.assign(role=roles, patient=patients).rename(index=new_ids), new_ids
