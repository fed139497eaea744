"""A first visit, in a browser."""

import json
import zipfile
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from scripts.chromium import launch_chromium
from scripts.local_galaxy.browser_session import TIMEOUT_MS, BrowserSession
from scripts.local_galaxy.paths import PROJECT

pytestmark = pytest.mark.galaxy
WORKFLOW_NAME = "The main workflow of a new user"


@pytest.fixture(scope="module")
def user(galaxy, test_data):
    """A new user who has uploaded a cohort and started the main workflow."""
    # Concurrent tests import and delete copies under the workflow's own name.
    workflow = json.loads((PROJECT / "workflows/recurrent-regions/recurrent-regions.ga").read_text())
    galaxy.api.workflows.import_workflow_dict(workflow | {"name": WORKFLOW_NAME})
    expect.set_options(timeout=TIMEOUT_MS)
    with launch_chromium() as browser:
        session = BrowserSession(browser, galaxy.url)
        session.choose_file(test_data / "cohort.seg")
        session.start_upload(test_data / "cohort.seg")
        session.list_workflows()
        session.open_form(WORKFLOW_NAME)
        session.click_run()
        session.page.locator("#activity-tools").click()
        yield session


@pytest.fixture
def empty_allow_list(galaxy):
    address = f"{galaxy.api.url}/sanitize_allow"
    galaxy.api.make_delete_request(address, params={"tool_id": "cnscape_run"}).raise_for_status()
    yield
    galaxy.api.make_put_request(address, params={"tool_id": "cnscape_run"})


def test_the_main_tool_comes_first_in_the_panel(user):
    section = user.page.locator(".tool-panel-section", has_text="cnscape").first
    section.locator(".title-link").first.click()
    expect(section.locator(".toolTitle").first).to_contain_text("cnscape run: finds")


def test_the_regions_show_q_and_the_frequency_without_scrolling(user):
    for name in ("Recurrent regions", "Regions in brief"):
        table = user.view_dataset(f"{name} (cohort.seg)")
        row = table.locator("tr", has_text="EGFR").first
        expect(row).to_contain_text("somatic")
        for column in ("q", "prevalence"):
            expect(table.get_by_text(column, exact=True)).to_be_in_viewport(ratio=0.9)
    assert row.bounding_box()["height"] < 60


def test_the_figure_the_report_and_the_results_directory_show(user):
    figure = user.view_dataset("Genome figure (cohort.seg)").locator("img")
    expect(figure).to_be_visible()
    expect(figure).not_to_have_js_property("naturalWidth", 0)
    # Galaxy would show the page's source, which has no heading, if the tool were not on its allow-list.
    report = user.view_dataset("Report (cohort.seg)").frame_locator("iframe")
    expect(report.get_by_role("heading", level=1)).to_contain_text("Copy number")
    expect(report.locator("canvas").first).to_be_visible()
    contents = user.view_dataset("Results directory (cohort.seg)").frame_locator("iframe")
    expect(contents.locator("body")).to_contain_text("regions.tsv")


def test_without_the_allow_list_the_report_says_what_to_do_and_works_once_downloaded(user, empty_allow_list, tmp_path):
    user.page.reload()
    source = user.view_dataset("Report (cohort.seg)").frame_locator("iframe").locator("pre")
    assert "download" in source.inner_text()[:500].lower()
    box = user.wait_for_dataset("Report (cohort.seg)")
    box.locator(".content-title").click()
    with user.page.expect_download() as download:
        box.locator(".download-btn").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        path = archive.extract(next(name for name in archive.namelist() if name.endswith(".html")), tmp_path)
    page = user.page.context.browser.new_page()
    page.goto(f"file://{path}")
    expect(page.locator("#findings")).to_contain_text("EGFR")
    expect(page.locator("canvas").first).to_be_visible()


def test_a_form_that_preselects_the_gene_matrix_says_so_and_runs_once_the_cohort_is_chosen(user):
    user.wait_for_dataset("Gene matrix (cohort.seg)")
    user.page.goto(urljoin(user.page.url, "/?tool_id=cnscape_run"))
    field = user.page.locator("#form-element-cohort")
    expect(field).to_contain_text("This is a gene matrix.")
    field.locator(".multiselect__tag-icon").click()
    field.locator(".multiselect__select").click()
    field.get_by_text("1: cohort.seg").click()
    expect(field).not_to_contain_text("This is a gene matrix.")
    expect(user.page.locator("#execute").first).to_be_enabled()
