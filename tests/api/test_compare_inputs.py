"""What `compare` and `survival` take besides a plain matrix, and the labels of what they test."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from cnscape.api.compare import compare_features
from cnscape.api.output import write_results
from cnscape.api.regions import find_recurrent_regions
from cnscape.api.stored_run import read_run
from cnscape.api.survival import analyse_survival
from cnscape.errors import InputError
from cnscape.io.cohort import read_cohort
from cnscape.io.identity import hash_file
from cnscape.io.patients.id_map import read_id_map
from cnscape.io.summary import write_summary
from cnscape.profiles.levels import Cutoffs
from cnscape.results.base import InputIdentity
from cnscape.results.metadata import SampleMetadata
from cnscape.results.stored import Summary


@pytest.fixture
def clinical(test_data):
    return pd.read_csv(test_data / "clinical.tsv", sep="\t", index_col="sample")


@pytest.fixture
def calls(test_data):
    return pd.read_csv(test_data / "clinical_calls.tsv", sep="\t", index_col="region")


def format_uuid(number):
    return f"{number:08x}-aaaa-4bbb-8ccc-{number:012x}"


def test_deep_curves_and_the_endpoint_are_named_and_a_gene_names_its_region(test_data, calls, clinical):
    metadata = SampleMetadata(
        clinical=clinical.rename(columns={"os_days": "PFS_days", "os_status": "PFS_status"}), endpoint="pfs"
    )
    result = analyse_survival(
        calls, regions=test_data / "clinical_regions.tsv", metadata=metadata, deep=True, show="erbb1"
    )
    deep_count = (calls.loc["gain_1"] == 2).sum()
    assert result.medians[["group", "patients"]].to_numpy().tolist() == [
        ["amplification", deep_count],
        ["no amplification", 60 - deep_count],
    ]
    findings = result.get_description().findings
    assert "progression-free survival" in findings[0]
    assert findings[1].startswith("gain_1 amplification (7p11.2 EGFR)")
    assert result.draw_figures()["kaplan_meier"].axes[0].get_ylabel() == "Progression-free survival"


@pytest.mark.parametrize(
    ("time", "status", "expected"),
    [
        ("os_days", "os_status", "overall survival"),
        ("DFS_days", "DFS_status", "disease-free survival"),
        ("days_to_relapse", "relapse", "survival without the event 'relapse'"),
    ],
)
def test_columns_of_another_endpoint_are_never_called_overall_survival(calls, clinical, time, status, expected):
    table = pd.DataFrame({time: clinical["os_days"], status: (clinical["os_status"] == "deceased") * 1})
    metadata = SampleMetadata(clinical=table, time_column=time, status_column=status)
    assert analyse_survival(calls, metadata=metadata).endpoint == expected


def test_ages_are_not_groups_but_grades_and_cluster_numbers_are(calls, clinical):
    with pytest.raises(InputError, match="Column 'age' is numeric"):
        compare_features(calls, metadata=SampleMetadata(clinical=clinical, group_column="age"))
    for codes in ([2, 3, 4] * 20, list(range(1, 11)) * 6):
        result = compare_features(
            calls, metadata=SampleMetadata(clinical=clinical.assign(code=codes), group_column="code")
        )
        assert len(result.group_sizes) == len(set(codes))


def test_clusters_of_the_same_copy_number_get_no_p_values(test_data, clinical, tmp_path):
    matrix, path = test_data / "matrix.tsv", tmp_path / "clusters.tsv"
    clinical["subtype"].map({"A": 1, "B": 2}).rename("cluster").to_csv(path, sep="\t")

    def count_p_values(**options):
        result = compare_features(matrix, metadata=SampleMetadata(groups=path), **options)
        assert result.differences["difference"].abs().max() > 0.5
        assert any("p = " in finding for finding in result.get_description().findings[:5]) != result.is_circular
        return result.differences["p"].count()

    assert count_p_values() == 0 < count_p_values(independent_groups=True)
    write_summary(Summary(command="cluster", inputs=(InputIdentity("matrix", "copy", hash_file(matrix)),)), tmp_path)
    assert count_p_values(independent_groups=True) == 0
    write_summary(Summary(command="cluster", options={"matrix": "expression.tsv"}), tmp_path)
    assert count_p_values() > 0
    (tmp_path / "cluster_alterations.tsv").write_text("cluster\talteration\n1\tgain\n")
    assert count_p_values() == 0


def test_a_pair_on_one_chromosome_is_tested_where_separate_events_make_it():
    rng, count = np.random.default_rng(0), 600
    genes = pd.DataFrame({"gene": [f"g{index}" for index in range(90)], "chrom": np.repeat(["1", "2", "3"], 30)})
    genes = genes.assign(start=np.arange(90) % 30 * 1_000_000, end=lambda table: table["start"] + 1000)
    calls = np.zeros((90, count))
    for first in (0, 30, 60):
        calls[first : first + 30, rng.random(count) < 0.3] = 1  # Whole chromosomes, which link every pair.
        calls[first : first + 2, rng.random(count) < 0.2] = 2
        calls[first + 29, rng.random(count) < 0.2] = 2
    calls[59, (calls[30] == 2) & (rng.random(count) < 0.7)] = 2
    others = pd.DataFrame({"gene": list("abcdefghijkl"), "chrom": np.arange(4, 16).astype(str), "start": 0, "end": 1})
    genes, calls = pd.concat([genes, others]), np.vstack([calls, rng.random((12, count)) < 0.4])
    matrix = pd.DataFrame(calls, genes["gene"], [f"s{index}" for index in range(count)])
    pairs = compare_features(
        matrix, genes=genes, features=["g0", "g1", "g29", "g30", "g59", "g60", "g89", *others["gene"]]
    ).pairs
    pairs = pairs.set_index(["feature_a", "feature_b"])
    assert stats.fisher_exact(pd.crosstab(calls[0] > 0, calls[29] > 0)).pvalue < 1e-10
    assert pairs.loc[pairs["q"] <= 0.05, "relation"].to_dict() == {("g30", "g59"): "together"}
    assert pairs.loc[("g0", "g29"), "n"] == (calls[15] == 0).sum()
    assert pairs.loc[("g0", "g1"), "relation"] == "same chromosome"


def test_scores_are_tested_as_values_among_the_tumours_that_have_them(clinical, tmp_path):
    is_a = clinical["subtype"] == "A"
    scores = pd.DataFrame({"aneuploidy_score": is_a + np.arange(60) % 2, "genome_doubled": is_a, "hrd_sum": np.nan})
    scores = scores.assign(genome_doubled=is_a.map({True: "yes", False: "no"}).iloc[5:], reason="partial profile")
    scores.to_csv(tmp_path / "scores.tsv", sep="\t", na_rep="NA")
    result = compare_features(
        tmp_path / "scores.tsv", metadata=SampleMetadata(clinical=clinical, group_column="subtype")
    )
    rows = result.differences.set_index("feature")
    assert (rows["n"] + rows["n_others"]).to_dict() == {"aneuploidy_score": 60, "genome_doubled": 55}
    assert rows.loc["aneuploidy_score", "mean"] == scores.loc[is_a, "aneuploidy_score"].mean()
    tests = analyse_survival(scores, metadata=SampleMetadata(clinical=clinical), features="genome_doubled").survival
    assert tests["ci_low"].item() > 1


def test_loh_states_are_not_taken_for_gains(clinical, tmp_path):
    pd.DataFrame([[0, 1, 2, np.nan] * 15], ["17p"], clinical.index).rename_axis("loh_arm").to_csv(
        tmp_path / "a", sep="\t"
    )
    tests = analyse_survival(tmp_path / "a", metadata=SampleMetadata(clinical=clinical)).survival.set_index("change")
    assert tests[["n", "carriers"]].T.to_dict("list") == {"loh": [45, 30], "copy_neutral_loh": [45, 15]}


def test_a_subset_equals_a_matrix_cut_by_hand(calls, clinical):
    clinical = clinical.assign(site=["x", "Y", "z"] * 20, grade=[2, 3] * 30)
    metadata = SampleMetadata(clinical=clinical, subset=["Site=y", "site=z", "grade=3.0"])
    expected = clinical.index[(clinical["site"] != "x") & (clinical["grade"] == 3)]
    pd.testing.assert_frame_equal(
        analyse_survival(calls, metadata=metadata).survival,
        analyse_survival(calls[expected], metadata=SampleMetadata(clinical=clinical)).survival,
    )
    with pytest.raises(InputError, match=r"no sample has 'w' in column 'site', which holds .*x \(20\)"):
        compare_features(calls, metadata=SampleMetadata(clinical=clinical, subset="site=w", group_column="subtype"))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("aliquot_id,aliquot_submitter_id,case_submitter_id", "{uuid},{case}-{kind}A-11D-A000-01,{case}"),
        ("id,sample", "{case}-{kind},{uuid}"),
        ("", "{uuid},{case}-{kind}"),
        ("File ID,File Name,Case ID,Sample ID", "f{uuid:.8},TCGA-GBM.{uuid}.seg.txt,{case},{case}-{kind}A"),
    ],
)
def test_an_id_map_joins_aliquots_to_patients_and_reveals_the_normals(tmp_path, header, row):
    aliquots = [(format_uuid(index), f"TCGA-ZZ-{index % 8:04}", "10" if index < 2 else "01") for index in range(10)]
    rows = [row.format(uuid=uuid, case=case, kind=kind) for uuid, case, kind in aliquots]
    (tmp_path / "map.csv").write_text("\n".join([header, *rows, ""]))
    table = pd.DataFrame({"case_submitter_id": [f"TCGA-ZZ-{index:04}" for index in range(8)], "arm": list("AAAABBBB")})
    matrix = pd.DataFrame([[0, 0, 1, 1, 0, 0, 0, 0, 1, 1]], ["EGFR"], [uuid for uuid, *_ in aliquots])
    result = compare_features(
        matrix, metadata=SampleMetadata(clinical=table, group_column="arm", id_map=tmp_path / "map.csv")
    )
    assert result.differences[["n", "n_others", "frequency", "frequency_others"]].to_numpy().tolist() == [[4, 4, 1, 0]]
    names = read_id_map(tmp_path / "map.csv", matrix.columns).get_names()
    assert read_id_map(tmp_path / "map.csv", names.values()).get_names() == {}


def test_an_id_map_that_is_ambiguous_or_of_other_samples_is_refused(tmp_path):
    (tmp_path / "map.tsv").write_text("sample\tid\na\tp1\na\tp2\n")
    with pytest.raises(InputError, match="line 3: a is mapped to another id above"):
        read_id_map(tmp_path / "map.tsv", ["a"])
    with pytest.raises(InputError, match=r"maps none of the samples \(b\)"):
        read_id_map(tmp_path / "map.tsv", ["b"])


def test_two_cohorts_are_compared_at_the_regions_of_both(test_data, clinical, tmp_path):
    segments = read_cohort(test_data / "cohort.seg").tumours
    runs = [find_recurrent_regions(part) for _, part in segments.groupby(segments["sample"].map(clinical["subtype"]))]
    result = compare_features(runs[0], versus=runs[1], cohort_names=["A", "B"], show="EGFR")
    rows = result.differences.set_index("feature")
    egfr = rows.loc[result.shown[0].row["feature"]]
    assert egfr["frequency"] == pytest.approx(runs[0].regions.set_index("region").loc["gain_1", "prevalence"])
    assert egfr["frequency_others"] < 0.1
    assert {"A", "B"} <= set(result.cohort_regions["cohort"])
    assert (rows.loc[rows["q"] < 0.01, "difference"] < 0).any()
    arm = result.differences.set_index(["feature", "change"]).loc["20q", "gain"]
    expected = [read_run(run).tables["arms"].set_index("arm").loc["20q", "gain_frequency"] for run in runs]
    assert [arm["frequency"], arm["frequency_others"]] == pytest.approx(expected)
    write_results(result, tmp_path, figures=False)
    stricter = find_recurrent_regions(runs[1].cohort, cutoffs=Cutoffs(shallow_log2=0.3))
    with pytest.raises(InputError, match=r"different thresholds \(shallow_log2 0.2 and 0.3\)"):
        compare_features(runs[0], versus=stricter)


def test_two_matrices_may_share_sample_names_but_not_tumours(test_data, calls):
    matrix = pd.read_csv(test_data / "matrix.tsv", sep="\t", index_col=0)
    first, second = matrix.iloc[:, :30], matrix.iloc[:, 30:].set_axis(matrix.columns[:30], axis=1)
    assert compare_features(first, versus=second).group_sizes == {"first": 30, "second": 30}
    with pytest.raises(InputError, match="Both cohorts hold the tumours"):
        compare_features(first, versus=matrix)
    with pytest.raises(InputError, match="name different regions alike"):
        compare_features(calls, versus=calls)
