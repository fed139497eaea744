"""The report in Chromium. Every test also fails on a console error or on a request for anything but the page."""

import gzip
import io
import re
import unicodedata
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from cnscape.plots.browser_data import encode_scene
from cnscape.plots.report_html import render_html
from cnscape.profiles.levels import sample_thresholds
from cnscape.results.report import ReportResult, Section
from cnscape.results.stored import Summary
from scripts.chromium import PROGRAM, launch_chromium

pytestmark = pytest.mark.skipif(PROGRAM is None, reason="needs chromium")
HEATMAP_TOP, LEFT, RIGHT = 174, 130, 70


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as launched:
        yield launched


@pytest.fixture
def open_report(browser):
    errors = []
    with ExitStack() as contexts:

        def open_page(directory, width=1200, height=1000, **options):
            context = contexts.enter_context(
                browser.new_context(viewport={"width": width, "height": height}, **options)
            )
            page, address = context.new_page(), (directory / "report.html").as_uri()
            page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
            page.on("pageerror", lambda error: errors.append(error))
            page.on(
                "request",
                lambda request: None if request.url.split("#")[0] == address else errors.append(request.url[:80]),
            )
            page.goto(address)
            expect(page.locator("#browser-place")).to_contain_text("chr1:1-chr", timeout=60_000)
            return page

        yield open_page
    assert errors == []


def wait_for_frame(page):
    page.evaluate("new Promise(requestAnimationFrame)")


def submit_search(page, text):
    page.fill("#browser-search", text)
    page.press("#browser-search", "Enter")


def get_locus(page):
    wait_for_frame(page)
    chrom, first, last = re.fullmatch(
        r"chr(\w+):(\d+)-(\d+)", page.inner_text("#browser-place").replace(",", "")
    ).groups()
    return chrom, int(first), int(last)


