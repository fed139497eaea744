import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from benchmarks.datasets.gene_data import label_matrix, plant_groups, simulate_blocks
from cnscape.api.classify import classify_tumours, predict_groups
from cnscape.api.cluster import cluster_tumours
from cnscape.api.gsea import find_enriched_gene_sets
from cnscape.api.output import write_results
from cnscape.errors import InputError
from cnscape.io.matrix import read_matrix
from cnscape.io.results import read_stored_result
from cnscape.io.write import write_matrix
from cnscape.plots.analyses import classify, cluster, gsea
from cnscape.results.metadata import SampleMetadata


def read_table(directory, stem):
    return pd.read_csv(directory / f"{stem}.tsv", sep="\t")


def read_summary(directory):
    return json.loads((directory / "summary.json").read_text())


def draw_stored(plots, directory):
    stored = read_stored_result(directory)
    assert plots.describe_design(stored.tables, stored.summary).endswith(".")
    assert set(plots.REPORT_TABLES) <= set(stored.tables)
    return set(plots.draw_figures(stored.tables, stored.summary.statistics))


@pytest.fixture(scope="module")
def inputs(test_data):
    return [test_data / "matrix.tsv", "--groups", test_data / "groups.tsv", "--build", "hg19"]


@pytest.fixture(scope="module")
def trained(cnscape, inputs, tmp_path_factory):
    directory = tmp_path_factory.mktemp("classify")
    cnscape("classify", *inputs, "--permutations", 19, "--folds", 10, "-o", directory)
    return directory


def test_classify_tells_the_planted_subtypes_apart_by_their_loci(trained):
    statistics, predictions = read_summary(trained), read_table(trained, "predictions")
    assert statistics["accuracy"] == (predictions["group"] == predictions["predicted"]).mean() > 0.8
    assert (statistics["p_value"], statistics["n_folds"]) == (0.05, 10)
    genes = read_table(trained, "genes").set_index("gene")
    assert genes.loc["EGFR", "locus"].startswith("7p1") and genes.loc["EGFR", "higher_in"] == "A"
    assert (trained / "figures/accuracy.pdf").is_file()
    assert draw_stored(classify, trained) == set(classify.CAPTIONS)


def test_a_saved_model_predicts_with_or_without_groups(cnscape, trained, inputs, tmp_path):
    cnscape("classify", inputs[0], "--model", trained / "model.tsv", "-o", tmp_path / "new")
    cnscape("classify", *inputs, "--model", trained / "model.tsv", "-o", tmp_path / "known")
    is_correct = read_table(tmp_path / "new", "predictions")["predicted"] == read_table(trained, "predictions")["group"]
    assert read_summary(tmp_path / "known")["accuracy"] == is_correct.mean() > 0.9


def test_a_saved_model_predicts_only_the_subset(trained, test_data):
    groups = read_table(test_data, "groups")
    metadata = SampleMetadata(clinical=groups.assign(cohort=np.arange(len(groups)) % 3), subset=("cohort=1",))
    result = predict_groups(test_data / "matrix.tsv", model=trained / "model.tsv", metadata=metadata)
    assert set(result.predictions["sample"]) == set(groups.iloc[1::3, 0])


def test_survival_groups_hold_one_tumour_a_patient_and_no_one_censored_early(cnscape, tmp_path):
    patients = [f"TCGA-02-{number:04}" for number in range(13)]
    days, status = [50] * 7 + [2000] * 6, ["dead"] * 6 + ["alive"] * 7
    ages = [70 + n for n in range(7)] + [40 + n for n in range(6)]
    clinical = pd.DataFrame({"patient": patients, "os_days": days, "os_status": status, "age": ages})
    clinical.to_csv(tmp_path / "clinical.tsv", sep="\t", index=False)
    samples = [f"{patient}-01A" for patient in patients] + [f"{patients[0]}-02A"]
    write_matrix(
        label_matrix(simulate_blocks(np.random.default_rng(0), 14, 2, 2)).set_axis(samples, axis=1), tmp_path / "m.tsv"
    )
    survival = ["--clinical", tmp_path / "clinical.tsv", "--short-days", 100, "--long-days", 1500]
    cnscape("classify", tmp_path / "m.tsv", *survival, "--permutations", 19, "--no-figures", "-o", tmp_path / "out")
    assert list(read_table(tmp_path / "out", "predictions")["sample"]) == samples[:6] + samples[7:13]
    assert "also differ in age" in " ".join(read_summary(tmp_path / "out")["findings"])


def test_cluster_finds_the_planted_subtypes(cnscape, test_data, tmp_path):
    cnscape("cluster", test_data / "matrix.tsv", "--build", "hg19", "--resamples", 100, "-o", tmp_path)
    assert read_summary(tmp_path)["k"] == 2
    assert (
        adjusted_rand_score(read_table(tmp_path, "clusters")["cluster"], read_table(test_data, "groups")["group"]) > 0.6
    )
    assert read_table(tmp_path, "markers")["genes"].str.contains("EGFR").any()
    assert draw_stored(cluster, tmp_path) == set(cluster.CAPTIONS)


