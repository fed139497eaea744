"""A caller's whole output gives each tumour once, with its facts, as a directory, an archive or a list of files."""

import gzip
import shutil

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from xopen import xopen

from cnscape.api.regions import find_recurrent_regions
from cnscape.api.segment import segment_samples
from cnscape.errors import InputError
from cnscape.io.cohort import read_cohort
from cnscape.io.copy_number.inputs import NamedFile
from cnscape.io.copy_number.reader import ReadOptions

BAF = "\tChromosome\tPosition\tS1\n" + "".join(f"rs{i}\t7\t{1000 * i}\t0.5\n" for i in range(1, 40))
PURPLE_GENES = "chromosome\tstart\tend\tgene\tminCopyNumber\tmaxCopyNumber\n7\t55086725\t55275031\tEGFR\t9\t9\n"
PURECN_LOH = "Sampleid,chr,start,end,arm,C,M,type\nS1,7,50000001,60000000,p,4,1,\nS1,9,20000001,30000000,p,1,0,LOH\n"
# The files of sample S1, as a test-data dialect or as text, and its purity, ploidy and sex.
OUTPUTS = {
    "ascat": (
        {"S1_vs_N1.segments.txt": "ascat.txt", "S1_vs_N1.cnvs.txt": "ascat.txt", "S1_vs_N1.tumour_tumourBAF.txt": BAF,
         "S1_vs_N1.purityploidy.txt": "AberrantCellFraction\tPloidy\n0.6\t2\n"},
        [0.6, 2, None],
    ),
    "ascatngs": (
        {"S1.copynumber.caveman.csv": "ascatngs.csv", "S1.copynumber.txt": BAF,
         "S1.samplestatistics.txt": "NormalContamination 0.3\nPloidy 2\nrho 0.6\nGenderChr Y\nGenderChrFound N\n"},
        [0.6, 2, "female"],
    ),
    "battenberg": (
        {"S1_copynumber.txt": "battenberg_copynumber.txt", "S1_subclones_1.txt": "battenberg_copynumber.txt",
         "S1_rho_and_psi.txt": "rho\tpsi\tploidy\nASCAT\t0.5\t3\t3\nFRAC_GENOME\t0.6\t2\t2\nREF_SEG\tNA\tNA\tNA\n"},
        [0.6, 2, None],
    ),
    "purple": (
        {"S1.purple.cnv.somatic.tsv": "purple.tsv", "S1.purple.cnv.gene.tsv": PURPLE_GENES,
         "S1.purple.purity.tsv": "purity\tscore\tploidy\tgender\n0.6\t0.3\t2\tMALE\n",
         "S1.purple.purity.range.tsv": "purity\tscore\tploidy\n0.5\t0.4\t3\n0.6\t0.3\t2\n"},
        [0.6, 2, "male"],
    ),
    "sequenza": (
        {"S1_segments.txt": "sequenza_segments.txt", "S1_mutations.txt": "chromosome\tposition\tF\n7\t123456\t0.4\n",
         "S1_confints_CP.txt": "cellularity\tploidy.estimate\n0.55\t1.9\n0.6\t2\n0.65\t2.1\n",
         "S1_alternative_solutions.txt": "cellularity\tploidy\tSLPP\n0.61\t2\t0.2\n0.3\t4\t0.1\n"},
        [0.6, 2, None],
    ),
    "facets": (
        {"S1_hisens.cncf.txt": "facets.tsv", "S1_purity.cncf.txt": "facets.tsv", "S1_hisens.seg": "dnacopy.seg",
         "S1_hisens.out": "# TAG = S1\n# Purity = 0.6\n# Ploidy = 2\n# dipLogR = 0\n"},
        [0.6, 2, None],
    ),
    "cnvkit": (
        {"S1.cns": "cnvkit.cns", "S1.call.cns": "cnvkit.cns", "S1.bintest.cns": "cnvkit.cnr", "S1.cnr": "cnvkit.cnr",
         "reference.cnn": "cnvkit.cnr", "S1.cnvcall.vcf": "copies.vcf"},
        [None, None, None],
    ),
    "ichorcna": (
        {"S1.seg.txt": "ichorcna.seg.txt", "S1.seg": "ichorcna.seg", "S1.cna.seg": "ichorcna.cna.seg",
         "S1.params.txt": "ichorcna.params.txt"},
        [0.3, 2.1, "female"],
    ),
    "purecn": (
        {"S1_dnacopy.seg": "purecn.seg", "S1_loh.csv": PURECN_LOH, "S1.csv": "purecn_purity.csv"}, [0.3, 2.1, "female"]
    ),
    "freec": (
        {"S1.bam_CNVs": "freec.bam_CNVs", "S1.bam_ratio.txt": "freec_ratio.txt", "S1.bam_normal_CNVs": "freec.bam_CNVs",
         "S1.bam_subclones.txt": "Possible subclones for fragment chr1:100-20000\n",
         "config.txt": "ploidy = 2\nsex = XY\n",
         "S1.bam_ratio.BedGraph": "qdnaseq.bed", "S1.bam_info.txt": "Output_Ploidy\t2\nSample_Purity\t0.6\n"},
        [0.6, 2, None],
    ),
    "qdnaseq": (
        {"S1.seg": "qdnaseq.seg", "S1.igv": "qdnaseq.igv", "purity.tsv": "sample\tpurity\nS1\t0.6\n"}, [0.6, None, None]
    ),
    "gatk": (
        {"S1.called.seg": "gatk.called.seg", "S1.modelFinal.seg": "gatk.modelFinal.seg", "S1.af.igv.seg": "gdc.txt",
         "S1.denoisedCR.tsv": "gatk.denoisedCR.tsv"},
        [None, None, None],
    ),
    "dragen": ({"S1.cnv.vcf": "dragen.cnv.vcf", "S1.seg": "dnacopy.seg", "S1.baf.seg": "gdc.txt"}, [0.6, None, None]),
    "wisecondorx": ({"S1_segments.bed": "wisecondorx_segments.bed", "S1_bins.bed": "qdnaseq.bed"}, [None, None, None]),
}  # fmt: skip


