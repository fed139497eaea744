"""Exported files, read by their own readers where those can be installed, else by the rules in the readers' source."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from cnscape.api.export import export_results
from cnscape.api.output import write_results
from cnscape.api.stored_run import read_run
from cnscape.io.export.gct import write_gct
from cnscape.io.export.spreadsheet import write_workbook
from cnscape.results.metadata import SampleMetadata

SPECIAL_NAME = '=2+3 "é$"'
# The steps by which maftools joins the peaks of all_lesions to those of amp_genes and del_genes.
FREAD = """
library(data.table); setwd(commandArgs(TRUE))
trim <- function(x) { stopifnot(names(x)[ncol(x)] == paste0("V", ncol(x))); x[, -ncol(x), with = FALSE] }
lesions <- trim(fread("all_lesions.conf_75.txt", header = TRUE))
lesions <- lesions[!grepl("CN values", lesions[[1]])]
ids <- paste(substr(lesions[[1]], 1, 3), lesions[[2]], sub("[(].*", "", lesions[[3]]))
for (kind in c("Amp", "Del")) {
  genes <- trim(fread(paste0(tolower(kind), "_genes.conf_75.txt"), header = TRUE))
  for (at in 2:ncol(genes)) {
    row <- match(paste(kind, names(genes)[at], genes[[at]][3]), ids)
    writeLines(paste(genes[[at]][4], sum(unlist(lesions[row, 10:ncol(lesions)]) %in% 1:2)))
  }
}
stopifnot(ncol(fread("scores.gistic")) == 8, is.numeric(lesions[[6]]))
"""


def read_tsv(path, **options):
    return pd.read_csv(path, sep="\t", quoting=3, **options)


@pytest.fixture(scope="module")
def run(cnscape, test_data, tmp_path_factory):
    directory = tmp_path_factory.mktemp("export")
    (directory / "cohort.seg").write_text((test_data / "cohort.seg").read_text().replace("SIM-001-T", SPECIAL_NAME))
    cnscape(
        "run", directory / "cohort.seg", "--normals", test_data / "normals.seg", "--no-report", "-o", directory / "run"
    )
    return directory / "run"


@pytest.fixture(scope="module")
def out(cnscape, run, test_data):
    formats = "gistic2", "cbioportal", "gct", "bed", "xlsx"
    cnscape("export", run, "--format", *formats, "--groups", test_data / "groups.tsv", "-o", run.parent / "out")
    return run.parent / "out"


@pytest.fixture(scope="module")
def somatic(run):
    regions = read_tsv(run / "regions.tsv", dtype={"chrom": str})
    assert (regions["class"] == "germline").any()
    regions = regions[regions["class"] == "somatic"].sort_values("direction", kind="stable")
    return regions.assign(leader=regions["genes"].str.split(",").str[0])


def test_lesions_hold_the_somatic_regions_with_their_calls_and_copy_changes(run, out, somatic):
    lesions = read_tsv(out / "all_lesions.conf_75.txt").iloc[:, :-1]
    is_change = lesions["Amplitude Threshold"] == "Actual Copy Change Given"
    limits = lesions.loc[~is_change, "Wide Peak Limits"].str.extract(r"^chr(\w+):(\d+)-(\d+)\(probes \d+:\d+\)$")
    assert limits.to_numpy().tolist() == somatic[["chrom", "start", "end"]].astype(str).to_numpy().tolist()
    calls = read_tsv(run / "calls.tsv", index_col=0).loc[somatic["region"]]
    np.testing.assert_array_equal(lesions.loc[~is_change, calls.columns], calls.abs())
    changes = lesions.loc[is_change, calls.columns].to_numpy()
    assert (changes[calls == 2] >= 2).all()  # A high gain is at least four copies.
    assert (changes[calls == -1] < 0).all()


def test_data_table_joins_peaks_to_genes_and_carriers_as_maftools_does(out, somatic):
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", "library(data.table)"]).returncode:
        pytest.skip("R with data.table is not installed")
    process = subprocess.run(["Rscript", "-", out], input=FREAD, capture_output=True, text=True, check=True)
    assert process.stdout.splitlines() == [f"{row.leader} {row.n_carriers}" for row in somatic.itertuples()]


def test_scores_give_the_frequency_and_amplitude_that_the_segments_do(run, out):
    scores, segments = read_tsv(out / "scores.gistic"), read_tsv(run / "cohort.seg")
    top = scores[scores["Type"] == "Amp"].nlargest(1, "G-score").iloc[0]
    assert top["Chromosome"] in (7, 8)
    assert top["-log10(q-value)"] > 3
    middle = (top["Start"] + top["End"]) // 2
    overlapping = segments[(segments["chrom"] == top["Chromosome"]) & ~segments["ID"].str.endswith("-N")]
    overlapping = overlapping[(overlapping["loc.start"] <= middle) & (middle <= overlapping["loc.end"])]
    gained = overlapping["seg.mean"] >= 0.2
    assert top["frequency"] == pytest.approx(gained.mean(), abs=1e-6)
    assert top["average amplitude"] == pytest.approx(overlapping["seg.mean"][gained].mean(), abs=1e-5)


def test_gene_and_arm_tables_are_in_copies_gained(run, out):
    genes = read_tsv(out / "all_data_by_genes.txt", index_col=0)
    assert genes.loc["EGFR", "Cytoband"] == "7p11.2"
    np.testing.assert_allclose(genes.iloc[:, 2:], 2 * 2 ** read_tsv(run / "cnar.tsv", index_col=0) - 2, atol=6e-4)
    thresholded = read_tsv(out / "all_thresholded.by_genes.txt", index_col=0).iloc[:, 2:]
    np.testing.assert_array_equal(thresholded, read_tsv(run / "gene_calls.tsv", index_col=0))
    arms = read_tsv(out / "broad_significance_results.txt", index_col=0)
    assert len(arms) == 39
    assert arms.loc["20q", "Amp q-value"] < 0.01
    gained = read_tsv(out / "broad_values_by_arm.txt", index_col=0).loc["20q"] > 0.297
    assert gained.mean() == pytest.approx(arms.loc["20q", "Amp frequency"], abs=0.02)


def test_the_study_meets_the_rules_of_cbioportals_validator(out):
    metas = {
        path.stem: dict(line.split(": ", 1) for line in path.read_text().splitlines()) for path in out.glob("meta_*")
    }
    assert {meta["cancer_study_identifier"] for meta in metas.values()} == {"cnscape_study"}
    assert metas.pop("meta_study").keys() >= {"type_of_cancer", "name", "description"}
    files = {
        (meta["genetic_alteration_type"], meta["datatype"]): out / meta["data_filename"] for meta in metas.values()
    }
    samples = read_tsv(files["CLINICAL", "SAMPLE_ATTRIBUTES"], skiprows=4)
    assert all(re.fullmatch(r"[A-Za-z0-9._-]+", name) for name in [*samples["SAMPLE_ID"], *samples["PATIENT_ID"]])
    assert SPECIAL_NAME in samples["ORIGINAL_SAMPLE_NAME"].tolist()
    calls = read_tsv(
        files["COPY_NUMBER_ALTERATION", "DISCRETE"], index_col="Hugo_Symbol", dtype=str, keep_default_na=False
    )
    assert calls.index.is_unique
    assert set(calls.to_numpy().ravel()) <= {"-2", "-1", "0", "1", "2", "NA"}
    segments = read_tsv(files["COPY_NUMBER_ALTERATION", "SEG"])
    assert list(segments) == ["ID", "chrom", "loc.start", "loc.end", "num.mark", "seg.mean"]
    assert segments["num.mark"].dtype == int
    listed = (out / "case_lists/cases_cna.txt").read_text().split("case_list_ids: ")[1].split()
    assert set(segments["ID"]) == set(calls) == set(listed) == set(samples["SAMPLE_ID"])
    peaks = read_tsv(files["GISTIC_GENES_DEL", "Q-VALUE"])
    assert set(peaks["amp"]) == {0}
    assert peaks.loc[peaks["genes_in_region"].str.contains("PTEN"), "cytoband"].item() == "10q23.31"


def test_gseapy_reads_the_classes_in_the_order_of_the_matrix(run, out, test_data):
    from gseapy.parser import gsea_cls_parser

    *names, classes = gsea_cls_parser(str(out / "groups.cls"))
    matrix = read_tsv(out / "matrix.gct", skiprows=2, index_col="NAME").drop(columns="Description")
    groups = read_tsv(test_data / "groups.tsv", index_col=0)["group"]
    assert names == ["A", "B"]
    assert classes == groups[matrix.columns].tolist()
    assert (out / "matrix.gct").read_text().splitlines()[1] == f"{len(matrix)}\t59"
    np.testing.assert_array_equal(matrix, read_tsv(run / "cnar.tsv", index_col=0).loc[matrix.index, matrix.columns])


def test_gct_states_its_version_and_size_and_keeps_missing_values(tmp_path):
    write_gct(pd.DataFrame({"NAT": [np.nan], "b": [1.0], "c": [np.nan]}, ["NAT1"]), tmp_path / "a.gct")
    assert (tmp_path / "a.gct").read_text() == "#1.2\n1\t3\nNAME\tDescription\tNAT\tb\tc\nNAT1\tna\tNA\t1.0000\tNA\n"


def test_bedtools_finds_the_highest_score_inside_a_region(out, somatic):
    if not shutil.which("bedtools"):
        pytest.skip("bedtools is not installed")
    arguments = [
        "bedtools",
        "map",
        "-a",
        out / "regions.bed",
        "-b",
        out / "gain_score.bedgraph",
        "-c",
        "4",
        "-o",
        "max",
    ]
    rows = [line.split("\t") for line in subprocess.check_output(arguments, text=True).splitlines()]
    best, first = max(rows, key=lambda row: float(row[-1].strip(".") or 0)), somatic.iloc[0]
    assert best[:4] == [f"chr{first['chrom']}", str(first["start"] - 1), str(first["end"]), f"gain_1|{first['leader']}"]
    assert float(best[-1]) == read_tsv(out / "gain_score.bedgraph", skiprows=1, header=None)[3].max()
    assert len(rows) == len(somatic)


def test_names_stay_text_in_the_workbook(run, out):
    book = load_workbook(out / "results.xlsx", read_only=True)
    for cell in (book["calls"]["B1"], book["samples"]["A2"]):
        assert (cell.value, cell.data_type) == (SPECIAL_NAME, "s")
    assert [row[2] for row in book["regions"].values][1:] == read_tsv(run / "regions.tsv")["start"].tolist()


def test_the_command_writes_what_its_function_gives_and_no_directory_path(run, out, test_data, tmp_path):
    metadata = SampleMetadata(groups=str(test_data / "groups.tsv"))
    write_results(export_results(str(run), format=["bed", "gct"], metadata=metadata), tmp_path)
    for name in ("regions.bed", "tumours.seg", "matrix.gct", "groups.cls"):
        assert (tmp_path / name).read_bytes() == (out / name).read_bytes()
    for path in [tmp_path / "summary.json", *filter(Path.is_file, out.rglob("*"))]:
        assert not any(bytes(directory) in path.read_bytes() for directory in (run.parent, test_data))


@pytest.mark.parametrize("name", ["bed", "xlsx"])
def test_calls_of_another_run_are_refused(refusal, run, tmp_path, name):
    shutil.copytree(run, tmp_path / "run")
    calls = read_tsv(run / "calls.tsv")
    calls.assign(region=np.roll(calls["region"], 1)).to_csv(
        tmp_path / "run/calls.tsv", sep="\t", index=False, quoting=3
    )
    assert "do not belong together" in refusal("export", tmp_path / "run", "--format", name, "-o", tmp_path / "out")


def test_the_workbook_holds_the_gene_calls_with_empty_cells_where_unmeasured(run, out):
    sheet = load_workbook(out / "results.xlsx", read_only=True)["gene_calls"]
    header, *rows = sheet.iter_rows(max_row=60, values_only=True)
    expected = read_tsv(run / "gene_calls.tsv", nrows=59)
    assert list(header) == list(expected)
    assert [row[0] for row in rows] == expected["gene"].tolist()
    np.testing.assert_array_equal(np.array([row[1:] for row in rows], float), expected.iloc[:, 1:])


def test_every_kind_of_value_survives_the_workbook(tmp_path):
    table = pd.DataFrame(
        {"text": ["002", " a<&>\x01", None], "flag": [True, False, True], "q": [1e-300, np.inf, np.nan]}
    ).assign(count=pd.array([1, None, 3], "Int64"))
    write_workbook({"a:b": table, "empty": table[:0]}, tmp_path / "a.xlsx")
    book = load_workbook(tmp_path / "a.xlsx")
    assert list(book["a_b"].values)[1:] == [
        ("002", "yes", 1e-300, 1),
        (" a<&>\ufffd", "no", "inf", None),
        (None, "yes", None, 3),
    ]
    assert list(book["empty"].values) == [tuple(table)]


def test_formulas_and_error_codes_stay_text_in_the_workbook(tmp_path):
    write_workbook({"a": pd.DataFrame({"=1+1": ["=2+3", "#N/A"]})}, tmp_path / "a.xlsx")
    cells = [(cell.value, cell.data_type) for cell in load_workbook(tmp_path / "a.xlsx")["a"]["A"]]
    assert cells == [("=1+1", "s"), ("=2+3", "s"), ("#N/A", "s")]


@pytest.mark.parametrize("max_bytes", [500, 2_500])  # In the workbook's first parts, and in a sheet.
def test_a_full_disk_gives_one_message_and_no_output(test_data, tmp_path, max_bytes):
    script = "import resource, sys; from cnscape.cli.main import main; sys.dont_write_bytecode = True; "
    script += f"resource.setrlimit(resource.RLIMIT_FSIZE, ({max_bytes}, {max_bytes})); sys.exit(main())"
    arguments = "export", test_data / "clinical_run", "--format", "xlsx", "-o", tmp_path / "out"
    process = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert process.returncode == 1
    assert process.stderr.splitlines()[-1] == "Error: File too large."
    assert "Traceback" not in process.stderr
    assert not list(tmp_path.iterdir())


def test_uncertain_regions_are_kept_and_an_empty_direction_still_has_a_column(run, tmp_path):
    stored = read_run(run)
    classes = np.where(stored.regions["direction"] == "gain", "uncertain", "germline")
    write_results(
        export_results(replace(stored, regions=stored.regions.assign(**{"class": classes})), format="gistic2"), tmp_path
    )
    assert len(read_tsv(tmp_path / "all_lesions.conf_75.txt")) == 2 * (classes == "uncertain").sum()
    # maftools drops the last column, and then needs one besides the labels.
    assert read_tsv(tmp_path / "del_genes.conf_75.txt").shape == (4, 3)


def test_flagged_regions_are_exported_on_request(cnscape, run, tmp_path):
    cnscape("export", run, "--format", "bed", "--all-regions", "-o", tmp_path)
    assert "UGT2B17|germline" in (tmp_path / "regions.bed").read_text()


def test_a_result_with_no_region_gives_headers_only(cnscape, run, tmp_path):
    shutil.copytree(run, tmp_path / "run")
    for name in ("regions.tsv", "calls.tsv"):
        (tmp_path / "run" / name).write_text((run / name).read_text().splitlines(keepends=True)[0])
    cnscape("export", tmp_path / "run", "--format", "gistic2", "cbioportal", "bed", "-o", tmp_path / "out")
    assert read_tsv(tmp_path / "out/all_lesions.conf_75.txt").shape == (0, 9 + 60 + 1)
    assert not list(tmp_path.glob("out/*gistic_genes*"))


def test_export_never_writes_into_its_source_or_from_the_wrong_one(refusal, run, out, tmp_path):
    assert "is an input" in refusal("export", run, "--format", "bed", "-o", run)
    assert "is a result of" in refusal("export", out, "--format", "bed", "-o", tmp_path)
    assert "only gct is made from one" in refusal("export", run / "cnar.tsv", "--format", "bed", "-o", tmp_path)
