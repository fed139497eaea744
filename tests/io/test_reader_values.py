"""Alleles, callers' own scales and the checks between files give the right value or a message with the cause."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from cnscape.api.import_cohort import import_cohort
from cnscape.errors import InputError
from cnscape.io import limits
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.cohort import read_cohort, read_profiles
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.seg import write_cohort

HG19 = load_builtin_genome("hg19")
ALLELES = ["major_cn", "minor_cn"]


@pytest.fixture
def write_file(tmp_path):
    def write_content(content, name="cohort.tsv"):
        (tmp_path / name).write_text(content if isinstance(content, str) else content.to_csv(sep="\t", index=False))
        return tmp_path / name

    return write_content


def make_profiles(samples, build="hg19"):
    """Return a segment for each autosome: 1 to 3 gained, 10 to 12 lost, and the rest nearly neutral."""
    lengths, levels = load_builtin_genome(build).lengths, [0.6] * 3 + [0.01] * 6 + [-0.8] * 3 + [-0.01] * 10
    rows = [(s, c, 1, lengths[c], 100, level) for s in samples for c, level in zip(HG19.autosomes, levels, strict=True)]
    return pd.DataFrame(rows, columns=["ID", "chrom", "loc.start", "loc.end", "num.mark", "seg.mean"])


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("nMajor,nMinor", "3,1", [3, 1]),
        ("Tumour TCN,Tumour BCN", "4,1", [3, 1]),
        ("Copy_Number,Major_Copy_Number,Minor_Copy_Number", "4,3,1", [3, 1]),
        ("total_cn,A_cn,B_cn", "5,0,5", [5, 0]),
        ("cnlr.median,tcn.em,lcn.em", "0.5,4,1", [3, 1]),
        ("cnlr.median,tcn.em,lcn.em", "0.5,4,NA", [np.nan, np.nan]),
        ("copyNumber,bafCount,actualBAF", "4,9,0.75", [3, 1]),
        ("copyNumber,bafCount,minorAlleleCopyNumber,majorAlleleCopyNumber", "2,9,-0.02,2.02", [2.02, 0]),
        ("depth.ratio,CNt,A,B", "1.4,4,3,1", [3, 1]),
        ("arm,C,M", "p,4,1", [3, 1]),
        ("nMaj1_A,nMin1_A,frac1_A,nMaj2_A,nMin2_A,frac2_A", "1,0,0.3,2,1,0.7", [2, 1]),
    ],
)
def test_each_callers_alleles_become_major_and_minor(header, cells, expected, write_file):
    cohort = read_cohort(write_file(f"chr,start,end,{header}\n7,1,9000,{cells}\n"), build="hg19")
    np.testing.assert_array_equal(cohort.segments.reindex(columns=ALLELES), [expected])


def test_a_subclonal_segment_has_the_mean_copies_of_its_clones(write_file):
    text = "chr,startpos,endpos,nMaj1_A,nMin1_A,frac1_A,nMaj2_A,nMin2_A,frac2_A\n7,1,9000,1,0,0.3,2,1,0.7\n"
    assert read_cohort(write_file(text), build="hg19").segments["log2"].item() == pytest.approx(np.log2(1.2), abs=1e-5)


def test_purecn_takes_its_alleles_from_the_loh_table(test_data, write_file):
    write_file((test_data / "dialect_purecn.seg").read_text(), "T1_dnacopy.seg")
    loh = write_file(
        "Sampleid,chr,start,end,arm,C,M\nT1,7,50000001,58000000,p,4,1\nT1,9,1,20000000,p,2,0\n", "T1_loh.csv"
    )
    np.testing.assert_array_equal(
        read_cohort(loh.parent, build="hg19").segments["minor_cn"], [np.nan, 1, np.nan, 0, np.nan, np.nan]
    )


def test_alleles_sources_and_baselines_survive_the_seg_file(write_file, tmp_path):
    copies = make_profiles("AB").drop(columns="seg.mean").assign(nMajor=[2, 3] * 22, nMinor=[0, 2] * 22, ploidy=3.4)
    first = read_cohort([write_file(copies, "ascat.tsv"), write_file(make_profiles("CD"), "arrays.seg")])
    assert first.segments.groupby("sample")["minor_cn"].count().tolist() == [22, 22, 0, 0]
    write_cohort(first, tmp_path / "clean.seg")
    second = read_cohort(tmp_path / "clean.seg")
    assert_frame_equal(second.segments, first.segments)
    assert_frame_equal(second.samples.drop(columns="shift"), first.samples.drop(columns="shift"))
    assert second.samples["source"].tolist() == ["ascat.tsv", "ascat.tsv", "arrays.seg", "arrays.seg"]


def test_gene_level_copies_are_segments_on_the_samples_baseline(write_file):
    rows = [(c, start) for c in HG19.autosomes for start in range(1, HG19.lengths[c] - 10**5, 5 * 10**6)]
    genes = pd.DataFrame(rows, columns=["chromosome", "start"]).assign(end=lambda frame: frame["start"] + 9_999)
    genes = genes.assign(gene_name="G", copy_number=np.where(genes["chromosome"] == "10", 3, 4))
    genes.loc[5, "copy_number"] = 16
    segments = read_profiles(write_file(genes), options=ReadOptions(genome=HG19)).segments
    assert segments.query("log2 != 0")[["chrom", "n_probes", "log2"]].round(3).to_numpy().tolist() == [
        ["1", 1, 2], ["10", 28, -0.415],
    ]  # fmt: skip


@pytest.mark.parametrize(("states", "expected"), [((2, 4), [-1, 0.585]), ((1, 3), [-1, 0.585]), ((2, 6), [-1, 1.585])])
def test_infercnv_states_are_not_copies(states, expected, write_file):
    text = "cell_group_name,cnv_name,state,chr,start,end\nA,r1,{},chr1,1,9000\nA,r2,{},chr2,1,9000\n".format(*states)
    segments = read_cohort(write_file(text), build="hg19", options=ReadOptions(scale="copies")).segments
    assert segments.query("log2 != 0")["log2"].round(3).tolist() == expected


def test_log2_ratios_under_the_heading_ratio_are_not_converted(write_file):
    table = make_profiles("A").rename(columns={"seg.mean": "ratio"})
    assert read_cohort(write_file(table)).segments["log2"].tolist() == table["ratio"].tolist()


def test_a_locus_column_gives_the_positions(write_file):
    path = write_file("sample\tregion\tlog2\nA\tchr7:55,000,001-66,000,000\t0.9\n")
    assert read_cohort(path, build="hg19").segments[["start", "end"]].to_numpy().tolist() == [[55_000_000, 66_000_000]]


def test_copykats_absolute_position_is_no_sample(write_file):
    path = write_file("chrom\tchrompos\tabspos\tA\tB\n2\t1000\t249251621\t0.1\t-0.1\n2\t2000\t249252621\t0.1\t0\n")
    assert list(read_profiles(path, options=ReadOptions(genome=HG19)).values) == ["chrom", "start", "end", "A", "B"]


def test_a_progenetix_sample_without_events_stays_in_the_cohort(test_data, write_file):
    path = write_file("#sample=>biosample_id=T0\n" + (test_data / "dialect_progenetix.pgxseg").read_text())
    assert read_cohort(path, build="hg19").tumours["sample"].unique().tolist() == ["T0", "T1"]


def test_a_progenetix_call_without_a_value_is_not_measured(write_file):
    rows = "A\t7\t1\t9000\t1\tDUP\nA\t8\t1\t9000\t.\tDEL\nA\t9\t5\t6\t.\tSNV\n"
    cohort = read_cohort(write_file("biosample_id\tchro\tstart\tstop\tmean\tvariant_type\n" + rows), build="hg19")
    assert cohort.segments.groupby("chrom")["start"].min()[["7", "8", "9"]].tolist() == [0, 9_000, 0]


def test_files_on_different_builds_are_named(write_file):
    files = [
        write_file(make_profiles(build[-1], build), f"{name}.seg") for name, build in (("a", "hg19"), ("b", "hg38"))
    ]
    with pytest.raises(InputError, match=r"a\.seg is on hg19; .*b\.seg is on hg38"):
        read_cohort(files)


def test_a_list_of_changes_among_whole_profiles_needs_a_choice(write_file):
    changes = make_profiles("B").loc[lambda rows: rows["seg.mean"].abs() > 0.1]
    files = [write_file(make_profiles("A"), "whole.seg"), write_file(changes, "changes.seg")]
    with pytest.raises(InputError, match=r"changes\.seg: hardly any segment is neutral"):
        read_cohort(files)
    assert len(read_cohort(files, options=ReadOptions(gaps="neutral")).tumours) == 44


@pytest.mark.parametrize(("factor", "warning_count"), [(np.log10(2), 1), (0.7, 0)])
def test_a_file_of_log10_ratios_among_log2_ratios_is_named(factor, warning_count, write_file):
    scaled = make_profiles("DEF").assign(**{"seg.mean": lambda rows: rows["seg.mean"] * factor})
    notes = read_cohort([write_file(make_profiles("ABC"), "a.seg"), write_file(scaled, "b.seg")]).notes
    assert sum("amplitudes in b.seg are" in note for note in notes) == warning_count


def test_positions_that_a_spreadsheet_rounded_are_refused_and_exact_bins_are_not(write_file):
    table = make_profiles("AB")
    rounded = table.assign(**{"loc.end": [f"{end:.2E}" if end >= 1e8 else end for end in table["loc.end"]]})
    with pytest.raises(InputError, match=r"line 2: positions such as 2\.49E\+08 were rounded"):
        read_cohort(write_file(rounded.assign(**{"loc.start": 61_735})), build="hg19")
    resaved = table.assign(**{"loc.end": rounded["loc.end"].astype(float).astype(int), "loc.start": 61_735})
    resaved.loc[0, "loc.start"] = resaved.loc[0, "loc.end"]
    with pytest.raises(InputError, match="were rounded"):
        read_cohort(write_file(resaved), build="hg19")
    bins = table.assign(**{"loc.end": [f"{end // 10**6 * 10**6:.2e}" for end in table["loc.end"]]})
    assert read_cohort(write_file(bins), build="hg19").segments["end"].iloc[0] == 249_000_000


def test_an_id_may_start_like_a_comment_and_comments_and_totals_are_counted(write_file):
    table = make_profiles(["# 2", "A"])
    table.loc[30, "ID"] = "# A"
    table.loc[44] = ["Total", "7", 1, 9, 4400, 0.3]
    cohort = read_cohort(write_file(table))
    assert cohort.segments["sample"].value_counts().to_dict() == {"# 2": 22, "A": 21}
    assert "Left out 2 rows of comments or totals." in cohort.notes


def test_an_import_without_a_usable_segment_is_an_error(write_file):
    table = pd.concat([make_profiles("A"), make_profiles("A").assign(**{"seg.mean": 0.05})]).drop(columns="ID")
    with pytest.raises(InputError, match="no usable segment"):
        import_cohort(write_file(table))


def test_a_header_over_the_sample_limit_is_refused_before_its_rows_are_parsed(write_file, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SAMPLES", 10)
    with pytest.raises(InputError, match="over 10 samples"):
        read_cohort(write_file("chrom,position," + ",".join(f"S{i}" for i in range(60)) + "\n1,oops" + ",0" * 60))


def test_a_row_without_a_value_in_a_list_of_changes_is_not_neutral(write_file):
    rows = "A\t7\t1\t9000\t1\nA\t7\t5001\t20000\tNA\nB\t7\t1\t9000\tNA\n"
    path = write_file("ID\tchrom\tloc.start\tloc.end\tseg.mean\n" + rows)
    segments = read_cohort(path, build="hg19", options=ReadOptions(gaps="neutral")).segments.query("chrom == '7'")
    assert segments[["sample", "start", "log2"]].to_numpy().tolist() == [["A", 0, 1], ["A", 20_000, 0], ["B", 0, 0]]
    assert segments["end"].iloc[0] == 9_000


def format_dragen_vcf(field, *records):
    definitions = ["INFO=<ID=END,Number=1,Type=Integer", f"FORMAT=<ID={field},Number=1,Type=Float"]
    lines = ["##fileformat=VCFv4.2", *(f'##{line},Description="">' for line in definitions)]
    lines.append("#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT S1")
    lines += [
        f"{chrom} 1000 {kind} N {alt} . {status} END=90000 {field} {value}"
        for chrom, kind, alt, status, value in records
    ]
    return "\n".join(lines).replace(" ", "\t") + "\n"


def test_a_ratio_that_dragen_filtered_as_near_neutral_stays_measured(write_file):
    records = [
        (1, "REF", ".", "PASS", 1),
        (2, "GAIN", "<DUP>", "cnvCopyRatio;cnvQual", 1.05),
        (3, "GAIN", "<DUP>", "cnvQual", 2),
    ]
    cohort = read_cohort(write_file(format_dragen_vcf("SM", *records).replace("\n", "  \n")), build="hg19")
    assert cohort.segments["chrom"].tolist() == ["1", "2"]


def test_copy_neutral_loh_does_not_make_a_list_of_changes_a_whole_profile(write_file):
    records = [(1, "DRAGEN:CNLOH", "<DEL>,<DUP>", "PASS", 2), (2, "DRAGEN:GAIN", "<DUP>", "PASS", 4)]
    assert read_cohort(write_file(format_dragen_vcf("CN", *records)), build="hg19").segments["chrom"].nunique() == 22