@pytest.fixture
def write_files(test_data, tmp_path):
    def write_directory(files, directory="output", sample="S1"):
        for name, content in files.items():
            text = content if "\n" in content or not content else (test_data / f"dialect_{content}").read_text()
            path = tmp_path / directory / name.replace("S1", sample)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text.replace("T1", sample).replace("S1", sample))
        return tmp_path / directory

    return write_directory


def list_events(cohort):
    events = cohort.tumours[cohort.tumours["log2"].abs() > 0.2]
    return [[*row, pytest.approx(log2, abs=0.06)] for *row, log2 in events[["sample", "chrom", "start", "log2"]].values]


def list_facts(cohort, names=("purity", "ploidy", "sex")):
    return cohort.samples[list(names)].astype(object).where(cohort.samples.notna(), None).to_numpy().tolist()


@pytest.mark.parametrize("caller", OUTPUTS)
def test_a_directory_an_archive_and_a_collection_give_one_tumour_with_its_facts(caller, write_files, tmp_path):
    files, facts = OUTPUTS[caller]
    directory = write_files(files | {"S1.png": "\0\n", "run.err": "", "README.txt": "Run on Monday.\n"})
    collection = [NamedFile(path.name, path) for path in sorted(directory.iterdir(), reverse=True)]
    archive = shutil.make_archive(tmp_path / "archive", "zip" if len(caller) % 2 else "gztar", directory)
    for source in (directory, archive, collection):
        cohort = read_cohort(source, build="hg19")
        assert list_events(cohort) == [["S1", "7", 50_000_000, 1], ["S1", "9", 20_000_000, -1]]
        assert list_facts(cohort) == [facts]
        assert cohort.samples["source"].tolist() == [next(iter(files))]
        assert all(file.name in " ".join(cohort.notes) for file in collection)
        assert not any("is missing or invalid" in note for note in cohort.notes)
        assert str(tmp_path) not in " ".join(cohort.notes)


