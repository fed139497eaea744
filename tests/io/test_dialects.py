"""Every layout gives the profile that is in it: a planted one in test-data, and the real files' own values."""

import zipfile

import numpy as np
import pandas as pd
import pysam
import pytest
from openpyxl import Workbook

from cnscape.api.import_cohort import import_cohort
from cnscape.api.output import write_results
from cnscape.errors import InputError
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.cohort import read_cohort, read_profiles
from cnscape.io.copy_number.layout import parse_columns
from cnscape.io.copy_number.probes import read_probes
from cnscape.io.copy_number.reader import ReadOptions

EVENTS = [["7", 50_000_000, 60_000_000], ["9", 20_000_000, 30_000_000]]
LAYOUTS = {
    "dnacopy.seg": "SEG",
    "cbioportal.seg": "SEG",
    "headerless.seg": "column 6",
    "gdc.txt": "GDC segments",
    "gdc_ascat.txt": "GDC allele-specific",
    "gdc_download.tar.gz": "GDC segments",
    "cnvkit.cns": "CNVkit segments",
    "cnvkit.cnr": "CNVkit bins",
    "gatk.called.seg": "GATK called",
    "gatk.modelFinal.seg": "GATK modelled",
    "gatk.denoisedCR.tsv": "GATK copy ratios",
    "facets.tsv": "FACETS",
    "purple.tsv": "PURPLE",
    "ascat.txt": "ASCAT",
    "purecn.seg": "PureCN",
    "ichorcna.seg.txt": "ichorCNA segments",
    "ichorcna.seg": "ichorCNA segments",
    "ichorcna.cna.seg": "ichorCNA bins",
    "qdnaseq.igv": "table of probes",
    "qdnaseq.seg": "QDNAseq segments",
    "qdnaseq.bed": "BED file of probes",
    "freec_ratio.txt": "Control-FREEC",
    "copies.vcf": "VCF",
    "dragen.cnv.vcf": "FORMAT/SM",
    "battenberg_copynumber.txt": "Battenberg",
    "sequenza_segments.txt": "Sequenza",
    "ascatngs.csv": "ascatNgs",
    "wisecondorx_segments.bed": "WisecondorX",
    "freec.bam_CNVs": "Control-FREEC calls",
    "chas.txt": "ChAS",
    "progenetix.pgxseg": "Progenetix",
    "infercnv.dat": "inferCNV",
}


def assert_planted(cohort):
    events = cohort.tumours[cohort.tumours["log2"].abs() > 0.2]
    assert events[["chrom", "start", "end"]].to_numpy().tolist() == EVENTS
    assert events["log2"].tolist() == pytest.approx([1, -1], abs=0.05)


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_the_planted_gain_and_loss(name, test_data):
    cohort = read_cohort(test_data / f"dialect_{name}", build="hg19")
    assert_planted(cohort)
    assert LAYOUTS[name] in cohort.notes[0]


@pytest.mark.parametrize(
    "columns",
    ["sample=Specimen,chrom=linkage group,start=First,end=Last,value=Level", "sample=1,chrom=2,start=3,end=4,value=6"],
)
def test_an_unknown_layout_is_read_once_its_columns_are_named(columns, test_data):
    path = test_data / "dialect_unknown.csv"
    with pytest.raises(InputError, match="`columns="):
        read_cohort(path, build="hg19")
    assert_planted(read_cohort(path, build="hg19", options=ReadOptions(columns=parse_columns(columns))))


def test_the_gdc_sample_sheet_turns_aliquots_into_barcodes(test_data):
    files = [test_data / "dialect_gdc_download.tar.gz", test_data / "dialect_gdc_sample_sheet.tsv"]
    cohort = read_cohort(files, build="hg19")
    assert cohort.samples[["sample", "patient"]].to_numpy().tolist() == [["TCGA-ZZ-0001-01A", "TCGA-ZZ-0001"]]
    assert_planted(cohort)


