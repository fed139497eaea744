import gzip

import pandas as pd
import pytest

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.io.builtin import builtin_genes, load_builtin_genome
from cnscape.io.references.gene_models import read_genes
from cnscape.io.references.genome import read_genome

TOY = Genome("custom", {"1": 10_000, "2": 5_000})
EXPECTED = [["Abc", "1", 100, 900, "+", True], ["Lnc", "2", 10, 50, "-", False]]
PREDICTIONS = [
    ("Abc", "NM_1 chr1 + 100 500 150 400 1 100, 500,"),
    ("Lnc", "NR_3 chr2 - 10 50 50 50 1 10, 50,"),
    ("Abc", "NM_2 chr1 + 300 900 350 400 1 300, 900,"),
    ("Alt", "NM_4 chr1_random + 3 9 3 9 1 3, 9,"),
]
REFGENE_HEADER = (
    "#bin name chrom strand txStart txEnd cdsStart cdsEnd exonCount exonStarts exonEnds score name2 cdsStartStat "
    "cdsEndStat exonFrames"
)
REFGENE = [f"585 {row} 0 {symbol} cmpl cmpl 0," for symbol, row in PREDICTIONS]
LAYOUTS = {
    "refGene": REFGENE,
    "refGene from the Table Browser": [REFGENE_HEADER, *REFGENE],
    "refGene without bin": [row.removeprefix("585 ") for row in REFGENE],
    "refFlat": [f"{symbol} {row}" for symbol, row in PREDICTIONS],
    "BED12": ["track~name=x", "chr1 100 900 Abc 0 + 150 400 0 1 800, 0,", "chr2 10 50 Lnc 0 - 50 50 0 1 40, 0,"],
    "GENCODE GTF": [
        "##format:~gtf",
        'chr1 H gene 101 900 . + . gene_id~"G1";~gene_type~"protein_coding";~gene_name~"Abc";',
        'chr1 H exon 101 200 . + . gene_id~"G1";~gene_type~"protein_coding";~gene_name~"Abc";',
        'chr2 H gene 11 50 . - . gene_id~"G2";~gene_type~"lncRNA";~gene_name~"Lnc";',
    ],
    "GTF of exons": [
        'chr1 u exon 101 200 . + . gene_id~"Abc";~transcript_id~"T1";',
        'chr1 u CDS 151 200 . + 0 gene_id~"Abc";~transcript_id~"T1";',
        'chr1 u exon 801 900 . + . gene_id~"Abc";~transcript_id~"T1";',
        'chr2 u exon 11 50 . - . gene_id~"Lnc";~transcript_id~"T2";',
    ],
    "Ensembl GFF3": [
        "##gff-version~3",
        "1 e chromosome 1 10000 . . . ID=chromosome:1",
        "1 e gene 101 900 . + . ID=gene:G1;Name=Abc;biotype=protein_coding;description=a~gene,~of~sorts",
        "1 e mRNA 101 900 . + . ID=transcript:T1;Parent=gene:G1;Name=Abc-201",
        "###",
        "2 e ncRNA_gene 11 50 . - . ID=gene:G2;Name=Lnc;biotype=lncRNA",
        "##FASTA",
        ">1",
        "ACGT",
    ],
    "BioMart": [
        "Gene~stable~ID Strand Gene~end~(bp) Gene~start~(bp) Gene~name Chromosome/scaffold~name Gene~type",
        "G1 1 900 101 Abc 1 protein_coding",
        "Lnc -1 50 11  2 lncRNA",
        "[success]",
    ],
}


def write_lines(path, lines):
    path.write_text("".join(line.replace(" ", "\t").replace("~", " ") + "\n" for line in lines))
    return path


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_genes(tmp_path, layout):
    path = write_lines(tmp_path / "dataset_1.dat", LAYOUTS[layout])
    assert read_genes(path, TOY).values.tolist() == EXPECTED
    path.write_bytes(gzip.compress(path.read_bytes().replace(b"\n", b"\r\n")))
    assert read_genes(path).values.tolist() == EXPECTED


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["chr1 1 5"], "not a file of genes"),
        (["chr1 1 5 A", "chr1 9 3 B"], "line 2: end 3 is before start 9"),
        (["chr1 1 5 A", "chr1 NA 3 B"], "line 2: the start or the end is missing"),
        (["chrIV 1 5 A"], "none of its chromosomes"),
        (["chr2 1 7001 A"], "position 7,001 on chromosome 2"),
        (["gene chrom start end"], "no rows"),
    ],
)
def test_a_faulty_gene_file_is_named_with_its_fault(tmp_path, lines, message):
    with pytest.raises(InputError, match=message):
        read_genes(write_lines(tmp_path / "genes", lines), TOY)


