"""Subsets, id maps, lifting and duplicates, from files to regions."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from cnscape import find_recurrent_regions
from cnscape.errors import InputError
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.cohort import read_cohort, read_profiles
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.seg import write_cohort

HG19 = load_builtin_genome("hg19")


@pytest.fixture(scope="module")
def table(test_data):
    table = pd.read_table(test_data / "cohort.seg")
    return table[table["ID"] <= "SIM-020-T"]


def read_with(source, **options):
    return read_cohort(source, build="hg19", options=ReadOptions(**options))


def test_a_subset_equals_the_filtered_file_and_keeps_the_normals(cnscape, test_data, tmp_path):
    clinical, table = pd.read_table(test_data / "clinical.tsv"), pd.read_table(test_data / "cohort.seg")
    options = ["--clinical", test_data / "clinical.tsv", "--subset", "subtype=a", "--samples", tmp_path / "samples.tsv"]
    cnscape("import", test_data / "cohort.seg", test_data / "normals.seg", *options, "-o", tmp_path / "subset.seg")
    subset = read_with(tmp_path / "subset.seg")
    expected = read_with(table[table["ID"].isin(clinical.loc[clinical["subtype"] == "A", "sample"])])
    assert_frame_equal(subset.tumours, expected.tumours)
    assert subset.normals["sample"].nunique() == 60
    reasons = pd.read_table(tmp_path / "samples.tsv")["reason"]
    assert reasons.value_counts().to_dict() == {"it is outside the subset": 30}


@pytest.mark.parametrize("options", [{"subset": ["subtype=A"]}, {"clinical": "clinical.tsv"}])
def test_subset_and_clinical_need_each_other(table, options):
    with pytest.raises(InputError, match="Give both or neither"):
        read_with(table, **options)


def test_an_id_map_renames_samples_joins_aliquots_and_links_other_tables(table, tmp_path):
    (tmp_path / "map.csv").write_text("sample,patient\nSIM-001-T,p1\nSIM-002-T,p1\nSIM-003-T,p3\nSIM-004-T,p4\n")
    (tmp_path / "clinical.csv").write_text("patient,arm,purity\np1,a,0.4\np3,a,0.5\np4,b,0.6\n")
    paths = {"id_map": tmp_path / "map.csv", "clinical": tmp_path / "clinical.csv", "purity": tmp_path / "clinical.csv"}
    cohort = read_with(table, subset=["arm=a"], **paths)
    samples = cohort.samples.set_index("sample")
    assert samples.loc[samples["used"], "purity"].to_dict() == {"p1": 0.4, "p3": 0.5}
    assert samples.at["p1 SIM-002-T", "reason"] == "another sample of this patient is used: p1"
    assert (
        cohort.tumours.query("sample == 'p3'")["log2"].tolist() == table.query("ID == 'SIM-003-T'")["seg.mean"].tolist()
    )


def test_probes_are_subset_and_deduplicated_like_segments(test_data):
    probes = pd.read_table(test_data / "probes.tsv")
    clinical = pd.DataFrame({"sample": ["SIM-001-T", "SIM-002-T", "SIM-003-T", "copy"], "arm": list("aaba")})
    options = ReadOptions(genome=HG19, clinical=clinical, subset=["arm=a"])
    result = read_profiles(probes.assign(copy=probes["SIM-001-T"]), options=options)
    assert list(result.values.columns[3:]) == ["SIM-001-T", "SIM-002-T"]


def test_duplicating_tumours_and_splitting_the_file_change_no_region(table, tmp_path):
    rng = np.random.default_rng(0)
    copies = table[table["ID"].isin(rng.choice(table["ID"].unique(), 8))]
    paths = [tmp_path / f"{name}.seg" for name in "abc"]
    for part, path in zip(
        (table[table["ID"] < "SIM-008"], table[table["ID"] > "SIM-008"], copies.assign(ID="copy of " + copies["ID"])),
        paths,
        strict=True,
    ):
        part.to_csv(path, sep="\t", index=False)
    expected, actual = (find_recurrent_regions(read_with(source)).regions for source in (table, paths))
    assert len(expected) >= 2
    assert_frame_equal(actual, expected)


@pytest.mark.parametrize(("copies", "ploidy"), [([1] * 9 + [2] * 13, np.nan), ([0, 3, 3, 2] + [4] * 18, 3.4)])
def test_absolute_copies_read_back_on_the_same_baseline(copies, ploidy, tmp_path):
    rows = {"sample": "A", "chrom": HG19.autosomes, "start": 1, "end": list(HG19.lengths.values())[:22]}
    first = read_with(pd.DataFrame(rows).assign(copy_number=copies, purity=0.4, ploidy=ploidy), scale="copies")
    write_cohort(first, tmp_path / "clean.seg")
    again = read_with(tmp_path / "clean.seg")
    assert_frame_equal(again.segments, first.segments)
    columns = ["purity", "ploidy", "scale", "neutral_copies"]
    assert_frame_equal(again.samples[columns], first.samples[columns])


def test_import_lifts_one_cohort_to_join_another(cnscape, table, tmp_path):
    hg38, lines = load_builtin_genome("hg38"), []
    for chrom in HG19.autosomes:
        old, new = HG19.lengths[chrom], hg38.lengths[chrom]
        size = min(old, new) - 500
        lines.append(f"chain 1 chr{chrom} {old} + 0 {size} chr{chrom} {new} + 500 {size + 500} {chrom}\n{size}\n\n")
    (tmp_path / "a.chain").write_text("".join(lines) + "\n \n", newline="\r")
    table.to_csv(tmp_path / "old.seg", sep="\t", index=False)
    rows = "".join(f"new\t{chrom}\t1\t{hg38.lengths[chrom]}\t9\t0\n" for chrom in hg38.autosomes)
    (tmp_path / "new.seg").write_text(rows)
    options = ["--chain", tmp_path / "a.chain", "--build", "hg38", "--unmapped", tmp_path / "lost.tsv"]
    cnscape("import", tmp_path / "old.seg", tmp_path / "new.seg", *options, "-o", tmp_path / "joined.seg")
    joined = pd.read_table(tmp_path / "joined.seg").query("chrom == 17")
    expected = [*(table.query("chrom == 17")["loc.start"] + 500), 1]
    assert joined["loc.start"].tolist() == expected
    assert set(pd.read_table(tmp_path / "lost.tsv").query("chrom == 21")["sample"]) == set(table["ID"])


def test_a_real_cohort_keeps_its_bases_when_lifted(data):
    path = data / "cohorts/hnsc150_tcga_snp6_nocnv_hg19.seg.gz"
    lifted = read_cohort(path, build="hg38", options=ReadOptions(chain=data / "chains/hg19ToHg38.over.chain.gz"))
    original = read_with(path).segments
    before, after = ((rows["end"] - rows["start"]).sum() for rows in (original, lifted.segments))
    assert lifted.unmapped["lost_bp"].sum() < 0.01 * before
    assert after == pytest.approx(before, rel=0.01)
    assert lifted.samples["used"].all()
