import base64
import gzip
import html
import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader

from cnscape.api.output import write_results
from cnscape.api.plot import plot_figure
from cnscape.api.report import create_report
from cnscape.io.figures import save_figure
from cnscape.io.redaction import remove_directories


def extract_pdf_text(path):
    return "".join("".join(page.extract_text() for page in PdfReader(path).pages).split())


def extract_page_text(path):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", path.read_text("utf-8"))).split())


def read_summary_json(directory):
    return json.loads((directory / "summary.json").read_bytes())


def test_both_reports_open_with_the_findings_and_hold_every_figure_and_the_methods(run_directory):
    summary, page = read_summary_json(run_directory), extract_page_text(run_directory / "report.html")
    pdf_text = extract_pdf_text(run_directory / "report.pdf")
    for words in (*summary["findings"], *summary["notes"], summary["methods"]):
        assert " ".join(words.split()) in page
    for words in summary["findings"]:
        assert "".join(words.split()) in pdf_text
    assert page.index("EGFR") < page.index("Figure 1.") < page.index("Strongest first") < page.index("Please cite")
    figure_count = len(list(run_directory.glob("figures/*.png")))
    assert figure_count == 9 == page.count(".pdf)")
    for path in run_directory.glob("figures/*.pdf"):
        assert extract_pdf_text(path) in pdf_text


def test_the_page_names_no_other_file_and_holds_no_code_as_text(run_directory):
    page = (run_directory / "report.html").read_text("utf-8")
    assert {address[:5] for address in re.findall(r'(?:src|href)="([^"#][^"]*)', page)} == {"data:"}
    assert "function" not in extract_page_text(run_directory / "report.html")


def test_a_report_adds_later_analyses_after_the_run(full_report, inputs):
    page, pdf = extract_page_text(full_report / "report.html"), extract_pdf_text(full_report / "report.pdf")
    finding = read_summary_json(inputs / "survival")["findings"][0]
    assert (
        page.index(read_summary_json(inputs / "published")["findings"][0])
        < page.index(finding)
        < page.index("Figure 1.")
    )
    assert "<i>$5 & up$</i>" in page
    assert "<i>$5&up$</i>" in pdf
    assert len(list(full_report.glob("figures/survival_*.pdf"))) == pdf.count("figures/survival_") > 0


def test_plot_redraws_the_figure_of_the_run(cnscape, run_directory, tmp_path):
    cnscape("plot", "genome", run_directory, "-o", tmp_path / "genome.png")
    assert Image.open(tmp_path / "genome.png").tobytes() == Image.open(run_directory / "figures/genome.png").tobytes()


def test_text_stays_editable_text_whatever_a_name_holds(cnscape, run_directory, inputs, special_names, tmp_path):
    outputs = ["-o", tmp_path / "a.pdf", "-o", tmp_path / "a.SVG"]
    cnscape("plot", "frequency", run_directory, "--groups", inputs / "groups.tsv", *outputs)
    assert "<b>$x^$(n=" in extract_pdf_text(tmp_path / "a.pdf")
    assert "<b>$x^$ (n =" in extract_page_text(tmp_path / "a.SVG")
    fonts = PdfReader(tmp_path / "a.pdf").pages[0]["/Resources"]["/Font"].values()
    assert {font.get_object()["/Subtype"] for font in fonts} == {"/Type0"}
    cnscape("plot", "profile", run_directory, "--sample", special_names["SIM-002-T"], "-o", tmp_path / "b.pdf")
    assert special_names["SIM-002-T"].replace(" ", "") in extract_pdf_text(tmp_path / "b.pdf")


def test_a_profile_takes_only_the_probes_of_its_own_sample(cnscape, refusal, published_directory, test_data, tmp_path):
    words = ["plot", "profile", published_directory, "--probes", test_data / "probes.tsv", "-o", tmp_path / "a.pdf"]
    cnscape(*words, "--sample", "SIM-005-T")
    assert len(PdfReader(tmp_path / "a.pdf").pages[0].images) == 1  # The probes; all else is lines and text.
    assert "holds no probes of SIM-050-T" in refusal(*words, "--sample", "SIM-050-T")


