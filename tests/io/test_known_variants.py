import gzip

import numpy as np
import pysam
import pytest

from cnscape.errors import InputError
from cnscape.genome.intervals import covered_bp, merge
from cnscape.io.builtin import (
    builtin_genes,
    load_builtin_genome,
    load_builtin_segdups,
    load_builtin_variants,
    load_immune_loci,
)
from cnscape.io.references.known_variants import read_known_variants
from cnscape.io.references.segdups import read_segdups

HG19 = load_builtin_genome("hg19")
DGV_MERGED_HEADER = (
    "#bin chrom chromStart chromEnd name score strand thickStart thickEnd itemRgb varType reference pubMedId method "
    "platform mergedVariants supportingVariants sampleSize observedGains observedLosses cohortDescription genes samples"
)
VCF = """##fileformat=VCFv4.2
##contig=<ID=chr1,length=249250621>
##FILTER=<ID=MULTIALLELIC,Description="">
##FILTER=<ID=LOW,Description="">
##INFO=<ID=END,Number=1,Type=Integer,Description="">
##INFO=<ID=SVTYPE,Number=1,Type=String,Description="">
##INFO=<ID=AF,Number=A,Type=Float,Description="">
##INFO=<ID=CN_NONREF_FREQ,Number=1,Type=Float,Description="">
#CHROM|POS|ID|REF|ALT|QUAL|FILTER|INFO
chr1|100|a|N|<DEL>|.|PASS|END=200;SVTYPE=DEL;AF=0.5
chr1|300|b|N|<DUP:TANDEM>|.|.|END=400
chr1|500|c|N|<CNV>|.|MULTIALLELIC|END=600;SVTYPE=CNV;CN_NONREF_FREQ=0.25
chr1|700|d|N|<CN=1>,<CN=2>,<CN=3>|.|MULTIALLELIC|END=800;SVTYPE=MCNV;AF=0.25,0.5,0.25
chr1|900|e|N|<DEL>|.|LOW|END=950;SVTYPE=DEL;AF=0.5
chr1|990|f|N|<BND>|.|PASS|END=9000000;SVTYPE=BND;AF=0.5
chr1|999|g|A|T|.|PASS|AF=0.5
""".replace("|", "\t")
VCF_ROWS = [[100, 200, "loss", 0.75], [300, 400, "gain", -1], [500, 600, "both", 0.25], [700, 800, "both", 0.5]]


def read_rows(path, genome=HG19):
    return read_known_variants(path, genome).fillna(-1)[["start", "end", "direction", "frequency"]].values.tolist()


def format_dgv_merged_row(start, kind, size, gains, losses, rest="\t\t"):
    return (
        f"585\tchr1\t{start}\t{start + 10}\tnsv{start}\t0\t+\t{start}\t{start}\t200\t{kind}\tA et al 2010\t1\t"
        f"SNP array\t\t\tnssv1,nssv2\t{size}\t{gains}\t{losses}\t{rest}\n"
    )


@pytest.mark.parametrize("header", ["", DGV_MERGED_HEADER.replace(" ", "\t") + "\n"])
def test_dgv_merged_gives_frequencies_from_its_counts(tmp_path, header):
    early = [format_dgv_merged_row(start, "loss", 200, 0, 50) for start in range(100)]
    late = [
        format_dgv_merged_row(500, "gain+loss", 100, 3, 7, "HapMap\tEGFR\tNA1,NA2"),
        format_dgv_merged_row(600, "inversion", 100, 0, 0),
        format_dgv_merged_row(700, "duplication", 1, 1, 0),
    ]
    (tmp_path / "dgvMerged.txt").write_text(header + "".join(early + late))
    assert read_rows(tmp_path / "dgvMerged.txt")[99:] == [
        [99, 109, "loss", 0.25],
        [500, 510, "both", 0.1],
        [700, 710, "gain", -1],
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("chr1\t5\t9\n", [[5, 9, "both", -1]]),
        ("track name=x\nchr1 5 9 my_DEL_1\n1 20 30 model\n", [[5, 9, "loss", -1], [20, 30, "both", -1]]),
        ("585\tchr1\t5\t9\tcnp1\n", [[5, 9, "both", -1]]),
        ("chrom,start,end,direction,frequency\n1,6,9,gain,0.25\n", [[5, 9, "gain", 0.25]]),
        ("Chr;Start;End;Type;Frequency\n1;6;9;Deletion;0,5 %\n1;7;9;INV;3 %\n", [[5, 9, "loss", 0.005]]),
    ],
)
def test_masks_and_plain_tables(tmp_path, text, expected):
    (tmp_path / "mask").write_text(text)
    assert read_rows(tmp_path / "mask") == expected


