"""Ordinary files that would give a wrong answer: each ends in the right result or in a message with the cause."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from cnscape.errors import InputError
from cnscape.io import limits
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.cohort import read_cohort
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.seg import write_cohort

HG19 = load_builtin_genome("hg19")
HEADER = ["ID", "chrom", "loc.start", "loc.end", "num.mark", "seg.mean"]


def make_profile(sample, **levels):
    """A segment a chromosome: 7 gained, 10 lost, the rest neutral, unless ``levels`` say otherwise."""
    levels = dict.fromkeys(HG19.autosomes, 0.0) | {"7": 0.585, "10": -1.0} | levels
    return pd.DataFrame([(sample, c, 1, HG19.lengths[c], 100, value) for c, value in levels.items()], columns=HEADER)


def make_profiles(*samples):
    return pd.concat(map(make_profile, samples), ignore_index=True)


def get_levels(cohort, chrom):
    return cohort.segments[cohort.segments["chrom"] == chrom]["log2"].tolist()


@pytest.fixture(scope="module")
def save_table(tmp_path_factory):
    directory = tmp_path_factory.mktemp("traps")

    def write_file(content, name="cohort.seg"):
        (directory / name).write_text(content if isinstance(content, str) else content.to_csv(sep="\t", index=False))
        return directory / name

    return write_file


@pytest.fixture(scope="module")
def read_table(save_table):
    return lambda content, **options: read_cohort(save_table(content), build="hg19", options=ReadOptions(**options))


def test_the_build_is_inferred_and_a_wrong_one_is_named(save_table):
    path = save_table(make_profiles("A"))
    assert read_cohort(path).genome.name == "hg19"
    with pytest.raises(InputError, match=r"not on hg38.*`build='hg19'`"):
        read_cohort(path, build="hg38")


@pytest.mark.parametrize(("factor", "word"), [(1, "linear ratios"), (2, "absolute copy"), (4, "absolute copy")])
def test_ratios_and_copies_under_the_usual_heading_are_converted(read_table, factor, word):
    table = make_profiles("A", "B")
    cohort = read_table(table.assign(**{"seg.mean": factor * 2 ** table["seg.mean"]}))
    assert get_levels(cohort, "7") + get_levels(cohort, "1") == pytest.approx([0.585, 0.585, 0, 0], abs=1e-5)
    assert word in cohort.notes[0]


def test_three_copies_are_a_loss_in_a_tetraploid_and_zero_is_finite(read_table, save_table):
    table = make_profile("A").assign(**{"seg.mean": [3, 0] + [4] * 20})
    cohort = read_table(table, purity=[save_table("sample,purity\nA,0.3\n", "purity.csv")])
    assert get_levels(cohort, "1") == pytest.approx([np.log2(3 / 4)], abs=1e-5)
    assert -6 < get_levels(cohort, "2")[0] < -4
    assert cohort.samples[["purity", "neutral_copies"]].to_numpy().tolist() == [[0.3, 4]]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([-2, -1, 1, 2] + [0] * 40, "look like calls"),
        ([-0.5] + [1.01] * 21 + [-0.5] + [0.98] * 21, "centre on 0.99|centre on 1.00"),
        ([1.5] * 44, "centre on 1.50"),
        ([0.01, -0.3] * 11 + [2, 3] * 11, "B looks like copies"),
    ],
)
def test_an_ambiguous_scale_is_an_error(read_table, values, message):
    table = make_profiles("A", "B").assign(**{"seg.mean": values})
    with pytest.raises(InputError, match=message):
        read_table(table)
    assert len(read_table(table, scale="log2").segments) == 44


def test_log2_ratios_are_not_taken_for_copies_on_request(read_table):
    with pytest.raises(InputError, match="many values are negative"):
        read_table(make_profile("A").assign(**{"seg.mean": [-0.1, 0.1] * 11}), scale="copies")


def test_a_few_typed_segments_are_taken_as_they_are(read_table):
    cohort = read_table("Sample Chr Start End Probes Mean\n002 chr7 1000 2000 10 1.5\n2 chr7 1000 8.7E+03 10 1\n")
    assert cohort.segments.to_numpy().tolist() == [["002", "7", 999, 2000, 10, 1.5], ["2", "7", 999, 8700, 10, 1]]


def test_without_a_header_the_probe_count_may_come_last(read_table):
    assert read_table("A\t1\t1\t675653.5\t-0.5\t20\n").segments.to_numpy().tolist() == [["A", "1", 0, 675653, 20, -0.5]]


def test_unusual_headings_neither_merge_samples_nor_pass_for_purity(read_table):
    cohort = read_table(
        "Specimen,chr,start,end,seg.mean,cellularity\nA,1,1,9,0.5,1\nA,2,1,9,-0.5,0.2\nB,3,1,9,0.1,0.7\n"
    )
    assert cohort.segments["sample"].tolist() == ["A", "A", "B"]
    assert cohort.samples["purity"].isna().all()


def test_a_much_altered_tumour_in_a_list_of_calls_is_not_centred(read_table):
    gains = make_profile("A").iloc[:12].assign(**{"seg.mean": 0.5})
    cohort = read_table(pd.concat([gains, make_profile("B").iloc[[9]]]), gaps="neutral")
    assert get_levels(cohort, "1") + get_levels(cohort, "22") == [0.5, 0, 0, 0]


def test_starts_from_zero_are_converted(read_table):
    cohort = read_table("ID,chrom,start,end,seg.mean\nA,1,0,100,0.5\nA,1,100,200,-0.5\n")
    assert cohort.segments[["start", "end"]].to_numpy().tolist() == [[0, 100], [100, 200]]


def test_only_a_median_beyond_a_tenth_is_centred_and_that_is_recorded(read_table):
    table = make_profiles("A", "B")
    table["seg.mean"] += np.repeat([0.08, -0.3], 22)
    cohort = read_table(table)
    assert get_levels(cohort, "10") == pytest.approx([-0.92, -1])
    assert cohort.samples["shift"].tolist() == [0, -0.3]


def test_placeholders_are_capped_or_dropped_and_counted(read_table):
    cohort = read_table(make_profile("A", **{"1": -20, "2": -np.inf, "3": -999, "4": np.nan, "5": -8.3}))
    [placeholder], [zero], code, missing, [deep] = (get_levels(cohort, chrom) for chrom in "12345")
    assert -4.321928 == zero < placeholder < deep < -4
    assert code == missing == []
    assert any("Compressed 2 log2 ratios" in note for note in cohort.notes)


def test_an_id_with_two_profiles_is_left_out_and_its_replicate_is_used(read_table):
    first, second = "TCGA-AA-0001-01A", "TCGA-AA-0001-01B"
    cohort = read_table(
        pd.concat([make_profile(first), make_profile(first).assign(**{"seg.mean": 0.05}), make_profile(second)])
    )
    assert cohort.samples["reason"].tolist() == ["the id holds two profiles that overlap", ""]
    assert set(cohort.segments["sample"]) == {second}


def test_gaps_are_missing_unless_declared_neutral(read_table):
    calls = "ID,chrom,start,end,seg.mean\nA,7,101,200,0.9\nA,7,301,400,-0.7\nB,NA,NA,NA,NA\n"
    assert read_table(calls).samples["used"].tolist() == [True, False]
    assert any('`gaps="neutral"`' in note for note in read_table(calls).notes)
    filled = read_table(calls, gaps="neutral")
    assert get_levels(filled, "7") == [0, 0.9, 0, -0.7, 0, 0]
    covered = (filled.tumours["end"] - filled.tumours["start"]).sum()
    assert covered == 2 * sum(HG19.lengths[chrom] for chrom in HG19.autosomes)


def test_normals_and_replicates_are_labelled_and_kept(read_table):
    ids = ["TCGA.AA.0001.02A", "TCGA-AA-0001-01A", "TCGA-AA-0001-10A", "P-0000001-T02-IM5", "P-0000001-T01-IM3"]
    cohort = read_table(make_profiles(*ids))
    assert set(cohort.tumours["sample"]) == {"TCGA-AA-0001-01A", "P-0000001-T01-IM3"}
    assert set(cohort.normals["sample"]) == {"TCGA-AA-0001-10A"}
    assert set(cohort.segments["sample"]) == set(ids)


def test_normals_alone_need_the_option_that_the_message_names(read_table):
    normals = make_profiles("TCGA-AA-0001-10A", "TCGA-AA-0002-11A")
    with pytest.raises(InputError, match="`all_tumours=True`"):
        read_table(normals)
    assert read_table(normals, all_tumours=True).tumours["sample"].nunique() == 2


def test_too_few_tumours_are_refused(save_table):
    with pytest.raises(InputError, match="4 can be used, and this needs at least 5"):
        read_cohort(save_table(make_profiles(*"ABCD")), min_tumours=5)


def make_both_sexes(x_female, x_male, y_male=None):
    women = [make_profile(f"F{i}", X=x_female) for i in range(3)]
    men = [make_profile(f"M{i}", X=x_male, **({} if y_male is None else {"Y": y_male})) for i in range(3)]
    return pd.concat(women + men).replace({"chrom": {"X": "23", "Y": "24"}})


@pytest.mark.parametrize(
    "table", [make_both_sexes(0.8, 0), make_both_sexes(0, -1, 0)], ids=["male reference", "female reference"]
)
def test_sex_is_inferred_and_x_centred(read_table, table):
    cohort = read_table(table)
    assert cohort.samples["sex"].tolist() == ["female"] * 3 + ["male"] * 3
    assert (get_levels(cohort, "X"), get_levels(cohort, "Y")) == ([0] * 6, [])
    assert get_levels(read_table(table, chrx="omit"), "X") == []


def test_a_womans_lost_x_is_not_taken_for_a_mans(read_table, save_table):
    table = make_both_sexes(0, -1)
    assert get_levels(read_table(table), "X") == []
    sexes = save_table("Sample,Gender\nF0,F\nF1,F\nF2,F\nM0,M\nM1,M\nM2,Female\n", "sex.csv")
    assert get_levels(read_table(table, sex=sexes), "X") == [0, 0, 0, 0, 0, -1]


def test_inferred_sex_agrees_with_the_clinical_record(data):
    cohort = read_cohort(next(data.glob("cohorts/*hms_hg18*")), options=ReadOptions(chrx="include"))
    stated = pd.read_table(data / "clinical/tcga_cdr_gbm.tsv", index_col=0)["gender"].str.lower()
    both = cohort.samples.assign(stated=cohort.samples["patient"].map(stated)).dropna(subset=["sex", "stated"])
    assert len(both) > 240
    assert (both["sex"] == both["stated"]).mean() > 0.95


@pytest.mark.parametrize("name", ["dialect_purecn_purity.csv", "dialect_ichorcna.params.txt"])
def test_purity_comes_from_the_callers_own_file(read_table, test_data, name):
    samples = read_table(make_profiles("T1", "T2"), purity=[test_data / name]).samples
    np.testing.assert_array_equal(samples[["purity", "ploidy"]], [[0.3, 2.1], [np.nan, np.nan]])


def test_purity_may_be_a_percentage_and_is_joined_by_patient(read_table, save_table):
    table = make_profiles("TCGA-AA-0001-01A", "TCGA-AA-0001-10A")
    samples = read_table(table, purity=[save_table("patient;Purity\nTCGA.AA.0001;45,5 %\n", "p.csv")]).samples
    np.testing.assert_allclose(samples["purity"], [0.455, np.nan])
    with pytest.raises(InputError, match="none of its ids"):
        read_table(table, purity=[save_table("sample,purity\nZ,0.5\n", "p.csv")])
    with pytest.raises(InputError, match="line 2: a purity of 450"):
        read_table(table, purity=[save_table("sample,purity\nTCGA-AA-0001,450\n", "p.csv")])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\t".join(HEADER) + "\n", "header and no rows"),
        ("A\t1\t1\t100\t5\t0.1\nA\t1\t1200\t900\t5\t0.1\n", "line 2: end 900 is before start 1200"),
        ("ID,chr,start,end,log2\nA,1,,9,0.1\n", "line 2: the segment has no"),
        ("ID,chr,start,end,log2\nA,1,1,9,0.1\n,1,10,19,0.1\n", "line 3: the row names no sample"),
        ("chr,start,end,log2\n1,1,9,0.1\n" * 2, "2 files joined"),
        ("ID,chr,start,end,a,b\nA,1,1,9,0.1,2\nA,2,1,9,0.1,2\n", 'columns="value=b"'),
        ("ID,chr,start,end,num.mark,seg.mean\nA,1,1,9,-0.5,20\n", "-0.5 cannot be a number of probes"),
        ("ID,chr,start,end,log2\nA,scaffold_1,1,9,0.1\n", "none of its chromosomes"),
        (make_profiles("A", "B").iloc[:29].to_csv(index=False)[:-3], "cut off"),
        (make_profiles("A", "B").iloc[:29].to_csv(index=False)[:-15], "cut off"),
    ],
    ids=range(11),
)
def test_broken_files_get_a_message_with_the_cause(read_table, content, message):
    with pytest.raises(InputError, match=message):
        read_table(content)


def test_a_cohort_past_the_sample_limit_is_refused(read_table, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SAMPLES", 2)
    with pytest.raises(InputError, match="over 2 samples"):
        read_table(make_profiles(*"ABC"))


def test_what_is_written_reads_back_as_the_same_cohort(read_table, save_table, tmp_path):
    odd = make_profile('=5" é $x', X=0.8)
    table = pd.concat([make_both_sexes(0.8, 0), odd.assign(**{"seg.mean": odd["seg.mean"] + 0.3})])
    normals, purity = save_table(make_profile("blood", X=0), "n.seg"), save_table("id,purity\nF0,0.4\n", "p.csv")
    first = read_table(table, normals=[normals], purity=[purity])
    write_cohort(first, tmp_path / "clean.seg")
    again = read_cohort(tmp_path / "clean.seg")
    assert_frame_equal(again.segments, first.segments)
    assert_frame_equal(again.samples.drop(columns="shift"), first.samples.drop(columns="shift"))
    focal = first.tumours.assign(log2=first.tumours["log2"] + 0.5, baseline=-0.5)
    write_cohort(replace(first, segments=focal), tmp_path / "focal.seg")
    assert_frame_equal(read_cohort(tmp_path / "focal.seg").segments, focal)


@settings(max_examples=15)
@given(st.integers(0, 2**32 - 1), st.sampled_from(["", "chr", "Chr"]), st.integers(1, 3))
def test_row_order_spelling_repeats_and_splitting_into_files_change_nothing(save_table, seed, prefix, n_files):
    table = make_both_sexes(0.8, 0).reset_index(drop=True)
    table["seg.mean"] += np.random.default_rng(seed).normal(0, 0.03, len(table)).round(3)
    expected = read_cohort(save_table(table))
    mixed = pd.concat([table, table.iloc[::7]]).sample(frac=1, random_state=seed)
    mixed["chrom"] = prefix + mixed["chrom"].replace("23", "X")
    actual = read_cohort([save_table(mixed.iloc[index::n_files], f"part{index}.seg") for index in range(n_files)])
    assert_frame_equal(actual.segments, expected.segments)
    assert_frame_equal(actual.samples.drop(columns="source"), expected.samples.drop(columns="source"))


def test_import_names_samples_as_galaxy_does_and_says_what_it_did(cnscape, refusal, capsys, test_data, tmp_path):
    manifest, output = tmp_path / "manifest.json", tmp_path / "out.seg"
    entries = [{"name": name, "path": str(test_data / "dialect_cnvkit.cns")} for name in ("a 'b'.cns", "=é")]
    manifest.write_text(json.dumps(entries))
    words = ("import", "--manifest", manifest, "--build", "hg19", "-o", output)
    cnscape(*words, "--samples", tmp_path / "samples.tsv")
    assert "Read 2 files as CNVkit segments" in capsys.readouterr().err
    lines = output.read_text().splitlines()
    assert (lines[0].split("\t"), lines[8]) == (HEADER, "a 'b'\t7\t50000001\t60000000\t10\t1.0")
    assert pd.read_table(tmp_path / "samples.tsv")["sample"].tolist() == ["=é", "a 'b'"]
    manifest.write_text(json.dumps([entries[0], entries[1] | {"option": "--normals"}]))
    cnscape(*words)
    assert pd.read_table(output).groupby("ID")["role"].first().to_dict() == {"=é": "normal", "a 'b'": "tumour"}
    manifest.write_text(json.dumps(entries * 2))
    assert "is in both" in refusal(*words)