def test_a_cohort_with_no_region_and_a_sample_left_out_gets_a_report_that_says_so(cnscape, tmp_path):
    names = [f"TCGA-AA-000{n}-01A" for n in range(6)] + ["TCGA-AA-0000-02A"]
    rows = [(name, chrom, 1, 10**8, 900, n / 100) for n, name in enumerate(names) for chrom in (1, 2, 3)]
    columns = ["ID", "chrom", "loc.start", "loc.end", "num.mark", "seg.mean"]
    pd.DataFrame(rows, columns=columns).to_csv(tmp_path / "flat.seg", sep="\t", index=False)
    cnscape("run", tmp_path / "flat.seg", "--build", "hg19", "-o", tmp_path / "out")
    page = extract_page_text(tmp_path / "out/report.html")
    assert "No region was found." in page
    assert "Samples left out: 1. Sample Role Reason TCGA-AA-0000-02A tumour" in page
    assert "This is a small cohort. With 6 tumours" in page
    assert not any(text in page for text in ("is a candidate", "Dots mark", "false discovery rate."))
    assert {path.stem for path in (tmp_path / "out/figures").iterdir()} == {"genome", "frequency", "scores"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["pie"], "Choose from: genome, significance"),
        (["genome", "--place", "NOSUCHGENE"], "'NOSUCHGENE' is no chromosome, gene or region"),
        (["region", "--place", "chr21:1-1000"], "No region was found in chr21:1-1000"),
        (["amplitude", "--place", "chr7"], "Leave out --place"),
        (["genome", "--build", "hg38"], "The run was on hg19, not hg38"),
        (["regions", "--tracks", "age"], "columns of --clinical"),
        (["profile"], "needs --sample"),
        (["genome", "-o", "figure.docx"], "Use one of .png"),
    ],
)
def test_plot_explains_what_it_cannot_draw_and_writes_nothing(refusal, published_directory, tmp_path, words, message):
    assert message in refusal("plot", words[0], published_directory, *words[1:], "-o", tmp_path / "figure.png")
    assert not list(tmp_path.iterdir())