def test_bcf_zip_xlsx_and_directories_hold_the_same_profile(test_data, tmp_path):
    with (
        pysam.VariantFile(test_data / "dialect_copies.vcf") as vcf,
        pysam.VariantFile(tmp_path / "a.bcf", "wb", header=vcf.header) as bcf,
    ):
        for record in vcf:
            bcf.write(record)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(test_data / "dialect_cnvkit.cns", "out/T1.cns")
        archive.writestr("out/plot.png", b"\x89PNG\0\x81")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path)
    table, book = pd.read_table(test_data / "dialect_cbioportal.seg"), Workbook()
    for row in [list(table), *table.to_numpy().tolist()]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    for name in ("a.bcf", "a.zip", "out", "a.xlsx"):
        cohort = read_cohort(tmp_path / name, build="hg19")
        assert_planted(cohort)
        assert cohort.samples["sample"].tolist() == ["T1"]


def test_a_facets_vcf_keeps_its_neutral_records_and_its_purity(tmp_path):
    (tmp_path / "T1.vcf").write_text(
        '##fileformat=VCFv4.2\n##FILTER=<ID=neutral,Description="">\n##purity=0.4\n##ploidy=NA\n'
        '##INFO=<ID=SVTYPE,Number=1,Type=String,Description="">\n##INFO=<ID=END,Number=1,Type=Integer,Description="">\n'
        '##INFO=<ID=CNLR_MEDIAN,Number=1,Type=Float,Description="">\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n'
        "7\t1\t1\tN\t<CNV>\t.\tneutral\tSVTYPE=NEUTR;END=500;CNLR_MEDIAN=0.03\n"
        "7\t501\t2\tN\t<CNV>\t.\tPASS\tSVTYPE=DUP;END=900;CNLR_MEDIAN=0.6\n"
    )
    cohort = read_cohort(tmp_path / "T1.vcf", build="hg19")
    assert cohort.segments[["start", "end", "log2"]].to_numpy().tolist() == [[0, 500, 0.03], [500, 900, 0.6]]
    assert cohort.samples["purity"].tolist() == [0.4]


def test_a_data_frame_gives_the_cohort_of_its_file(test_data):
    expected = read_cohort(str(test_data / "cohort.seg"), build="hg19")
    table = pd.read_table(test_data / "cohort.seg")
    prefixed = table.assign(chrom="chr" + table["chrom"].astype(str))
    for frame in (table, prefixed, table.set_index("ID"), expected.segments):
        pd.testing.assert_frame_equal(read_cohort(frame, build="hg19").segments, expected.segments)


def test_import_writes_what_its_api_function_returns(cnscape, test_data, tmp_path):
    path, normals = test_data / "cohort.seg", test_data / "normals.seg"
    cnscape("import", path, "--normals", normals, "-o", tmp_path / "clean.seg", "--samples", tmp_path / "samples.tsv")
    write_results(import_cohort(path, options=ReadOptions(normals=str(normals))), tmp_path / "api")
    for name in ("clean.seg", "samples.tsv"):
        assert (tmp_path / "api" / name).read_bytes() == (tmp_path / name).read_bytes()


def test_read_profiles_segments_probes_only_beside_segments(test_data):
    probes, options = test_data / "dialect_qdnaseq.bed", ReadOptions(genome=load_builtin_genome("hg19"))
    assert read_profiles(probes, options=options).values.equals(read_probes(probes, options=options).values)
    files = [probes, test_data / "dialect_cbioportal.seg"]
    assert read_profiles(files, options=options).segments.equals(read_cohort(files, options=options).segments)


def test_probes_are_the_same_wide_long_or_a_file_a_sample(test_data, tmp_path):
    wide = pd.read_table(test_data / "probes.tsv").iloc[:, :4]
    long = wide.melt(["chrom", "position"], var_name="sample", value_name="log2")
    long.sample(frac=1, random_state=0).to_csv(tmp_path / "long.csv", index=False)
    for sample, rows in long.groupby("sample"):
        rows.drop(columns="sample").dropna().to_csv(tmp_path / f"{sample}.txt", index=False)
    options = ReadOptions(genome=load_builtin_genome("hg19"))
    for files in ([tmp_path / "long.csv"], sorted(tmp_path.glob("*.txt"))):
        values = read_probes(files, options=options).values
        assert values["end"].tolist() == wide["position"].tolist()
        np.testing.assert_allclose(values[wide.columns[2:]], wide.iloc[:, 2:])
    assert read_probes([test_data / "cohort.seg"], options=options) is None