def test_a_gold_variant_on_three_lines_is_one_variant(tmp_path):
    attributes = (
        "ID=gssvL1;variant_sub_type=Loss;outer_start=11;inner_start=21;inner_end=80;outer_end=90;Frequency=0.5%"
    )
    lines = [
        f"chr1\tCNV\tcopy_number_variation_region\t{a}\t{b}\t.\t.\t.\t{attributes}\n"
        for a, b in ((11, 11), (21, 80), (90, 90))
    ]
    (tmp_path / "gold").write_text("".join(lines))
    assert read_rows(tmp_path / "gold") == [[10, 90, "loss", 0.005]]


@pytest.mark.parametrize("form", ["plain", "gzip", "wz", "wb"])
def test_vcf_and_bcf_give_the_passing_copy_number_variants(tmp_path, form):
    plain, path = tmp_path / "plain", tmp_path / "dataset.dat"
    plain.write_text(VCF)
    if form in ("plain", "gzip"):
        path.write_bytes(gzip.compress(VCF.encode()) if form == "gzip" else VCF.encode())
    else:
        with pysam.VariantFile(plain) as source, pysam.VariantFile(path, form, header=source.header) as copy:
            for record in source:
                copy.write(record)
    assert read_rows(path) == VCF_ROWS
    with pytest.raises(InputError, match="not on hg38: its header gives chr1 249,250,621"):
        read_rows(path, load_builtin_genome("hg38"))
    if form != "plain":
        path.write_bytes(path.read_bytes()[:-40])
        with pytest.raises(InputError, match="cut off"):
            read_rows(path)


def test_other_files_are_not_taken_for_catalogues(test_data):
    with pytest.raises(InputError, match=r"not a catalogue|Choose a catalogue"):
        read_rows(test_data / "cohort.seg")


@pytest.mark.parametrize(
    ("name", "build", "variant_count", "row"),
    [
        ("DGV.GS.hg38.excerpt.gff3", "hg38", 1, [10000, 106394, "gain", 0.61194]),
        ("DGV_GRCh38_hg38_variants.excerpt.txt", "hg38", 11, [10000, 22118, "gain", 10 / 97]),
        ("gnomad_v2_sv.sites.excerpt.vcf.gz", "hg19", 13, [49592461, 49592522, "loss", 1 - (1 - 0.00014) ** 2]),
        ("hg18.DGV_variation.v10.nov2010.txt.gz", "hg18", 67_694 - 953, [1083804, 1283805, "loss", 1 / 39]),
        ("hg19.Broad_CNV.bypos.111213.txt", "hg19", 7_454, [61734, 3214732, "both", -1]),
        ("hg19.DGV_GoldStandard_2016.clintad.tsv.gz", "hg19", 6_209 + 31_976, [521412, 850675, "gain", 0.0005]),
    ],
)
def test_real_catalogues(data, name, build, variant_count, row):
    rows = read_rows(data / "reference" / name, load_builtin_genome(build))
    assert len(rows) == variant_count
    assert any(actual[:3] == row[:3] and np.isclose(actual[3], row[3], rtol=1e-4) for actual in rows)