def test_report_refuses_to_overwrite_or_mix_runs(refusal, run_directory, published_directory, test_data, tmp_path):
    assert "is an input" in refusal("report", run_directory, "-o", run_directory)
    assert "at most two runs" in refusal(
        "report", run_directory, published_directory, test_data / "figures_run", "-o", tmp_path / "out"
    )
    assert "two runs of the same cohort" in refusal(
        "report", run_directory, published_directory, "-o", tmp_path / "out"
    )
    mixed = shutil.copytree(published_directory, tmp_path / "mixed")
    shutil.copy(run_directory / "calls.tsv", mixed)
    assert "do not belong together" in refusal("report", mixed, "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_glioblastoma_report_is_under_ten_megabytes(cnscape, data, tmp_path):
    cnscape("run", data / "cohorts/gbm_tcga_snp6_nocnv_hg19_with_normals.seg.gz", "-o", tmp_path)
    assert (tmp_path / "report.html").stat().st_size < 10_000_000
    assert "Tumours(n=577)" in extract_pdf_text(tmp_path / "figures/genome.pdf")
    assert all(
        gene in extract_pdf_text(tmp_path / "figures/significance.pdf") for gene in ("EGFR", "CDKN2A", "PTEN", "MDM2")
    )


def test_a_report_checks_that_an_analysis_is_of_the_runs_cohort(cnscape, refusal, published_directory, tmp_path):
    calls = pd.read_csv(published_directory / "calls.tsv", sep="\t", index_col=0).head(2)
    for name, shared_count in (("other", 0), ("mixed", 58)):
        samples = [*calls.columns[:shared_count], *(f"P{number}" for number in range(60 - shared_count))]
        calls.set_axis(samples, axis=1).to_csv(tmp_path / "matrix.tsv", sep="\t")
        regions = "--regions", published_directory / "regions.tsv"
        cnscape("compare", tmp_path / "matrix.tsv", *regions, "--no-figures", "-o", tmp_path / name)
    assert "of another cohort" in refusal("report", published_directory, tmp_path / "other", "-o", tmp_path / "report")
    [_, section] = create_report([published_directory, tmp_path / "mixed"]).sections
    assert "2 samples from outside the cohort (P0, P1)" in section.summary.findings[0]


def extract_all_text(directory):
    """Everything readable in a report's directory: the page, its compressed data, and every PDF."""
    page = html.unescape((directory / "report.html").read_text("utf-8"))
    blocks = [gzip.decompress(base64.b64decode(block)) for block in re.findall(r'"(H4sI[A-Za-z0-9+/=]+)"', page)]
    assert blocks
    texts = [extract_page_text(directory / "report.html"), *(block.decode("utf-8", "replace") for block in blocks)]
    return " ".join([*texts, *map(extract_pdf_text, directory.rglob("*.pdf"))])


def test_a_report_holds_only_the_named_clinical_columns_and_no_directory(cnscape, published_directory, tmp_path):
    samples = pd.read_csv(published_directory / "calls.tsv", sep="\t", index_col=0, nrows=0).columns
    clinical = pd.DataFrame(
        {"sample": samples, "ward": ["WardNorth", "WardSouth"] * 30, "grade": ["GradeA", "GradeB"] * 30}
    )
    (tmp_path / "secret project").mkdir()
    clinical.assign(number=[7_654_300.125, 7_654_301.125] * 30).to_csv(
        path := tmp_path / "secret project/c.csv", index=False
    )
    cnscape("report", published_directory, "--clinical", path, "--tracks", "grade", "-o", tmp_path / "report")
    text = extract_all_text(tmp_path / "report")
    assert "GradeB" in text and "included, and no others: grade." in text
    assert [
        word for word in ("WardNorth", "7654300.1", "secret", published_directory.parent.name + "/") if word in text
    ] == []


def test_the_report_of_a_version_1_result_holds_no_directory(test_data, tmp_path):
    run = shutil.copytree(test_data / "figures_run", tmp_path / "run")
    summary = (run / "summary.json").read_text("utf-8").replace("galaxy_cohort.seg", "Jo Doe/ward 7/galaxy_cohort.seg")
    (run / "summary.json").write_text(summary, "utf-8")
    [section] = create_report(run).sections
    assert section.summary.notes[0].startswith("Read galaxy_cohort.seg as SEG")
    assert "ward" not in repr(section.summary)


def test_only_directories_are_removed_from_text():
    text = "Read /data/a b/x.seg and (/home/jo/y.seg), in mg/dL, after doi:10.1371/journal.pone.0004076."
    expected = "Read x.seg and (y.seg), in mg/dL, after doi:10.1371/journal.pone.0004076."
    assert remove_directories(text, ["/data/a b/x.seg"]) == expected


@pytest.mark.parametrize("has_hashes", [True, False])
def test_a_report_refuses_an_analysis_of_another_run(refusal, run_directory, full_report, inputs, tmp_path, has_hashes):
    survival = shutil.copytree(inputs / "survival", tmp_path / "survival")
    if not has_hashes:
        summary = read_summary_json(survival)
        summary = {key: value for key, value in summary.items() if key not in ("inputs", "checksums", "format_version")}
        (survival / "summary.json").write_text(json.dumps(summary))
    assert "an analysis of another run" in refusal("report", run_directory, survival, "-o", tmp_path / "report")


def test_the_api_gives_the_commands_figure_and_report(cnscape, test_data, tmp_path):
    run = test_data / "figures_run"
    cnscape("plot", "amplitude", run, "-o", tmp_path / "command.png")
    save_figure(plot_figure("amplitude", str(run)).figure, tmp_path / "api.png")
    assert (tmp_path / "api.png").read_bytes() == (tmp_path / "command.png").read_bytes()
    cnscape("report", run, "-o", tmp_path / "command")
    write_results(create_report(str(run)), tmp_path / "api")
    for name in ("report.html", "report.pdf"):
        assert (tmp_path / "api" / name).read_bytes() == (tmp_path / "command" / name).read_bytes()


def test_a_png_from_the_pdf_looks_like_matplotlibs_own(test_data, tmp_path):
    figure = plot_figure("genome", test_data / "figures_run").figure
    save_figure(figure, tmp_path / "actual.png")
    figure.savefig(tmp_path / "expected.png")
    actual, expected = (Image.open(tmp_path / f"{name}.png").convert("RGB") for name in ("actual", "expected"))
    assert actual.size == pytest.approx(expected.size, abs=1)
    actual_pixels, expected_pixels = (np.asarray(image.resize((120, 100)), int) for image in (actual, expected))
    assert np.abs(actual_pixels - expected_pixels).max() < 40