def test_a_sarek_tree_gives_each_tumour_from_one_caller_and_knows_its_normals(write_files):
    write_files(OUTPUTS["ascat"][0], "sarek/ascat/S1_vs_N1")
    write_files({"S1_vs_N1.segments.txt": '""\n'}, "sarek/ascat/S2_vs_N1", "S2")  # ASCAT found no solution.
    for sample, directory in (("S1", "S1_vs_N1"), ("S2", "S2_vs_N1"), ("N1", "N1")):
        write_files(OUTPUTS["cnvkit"][0], f"sarek/cnvkit/{directory}", sample)
    write_files({"S1_vs_N1.tumor.mpileup.gz_CNVs": "freec.bam_CNVs"}, "sarek/controlfreec/S1_vs_N1")
    tree = write_files({"reports/N1.md.regions.bed": "chr7\t0\t500\t31.5\nchr7\t500\t1000\t29.5\n"}, "sarek")
    cohort = read_cohort(tree, build="hg19")
    assert list_facts(cohort, ["sample", "role", "source"]) == [
        ["N1", "normal", "N1.cns"], ["S1", "tumour", "S1_vs_N1.segments.txt"], ["S2", "tumour", "S2.cns"],
    ]  # fmt: skip
    assert [note for note in cohort.notes if note.startswith("Warning: skipped")] == [
        "Warning: skipped 1 file that the caller left empty: S2_vs_N1.segments.txt."
    ]


def test_sarek_files_named_after_the_alignment_take_the_id_of_their_directory(write_files):
    write_files(OUTPUTS["ascat"][0], "sarek/ascat/S1_vs_N1")
    for alignment, directory in (("a.sorted", "S1_vs_N1"), ("b.sorted", "N1")):
        write_files({"S1.cns": "cnvkit.cns", "S1.cnr": "cnvkit.cnr"}, f"sarek/cnvkit/{directory}", alignment)
    tree = write_files({"freec/S1_vs_N1.normal.mpileup.gz_CNVs": "freec.bam_CNVs"}, "sarek")
    assert list_facts(read_cohort(tree, build="hg19"), ["sample", "role"]) == [["N1", "normal"], ["S1", "tumour"]]


def test_a_collection_knows_a_normal_from_any_file_of_the_pair(write_files):
    files = {"S1.cns": "cnvkit.cns", "S1.tumor_only.call.cns": "cnvkit.cns", "N1.2.cns": "cnvkit.cns"}
    paths = sorted(write_files(files | {"S1_vs_N1.2.cnvcall.vcf": "copies.vcf"}).iterdir())
    assert list_facts(read_cohort(paths, build="hg19"), ["sample", "role"]) == [["N1.2", "normal"], ["S1", "tumour"]]


@pytest.mark.parametrize("stated", ["S1_hisens", "Tumor"])
def test_a_generic_id_or_one_with_the_files_suffix_becomes_the_sample_name(stated, write_files):
    for sample in ("A", "B"):
        table = f"ID\tchrom\tloc.start\tloc.end\tcnlr.median\n{stated}\t7\t1\t9000\t1\n"
        directory = write_files({"S1_hisens.cncf.txt": table}, sample=sample)
    assert read_cohort(directory, build="hg19").samples["sample"].tolist() == ["A", "B"]


