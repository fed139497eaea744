"""Scores and LOH against hand-computed profiles, naive loops and published values."""

import numpy as np
import pandas as pd
import pytest

import cnscape as api
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.results import read_results
from cnscape.profiles.scores.classes import CLASS_NAMES, count_segment_classes

GENOME = load_builtin_genome("hg19")
MB = 1_000_000


def build_profile(sample, changes=(), background=(1, 1), chroms=GENOME.autosomes):
    """ASCAT rows: ``background`` alleles except in ``changes``, which are (chrom, start Mb, end Mb, major, minor)."""
    rows = []
    for chrom in chroms:
        position, length = 0, GENOME.lengths[chrom]
        for _, start, end, *alleles in (change for change in changes if change[0] == chrom):
            start, end = int(start * MB), min(int(end * MB), length)
            rows += [(chrom, position + 1, start, *background), (chrom, start + 1, end, *alleles)]
            position = end
        rows.append((chrom, position + 1, length, *background))
    table = pd.DataFrame(rows, columns=["chr", "startpos", "endpos", "nMajor", "nMinor"])
    return table[table["endpos"] >= table["startpos"]].assign(sample=sample)


def score_profiles(*profiles, **options):
    read_options = api.ReadOptions(genome=GENOME, **options)
    return api.score_tumours(pd.concat(profiles), options=read_options).scores.set_index("sample")


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([], (0, 0, 0)),
        ([("1", 30, 50, 1, 0)], (1, 0, 2)),
        ([("1", 30, 44, 1, 0)], (0, 0, 2)),
        ([("1", 30, 39, 1, 0)], (0, 0, 0)),
        ([("1", 30, 38, 1, 0), ("1", 38, 47, 2, 0)], (1, 0, 0)),
        ([("1", 0, 20, 2, 1)], (0, 1, 1)),
        ([("1", 230, 300, 2, 0)], (1, 1, 1)),
        ([("1", 0, 150, 2, 0)], (1, 0, 1)),
        ([("1", 0, 300, 1, 0)], (0, 0, 0)),
        ([("1", 0, 30, 2, 2), ("1", 30, 32, 5, 1)], (0, 0, 1)),
        ([("1", 0, 30, 2, 2), ("1", 30, 35, 5, 1)], (0, 0, 0)),
        ([("1", 30, 50, 0, 0)], (0, 0, 2)),
    ],
)
def test_each_scar_follows_its_definition(changes, expected):
    row = score_profiles(build_profile("T", changes)).iloc[0]
    assert tuple(row[["hrd_loh", "hrd_tai", "hrd_lst"]]) == expected
    assert row["hrd_sum"] == sum(expected)


def test_arms_are_counted_from_the_rounded_ploidy():
    changes = [("7", 0, 200, 3, 2), ("8", 0, 42, 2, 1), ("9", 0, 30, 2, 1), ("13", 0, 200, 2, 1)]
    scores = score_profiles(build_profile("doubled", changes, (2, 2)), build_profile("flat"))
    assert scores["aneuploidy_score"].to_dict() == {"doubled": 4, "flat": 0}
    assert scores["genome_doubled"].to_dict() == {"doubled": True, "flat": False}
    assert scores["breakpoint_count"].to_dict() == {"doubled": 2, "flat": 0}


@pytest.mark.parametrize("purity", [0.25, 0.5, 1])
def test_the_aneuploidy_score_of_ratios_does_not_depend_on_purity(purity):
    rows = build_profile("T", [("3", 0, 91, 1, 0), ("7", 0, 200, 2, 1), ("10", 0, 200, 1, 0)])
    log2 = np.log2((purity * (rows["nMajor"] + rows["nMinor"]) + 2 * (1 - purity)) / 2)
    noise = np.random.default_rng(0).normal(0, 0.015, len(rows))
    segments = rows.drop(columns=["nMajor", "nMinor"]).assign(log2=log2 + noise)
    assert score_profiles(segments)["aneuploidy_score"].item() == 5


def test_a_score_that_the_data_cannot_support_is_missing_with_its_reason():
    scores = score_profiles(build_profile("whole"), build_profile("truncated", chroms=GENOME.autosomes[:13]))
    assert scores.loc["truncated", ["aneuploidy_score", "loh_fraction", "genome_doubled", "hrd_sum"]].isna().all()
    assert scores["reason"].to_dict() == {"truncated": "the profile covers only part of the genome", "whole": ""}
    changes = build_profile("T", background=(2, 0), chroms=GENOME.autosomes[:20])
    row = score_profiles(changes, gaps="neutral").iloc[0]
    assert pd.isna(row["hrd_sum"]) and row["reason"] == "the file lists only changes"