def test_a_matrix_of_long_segments_is_not_segmented_again(tmp_path):
    (tmp_path / "m.csv").write_text("chr,start,end,A,B\n1,1,90000000,0.5,-0.25\n1,90000001,95000000,0.4,NA\n")
    segments = read_cohort(tmp_path / "m.csv", build="hg19").segments
    assert segments[["sample", "log2"]].to_numpy().tolist() == [["A", 0.5], ["A", 0.4], ["B", -0.25]]


def convert_copies(copies):
    return np.log2(np.maximum(copies / 2, 0.05))


SEG = (0, 1, 2, 3, 5)
# Build, lines to skip, the indices of sample, chromosome, start, end and value, and the conversion to log2.
REAL_SEGMENTS = {
    "dialects/HCC2218_facets_cncf.tsv": ("hg19", 1, (None, 0, 9, 10, 4), None),
    "dialects/HCC2218_purple.cnv.tsv": ("hg19", 1, (None, 0, 1, 2, 3), convert_copies),
    "dialects/SM-74NF5.called.seg": ("hg19", 88, (None, 0, 1, 2, 4), None),
    "dialects/TRIBE_p_*": ("hg38", 1, SEG, None),
    "dialects/acgh-log10.seg": ("hg19", 1, SEG, lambda values: values / np.log10(2)),
    "dialects/all.breast.ascat*": ("hg19", 1, (0, 1, 2, 3, 6), convert_copies),
    "dialects/example_gatk4_modelfinal*": ("hg38", 27, (None, 0, 1, 2, 6), None),
    "dialects/gistic2_example_segm*": ("hg18", 0, SEG, None),
    "dialects/p2-9_2.cns": ("hg19", 1, (None, 0, 1, 2, 4), None),
    "probes/*_cbs.seg": ("hg18", 1, SEG, None),
    "cohorts/*hms_hg18*": ("hg18", 1, SEG, None),
    "cohorts/*mskcc84*": ("hg18", 1, SEG, None),
    **{
        f"cohorts/{name}*hg19*": ("hg19", 1, SEG, None)
        for name in ("gbm", "ov", "laml", "hnsc", "lung", "lusc", "stad", "ucec")
    },
}


@pytest.mark.parametrize("pattern", REAL_SEGMENTS)
def test_real_segments_keep_the_files_own_values(pattern, data):
    [path], (build, skip, indices, to_log2) = data.glob(pattern), REAL_SEGMENTS[pattern]
    options = ReadOptions(
        scale="log10" if "log10" in pattern else None, build_check="gistic2" not in pattern, chrx="omit"
    )
    cohort = read_cohort(path, build=build, options=options)
    shifts = cohort.samples.set_index("sample")["shift"]
    raw = pd.read_table(path, header=None, skiprows=skip, dtype={indices[1]: str})
    sample, chrom, start, end, value = (shifts.index[0] if index is None else raw[index] for index in indices)
    expected = pd.DataFrame(
        {"sample": sample, "chrom": chrom.str.removeprefix("chr"), "start": start - (path.suffix != ".cns"), "end": end}
    )
    expected["expected"] = to_log2(value) if to_log2 else value
    expected = expected[
        expected["chrom"].isin(cohort.genome.autosomes)
        & (expected["expected"] > -12)
        & expected["sample"].isin(cohort.segments["sample"])
    ]
    joined = expected.drop_duplicates(["sample", "chrom", "start", "end"], keep=False).merge(
        cohort.segments, on=["sample", "chrom", "start", "end"]
    )
    assert len(joined) > 0.92 * len(expected)  # The rest were trimmed where they overlap or pass a chromosome's end.
    joined = joined[joined["log2"] > -4]  # Deeper values are compressed towards the level of zero copies.
    np.testing.assert_allclose(joined["log2"] + joined["sample"].map(shifts), joined["expected"], atol=1e-5)


# Build, lines to skip, the indices of the position and of the values, and the conversion to log2.
REAL_PROBES = {
    "dialects/LGG150.igv.gz": ("hg19", 3, 2, [4], None),
    "dialects/example_gatk4_denoised*": ("hg38", 27, 2, [3], None),
    "dialects/freec*": ("hg38", 1, 1, [2], lambda ratios: np.log2(ratios[ratios > 0].clip(lower=0.05))),
    "dialects/p2-9_2.cnr.gz": ("hg19", 1, 2, [4], lambda values: values[values > -12]),
    "probes/*subsampled_hg18*": ("hg18", 1, 1, [2, 3, 4], None),
    "probes/micma*": ("hg18", 1, 1, [2, 3, 4, 5, 6, 7], None),
    "probes/coriell.tsv": ("hg18", 1, 2, [3, 4], None),
}


