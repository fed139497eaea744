"""What a report holds, checked on its sections without rendering them."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from cnscape.api.compare import compare_features
from cnscape.api.metadata import SampleMetadata
from cnscape.api.oncoprint import build_oncoprint
from cnscape.api.report import create_report
from cnscape.api.scene import SceneOptions, load_scene
from cnscape.api.stored_run import read_run
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError
from cnscape.io.gene_calls import iterate_gene_calls
from cnscape.plots.analyses import classify
from cnscape.plots.gallery import cohort_figure
from cnscape.plots.labels import MAX_PEAKS
from cnscape.plots.report_pdf import render_pdf
from cnscape.plots.report_tables import tabulate_regions, tabulate_result
from cnscape.results.report import MISSING_CALL, ReportResult, ReportTable, Section
from cnscape.results.stored import StoredResult, Summary


@pytest.fixture(scope="module")
def run(run_directory):
    return read_run(run_directory)


def test_marks_and_cancer_genes_reach_tables_labels_and_captions_only_where_they_occur(scenes):
    regions = scenes["calibrated"].somatic.head(3)[scenes["calibrated"].regions.columns].assign(
        genes=["AAA,TP53", "BBB", "CCC"], cancer_genes=["TP53", None, None], fragile_gene=[None, "BBB", None],
        n_carriers=[20, 3, 20], needs_atlas=[True, False, False], confounder=None,
        **{"class": ["somatic", "somatic", "uncertain"]},
    )  # fmt: skip
    scene = replace(scenes["calibrated"], regions=regions)
    tables = {table.title: table.rows for table in tabulate_regions(scene.peaks)}
    assert tables["Regions"]["Caution"].tolist() == ["needs atlas", "fragile site, few carriers", ""]
    assert tables["Uncertain regions"]["Gene"].tolist() == ["CCC"] and "Flagged regions" not in tables
    figure, caption = cohort_figure("genome", scene)
    assert {"AAA (TP53)*", "BBB†‡"} <= {text.get_text() for text in figure.axes[0].texts}
    assert "† Fragile site" in caption and "uncertain" in caption and "flagged" not in caption and "§" not in caption


def test_a_caption_explains_only_the_marks_of_the_labels_that_its_figure_has(scenes):
    scene, ranks = scenes["calibrated"], np.arange(MAX_PEAKS + 1)
    regions = scene.somatic.iloc[0 * ranks][scene.regions.columns].assign(
        genes=[f"GENE{rank}" for rank in ranks], direction=np.where(ranks % 2, "gain", "loss"),
        needs_atlas=ranks == MAX_PEAKS,
    )  # fmt: skip
    scene = replace(scene, regions=regions)
    assert "Needs atlas" not in cohort_figure("genome", scene).caption
    assert "Needs atlas" in cohort_figure("significance", scene).caption


def test_warnings_are_announced_below_the_leading_regions_and_listed_first(run):
    notes = ("Read a file.", "Warning: a file may be cut off.")
    [section] = create_report(replace(run, summary=replace(run.summary, notes=notes))).sections
    assert "gave 1 warning." in section.caveats[-1] and section.summary.notes[:2] == notes[::-1]


def test_a_report_refuses_the_scores_of_another_cohort(run):
    scores = run.tables["scores"].assign(sample=lambda table: [f"other{index}" for index in table.index])
    with pytest.raises(InputError, match="of another cohort"):
        create_report([run, StoredResult(name="scores", summary=Summary(command="scores"), tables={"scores": scores})])


def test_the_pdf_shortens_the_gene_lists_of_an_analysis_but_not_of_the_regions():
    rows = pd.DataFrame({"Region": ["gain_1"], "genes": [", ".join(f"GENE{index}" for index in range(300))]})
    tables = ReportTable("Regions", "", rows, region_column="Region"), ReportTable("Markers", "", rows)
    section = Section(title="", summary=Summary(command="run"), tables=tables)
    pdf = PdfReader(io.BytesIO(render_pdf(ReportResult(title="", subtitle="", sections=(section,)))[0]))
    regions, markers = "".join(page.extract_text() for page in pdf.pages).split("Markers")
    assert "GENE299" in regions and "GENE299" not in markers and "GENE9" in markers and "in the HTML" in markers


def test_the_loh_track_counts_only_tumours_with_known_alleles_and_scores_are_tracks(run):
    segments, samples = run.cohort.segments, run.calls.columns
    minor = pd.Series([0.0] * 5 + [1.0] * 15, samples[:20])
    minor_cn = segments["sample"].map(minor).where(segments["chrom"] == "2", segments["sample"].map(minor * 0 + 1))
    cohort = replace(run.cohort, segments=segments.assign(major_cn=2 - minor_cn, minor_cn=minor_cn))
    scene = load_scene(replace(run, cohort=cohort), SceneOptions(tracks=["aneuploidy_score"]), DiagnosticLog())
    frequencies = scene.loh.groupby("chrom")["loh_frequency"].median()
    assert (frequencies["2"], frequencies["3"]) == (0.25, 0)
    [_, loh, *_] = cohort_figure("genome", scene, "chr2").figure.axes
    assert np.median([y for path in loh.collections[1].get_paths() for _, y in path.vertices if y]) == 25
    assert scene.clinical["aneuploidy_score"].equals(run.tables["scores"].set_index("sample")["aneuploidy_score"])


def test_two_cohorts_are_compared_with_each_other_and_with_an_atlas_study(run, test_data):
    report = create_report([run, test_data / "clinical_run"], options=SceneOptions(atlas_study="gbm"))
    titles = {
        name: [text.get_text() for ax in drawn.figure.axes for text in ax.texts]
        for name, drawn in report.figures.items()
    }
    assert {"cohort 1 (n = 60)", "cohort 2 (n = 12)"} <= set(titles["cohorts_frequency"])
    assert {"This cohort (n = 60)", "TCGA gbm (n = 577)"} <= set(titles["cohort1_atlas"])
    first, second, between, atlas, _ = report.sections
    assert first.browser_data != second.browser_data and "small cohort" in second.caveats[-1]
    assert "cohort 1 (60), cohort 2 (12)" in between.design and "q" in between.tables[0].rows
    assert atlas.tables[0].rows["p"].str.lstrip("< ").replace("", "1").astype(float).is_monotonic_increasing
    assert "purity" in atlas.summary.findings[-1]


def test_a_gathered_analysis_quotes_no_clinical_column_that_was_not_named(run, run_directory):
    samples = run.calls.columns
    clinical = pd.DataFrame({"sample": samples, "arm": ["a", "b"] * 30, "born": [19_500_101, 19_600_202] * 30})
    metadata = SampleMetadata(clinical=clinical, group_column="arm")
    comparison = compare_features(run_directory / "calls.tsv", metadata=metadata)
    assert "1.95001e+07" in " ".join(comparison.get_description().findings)
    _, section, oncoprint = create_report([run, comparison, build_oncoprint(run_directory)]).sections
    text = " ".join([*section.summary.findings, *(table.rows.to_csv() for table in section.tables)])
    assert "born" in text and "1.95" not in text
    assert "oncoprint_oncoprint" in oncoprint.figures and "EGFR" in set(oncoprint.tables[0].rows["gene"])


@pytest.mark.parametrize("scores", [(-2, -1, 1), (-1, -1, 2)])
def test_the_design_of_a_classifier_names_first_the_group_that_a_positive_score_predicts(scores):
    predictions = pd.DataFrame({"group": ["A", "A", "B"], "predicted": ["A", "A", "B"], "score": scores})
    summary = Summary(command="classify", statistics={"n_genes": 5})
    design = classify.describe_design({"predictions": predictions, "accuracy": pd.DataFrame()}, summary)
    assert "of B (n = 1) and A (n = 2)" in design


def test_a_result_table_keeps_every_gene_and_gives_1_based_starts():
    table = pd.DataFrame({"name": ["x"], "start": [999], "genes": ["A,B,C"], "empty": [np.nan], "q": [1e-200]})
    assert tabulate_result("", "", pd.DataFrame({"k": [2], "reason": "", "p": 0.5})).rows.columns.tolist() == ["k", "p"]
    rows = tabulate_result("some_table", "", table).rows
    assert rows.to_csv(index=False).splitlines() == ["name,q,start,genes", 'x,< 1e-100,"1,000","A, B, C"']


def test_gene_calls_are_streamed_in_the_order_of_the_samples_and_other_values_are_refused(tmp_path):
    path, samples = tmp_path / "gene_calls.tsv", pd.Index(["a", "b", "c"])
    path.write_bytes(b"gene\tc\ta\tb\r\nNAT1\t-2\tNA\t2\r\nX-1\t0\t1\t-1\r\n")
    [block] = iterate_gene_calls(path, samples)
    assert block.T.to_dict("list") == {"NAT1": [MISSING_CALL, 2, -2], "X-1": [1, -1, 0]}
    for row in ("0\t1", "0\t1\t3", "0\t1\t0.5", "0\t1\t-3", "0\t\t1"):
        path.write_text(f"gene\ta\tb\tc\nA\t{row}\n")
        with pytest.raises(InputError, match="must have a call from -2 to 2"):
            list(iterate_gene_calls(path, samples))
