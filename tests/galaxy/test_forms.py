"""What the forms offer and preselect, and what the history shows of a result."""

import io
import zipfile

import bioblend
import pandas as pd
import pytest

from scripts.local_galaxy.jobs import History
from scripts.local_galaxy.paths import list_wrappers

pytestmark = pytest.mark.galaxy


def get_data_fields(history, tool):
    """The data fields of a tool's form in ``history``, in every section and branch."""

    def iterate_fields(fields):
        for field in fields:
            if field.get("type") == "data":
                yield field
            yield from iterate_fields([*field.get("inputs", []), *field.get("cases", [])])

    return list(iterate_fields(history.api.tools.build(tool, history_id=history.id)["inputs"]))


@pytest.fixture(scope="module")
def finished_run(galaxy, test_data):
    """A history that holds a cohort without a build, and the outputs of `run` on it."""
    history = History(galaxy, "A finished run")
    inputs = {"cohort": history.upload_file(test_data / "cohort.seg"), "written|further": ["summary"]}
    return history, history.run_tool("cnscape_run", inputs)


def test_after_a_run_the_forms_preselect_the_gene_matrix_and_never_the_report_or_summary(finished_run):
    history, outputs = finished_run
    for wrapper in list_wrappers():
        for field in get_data_fields(history, wrapper.stem):
            selected = {item["id"] for item in (field["value"] or {}).get("values", [])}
            assert not selected & {outputs[name]["id"] for name in ("report", "report_pdf", "summary")}, wrapper.stem
            if field["name"] == "matrix":
                assert selected == {outputs["cnar"]["id"]}, wrapper.stem
            if field["name"] == "results":
                assert selected == {outputs["results"]["id"]}, wrapper.stem


@pytest.mark.parametrize(
    ("tool", "field"),
    [("run", "cohort"), ("survival", "clinical"), ("classify", "grouping|groups"), ("gsea", "gene_sets")],
)
def test_a_form_opens_with_an_error_where_it_preselects_the_gene_matrix_as_an_upload(finished_run, tool, field):
    history, _ = finished_run
    errors = history.api.tools.build(f"cnscape_{tool}", history_id=history.id)["errors"]
    assert "This is a gene matrix. Choose " in errors[field]


def test_the_report_in_place_of_the_results_is_refused_before_a_job(finished_run):
    history, outputs = finished_run
    with pytest.raises(bioblend.ConnectionError, match=r"This is an HTML report\. Choose the results directory"):
        history.run_tool("cnscape_oncoprint", {"run": outputs["report"]})


def test_outputs_have_the_inferred_build_and_their_column_names(finished_run):
    history, outputs = finished_run
    assert {history.get_details(output)["genome_build"] for output in outputs.values()} == {"hg19"}
    regions = history.get_details(outputs["regions"])
    assert regions["name"] == "cnscape run on dataset 1: regions"
    assert {"q", "prevalence"} <= set(regions["metadata_column_names"][:10])


def get_regions_name(history, inputs):
    """Submit a job of `run`, cancel it, and return the name of its regions."""
    response = history.api.tools.run_tool(history.id, "cnscape_run", inputs)
    history.api.jobs.cancel_job(response["jobs"][0]["id"])
    return next(output["name"] for output in response["outputs"] if output["output_name"] == "regions")


def test_the_names_of_outputs_list_the_changed_settings(history, test_data):
    cohort = history.upload_file(test_data / "galaxy_small.seg")
    many = {"reading|columns": "sample=ID,chrom=chrom,start=loc.start,end=loc.end,value=seg.mean", "build": "hg19"}
    settings = [
        {"method|max_q": 0.05},
        {"method|max_q": 0.2, "reading|keep_duplicates": True, "reading|subsets_0|subset": "site=$lung"},
        many | {"advanced|seed": 1},
        many | {"advanced|seed": 2},
    ]
    names = [get_regions_name(history, {"cohort": cohort} | inputs) for inputs in settings]
    assert names[:2] == [
        "cnscape run (max q 0.05) on dataset 1: regions",
        "cnscape run (max q 0.2, keep duplicates, subset site=$lung) on dataset 1: regions",
    ]
    assert names[2] != names[3]
    assert all(name.endswith(") on dataset 1: regions") and len(name) < 120 for name in names)


def test_the_results_directory_shows_its_contents(finished_run):
    history, outputs = finished_run
    address = f"{history.api.url}/datasets/{outputs['results']['id']}/display"
    assert "regions.tsv" in history.api.make_get_request(address, params={"preview": True}).text
    download = history.api.make_get_request(address, params={"to_ext": "html"})
    assert "regions.tsv" in zipfile.ZipFile(io.BytesIO(download.content)).namelist()


def test_the_regions_in_place_of_the_calls_are_named_in_the_history(finished_run, galaxy, test_data):
    history = History(galaxy, "A wrong input")
    inputs = {
        "grouping|matrix": finished_run[1]["regions"],
        "clinical": history.upload_file(test_data / "clinical.tsv"),
    }
    message = history.get_details(history.run_tool("cnscape_survival", inputs)["survival"])["misc_info"]
    assert 'dataset 1: regions" is a table of regions. Choose the region calls' in message


def test_files_that_galaxy_does_not_type_as_tables_are_offered_and_read(history, test_data, tmp_path):
    segments = pd.read_csv(test_data / "galaxy_small.seg", sep="\t")
    segments.assign(ID=segments["ID"] + "_sheet").to_excel(tmp_path / "workbook.xlsx", index=False)
    segments.assign(ID=segments["ID"] + "_utf16").to_csv(
        tmp_path / "utf16.txt", sep="\t", index=False, encoding="utf-16"
    )
    segments.assign(ID=segments["ID"] + "_é").to_csv(tmp_path / "windows.csv", index=False, encoding="cp1252")
    datasets = [
        history.upload_file(path) for path in (*sorted(tmp_path.iterdir()), test_data / "dialect_gdc_download.tar.gz")
    ]
    field = get_data_fields(history, "cnscape_import")[0]
    assert {option["id"] for option in field["options"]["hda"]} == {dataset["id"] for dataset in datasets}
    imported = history.run_tool("cnscape_import", {"cohort": {"values": datasets[:-1]}, "build": "hg19"})
    assert all(f"\nA_{suffix}\t" in history.read_text(imported["samples"]) for suffix in ("sheet", "utf16", "é"))
    assert "\ttumour\tyes\t" in history.read_text(
        history.run_tool("cnscape_import", {"cohort": datasets[-1], "build": "hg19"})["samples"]
    )
