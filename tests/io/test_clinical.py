"""Clinical and group tables, as people keep them."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from scipy import stats

from cnscape.api.metadata import load_groups
from cnscape.errors import InputError
from cnscape.genes.confounders import find_confounders
from cnscape.io import limits
from cnscape.io.patients.clinical import read_clinical
from cnscape.io.patients.outcome import read_outcome
from cnscape.reporting.confounders import describe_confounders
from cnscape.results.metadata import SampleMetadata

MONTH = 30.4375


@pytest.fixture
def write_rows(tmp_path):
    """Write rows that are separated by semicolons, with bars between the cells."""

    def write_table(text, name="clinical.tsv"):
        path = tmp_path / name
        path.write_text(text.replace(";", "\n").replace("|", "\t") + "\n")
        return path

    return write_table


def load_outcome(path, **options):
    return read_outcome(read_clinical(path), **options)


def read_groups(samples, **metadata):
    return load_groups(SampleMetadata(**metadata), samples)


def test_a_frame_gives_the_same_groups_as_a_file():
    frame = pd.DataFrame({"cluster": [1, 1, 2, 2, np.nan]}, list("abcde"))
    for groups in (frame, frame.rename_axis("sample").reset_index()):
        assert read_groups("abcde", groups=groups, levels=[2, 1]).labels.to_dict() == dict(
            zip("abcd", "1122", strict=True)
        )


@pytest.mark.parametrize(("cancer", "usable_count"), [("gbm", 596), ("ov", 582)])
def test_the_clinical_data_resource_gives_its_own_times_and_events(data, cancer, usable_count):
    path = data / f"clinical/tcga_cdr_{cancer}.tsv"
    expected = pd.read_csv(path, sep="\t", index_col=0).dropna(subset=["OS", "OS.time"]).sort_index()
    outcome = load_outcome(path).table
    assert len(outcome) == usable_count
    assert outcome["days"].tolist() == expected["OS.time"].tolist()
    assert outcome["event"].tolist() == (expected["OS"] == 1).tolist()


def test_the_workbook_equals_the_text_files_cut_from_it(data):
    whole = read_clinical(data / "clinical/TCGA-CDR-SupplementalTableS1.xlsx")
    assert len(whole.ids) == 11_160
    for endpoint in ("os", "pfi"):
        outcome = read_outcome(whole, endpoint=endpoint).table
        for cancer in ("gbm", "ov"):
            part = load_outcome(data / f"clinical/tcga_cdr_{cancer}.tsv", endpoint=endpoint).table
            pd.testing.assert_frame_equal(outcome.loc[part.index], part)


def test_cbioportals_months_and_words_agree_with_the_resources_days_and_codes(data):
    path = data / "clinical/gbm_tcga_cbioportal_data_bcr_clinical_data_patient.txt"
    portal, resource = load_outcome(path), load_outcome(data / "clinical/tcga_cdr_gbm.tsv").table
    expected = pd.read_csv(path, sep="\t", skiprows=4, index_col="PATIENT_ID").loc[portal.table.index]
    assert portal.table["days"].tolist() == pytest.approx((expected["OS_MONTHS"].astype(float) * MONTH).tolist())
    assert portal.table["event"].tolist() == (expected["OS_STATUS"] == "DECEASED").tolist()
    assert ((portal.table["days"] - resource["days"]).dropna().abs() < 1).mean() > 0.98
    assert "'DECEASED' = event (492), 'LIVING' = censored (102)" in portal.notes[1]
    assert load_outcome(path, endpoint="dfs").table.loc["TCGA-02-0001"].tolist() == [4.5 * MONTH, True]


def test_split_times_of_real_patients_give_the_resources_overall_survival(data):
    path = data / "clinical/tcga_cdr_ov.tsv"
    split = load_outcome(path, time_column="death_days_to", status_column="vital_status").table
    assert len(split) > 570
    pd.testing.assert_frame_equal(split, load_outcome(path).table.loc[split.index])


@pytest.mark.parametrize(
    ("heading", "dead", "alive"),
    [
        ("OS_STATUS", "1:DECEASED", "0:LIVING"), ("Vital status", "Dead", "ALIVE"), ("status", "1", "0"),
        ("event", "1.0", "0.0"), ("Died", "Yes", "no"), ("alive", "FALSE", "TRUE"), ("censored", "0", "1"),
        ("Status", "DOD", "NED"), ("OS", "1", "0"),
    ],
)  # fmt: skip
def test_usual_status_codings_are_read_and_the_mapping_is_reported(write_rows, heading, dead, alive):
    outcome = load_outcome(write_rows(f"id|os_days|{heading};a|10|{dead};b|20|{alive};c|30|{dead}"))
    assert outcome.table["event"].tolist() == [True, False, True]
    assert f"'{dead}' = event (2)" in outcome.notes[1]


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [("status", "2", "1"), ("censor", "1", "0"), ("vital_status", "0", "1"), ("status", "gone", "alive")],
)
def test_a_coding_that_could_mean_either_is_refused_as_ambiguous(write_rows, heading, first, second):
    path = write_rows(f"id|os_days|{heading};a|10|{first};b|20|{second}")
    with pytest.raises(InputError, match=f"which values in column '{heading}' mean.*`event_value`"):
        load_outcome(path)
    assert load_outcome(path, event_values=[first]).table["event"].tolist() == [True, False]


def test_a_code_that_the_vital_status_mostly_contradicts_is_refused_as_ambiguous(write_rows):
    with pytest.raises(InputError, match="which values in column 'OS'"):
        load_outcome(write_rows("id|os_days|OS|vital_status;a|10|0|Dead;b|20|1|Alive;c|30|0|Dead"))


@pytest.mark.parametrize(
    ("heading", "days"),
    [("OS_MONTHS", MONTH), ("Overall Survival (Months)", MONTH), ("survival_years", 365.25), ("Follow-up (days)", 1),
     ("time (weeks)", 7)],
)  # fmt: skip
def test_the_heading_gives_the_unit(write_rows, heading, days):
    outcome = load_outcome(write_rows(f"id|{heading}|status;a|2|dead;b|3.5|alive"))
    assert outcome.table["days"].tolist() == [2 * days, 3.5 * days]


def test_a_time_with_no_unit_is_refused_as_ambiguous_unless_only_days_can_be_that_many(write_rows):
    path = write_rows("id|time|status;a|12|1;b|80|0")
    with pytest.raises(InputError, match="days, months or years"):
        load_outcome(path)
    assert load_outcome(path, time_unit="months").table["days"].tolist() == [12 * MONTH, 80 * MONTH]
    assert load_outcome(write_rows("id|time|status;a|12|1;b|1800|0")).table["days"].tolist() == [12, 1800]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id|os_months|status;a|1300|1;b|80|0", "over 100 years"),
        ("id|os_days|status;a|1.232|1;b|80|0", "line 2: '1.232'.*thousands"),
        ("id|os_days|status;a|soon|1;b|80|0", "line 2: 'soon'"),
        ("id|os_days|status;a|5|1;a|80|1", "line 3: a is also on line 2"),
        ("id|days_to_death|vital_status;a|5|Dead;b||Alive", "only 0 of 1 living.*time is missing"),
        ("id|days_to_death|days_to_last_followup|vital_status;a|5|5|Dead;b|0|9|Alive", "only 0 of 1 living.*disagree"),
        ("id|age|status;a|5|1", "which column holds the time"),
    ],
)
def test_an_invalid_time_is_refused_with_its_cause(write_rows, text, message):
    with pytest.raises(InputError, match=message):
        load_outcome(write_rows(text))


def test_split_times_keep_the_living_and_list_what_is_negative_or_contradictory(write_rows):
    rows = [
        "case_submitter_id|vital_status|days_to_death|days_to_last_follow_up|treatment", "dead|Dead|300|250|drug",
        "dead|Dead|300|250|radiation", "living|Alive|'--|900|drug", "ghost|Alive|100|90|drug",
        "late|Dead|100|400|drug", "minus|Alive|'--|-3|drug", "undated|Dead|'--|50|drug",
        "well|Alive||7|drug",
    ]  # fmt: skip
    outcome = load_outcome(write_rows(";".join(rows)))
    assert outcome.table.to_dict("index") == {
        "dead": {"days": 300, "event": True},
        "living": {"days": 900, "event": False},
        "well": {"days": 7, "event": False},
    }
    assert outcome.excluded.to_dict() == {
        "ghost": "the columns disagree on whether the patient died", "late": "the last contact is after death",
        "minus": "the time is negative", "undated": "the time is missing",
    }  # fmt: skip
    assert "Left out 1 where the time is negative: minus." in outcome.notes


def test_a_chosen_time_takes_the_status_of_its_own_endpoint(write_rows):
    path = write_rows(
        "id|OS_MONTHS|OS_STATUS|PFS_MONTHS|PFS_STATUS;a|9|0:LIVING|2|1:PROGRESSION;b|5|1:DECEASED|5|0:CENSORED"
    )
    assert load_outcome(path, time_column="pfs_months").table["event"].tolist() == [True, False]


def test_a_time_to_relapse_is_not_paired_with_the_status_of_death(write_rows):
    with pytest.raises(InputError, match="Give both `time_column` and `status_column`"):
        load_outcome(write_rows("id|days_to_relapse|status;a|9|alive;b|5|dead"), time_column="days_to_relapse")


def test_a_patient_censored_early_is_never_short_lived(write_rows):
    path = write_rows("id|os_days|status;a|10|1;b|99|1;early|20|0;edge|100|1;c|2000|0;d|1501|1;middle|700|1")
    groups = read_groups([*"abcd", "early", "edge", "middle"], clinical=path, short_days=100, long_days=1500)
    assert groups.labels.to_dict() == {"a": "short", "b": "short", "c": "long", "d": "long"}
    assert list(groups.labels.cat.categories) == ["short", "long"]
    assert any("1 censored before 100 days" in note for note in groups.notes)


def test_each_patient_gives_one_primary_tumour_and_the_plate_is_the_batch(write_rows):
    path = write_rows("patient|kind|age;" + ";".join(f"TCGA-02-000{n}|{'xy'[n % 2]}|{40 + n}" for n in range(4)))
    primaries = [f"TCGA.02.000{n}.01A.01D.018{n}.01" for n in range(4)]
    others = ["TCGA.02.0000.02A.01D.0190.01", "TCGA.02.0001.10A.01D.0190.01", "TCGA.02.0099.01A.01D.0190.01"]
    groups = read_groups(others + primaries, clinical=path, group_column="Kind")
    assert list(groups.labels.index) == primaries
    assert groups.covariates.to_dict("list") == {"batch": ["0180", "0181", "0182", "0183"], "age": [40, 41, 42, 43]}
    assert "Matched 6 of 7 samples" in groups.notes[0]


def test_a_patient_column_joins_samples_with_opaque_ids(write_rows):
    path = write_rows("sample|patient|group;s1|p1|x;s2|p1|x;s3|p2|x;s4|p3|y;s5|p4|y")
    assert list(read_groups([f"s{n}" for n in range(1, 6)], groups=path).labels.index) == ["s1", "s3", "s4", "s5"]


@pytest.mark.parametrize(
    "text",
    [
        "sample|group;001|None;002|None;003|drug;004|drug",
        "001|None;002|None;003|drug;004|drug",
        "Trial of 2019, groups;;Tumour|Arm;1|None;2|none;3|drug;4|drug;5|drug",
        "|sample|cluster;1|X004|drug;2|X003|drug;3|X002|None;4|X001|None",
    ],
)
def test_a_group_file_reads_alike_however_it_was_saved(write_rows, text):
    labels = read_groups(["001", "002", "003", "004"], groups=write_rows(text)).labels
    assert labels.str.lower().tolist() == ["none", "none", "drug", "drug"]
    assert labels.nunique() == 2


def test_a_group_of_one_is_left_out_or_refused(write_rows):
    path = write_rows("sample|group;a|x;b|x;c|y;d|y;e|z")
    assert "Left out group z, which has one patient." in read_groups("abcde", groups=path).notes
    with pytest.raises(InputError, match=r"two groups of at least two.*x \(2\), y \(1\)"):
        read_groups("abc", groups=path)
    with pytest.raises(InputError, match=r"No id.*has: a, b, c.*samples are: p, q"):
        read_groups("pq", groups=path)


def test_a_workbook_is_known_by_content_and_searched_for_the_sheet_that_matches(tmp_path, monkeypatch):
    book, path = Workbook(), tmp_path / "dataset.dat"
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Patients")
    for row in (["Cohort, frozen in May"], [], ["Patient", "OS (months)", "Dead"], [7, 1.234, True], [8, 20, False]):
        sheet.append(row)
    book.save(path)
    outcome = read_outcome(read_clinical(path, ["7", "8"])).table
    assert outcome.to_dict("list") == {"days": [1.234 * MONTH, 20 * MONTH], "event": [True, False]}
    with pytest.raises(InputError, match="no sheet 'Other'"):
        read_clinical(path, sheet="Other")
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 100)
    with pytest.raises(InputError, match="once unpacked"):
        read_clinical(path)


def test_an_archive_that_is_no_workbook_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.txt", "a")
    with pytest.raises(InputError, match="not an xlsx workbook"):
        read_clinical(tmp_path / "a.zip")


@given(
    patients=st.lists(st.tuples(st.integers(0, 9000), st.booleans()), min_size=1, max_size=8),
    separator=st.sampled_from("\t,;"),
    order=st.permutations(range(3)),
    words=st.sampled_from([("0", "1"), ("Alive", "Dead"), ("0:LIVING", "1:DECEASED")]),
)
def test_any_layout_round_trips(tmp_path_factory, patients, separator, order, words):
    rows = [("Patient ID", "OS days", "OS status")]
    rows += [(f"p{n}", str(days), words[dead]) for n, (days, dead) in enumerate(patients)]
    path = tmp_path_factory.getbasetemp() / "layout.txt"
    path.write_text("".join(separator.join(row[index] for index in order) + "\r\n" for row in rows))
    assert list(load_outcome(path).table.itertuples(index=False, name=None)) == patients


def test_age_and_batch_that_follow_the_groups_are_reported_and_sex_that_does_not_is_not():
    labels = pd.Series(np.repeat(["old", "young"], 20))
    covariates = pd.DataFrame(
        {"age": [*range(60, 80), *range(30, 50)], "batch": np.repeat(list("abcdefghij"), 4), "sex": ["f", "m"] * 20}
    )
    warnings = describe_confounders(find_confounders(labels, covariates))
    assert len(warnings) == 2
    assert "age (median 69.5 in old, 39.5 in young" in warnings[0]
    assert "batch" in warnings[1]


def test_confounder_p_values_equal_scipys():
    rng = np.random.default_rng(0)
    labels = pd.Series(rng.choice(list("abc"), 120))
    covariates = pd.DataFrame(
        {
            "age": rng.integers(40, 50, 120),
            "sex": rng.choice(list("fm"), 120),
            "plate": rng.choice(list("pqrstuvwxyz"), 120),
        }
    )
    actual = find_confounders(labels, covariates).set_index("variable")["p"]
    assert actual["age"] == pytest.approx(
        stats.kruskal(*(ages for _, ages in covariates["age"].groupby(labels))).pvalue
    )
    for groups in (labels, labels == "a"):
        expected = stats.chi2_contingency(pd.crosstab(groups, covariates["sex"])).pvalue
        assert find_confounders(groups, covariates[["sex"]])["p"].item() == pytest.approx(expected)
    method = stats.MonteCarloMethod(rng=rng)
    expected = stats.chi2_contingency(pd.crosstab(labels, covariates["plate"]), correction=False, method=method).pvalue
    assert actual["plate"] == pytest.approx(expected, abs=0.02)