@pytest.mark.parametrize(("actual", "stated"), [("hg19", "hg38"), ("hg38", "hg19"), ("hg19", "hg18")])
def test_a_short_gene_list_identifies_its_build(tmp_path, actual, stated):
    genes = builtin_genes(actual).query("chrom == '7' and 50e6 < start < 57e6")
    genes.assign(start=genes["start"] + 1).to_csv(tmp_path / "genes", index=False)
    assert read_genes(tmp_path / "genes", load_builtin_genome(actual)).values.tolist() == genes.values.tolist()
    with pytest.raises(InputError, match=f"not on {stated}: its genes lie where {actual} has them"):
        read_genes(tmp_path / "genes", load_builtin_genome(stated))


@pytest.mark.parametrize(
    ("name", "build", "row"),
    [
        ("hg18.refGene.txt.gz", "hg18", ["EGFR", "7", 55054218, 55242525]),
        ("hg19.refFlat.txt.gz", "hg19", ["TP53", "17", 7571719, 7590868]),
        ("hg19.biomart_export.tsv.gz", "hg19", ["RP5-850O15.4", "1", 50902699, 50902978]),
        ("gencode_human.gtf.gz", "hg38", ["DDX11L1", "1", 11868, 14409]),
        ("gencode_human.gff3", "hg38", ["DDX11L1", "1", 11868, 14409]),
    ],
)
def test_real_gene_files(data, name, build, row):
    genes = read_genes(data / "reference" / name, load_builtin_genome(build))
    assert genes["gene"].is_unique
    assert row in genes.iloc[:, :4].values.tolist()


def test_real_bands_are_recognised_as_their_build(data):
    genome = read_genome(cytobands=data / "reference/hg18.cytoBand.txt")
    assert genome.name == "hg18"
    pd.testing.assert_frame_equal(genome.cytobands, load_builtin_genome("hg18").cytobands)
    with pytest.raises(InputError, match="not on hg19: chromosome 1 ends at 247,249,719"):
        read_genome(build="hg19", cytobands=data / "reference/hg18.cytoBand.txt")


@pytest.mark.parametrize("header", [[], ["chrom size"]])
def test_sizes_keep_the_main_chromosomes_in_order(tmp_path, header):
    lines = ["chrX 70", "chr10 80", "chr2 90", "chrM 16", "chrUn_JH584304 5", "chr1_GL456210_random 4", "GL456211.1 3"]
    genome = read_genome(chrom_sizes=write_lines(tmp_path / "sizes", header + lines))
    assert (genome.name, list(genome.lengths.items())) == ("custom", [("2", 90), ("10", 80), ("X", 70)])


def test_bands_from_a_spreadsheet_still_give_the_centromere(tmp_path):
    (tmp_path / "bands").write_text("chr1;0;40;p1;ACEN;\nchr1;40;90;q1;Acen;\n")
    assert read_genome(cytobands=tmp_path / "bands").list_arms().values.tolist() == [
        ["1p", "1", 0, 40],
        ["1q", "1", 40, 90],
    ]


def test_sizes_and_bands_must_agree(tmp_path):
    sizes, bands = (
        write_lines(tmp_path / "sizes", ["chr1 100"]),
        write_lines(tmp_path / "bands", ["chr1 0 90 qA1 gneg"]),
    )
    with pytest.raises(InputError, match="chromosome 1 ends at 90, not 100"):
        read_genome(chrom_sizes=sizes, cytobands=bands)
    with pytest.raises(InputError, match="not a file of chromosome sizes"):
        read_genome(chrom_sizes=bands)