@pytest.mark.parametrize(("shift", "k"), [(0, 1), (4, 2)])
def test_cluster_warns_when_clusters_follow_the_plate(cnscape, tmp_path, shift, k):
    samples = [f"TCGA-02-{number:04}-01A-01D-000{number % 2}-01" for number in range(30)]
    matrix = label_matrix(plant_groups(simulate_blocks(np.random.default_rng(0), 30), 2, shift)).set_axis(
        samples, axis=1
    )
    write_matrix(matrix, tmp_path / "m.tsv")
    cnscape("cluster", tmp_path / "m.tsv", "--resamples", 50, "--no-figures", "-o", tmp_path / "out")
    statistics = read_summary(tmp_path / "out")
    assert statistics["k"] == read_table(tmp_path / "out", "clusters")["cluster"].nunique() == k
    assert ("differ in batch" in " ".join(statistics["findings"])) == (k == 2)
    assert "by correlation alone" in " ".join(statistics["notes"])


def test_gsea_reports_the_set_on_four_loci_and_not_the_one_on_an_arm(cnscape, inputs, test_data, tmp_path):
    cnscape("gsea", *inputs, "--gene-sets", test_data / "matrix_sets.gmt", "-o", tmp_path)
    table = read_table(tmp_path, "gene_sets").set_index("gene_set")
    assert list(table.index[table["q"] <= 0.05]) == ["FOUR_LOCI"]
    assert list(table["loci"][["FOUR_LOCI", "ONE_ARM"]]) == [4, 1]
    assert draw_stored(gsea, tmp_path) == set(gsea.CAPTIONS)


@pytest.mark.parametrize("command", ["classify", "gsea"])
@pytest.mark.parametrize(
    ("groups", "message"),
    [("x\tA\ny\tB\n", "SIM-001-T"), ("SIM-001-T\tA\nSIM-002-T\tB\nSIM-003-T\tB\n", "A (1)")],
    ids=["no id matches", "a group of one"],
)
def test_unusable_groups_are_refused_and_nothing_is_written(refusal, test_data, tmp_path, command, groups, message):
    (tmp_path / "groups.tsv").write_text("sample\tgroup\n" + groups)
    sets = ["--gene-sets", test_data / "matrix_sets.gmt"] * (command == "gsea")
    arguments = [command, test_data / "matrix.tsv", "--groups", tmp_path / "groups.tsv", *sets, "-o", tmp_path / "out"]
    assert message in refusal(*arguments)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("values", "message"), [(np.ones((5, 9)), "same value"), (np.eye(3), "there are 3")])
def test_cluster_refuses_a_constant_or_tiny_matrix(refusal, tmp_path, values, message):
    write_matrix(label_matrix(values), tmp_path / "m.tsv")
    assert message in refusal("cluster", tmp_path / "m.tsv", "-o", tmp_path / "out")


@pytest.mark.parametrize("command", ["classify", "predict", "cluster", "gsea"])
def test_each_command_writes_the_tables_of_its_api_function(cnscape, test_data, tmp_path, command):
    function, arguments = {
        "classify": (classify_tumours, {"permutations": 19, "folds": 5, "build": "hg19"}),
        "predict": (predict_groups, {"model": test_data / "matrix_model.tsv"}),
        "cluster": (cluster_tumours, {"resamples": 50, "nulls": 19, "build": "hg19"}),
        "gsea": (find_enriched_gene_sets, {"gene_sets": test_data / "matrix_sets.gmt", "permutations": 50}),
    }[command]
    groups = {} if command == "cluster" else {"groups": test_data / "groups.tsv"}
    options = [word for name, value in (arguments | groups).items() for word in (f"--{name.replace('_', '-')}", value)]
    result = function(read_matrix(test_data / "matrix.tsv"), metadata=SampleMetadata(**groups), **arguments)
    write_results(result, tmp_path / "api", figures=False)
    cnscape(result.command, test_data / "matrix.tsv", *options, "--no-figures", "-o", tmp_path / "cli")
    actual, expected = read_summary(tmp_path / "cli"), read_summary(tmp_path / "api")
    assert actual["checksums"] == expected["checksums"] != {}
    assert actual["findings"] == expected["findings"]
    assert actual["findings"][0] in repr(result)


@pytest.mark.parametrize(
    ("arguments", "parameter"),
    [
        ({"max_k": 1}, "max_k"),
        ({"algorithm": "kmeans", "linkage": "average"}, "linkage"),
        ({"matrix": pd.DataFrame({"gene": ["EGFR"], "S1": [1.0]})}, "matrix"),
    ],
)
def test_an_invalid_argument_is_named(test_data, arguments, parameter):
    with pytest.raises(InputError) as error:
        cluster_tumours(**{"matrix": test_data / "matrix.tsv"} | arguments)
    assert error.value.parameter == parameter