@pytest.mark.parametrize("pattern", REAL_PROBES)
def test_real_probes_keep_the_files_own_values(pattern, data):
    [path], (build, skip, position, columns, to_log2) = data.glob(pattern), REAL_PROBES[pattern]
    old = "coriell" in pattern
    options = ReadOptions(
        genome=load_builtin_genome(build), position_unit="kb" if old else "bp", build_check=not old, chrx="omit"
    )
    read = read_probes([path], options=options).values
    raw = pd.read_table(path, header=None, skiprows=skip, dtype={int(old): str})
    chrom = raw[int(old)].str.removeprefix("chr")
    ends = (raw[position] * 1000).clip(lower=1) if old else raw[position] + 999 * ("freec" in pattern)
    inside = chrom.isin(options.genome.autosomes) & (ends <= chrom.map(options.genome.lengths))
    expected = (to_log2(raw[columns]) if to_log2 else raw[columns])[inside]
    assert len(read) == pytest.approx(len(expected.dropna(how="all")), abs=1)
    names = pd.read_table(path, skiprows=skip - 1, nrows=0).columns[columns] if len(columns) > 1 else read.columns[3:]
    sums = read.groupby(["chrom", "end"])[list(names)].sum().set_axis(columns, axis=1)
    expected_sums = expected.groupby([chrom, ends]).sum().rename_axis(["chrom", "end"])
    assert sums.sub(expected_sums).dropna().abs().to_numpy().max() < 1e-5


@pytest.mark.parametrize("number", [1, 2])
def test_real_agilent_files_give_log2_without_controls(number, data):
    path = data / f"probes/agilent_fe_44k_sample{number}.agi.gz"
    read = read_probes([path], options=ReadOptions(genome=load_builtin_genome("hg18"), build_check=False)).values
    raw = pd.read_table(path, skiprows=9).query("ControlType == 0")
    expected = raw[raw["SystematicName"].str.match(r"chr\d+:")]
    np.testing.assert_allclose(np.sort(read.iloc[:, 3]), np.sort(expected["LogRatio"]) / np.log10(2), atol=1e-5)
    assert read.query("chrom == '7' and start == 33127369")["end"].tolist() == [33127429]


def test_the_real_vcf_archive_and_marker_file(data):
    vcf = read_cohort(data / "dialects/segments_output_SAMPLE_001.vcf", build="hg19").segments
    assert vcf.loc[2:3, ["start", "end", "n_probes", "log2"]].round(2).to_numpy().tolist() == [
        [230924, 231288, 1, -4.32],
        [233002, 234369, 2, 1],
    ]
    archive, plain = (read_cohort(next(data.glob(f"dialects/{name}*"))) for name in ("gdc_download", "TRIBE"))
    pd.testing.assert_frame_equal(archive.segments, plain.segments)
    markers, segments = sorted(data.glob("dialects/gistic2*"))
    with pytest.raises(InputError, match="No marker file is needed"):
        read_cohort(markers, build="hg18")
    assert len(read_cohort([markers, segments], build="hg18", options=ReadOptions(build_check=False)).samples) == 227


@pytest.mark.parametrize(
    ("pattern", "tumour_count", "normal_count"),
    [("*hms_hg18*", 258, 0), ("*mskcc84*", 82, 0), ("gbm*hg19*", 577, 514), ("laml*", 191, 189), ("lung*", 860, 0)],
)
def test_real_cohorts_have_one_sample_a_patient_and_their_build_is_inferred(pattern, tumour_count, normal_count, data):
    [path] = (data / "cohorts").glob(pattern)
    cohort = read_cohort(path)
    assert (cohort.tumours["sample"].nunique(), cohort.normals["sample"].nunique()) == (tumour_count, normal_count)
    assert cohort.genome.name in path.name


def test_positions_in_kilobases_are_noticed(data):
    with pytest.raises(InputError, match="`position_unit="):
        read_cohort(data / "probes/coriell.tsv", build="hg18")