def test_run_gives_loh_scores_and_classes_with_na_for_tumours_without_alleles(cnscape, tmp_path):
    alleles = {"neutral": (2, 0), "loss": (1, 0), "deleted": (0, 0), "retained": (1, 1)}
    profiles = [
        build_profile(name, [("17", 0, 22, *state), ("2", 5 * index, 40, 2, 1)])
        for index, (name, state) in enumerate(alleles.items())
    ]
    pd.concat(profiles).to_csv(tmp_path / "ascat.tsv", sep="\t", index=False)
    ratios = build_profile("ratios").drop(columns=["nMajor", "nMinor"]).assign(log2=0.01)
    ratios.to_csv(tmp_path / "ratios.tsv", sep="\t", index=False)
    files = [tmp_path / "ascat.tsv", tmp_path / "ratios.tsv", "--build", "hg19"]
    cnscape("run", *files, "--no-report", "-o", tmp_path / "run")
    cnscape("scores", *files, "-o", tmp_path / "scores")
    summary, tables = read_results(tmp_path / "run")
    expected = {"neutral": 2, "loss": 1, "deleted": 0, "retained": 0, "ratios": -1}
    for stem, name in (("gene_loh", "TP53"), ("arm_loh", "17p")):
        assert tables[stem].loc[name].fillna(-1).to_dict() == expected
        row = tables["loh"].set_index("name").loc[name]
        assert row[["n_measured", "loh_frequency", "copy_neutral_loh_frequency"]].tolist() == [4, 0.5, 0.25]
    assert any("17p (50% of tumours; copy-neutral in 25%)" in finding for finding in summary["findings"])
    assert tables["scores"].set_index("sample").loc["ratios", "reason"] == "the file gives no allele-specific copies"
    assert tables["cn48"].index.tolist() == CLASS_NAMES and "ratios" not in tables["cn48"]
    assert tables["cn48"].loc["2:LOH:10Mb-40Mb"].to_dict() == {"deleted": 0, "loss": 0, "neutral": 1, "retained": 0}
    api.write_results(
        api.score_tumours(files[:2], options=api.ReadOptions(genome=GENOME)), tmp_path / "library", figures=False
    )
    for name in ("scores.tsv", "cn48.tsv"):
        assert len({(tmp_path / source / name).read_bytes() for source in ("run", "scores", "library")}) == 1


def test_the_scars_of_the_scarhrd_example(data):
    rows = pd.read_csv(data / "alleles/scarhrd_test2_hg38.tsv", sep="\t").query("Start_position < End_position")
    scores = api.score_tumours(api.read_cohort(rows, build="hg38")).scores.iloc[0]
    assert scores[["hrd_loh", "hrd_tai", "hrd_lst"]].tolist() == [25, 35, 33]


def test_the_hrd_loh_of_the_signature_tools_example(data):
    cohort = api.read_cohort(data / "alleles/ascatngs_hrd_loh_hg19.csv", build="hg19")
    assert api.score_tumours(cohort).scores["hrd_loh"].item() == 19


def test_the_classes_equal_sigprofilers_but_for_its_count_of_minor_subclones(data):
    path, options = data / "alleles/battenberg_108.tsv.gz", api.ReadOptions(chrx="include")
    actual = api.score_tumours(api.read_cohort(path, build="hg38", options=options)).cn48
    rows = pd.read_csv(path, sep="\t").dropna(subset="subclone_nMaj")
    subclones = rows.assign(
        start=rows["startpos"] - 1, end=rows["endpos"], major_cn=rows["subclone_nMaj"], minor_cn=rows["subclone_nMin"]
    )
    expected = pd.read_csv(data / "alleles/battenberg_108_cn48.tsv", sep="\t", index_col=0)
    assert expected.index.tolist() == [name * 2 for name in CLASS_NAMES]
    total = actual.add(count_segment_classes(subclones), fill_value=0)
    np.testing.assert_array_equal(total[expected.columns], expected)


def test_the_aneuploidy_score_correlates_with_the_published_one(data):
    published = pd.read_csv(data / "yardsticks/taylor2018_aneuploidy.tsv.gz", sep="\t", index_col=0)
    correlations = []
    for study in ("gbm", "ov", "hnsc", "lusc", "stad", "ucec"):
        scores = api.score_tumours(next(data.glob(f"tcga/{study}[._]*"))).scores
        actual = scores["aneuploidy_score"].set_axis(scores["sample"].str[:15]).astype(float)
        correlations.append(actual.corr(published["AneuploidyScore(AS)"]))
    assert np.mean(correlations) >= 0.85, correlations