@pytest.mark.parametrize("summary", ["S1_purity_ploidy.txt", "S1.summary.tsv"])
@pytest.mark.parametrize(
    ("name", "content", "shift"), [("S1_cncf.tsv", "facets.tsv", -0.3), ("S1.cns", "cnvkit.cns", 0)]
)
def test_a_samples_summary_gives_its_facts_and_only_facets_takes_diplogr(summary, name, content, shift, write_files):
    files = {name: content, summary: "purity\tploidy\tdipLogR\n0.6\t2.7\t-0.3\n"}
    cohort = read_cohort(write_files(files), build="hg19")
    assert list_facts(cohort, ["purity", "ploidy", "shift"]) == [[0.6, 2.7, shift]]


def test_segments_that_facets_adjusted_are_not_centred_again(write_files, test_data):
    table = pd.read_table(test_data / "cohort.seg").pipe(lambda rows: rows[rows["ID"] == rows["ID"][0]])
    content = table.assign(ID="S1", **{"seg.mean": 0.4}).to_csv(index=False)
    cohort = read_cohort(write_files({"S1_hisens_diplogR.adjusted.seg": content}), build="hg19")
    assert set(cohort.segments["log2"]) == {0.4}


def test_a_table_of_chromosomes_gives_no_ploidy_to_a_numeric_sample(write_files):
    files = {"S1.cns": "cnvkit.cns", "S1.tiddit.ploidies.tab": "Chromosome\tPloidy\n1\t3\n2\t2\n"}
    assert list_facts(read_cohort(write_files(files, sample="1"), build="hg19")) == [[None, None, None]]


def test_the_files_of_one_gdc_sample_are_views_whatever_their_names(write_files):
    genes = "gene_id\tgene_name\tchromosome\tstart\tend\tcopy_number\nG1\tEGFR\t7\t55000000\t55100000\t2\n"
    files = {"p.ascat3.allelic_specific.seg.txt": "gdc_ascat.txt", "0.gene_level_copy_number.v36.tsv": genes}
    sheet = "File Name\tSample ID\n" + "".join(f"{name}\tC1\n" for name in files)
    cohort = read_cohort(write_files(files | {"sheet.tsv": sheet}), build="hg19")
    assert list_facts(cohort, ["sample", "source"]) == [["C1", "p.ascat3.allelic_specific.seg.txt"]]


def test_a_directory_of_archives_is_read_unless_they_are_extracted_in_it(write_files, tmp_path):
    for sample in ("A", "B"):
        output = write_files(OUTPUTS["cnvkit"][0], sample, sample)
        shutil.make_archive(tmp_path / "archives" / sample, "gztar", output)
        shutil.make_archive(output / "backup", "zip", tmp_path / "archives")
    for source in (tmp_path / "archives", tmp_path):
        assert list_facts(read_cohort(source, build="hg19"), ["sample", "used"]) == [["A", True], ["B", True]]


def test_files_with_one_name_are_named_after_their_directories(write_files):
    for sample, purity in (("A", 0.4), ("B", 0.7)):
        files = {
            "tumor.purple.cnv.somatic.tsv": "purple.tsv",
            "tumor.purple.purity.tsv": f"purity\tploidy\n{purity}\t2\n",
        }
        directory = write_files(files, f"cohort/{sample}/purple")
    write_files({"tumor.purple.cnv.gene.tsv": PURPLE_GENES}, "cohort/B/purple")
    cohort = read_cohort(directory.parent.parent, build="hg19")
    assert list_facts(cohort, ["sample", "purity"]) == [["A", 0.4], ["B", 0.7]]


def test_a_sample_whose_id_starts_with_another_is_not_taken_for_its_file(write_files):
    for sample in ("P1", "P1_2"):
        directory = write_files({"S1.txt": "ascat.txt", "S1.png": "\0\n"}, sample=sample)
    assert read_cohort(directory, build="hg19").samples["sample"].tolist() == ["P1", "P1_2"]


def test_a_table_of_segments_beside_a_callers_output_is_read(write_files):
    table = "sample,chr,start,end,copy_number\nB,7,1,90000000,3\n"
    directory = write_files(OUTPUTS["cnvkit"][0] | {"others.csv": table})
    assert read_cohort(directory, build="hg19").samples["sample"].tolist() == ["B", "S1"]


