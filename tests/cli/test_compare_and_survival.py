"""`compare` and `survival` from files to tables and figures."""

import hashlib
import json

import pandas as pd
import pytest

from cnscape.api.compare import compare_features
from cnscape.api.output import write_results
from cnscape.api.survival import analyse_survival
from cnscape.errors import InputError
from cnscape.io.results import read_regions, read_results, read_stored_result
from cnscape.plots.analyses import compare, survival
from cnscape.results.metadata import SampleMetadata


def read_tsv(path):
    return pd.read_csv(path, sep="\t")


def list_texts(figure):
    return [text.get_text() for ax in figure.axes for text in ax.texts]


@pytest.fixture
def calls(test_data):
    return test_data / "clinical_calls.tsv", "--regions", test_data / "clinical_regions.tsv"


def test_the_changes_of_the_subtype_that_dies_sooner_are_hazards(cnscape, calls, test_data, tmp_path):
    cnscape("survival", *calls, "--clinical", test_data / "clinical.tsv", "--covariate", "AGE", "-o", tmp_path)
    results = read_tsv(tmp_path / "survival.tsv").set_index("place")
    assert set(results.index[results["ci_low"] > 1]) == {"7p11.2 EGFR", "9p21.3 CDKN2A"}
    assert set(results.index[results["ci_high"] < 1]) == {"8q24.21 MYC", "10q23.31 PTEN"}
    assert read_tsv(tmp_path / "cox.tsv")["term"].tolist().count("age") == 4
    assert {path.stem for path in tmp_path.glob("figures/*.pdf")} == survival.CAPTIONS.keys()


def test_clusters_are_drawn_with_the_true_numbers_at_risk(cnscape, test_data, tmp_path):
    clinical = read_tsv(test_data / "clinical.tsv")
    clusters = clinical[["sample"]].assign(cluster=[1, 2, 10] * 20)
    clusters.to_csv(tmp_path / "clusters.tsv", sep="\t", index=False)
    arguments = "--groups", tmp_path / "clusters.tsv", "--clinical", test_data / "clinical.tsv", "--no-figures"
    cnscape("survival", *arguments, "-o", tmp_path / "out")
    summary, tables = read_results(tmp_path / "out")
    assert tables["cox"]["term"].tolist() == ["group: 1 against 10", "group: 2 against 10"]
    assert summary["n_tested"] == 3
    figure = survival.draw_figures(tables, summary)["kaplan_meier"]
    expected = ["At risk"]
    for name, days in clinical["os_days"].groupby(clusters["cluster"]):
        expected += [str(name), *(str((days >= 365.25 * year).sum()) for year in figure.axes[0].get_xticks())]
    assert list_texts(figure) == expected


def test_every_sample_left_out_of_survival_is_listed_with_its_reason(cnscape, calls, test_data, tmp_path):
    clinical = read_tsv(test_data / "clinical.tsv").drop(0)
    clinical.loc[1, "os_days"], clinical.loc[2, "age"] = -5, None
    clinical.to_csv(tmp_path / "clinical.csv", index=False)
    arguments = "--clinical", tmp_path / "clinical.csv", "--covariate", "age", "--no-figures"
    cnscape("survival", *calls, *arguments, "-o", tmp_path / "out")
    patients = read_tsv(tmp_path / "out/patients.tsv")
    assert patients["reason"].dropna().tolist() == ["no clinical row", "the time is negative", "age is missing"]
    assert set(read_tsv(tmp_path / "out/survival.tsv")["n"]) == {57}


def test_subtypes_differ_in_their_planted_changes_which_exclude_each_other(cnscape, calls, test_data, tmp_path):
    cnscape(
        "compare", *calls, "--groups", test_data / "groups.tsv", "--levels", "b", "a", "--cooccurrence", "-o", tmp_path
    )
    results = read_tsv(tmp_path / "differences.tsv").set_index("place")
    assert results.loc["8q24.21 MYC", ["group", "frequency_others"]].tolist() == ["B", 0]
    assert (results["q"] < 0.001).all()
    pairs = read_tsv(tmp_path / "pairs.tsv").set_index(["place_a", "place_b"])
    assert pairs.loc[("7p11.2 EGFR", "8q24.21 MYC"), "relation"] == "exclusive"
    summary, tables = read_results(tmp_path)
    figure = compare.draw_figures(tables, summary)["by_group"]
    assert [bar.get_height() for bar in figure.axes[0].patches] == pytest.approx([22 / 30, 0])