def download_file(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.path()


def download_table(page):
    return pd.read_csv(download_file(page, "#browser-table"), dtype={"chrom": str}, encoding="utf-8-sig")


def get_centre_x(page):
    return (page.locator("#browser-canvas").bounding_box()["width"] + LEFT - RIGHT) / 2


def test_search_zoom_and_pan_lead_where_they_should(open_report, run_directory):
    page = open_report(run_directory)
    submit_search(page, " egfr ")
    chrom, first, last = get_locus(page)
    assert chrom == "7" and 54_000_000 < first < 55_086_725 and 55_275_031 < last < 56_000_000
    submit_search(page, "chr7:55,000,001-55,400,000")
    assert get_locus(page) == ("7", 55_000_001, 55_400_000)
    page.click("#browser-in")
    assert get_locus(page) == ("7", 55_100_001, 55_300_000)
    page.press("#browser-canvas", "ArrowRight")
    assert get_locus(page) == ("7", 55_140_001, 55_340_000)

    page.hover("#browser-canvas", position={"x": get_centre_x(page), "y": 300})
    page.mouse.down()
    page.hover("#browser-canvas", position={"x": LEFT, "y": 300})
    page.mouse.up()
    assert get_locus(page)[1] == pytest.approx(55_240_000, abs=500)
    page.focus("#browser-canvas")
    page.mouse.wheel(0, 500)
    expect(page.locator("#browser-place")).to_contain_text(re.compile("-55,6"))

    for text, expected in (("9", ("9", 1, 141_213_431)), ("7p11.2", ("7", 54_000_001, 58_000_000))):
        submit_search(page, text)
        assert get_locus(page) == expected
    submit_search(page, "<b>nothing</b>")
    expect(page.locator("#browser-status")).to_contain_text("Nothing here is called “<b>nothing</b>”")


def test_the_saved_table_is_the_cohort_in_view_sorted_by_value(open_report, run_directory, special_names):
    page = open_report(run_directory)
    submit_search(page, "chr7:55200000")
    _, first, last = get_locus(page)
    rows = download_table(page)
    assert "'=1+1" in set(rows["sample"])
    rows["sample"] = rows["sample"].replace("'=1+1", "=1+1")
    cohort = pd.read_csv(run_directory / "cohort.seg", sep="\t", dtype={"chrom": str}, quoting=3).iloc[
        :, [0, 1, 2, 3, 5]
    ]
    assert (np.sign(rows["call"]) == np.sign(rows["log2"]) * (rows["log2"].abs() >= 0.2)).all()
    rows = rows.drop(columns="call")
    cohort = cohort.set_axis(rows.columns, axis=1).query(f"chrom == '7' and start <= {last} and end >= {first}")
    pd.testing.assert_frame_equal(
        *(each.sort_values(["sample", "start"], ignore_index=True) for each in (rows, cohort))
    )
    assert set(special_names.values()) <= set(rows["sample"])
    assert rows.query("start <= 55200000 <= end")["log2"].is_monotonic_decreasing
    page.select_option("#browser-sort", "lowest")
    assert download_table(page).query("start <= 55200000 <= end")["log2"].is_monotonic_increasing


def test_a_region_opens_from_its_table_row_and_from_the_canvas(open_report, run_directory):
    page = open_report(run_directory)
    region = pd.read_csv(run_directory / "regions.tsv", sep="\t").query("genes.str.contains('PTEN', na=False)").iloc[0]
    page.get_by_role("link", name=region["region"], exact=True).first.click()
    gene = region["genes"].split(",")[0]
    chrom, first, last = opened = get_locus(page)
    assert chrom == "10" and first < region["start"] and region["end"] < last < first + 5_000_000
    expect(page.locator("#browser-status")).to_contain_text(f"in {region['region']} ({gene}), lowest first")
    page.click("#browser-out")
    assert get_locus(page) != opened
    page.click("#browser-canvas", position={"x": get_centre_x(page), "y": 58})
    assert get_locus(page) == opened


def test_hover_gives_values_and_a_name_like_markup_stays_text(open_report, run_directory, special_names):
    page = open_report(run_directory)
    submit_search(page, "chr7:55200001-55201000")
    page.select_option("#browser-sort", "name")
    rows = download_table(page).reset_index().set_index("sample").loc[special_names["SIM-001-T"]]
    page.hover(
        "#browser-canvas", position={"x": get_centre_x(page), "y": HEATMAP_TOP + (rows["index"] + 0.5) * 400 / 60}
    )
    name, _, value = page.inner_text("#browser-tip").splitlines()
    assert name == special_names["SIM-001-T"]
    assert float(value.split(": ")[1]) == pytest.approx(rows["log2"], abs=0.001)
    assert page.locator("img[src=x]").count() == 0


def test_tumours_sort_by_a_clinical_column_and_by_value_within_each_group(open_report, full_report):
    page = open_report(full_report)
    submit_search(page, "chr7:55200000")
    page.select_option("#browser-sort", label="age")
    assert download_table(page)["age"].is_monotonic_increasing
    page.select_option("#browser-sort", label="subtype")
    rows = download_table(page).query("start <= 55200000 <= end")
    assert rows["subtype"][rows["subtype"] != rows["subtype"].shift()].tolist() == ["<b>$x^$", "A"]
    assert rows.groupby("subtype")["log2"].is_monotonic_decreasing.all()


def test_the_saved_image_shows_the_amplified_tumours_on_top(open_report, full_report):
    page = open_report(full_report)
    submit_search(page, "EGFR")
    image = Image.open(download_file(page, "#browser-image")).convert("RGB")
    top, low = (image.getpixel((3 * get_centre_x(page), 3 * (HEATMAP_TOP + y))) for y in (3, 330))
    assert top == (0xB2, 0x18, 0x2B)
    assert min(low) > 200


def test_without_scripts_the_page_still_has_findings_figures_and_regions(browser, run_directory):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((run_directory / "report.html").as_uri())
        assert "EGFR" in page.inner_text("#findings")
        assert all(image.bounding_box()["height"] > 100 for image in page.locator("figure img").all())
        assert page.get_by_role("cell", name="7p11.2").first.is_visible()
        assert page.is_visible("#browser-off") and not page.is_visible("#browser-app")


def read_cells(locator):
    """The table in ``locator`` as text."""
    header, *rows = locator.locator("tr").evaluate_all("rows => rows.map(r => [...r.cells].map(c => c.textContent))")
    return pd.DataFrame(rows, columns=header)


def test_the_first_screen_has_the_leading_regions_and_how_far_to_trust_them(open_report, run_directory):
    page = open_report(run_directory, 1280, 720)
    regions = pd.read_csv(run_directory / "regions.tsv", sep="\t", index_col="region")
    overview = page.locator(".overview")
    rows = read_cells(overview).set_index("Region")
    expected = regions.loc[rows.index]
    assert rows.index[0] == regions.query("`class` == 'somatic'").index[0]
    assert rows["Gene"].tolist() == expected["genes"].str.split(",").str[0].tolist()
    assert rows["Class"].tolist() == expected["class"].tolist()
    for heading, column in (("Focal", "prevalence"), ("Any length", "any_length_prevalence")):
        assert rows[heading].str.rstrip("%").astype(float).tolist() == pytest.approx(100 * expected[column], abs=0.06)
    assert rows["q"].str.lstrip("< ").astype(float).tolist() == pytest.approx(
        expected["q"].clip(1e-100), rel=0.06, abs=0
    )
    for text in ("false discovery rate", "is a candidate"):
        expect(overview.get_by_text(text)).to_be_in_viewport(ratio=1)
    flagged_count = regions["class"].isin(["germline", "artefact"]).sum()
    assert len(read_cells(page.locator("[data-title='Flagged regions']"))) == flagged_count > 0


def test_regions_and_analyses_have_tables_that_sort_and_search(open_report, full_report, published_directory, inputs):
    page = open_report(full_report)
    regions = pd.read_csv(published_directory / "regions.tsv", sep="\t").dropna(subset="genes")
    widest = regions.loc[regions["genes"].str.count(",").idxmax()]
    table = page.locator("[data-title=Regions]")
    table.get_by_role("button", name="Any length").click()
    assert read_cells(table)["Any length"].str.rstrip("%").astype(float).is_monotonic_increasing
    table.get_by_role("searchbox").fill(f"{widest['genes'].split(',')[-1].lower()} {widest['direction']}")
    assert widest["genes"].replace(",", ", ") in read_cells(table)["Genes"].tolist()
    assert len(read_cells(table)) < len(regions)

    table = page.locator("[data-title=Survival]")
    table.get_by_role("button", name="Show more").click()
    assert len(read_cells(table)) == len(pd.read_csv(inputs / "survival/survival.tsv", sep="\t"))
    for _ in range(2):
        table.get_by_role("button", name="p", exact=True).click()
    assert pd.to_numeric(read_cells(table)["p"]).dropna().is_monotonic_decreasing
    assert "overall survival" in page.inner_text("#section-2 > p").lower()


@pytest.mark.parametrize(("gene", "sign"), [("EGFR", 1), ("PTEN", -1)])
def test_a_gene_gives_its_counts_and_lists_marks_and_sorts_its_carriers(open_report, run_directory, gene, sign):
    page = open_report(run_directory)
    calls = pd.read_csv(run_directory / "gene_calls.tsv", sep="\t", index_col=0, quoting=3).loc[gene]
    page.select_option("#browser-sort", "lowest" if sign > 0 else "highest")
    submit_search(page, gene)
    expect(page.locator("#browser-status")).to_contain_text(
        re.compile(rf"gained in {(calls > 0).sum()} \(.* lost in {(calls < 0).sum()} \(")
    )
    carriers = calls.index[calls != 0]
    assert set(read_cells(page.locator("#browser-carriers"))["Tumour"]) == set(carriers)
    rows = download_table(page).replace("'=1+1", "=1+1").drop_duplicates("sample").set_index("sample")
    assert rows[f"{gene}_call"].to_dict() == calls.to_dict()
    assert set(rows.index[: len(carriers)]) == set(carriers) and sign * calls[rows.index[0]] > 0
    marks = render_canvas(page)[HEATMAP_TOP + 3 : HEATMAP_TOP + 400 : 20, LEFT - 7][:20]
    assert (marks.min(axis=1) < 250).sum() == np.ceil(len(carriers) / 3)


def test_search_knows_aliases_band_ranges_and_genes_that_were_not_analysed(open_report, run_directory):
    page = open_report(run_directory)
    for alias, gene in (("HER2", "ERBB2"), ("p53", "TP53"), ("p16", "CDKN2A")):
        submit_search(page, alias)
        expect(page.locator("#browser-status")).to_contain_text(f"{gene} is gained in")
    for query in ("11q13-q14", "chr11q13.1–14.3", "11q13-11q14"):
        submit_search(page, query)
        assert get_locus(page) == ("11", 63_400_001, 92_800_000)
    for query in ("X", "chrXq12", "chrX:1-1,000"):
        submit_search(page, query)
        expect(page.locator("#browser-status")).to_have_text("Chromosome X was not analysed in this cohort.")
    submit_search(page, "10q")
    expect(page.locator("#browser-status")).to_contain_text("lowest first")
    submit_search(page, "SRY")
    expect(page.locator("#browser-status")).to_have_text(re.compile("SRY is on chromosome Y, which was not analysed"))


def test_reload_and_back_keep_the_view(open_report, run_directory):
    page = open_report(run_directory)
    submit_search(page, "EGFR")
    page.click("#browser-in")
    page.select_option("#browser-limit", "4")
    first_locus, first_status = get_locus(page), page.inner_text("#browser-status")
    submit_search(page, "PTEN")
    second_locus = get_locus(page)
    page.reload()
    expect(page.locator("#browser-status")).to_contain_text("PTEN is gained in", timeout=60_000)
    assert get_locus(page) == second_locus
    page.go_back()
    expect(page.locator("#browser-status")).to_have_text(first_status)
    assert (get_locus(page), page.input_value("#browser-limit")) == (first_locus, "4")


def render_canvas(page):
    wait_for_frame(page)
    png = page.locator("#browser-canvas").screenshot()
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def write_browser_page(scene, directory):
    thresholds = sample_thresholds(pd.DataFrame({"sample": scene.samples}))
    browser_data = encode_scene(scene, thresholds, (), gzip.compress(b"alias\tgene\nHER2\tERBB2\n"))
    section = Section(title="", summary=Summary(command="run"), browser_data=browser_data)
    page = render_html(ReportResult(title="", subtitle="", sections=(section,)), {})
    (directory / "report.html").write_text(page, "utf-8")
    return directory


def test_a_carriers_value_is_in_the_direction_of_its_call(open_report, scenes, tmp_path):
    scene = replace(scenes["calibrated"], genes=None, groups=None, clinical=None)
    region = scene.regions.query("direction == 'gain'").head(1).assign(chrom="7", start=1000, end=9000)
    rows = [("a", "7", 0, 5000, 0.7), ("a", "7", 5000, 6000, -4), ("b", "7", 0, 9000, 0.4), ("b", "1", 0, 9000, 0)]
    segments = pd.DataFrame(rows, columns=["sample", "chrom", "start", "end", "log2"])
    calls = pd.DataFrame(1, region["region"], ["a", "b"])
    page = open_report(write_browser_page(replace(scene, segments=segments, regions=region, calls=calls), tmp_path))
    submit_search(page, region["region"].item())
    carriers = read_cells(page.locator("#browser-carriers"))
    assert carriers.to_numpy().tolist() == [["a", "gain", "0.700"], ["b", "gain", "0.400"]]


def test_search_says_when_a_known_gene_is_not_among_the_gene_models(open_report, scenes, tmp_path):
    scene = replace(scenes["calibrated"], genes=None, groups=None, clinical=None)
    page = open_report(write_browser_page(scene, tmp_path))
    submit_search(page, "her2")
    expect(page.locator("#browser-status")).to_contain_text("ERBB2 was not analysed")


def test_every_amplification_among_2100_tumours_is_drawn_and_rows_enlarge(open_report, scenes, tmp_path):
    samples, carriers = [f"T{index:04}" for index in range(2100)], [7, 401, 1002, 1603, 2099]
    log2 = np.isin(np.arange(2100), carriers) * 3.0
    segments = pd.concat(
        pd.DataFrame({"sample": samples, "chrom": chrom, "start": 0, "end": 10**8, "log2": values})
        for chrom, values in (("1", 0.0), ("7", log2))
    )
    scene = scenes["calibrated"]
    scene = replace(scene, segments=segments, regions=scene.regions[:0], genes=None, groups=None, clinical=None)
    page = open_report(write_browser_page(scene, tmp_path))
    submit_search(page, "chr7:1-100000000")
    page.select_option("#browser-sort", "name")

    def find_amplified_rows():
        column = render_canvas(page)[HEATMAP_TOP : HEATMAP_TOP + 400, int(get_centre_x(page))]
        return np.flatnonzero((column == (0xB2, 0x18, 0x2B)).all(axis=1))

    assert find_amplified_rows() == pytest.approx(np.array(carriers) * 400 / 2100, abs=1)
    page.select_option("#browser-rows", "25")
    page.fill("#browser-first-row", "1000")
    assert find_amplified_rows() == pytest.approx(np.arange(32, 48), abs=1)


def test_print_keeps_every_column_of_the_regions_table(open_report, run_directory):
    page = open_report(run_directory, 700)  # A4 less its margins.
    page.emulate_media(media="print")
    assert max(page.locator("th").evaluate_all("cells => cells.map(c => c.getBoundingClientRect().right)")) <= 700
    sheets = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    text = "".join("".join(sheet.extract_text() for sheet in sheets).split())
    last_cell = read_cells(page.locator("[data-title='Details of the regions']")).iloc[0, -1]
    assert "".join(last_cell.split())[-20:] in unicodedata.normalize("NFKC", text)
    assert text.count("aneuploidyscorealteredfraction") >= 2  # The header repeats; 60 rows exceed a page.


def test_on_a_phone_the_page_scrolls_nothing_is_clipped_and_a_tap_gives_a_value(open_report, run_directory):
    page = open_report(run_directory, 390, 844, has_touch=True, is_mobile=True)
    for heading in ("Gene", "q", "Focal", "Any length", "Class"):
        header = page.locator(".overview").get_by_role("columnheader", name=heading, exact=True)
        expect(header).to_be_in_viewport(ratio=0.99)
    canvas = page.locator("#browser-canvas")
    canvas.tap(position={"x": 200, "y": 300})
    expect(page.locator("#browser-tip")).to_contain_text("log₂ ratio")
    expect(page.locator("#browser-tip")).to_be_visible()
    box, scroll_y = canvas.bounding_box(), page.evaluate("scrollY")
    assert box["x"] + box["width"] <= page.evaluate("document.documentElement.scrollWidth") == 390
    session = page.context.new_cdp_session(page)
    for event, points in [("Start", [400]), *(("Move", [400 + 20 * step]) for step in range(1, 8)), ("End", [])]:
        touch_points = [{"x": 200, "y": y} for y in points]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{event}", "touchPoints": touch_points})
    page.wait_for_function(f"scrollY < {scroll_y} - 50")


def test_values_and_evidence_are_reached_by_keyboard(open_report, run_directory):
    page = open_report(run_directory)
    regions = pd.read_csv(run_directory / "regions.tsv", sep="\t", index_col="region")
    link = page.locator(".overview a[data-region]").nth(1)
    link.press("Enter")
    expect(page.locator("#browser-carriers")).to_contain_text(regions.loc[link.inner_text(), "evidence"])
    carrier = read_cells(page.locator("#browser-carriers")).iloc[1]
    for _ in range(2):
        page.press("#browser-canvas", "ArrowDown")
    expect(page.locator("#browser-tip")).to_contain_text(
        re.compile(rf"{re.escape(carrier.iloc[0])}[\s\S]*{carrier.iloc[2]}")
    )
    page.press("#browser-canvas", "n")
    expect(page.locator("#browser-status")).to_contain_text(regions["evidence"].shift(-1)[link.inner_text()])
