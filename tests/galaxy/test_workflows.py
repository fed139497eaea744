import io
import json
import shutil

import pandas as pd
import pytest

from scripts.local_galaxy.export import convert_to_native, get_native_path
from scripts.local_galaxy.paths import PROJECT, list_workflows

pytestmark = pytest.mark.galaxy


@pytest.mark.parametrize("source", list_workflows(), ids=lambda path: path.parent.name)
def test_the_ga_file_is_current_and_its_form_opens(galaxy, history, source):
    assert json.loads(get_native_path(source).read_text()) == convert_to_native(galaxy, source), "Run `make workflows`."
    form = history.get_workflow_form(get_native_path(source))
    assert not form["has_upgrade_messages"]
    assert not form["step_version_changes"]


def test_the_published_workflow_gives_the_regions_of_the_command_on_258_glioblastomas(history, data, cnscape, tmp_path):
    cohort = data / "cohorts/gbm_tcga_agilent244a_hms_hg18.seg.gz"
    genes = data / "reference/hg18.refGene.txt.gz"
    variants = data / "reference/hg18.DGV_variation.v10.nov2010.txt.gz"
    files = {
        "Tumour segments": cohort,
        "Genes from your history": genes,
        "Inherited variants from your history": variants,
    }
    inputs = {label: history.upload_file(path, dbkey="hg18") for label, path in files.items()}
    outputs = history.run_workflow(PROJECT / "workflows/published-steps/published-steps.ga", inputs)

    named_as_in_galaxy = tmp_path / "known-cnv-dataset"  # The evidence column names its catalogue.
    named_as_in_galaxy.symlink_to(variants)
    references = ["--build", "hg18", "--genes", genes, "--known-cnv", named_as_in_galaxy]
    cnscape("run", cohort, "--method", "published", *references, "--no-report", "-o", tmp_path / "out")
    regions = history.read_text(outputs["Recurrent regions"])
    assert "EGFR" in regions
    assert regions.splitlines() == (tmp_path / "out/regions.tsv").read_text().splitlines()


def test_one_file_can_hold_the_tumours_and_their_normals(history, test_data, tmp_path):
    normals = (test_data / "normals.seg").read_text().partition("\n")[2]
    (tmp_path / "pairs.seg").write_text((test_data / "cohort.seg").read_text() + normals)
    inputs = {"Tumour segments": history.upload_file(tmp_path / "pairs.seg")}
    outputs = history.run_workflow(PROJECT / "workflows/tumours-with-normals/tumours-with-normals.ga", inputs)
    assert len(history.read_text(outputs["Tumours against normals"]).splitlines()) == 61
    assert "4q13.2" in history.read_text(outputs["Regions in normals"])
    assert history.get_details(outputs["Report"])["name"] == "Report (pairs.seg)"


def test_the_main_workflow_of_the_previous_release_still_runs(history, test_data):
    workflow = PROJECT / "tests/galaxy/workflows_0.1.0/recurrent-regions.ga"
    outputs = history.run_workflow(workflow, {"Tumour segments": history.upload_file(test_data / "cohort.seg")})
    assert "EGFR" in history.read_text(outputs["Recurrent regions"])


def test_a_callers_directory_as_a_collection_gives_each_tumour_once(history, test_data, tmp_path):
    shutil.unpack_archive(test_data / "galaxy_ascat.tar.gz", tmp_path)
    figure = shutil.copy(PROJECT / "docs/images/tutorial_upload.png", tmp_path / "T01.ASCATprofile.png")
    collection = history.upload_collection([*sorted(tmp_path.rglob("*.txt")), figure], "ascat")
    inputs = {"Caller's files": collection, "Genome build": "hg19"}
    outputs = history.run_workflow(PROJECT / "workflows/caller-files-to-report/caller-files-to-report.ga", inputs)
    samples = pd.read_csv(io.StringIO(history.read_text(outputs["Samples"])), sep="\t")
    assert samples[["sample", "purity"]].to_numpy().tolist() == [[f"T{n:02}", 0.7] for n in range(1, 11)]
    assert "EGFR" in history.read_text(outputs["Recurrent regions"])
    assert history.get_details(outputs["Scores"])["name"] == "Scores (ascat)"
    form = history.api.tools.build("cnscape_run", history_id=history.id)
    assert collection["id"] in [option["id"] for option in form["inputs"][0]["options"]["hdca"]]