def test_special_characters_pass_unchanged_into_tables_and_figures(cnscape, test_data, tmp_path):
    names = {"A": '=$x$ "é"', "B": "_<b>2</b>"}
    groups = (test_data / "groups.tsv").read_text().replace("\tA", "\t" + names["A"]).replace("\tB", "\t" + names["B"])
    (tmp_path / "groups.tsv").write_text(groups)
    arguments = "--groups", tmp_path / "groups.tsv", "--expression", test_data / "expression.tsv", "--show", "egfr"
    cnscape("compare", test_data / "matrix.tsv", *arguments, "--no-figures", "-o", tmp_path / "out")
    summary, tables = read_results(tmp_path / "out")
    assert set(tables["group_points"]["group"]) == set(names.values())
    figures = compare.draw_figures(tables, summary)
    assert [label.get_text() for label in figures["by_group"].axes[0].get_xticklabels()] == [
        f"{name}\n(30)" for name in names.values()
    ]
    assert figures["expression"].axes[0].get_title("left").startswith("EGFR\nr = 0.77")


@pytest.mark.parametrize("command", ["compare", "survival"])
def test_nothing_to_test_is_a_result(cnscape, test_data, tmp_path, command):
    (read_tsv(test_data / "clinical_calls.tsv").set_axis(["1p", "1q", "2p", "2q"]).iloc[:, 1:] * 0).rename_axis(
        "arm"
    ).to_csv(tmp_path / "flat.tsv", sep="\t")
    arguments = ["--clinical", test_data / "clinical.tsv"]
    arguments += ["--group-column", "subtype", "--cooccurrence"] if command == "compare" else []
    cnscape(command, tmp_path / "flat.tsv", *arguments, "-o", tmp_path / "out")
    assert json.loads((tmp_path / "out/summary.json").read_text())["n_tested"] == 0
    assert not list(tmp_path.glob("out/figures/*"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("survival clinical_calls.tsv", "--clinical"),
        ("survival --clinical clinical.tsv", "Give one thing to test"),
        ("survival matrix.tsv --clinical clinical.tsv --covariate os_days", "is the outcome itself"),
        ("survival matrix.tsv --clinical clinical.tsv --covariate weight", "has no column 'weight'"),
        ("survival matrix.tsv --clinical clinical.tsv --show NOPE", "no result for NOPE"),
        ("survival purity.tsv --clinical clinical.tsv", "give it as --groups"),
        ("compare matrix.tsv", "Co-occurrence takes calls"),
        ("compare clinical_calls.tsv", "--regions"),
        ("compare clinical_calls.tsv --clinical clinical.tsv", "--group-column"),
        ("compare matrix.tsv --groups groups.tsv --deep", "--deep takes calls"),
        ("compare matrix.tsv --groups groups.tsv --levels A C", "Group 'C' has fewer than two"),
        ("compare clinical_calls.tsv --expression expression.tsv", "No gene is in both"),
    ],
)
def test_a_request_that_cannot_be_met_names_the_remedy_and_writes_nothing(
    refusal, test_data, tmp_path, arguments, message
):
    arguments = [test_data / word if word.endswith(".tsv") else word for word in arguments.split()]
    assert message in refusal(*arguments, "-o", tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_amplified_oncogenes_of_real_glioblastomas_respond_in_expression(cnscape, data, tmp_path):
    genes = "--genes", data / "reference/hg18.refGene.txt.gz", "--build", "hg18"
    cnscape("project", data / "cohorts/gbm_tcga_agilent244a_mskcc84_hg18.seg.gz", *genes, "-o", tmp_path / "cnar.tsv")
    expression = data / "cohorts/gbm_tcga_icluster84_expr.tsv.gz"
    cnscape("compare", tmp_path / "cnar.tsv", "--expression", expression, "--no-figures", "-o", tmp_path / "out")
    results = read_tsv(tmp_path / "out/expression.tsv").set_index("gene")
    assert results.loc["EGFR", "r"] > 0.7
    assert results.loc[["EGFR", "PDGFRA", "CDK4"], "responds"].eq("yes").all()
    assert (results.loc[results["q"] < 0.05, "r"] > 0).mean() > 0.9


def compare_planted(cnscape, directory, rows):
    """The findings on a matrix of 40 tumours, of which the first 20 are group A."""
    samples = [f"T{index}" for index in range(40)]
    pd.DataFrame(rows, samples).T.rename_axis("gene").to_csv(directory / "matrix.tsv", sep="\t")
    pd.DataFrame({"sample": samples, "group": ["A"] * 20 + ["B"] * 20}).to_csv(directory / "groups.csv", index=False)
    cnscape(
        "compare",
        directory / "matrix.tsv",
        "--groups",
        directory / "groups.csv",
        "--no-figures",
        "-o",
        directory / "out",
    )
    return read_results(directory / "out")[0]["findings"]


def test_a_finding_names_the_genes_that_correlate_with_it(cnscape, tmp_path):
    gained = [1.5] * 20 + [0] * 20
    _, finding = compare_planted(cnscape, tmp_path, {"First": gained, "Second": gained, "Far": [0, 0.5] * 20})
    assert finding.startswith("First:")
    assert finding.endswith("is in Second.")


def test_a_change_is_not_its_own_confounder(cnscape, tmp_path):
    findings = compare_planted(cnscape, tmp_path, {"Target": [2] * 20 + [0] * 20, "Other": [0, -1] * 20})
    assert [finding.partition(":")[0] for finding in findings[1:]] == ["Target gain"]


def test_rare_changes_without_overlap_get_a_neutral_colour():
    pair = {"feature_a": "A", "change_a": "gain", "feature_b": "B", "change_b": "loss"}
    pairs = pd.DataFrame([pair | {"both": 0, "expected": 0.1, "odds_ratio": 0, "p": 1, "q": 1}])
    cells = compare.draw_figures({"pairs": pairs}, {})["pairs"].axes[0].collections[1]
    assert abs(cells.norm(cells.get_array().compressed().item()) - 0.5) < 0.05


@pytest.mark.parametrize(
    ("command", "function", "arguments", "keywords", "metadata"),
    [
        ("compare", compare_features, "--group-column subtype --deep", {"deep": True}, {"group_column": "subtype"}),
        ("survival", analyse_survival, "--covariate age", {"covariate": "age"}, {}),
    ],
)  # fmt: skip
def test_the_command_writes_what_its_function_gives_for_frames(
    cnscape, calls, test_data, tmp_path, command, function, arguments, keywords, metadata
):
    clinical = test_data / "clinical.tsv"
    cnscape(command, *calls, "--clinical", clinical, *arguments.split(), "--no-figures", "-o", tmp_path / "command")
    result = function(
        read_tsv(calls[0]).set_index("region"), regions=str(calls[2]),
        metadata=SampleMetadata(clinical=read_tsv(clinical), **metadata), **keywords,
    )  # fmt: skip
    write_results(result, tmp_path / "api", figures=False)
    expected, actual = (read_stored_result(tmp_path / name).summary for name in ("command", "api"))
    assert len(expected.checksums) >= 3
    assert (actual.checksums, actual.findings) == (expected.checksums, expected.findings)
    assert expected.inputs[0].sha256 == hashlib.sha256(calls[0].read_bytes()).hexdigest()


@pytest.mark.parametrize("command", ["compare", "survival"])
@pytest.mark.parametrize("order", [["gain_2", "gain_1", "loss_1", "loss_2"], ["loss_1", "gain_2", "gain_1", "loss_2"]])
def test_regions_of_another_run_are_refused_though_their_names_match(
    refusal, calls, test_data, tmp_path, command, order
):
    read_tsv(calls[2]).assign(region=order).to_csv(tmp_path / "other.tsv", sep="\t", index=False)
    arguments = "--regions", tmp_path / "other.tsv", "--clinical", test_data / "clinical.tsv", "-o", tmp_path / "out"
    assert "clinical_calls.tsv and other.tsv do not belong together" in refusal(command, calls[0], *arguments)


def test_regions_are_verified_against_a_gene_matrix(test_data):
    regions = read_regions(test_data / "clinical_regions.tsv")
    inputs = {"matrix": test_data / "matrix.tsv", "expression": test_data / "expression.tsv"}
    assert compare_features(**inputs, regions=regions).region_expression["gene"].iloc[0] == "EGFR"
    for other in (regions.assign(genes=regions["genes"].to_numpy()[::-1]), regions.assign(n_carriers=100)):
        with pytest.raises(InputError, match="do not belong together"):
            compare_features(**inputs, regions=other)
