"""A study directory for cBioPortal's importer, by the rules of its validator (``validateData.py``)."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from cnscape.errors import InputError
from cnscape.io.export.source import ExportSource, split_region_genes, write_labelled_matrix, write_lines
from cnscape.io.seg import build_seg_table
from cnscape.io.write import write_table
from cnscape.profiles.ids import format_ids
from cnscape.recurrence.tracks import EvidenceTrack

BUILDS = ("hg19", "hg38")
_COPY_NUMBER = "COPY_NUMBER_ALTERATION"


def check_study(source: ExportSource) -> Iterator[str]:
    """Yield notes on what cBioPortal cannot hold as it is."""
    originals = source.thresholds.index
    if len(renamed := originals[_sanitise_ids(originals.to_series()) != originals]):
        yield (
            f"cBioPortal allows only letters, digits and . _ - in ids, so other characters became _ in "
            f"{len(renamed):,} ({format_ids(renamed)}). data_clinical_sample.txt keeps the originals."
        )
    if source.genome.name not in BUILDS:
        yield f"cBioPortal takes positions on {' and '.join(BUILDS)} only, so segments and peaks are left out."


def write_study(source: ExportSource, directory: Path, *, study_id: str, cancer_type: str) -> None:
    """Write the study's data and meta files."""
    originals, patients = source.thresholds.index, source.run.cohort.samples.set_index("sample")["patient"]
    samples, patient_ids = _sanitise_ids(originals.to_series()), _sanitise_ids(patients[originals])

    def write_profile_meta(name: str, kind: str, datatype: str, *, suffix: str = "txt", **more: str) -> Path:
        """Write a meta file, and return the path of the data file that it names."""
        data = f"data_{name}.{suffix}"
        fields = {"genetic_alteration_type": kind, "datatype": datatype, **more, "data_filename": data}
        _write_meta(study_id, fields, directory / f"meta_{name}.txt")
        return directory / data

    study = {"type_of_cancer": cancer_type, "name": study_id, "description": "Copy number analysed with cnscape"}
    genome = {"reference_genome": source.genome.name} if source.genome.name in BUILDS else {}
    _write_meta(study_id, study | genome | {"add_global_case_list": "true"}, directory / "meta_study.txt")
    _write_samples(samples, patient_ids, write_profile_meta("clinical_sample", "CLINICAL", "SAMPLE_ATTRIBUTES"))
    _write_case_list(study_id, samples, directory / "case_lists")
    path = write_profile_meta(
        "cna", _COPY_NUMBER, "DISCRETE", stable_id="cna", show_profile_in_analysis_tab="true",
        profile_name="Copy-number calls", profile_description="-2 deep loss, -1 loss, 0 neutral, 1 gain, 2 high gain",
    )  # fmt: skip
    _write_genes(source.run.tables["gene_calls"], samples, path, decimals=0)
    path = write_profile_meta(
        "log2_cna", _COPY_NUMBER, "LOG2-VALUE", stable_id="log2CNA", show_profile_in_analysis_tab="false",
        profile_name="Log2 copy-number values", profile_description="Log2 ratio of each gene",
    )  # fmt: skip
    _write_genes(source.run.tables["cnar"], samples, path, decimals=4)
    if not genome:
        return
    build = source.genome.name
    path = write_profile_meta(
        f"cna_{build}", _COPY_NUMBER, "SEG", suffix="seg", reference_genome_id=build, description="Segments"
    )
    segments = source.run.called_segments.assign(sample=source.run.called_segments["sample"].map(samples))
    # The validator requires an integer num.mark.
    write_table(build_seg_table(segments).fillna({"num.mark": 0}), path, float_format=None)
    for direction, kind in (("gain", "amp"), ("loss", "del")):
        if isinstance(source.run.track, EvidenceTrack) and (source.run.regions["direction"] == direction).any():
            path = write_profile_meta(
                f"gistic_genes_{kind}", f"GISTIC_GENES_{kind.upper()}", "Q-VALUE", reference_genome_id=build
            )
            write_table(_build_peak_table(source, direction), path)


def _sanitise_ids(names: pd.Series) -> pd.Series:
    ids = names.map(lambda name: re.sub(r"[^A-Za-z0-9._-]", "_", name))
    colliding = names[names.groupby(ids).transform("nunique") > 1]
    if len(colliding):
        raise InputError(
            f"cBioPortal allows only letters, digits and . _ - in ids, and {format_ids(colliding)} differ only in "
            "other characters. Rename them in the cohort."
        )
    return ids


def _write_meta(study_id: str, fields: dict[str, str], path: Path) -> None:
    write_lines((f"{key}: {value}" for key, value in ({"cancer_study_identifier": study_id} | fields).items()), path)


def _write_samples(samples: pd.Series, patients: pd.Series, path: Path) -> None:
    names = "#Patient Identifier\tSample Identifier\tOriginal Sample Name"
    header = [names, names, "#STRING\tSTRING\tSTRING", "#1\t1\t1", "PATIENT_ID\tSAMPLE_ID\tORIGINAL_SAMPLE_NAME"]
    write_lines([*header, *map("\t".join, zip(patients, samples, samples.index, strict=True))], path)


def _write_case_list(study_id: str, samples: pd.Series, directory: Path) -> None:
    directory.mkdir()
    fields = {
        "stable_id": f"{study_id}_cna", "case_list_name": "Samples with copy number",
        "case_list_description": f"All {len(samples)} tumours with copy number",
        "case_list_category": "all_cases_with_cna_data", "case_list_ids": "\t".join(samples),
    }  # fmt: skip
    _write_meta(study_id, fields, directory / "cases_cna.txt")


def _write_genes(matrix: pd.DataFrame, samples: pd.Series, path: Path, *, decimals: int) -> None:
    write_labelled_matrix(matrix.rename(columns=samples), {"Hugo_Symbol": matrix.index}, path, decimals=decimals)


def _build_peak_table(source: ExportSource, direction: str) -> pd.DataFrame:
    is_selected = source.run.regions["direction"] == direction
    regions = source.run.regions[is_selected]
    inside = [[gene for gene in genes if not gene.startswith("[")] for genes in split_region_genes(regions)]
    return pd.DataFrame(
        {
            "chromosome": regions["chrom"], "peak_start": regions["start"], "peak_end": regions["end"],
            "genes_in_region": list(map(",".join, inside)), "amp": int(direction == "gain"),
            "cytoband": source.peaks.loc[is_selected, "band"], "q_value": regions["q"],
        }
    )  # fmt: skip