def test_segments_in_an_unknown_layout_are_no_table_of_ploidies(write_files):
    table = "sample,linkage,first,last,level,ploidy\n" + "B,7,10000,90000,3,2.1\n" * 5
    with pytest.raises(InputError, match="`columns="):
        read_cohort(sorted(write_files({"a.seg": "dnacopy.seg", "b.csv": table}).iterdir()), build="hg19")


def test_two_vcfs_with_one_sample_column_are_two_samples(write_files):
    directory = write_files({"A.cnv.vcf": "dragen.cnv.vcf", "S1.cnv.vcf": "dragen.cnv.vcf"})
    assert read_cohort(directory, build="hg19").samples["sample"].tolist() == ["A", "S1"]


def test_a_file_that_may_hold_a_profile_is_never_skipped_silently(write_files):
    directory = write_files({"a.seg": "dnacopy.seg", "b.csv": "unknown.csv"})
    assert any(note.startswith("Warning") and "b.csv" in note for note in read_cohort(directory, build="hg19").notes)
    with pytest.raises(InputError, match=r"b\.csv.*`columns="):
        read_cohort(sorted(directory.iterdir()), build="hg19")
    write_files({"b.csv": "ID,chr,start,end,seg.mean\nB,1,1,9,0.1\nB,1,10,19,0.1,B,1\nB,2,1,9,0.1\n"})
    with pytest.raises(InputError, match=r"b\.csv, line 3"):
        read_cohort(directory, build="hg19")


def test_flat_and_single_call_samples_stay_in_the_cohort(write_files):
    single_call = "x\ncalls/C.seg\n7\n50000001\n60000000\n10\n1\n"
    cohort = read_cohort(write_files({"B.bam_CNVs": "", "C.seg": single_call}), build="hg19")
    assert cohort.tumours["sample"].unique().tolist() == ["B", "C"]
    assert list_events(cohort) == [["C", "7", 50_000_000, 1]]


def test_freec_calls_are_relative_to_the_ploidy_that_their_directions_imply(write_files):
    directory = write_files({"S1.bam_CNVs": "7\t50000000\t60000000\t8\tgain\n9\t20000000\t30000000\t3\tloss\n"})
    assert list_events(read_cohort(directory, build="hg19")) == [
        ["S1", "7", 50_000_000, 1],
        ["S1", "9", 20_000_000, -0.415],
    ]


def test_the_purity_option_takes_a_callers_file_or_directory_and_overrides(write_files, test_data):
    directory = write_files(OUTPUTS["purple"][0], sample="T1")
    segments = test_data / "dialect_dnacopy.seg"
    options = ReadOptions(purity=directory, sex=directory / "T1.purple.purity.tsv")
    assert list_facts(read_cohort(segments, build="hg19", options=options)) == [[0.6, 2, "male"]]
    options = ReadOptions(purity=pd.DataFrame({"sample": ["T1"], "purity": [0.25]}))
    assert list_facts(read_cohort(directory, build="hg19", options=options)) == [[0.25, 2, "male"]]


@pytest.mark.parametrize("name", ["S1.purityploidy.txt", "purity.tsv"])
def test_an_invalid_purity_beside_the_segments_gets_a_warning(name, write_files):
    directory = write_files({"S1.segments.txt": "ascat.txt", name: "sample\tpurity\tploidy\nS1\t#REF!\t2\n"})
    cohort = read_cohort(directory, build="hg19")
    assert list_facts(cohort) == [[None, 2, None]]
    assert any(note.startswith("Warning") and name in note for note in cohort.notes)


def test_segment_prefers_a_callers_bins(write_files):
    assert segment_samples(write_files(OUTPUTS["cnvkit"][0])).segments["noise"].gt(0).all()