def test_dgv_of_2010_covers_a_third_of_hg18_and_does_not_fit_hg19(data):
    path, hg18 = data / "reference/hg18.DGV_variation.v10.nov2010.txt.gz", load_builtin_genome("hg18")
    union = merge(read_known_variants(path, hg18))
    assert (union["end"] - union["start"]).sum() / sum(hg18.lengths.values()) == pytest.approx(0.3, abs=0.02)
    with pytest.raises(InputError, match=r"not on hg19.*it fits hg18"):
        read_known_variants(path, HG19)


def test_duplications_read_alike_with_and_without_their_header(data, tmp_path):
    path = data / "reference/hg19.genomicSuperDups.txt.gz"
    (tmp_path / "bare").write_bytes(gzip.decompress(path.read_bytes()).partition(b"\n")[2])
    segdups = read_segdups(path, HG19)
    assert segdups.equals(read_segdups(tmp_path / "bare", HG19))
    assert ["1", 83647856, 83955427, "+", "7", 76280701, 76575579] in segdups.values.tolist()


@pytest.mark.parametrize("size", ["2000", "2,000 controls", "2.000", "2 000", "2'000", "2000.0"])
def test_the_size_of_a_study_may_have_any_thousands_separator(tmp_path, size):
    header = "chr\tstart\tend\tsamplesize\tobservedgains\tobservedlosses\n"
    (tmp_path / "dgv.txt").write_text(f"{header}4\t69352903\t69484245\t{size}\t0\t400\n")
    assert read_known_variants(tmp_path / "dgv.txt", HG19)["frequency"].tolist() == [0.2]


def test_the_site_frequency_of_gnomads_exome_cnvs_is_read_and_common_sites_are_kept(tmp_path):
    header = VCF[: VCF.index("#CHROM")] + '##INFO=<ID=SF,Number=1,Type=Float,Description="">\n'
    rows = ["#CHROM|POS|ID|REF|ALT|QUAL|FILTER|INFO"] + [
        f"chr1|{position}|.|N|<DUP>|.|{status}|END=9000;SVTYPE=DUP;SF={frequency}"
        for position, status, frequency in ((100, "PASS", 2e-6), (200, "LOW", 0.25), (300, "LOW", 0.001))
    ]
    (tmp_path / "cnv.vcf").write_text(header + "\n".join(rows).replace("|", "\t") + "\n")
    assert read_known_variants(tmp_path / "cnv.vcf", HG19)["frequency"].tolist() == pytest.approx([2e-6, 0.25])


def test_allele_frequencies_and_filters_are_read_from_columns(tmp_path):
    rows = ["#chrom start end svtype AF FILTER", "1 5 90 DUP 0.1 PASS", "1 6 90 DEL 0.2 HIGH_NCR"]
    (tmp_path / "sites.bed").write_text("\n".join([*rows, "1 7 90 MCNV 0.1,0.7,0.2 MULTIALLELIC\n"]).replace(" ", "\t"))
    assert read_known_variants(tmp_path / "sites.bed", HG19)["frequency"].tolist() == pytest.approx([0.19, 0.3])


def test_a_first_row_with_empty_trailing_cells_is_a_variant(tmp_path):
    row = "585,chr7,1000,9000,v,0,+,1,1,200,loss,Study,1,Array,,,s1,100,0,5"
    (tmp_path / "dgvMerged.txt").write_text(f"{row},,,\n{row},,G,A\n".replace(",", "\t"))
    assert read_known_variants(tmp_path / "dgvMerged.txt", HG19)["frequency"].tolist() == [0.05, 0.05]


@pytest.mark.parametrize("build", ["hg18", "hg19", "hg38"])
def test_the_built_in_catalogues_lie_on_the_genes_of_their_build(build):
    genes = builtin_genes(build).set_index("gene").loc[["UGT2B17", "SMN1", "VPREB1", "EGFR"]]
    tables = load_builtin_variants(build), load_builtin_segdups(build), load_immune_loci(build)
    is_covered = [2 * covered_bp(genes, table) > genes["end"] - genes["start"] for table in tables]
    assert is_covered[0]["UGT2B17"] and is_covered[1]["SMN1"] and is_covered[2]["VPREB1"]
    assert not any(flags["EGFR"] for flags in is_covered)