def test_a_gdc_sheet_gives_patients_and_roles_and_an_aliquot_is_read_once(write_files, test_data):
    other = (test_data / "dialect_gdc.txt").read_text().replace("00000000-", "99999999-")
    sheet = (
        "File Name\tCase ID\tSample ID\tTissue Type\nt.grch38.seg.v2.txt\tC1\tC1-b\tTumor\n"
        "p.ascat3.allelic_specific.seg.txt\tC1, C1\tC1-a, C1-b\tNormal, Tumor\nn.grch38.seg.v2.txt\tC1\tC1-a\tNormal\n"
    )
    files = {"p.ascat3.allelic_specific.seg.txt": "gdc_ascat.txt", "t.grch38.seg.v2.txt": "gdc.txt", "sheet.tsv": sheet}
    cohort = read_cohort(write_files(files | {"n.grch38.seg.v2.txt": other}), build="hg19")
    assert list_facts(cohort, ["sample", "patient", "role", "scale"]) == [
        ["C1-a", "C1", "normal", "log2"], ["C1-b", "C1", "tumour", "copies"],
    ]  # fmt: skip


@pytest.mark.parametrize("suffix", [".tsv.gz", ".gz", ".seg.gz"])
def test_no_file_is_decompressed_twice(suffix, test_data, tmp_path, monkeypatch):
    files, opened = [tmp_path / f"{name}{suffix}" for name in "AB"], []
    for file in files:
        file.write_bytes(gzip.compress((test_data / "dialect_cnvkit.cns").read_bytes()))

    def record_opening(handle, *arguments, **options):
        opened.append(handle.peek(2)[:2])
        return xopen(handle, *arguments, **options)

    monkeypatch.setattr("cnscape.io.tables.unpack.xopen", record_opening)
    monkeypatch.setattr("cnscape.io.tables.unpack._BLOCK_BYTES", 150)
    assert read_cohort(files, build="hg19").samples["sample"].tolist() == ["A", "B"]
    assert opened.count(b"\x1f\x8b") == 2


def test_a_large_file_beside_a_callers_output_is_not_read(write_files, monkeypatch):
    directory = write_files(OUTPUTS["cnvkit"][0])
    (directory / "S1.per-base.bed.gz").write_bytes(gzip.compress(b"chr7\t0\t500\t31\n" * 300_000))
    monkeypatch.setattr("cnscape.io.limits.MAX_ROWS", 200_000)
    (directory / "S1.bam").write_bytes((directory / "S1.per-base.bed.gz").read_bytes())
    for source in (directory, sorted(directory.iterdir())):
        assert read_cohort(source, build="hg19").samples["sample"].tolist() == ["S1"]


@pytest.mark.parametrize("seed", range(2))
def test_other_files_a_duplicate_and_splitting_change_no_region(seed, test_data, tmp_path):
    rng, table = np.random.default_rng(seed), pd.read_table(test_data / "cohort.seg")
    table = table[table["ID"].isin(rng.choice(table["ID"].unique(), 12, replace=False))]
    expected = find_recurrent_regions(read_cohort(table, build="hg19")).regions
    for sample, rows in table.groupby("ID"):
        rows.sample(frac=1, random_state=seed).to_csv(tmp_path / f"{sample}_dnacopy.seg", sep="\t", index=False)
        for suffix in rng.choice([".seg", ".cr.igv.seg", ".af.igv.seg", "_genes.csv"], 2, replace=False):
            rows.assign(**{"seg.mean": rng.normal(size=len(rows))}).to_csv(tmp_path / f"{sample}{suffix}", index=False)
        (tmp_path / f"{sample}_BAF.txt").write_text(BAF)
    altered = table.groupby("ID")["seg.mean"].std().idxmax()
    table[table["ID"] == altered].assign(ID="ZZ-repeat").to_csv(tmp_path / "repeat.seg", index=False)
    assert len(expected)
    assert_frame_equal(find_recurrent_regions(read_cohort(tmp_path, build="hg19")).regions, expected)
