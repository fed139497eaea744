"""Write test-data/galaxy_*: synthetic profiles with round numbers, so that tests can assert exact values."""

import gzip
import io
import tarfile
from pathlib import Path

from cnscape.cli.main import main as run_cnscape
from cnscape.io.builtin import load_builtin_genome

TEST_DATA = Path(__file__).resolve().parent.parent / "test-data"
LENGTHS = {"7": 159_138_663, "10": 135_534_747}  # hg19
SEG_HEADER = ("ID", "chrom", "loc.start", "loc.end", "num.mark", "seg.mean")
EGFR, UGT2B17 = ("7", 55_086_710, 55_279_321), ("4", 69_352_903, 69_484_245)


def format_rows(rows: list[tuple]) -> str:
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def write_rows(name: str, rows: list[tuple]) -> None:
    (TEST_DATA / f"galaxy_{name}").write_text(format_rows(rows))


def build_profile(sample: str, event_chrom: str, start: int, end: int, log2: float, *, broad: float = 0) -> list[tuple]:
    """Segments with one event, and ``broad`` added to all of chromosome 7."""
    rows = []
    for chrom, length in LENGTHS.items():
        pieces = [(0, start, 0), (start, end, log2), (end, length, 0)] if chrom == event_chrom else [(0, length, 0)]
        level = broad if chrom == "7" else 0
        rows += [(sample, chrom, a + 1, b, (b - a) // 10_000, value + level) for a, b, value in pieces]
    return [*rows, (sample, "1", 1, 249_250_621, 24_925, 0)]


def build_ascat_segments(number: int) -> list[tuple]:
    """Major and minor copies. Tumours 1 to 7 have EGFR amplified, and 1 to 4 have lost one copy of chromosome 10."""
    rows = []
    for chrom, length in load_builtin_genome("hg19").lengths.items():
        pieces = [(0, length, 1, int(chrom != "10" or number > 4))]
        if chrom == "7" and number <= 7:
            start, end = 55_050_000 - number * 130_000, 55_300_000 + (number * 3 % 7 + 1) * 110_000
            pieces = [(0, start, 1, 1), (start, end, 11, 1), (end, length, 1, 1)]
        rows += [(chrom, start + 1, end, *copies) for start, end, *copies in pieces if chrom.isdigit()]
    return rows


def write_ascat_directory() -> None:
    """ASCAT's files for ten tumours as an archive, and a MAF file in which two of them have a mutation of PTEN."""
    header = ("chr", "startpos", "endpos", "nMajor", "nMinor")
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for number in range(1, 11):
            sample, segments = f"T{number:02}", build_ascat_segments(number)
            for suffix, rows in {
                "segments": [("sample", *header), *((sample, *row) for row in segments)],
                "cnvs": [header, *segments],
                "purityploidy": [("AberrantCellFraction", "Ploidy"), (0.7, 2)],
            }.items():
                content = format_rows(rows).encode()
                member = tarfile.TarInfo(f"ascat/{sample}/{sample}.{suffix}.txt")
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))
    (TEST_DATA / "galaxy_ascat.tar.gz").write_bytes(gzip.compress(archive.getvalue(), mtime=0))
    columns = ("Hugo_Symbol", "NCBI_Build", "Chromosome", "Start_Position", "Variant_Classification")
    mutations = [("TP53", "GRCh37", "17", 7_577_120, "Missense_Mutation", f"T{n:02}") for n in range(3, 11)]
    mutations += [("PTEN", "GRCh37", "10", 89_692_904, "Nonsense_Mutation", sample) for sample in ("T01", "T02")]
    write_rows("mutations.maf", [(*columns, "Tumor_Sample_Barcode"), *mutations])


def write_sample_tables() -> None:
    """A panel, an id map and a clinical table for galaxy_small.seg, and the gene calls of two cohorts."""
    write_rows("panel.txt", [("EGFR",), ("MET",)])
    write_rows("panel_map.tsv", [("sample", "panel"), ("patient 2", "galaxy_panel")])
    write_rows("id_map.tsv", [("sample", "id"), ("A", "patient 1"), ("B", "patient 2"), ("C", "patient 3")])
    write_rows(
        "sites.tsv", [("patient", "site"), ("patient 1", "lung"), ("patient 2", "brain"), ("patient 3", "brain")]
    )
    for cohort, carrier_count in (("primary", 2), ("relapse", 16)):
        calls = [("EGFR", *(2 * (n < carrier_count) for n in range(20))), ("PTEN", *(-(n % 2) for n in range(20)))]
        write_rows(f"{cohort}_calls.tsv", [("gene", *(f"{cohort}-{n}" for n in range(20))), *calls])


def main() -> None:
    write_ascat_directory()
    write_sample_tables()
    size = LENGTHS["7"]  # A synthetic chain that moves chromosome 7 by 1 kb, from hg19's length to hg38's.
    header = f"chain 1 chr7 {size} + 0 {size} chr7 159345973 + 1000 {size + 1000} 1"
    write_rows("shift.chain", [(header,), (size,), ()])
    small = build_profile("A", "7", 54_000_000, 56_000_000, 2) + build_profile("B", "7", 54_000_000, 56_000_000, 0.5)
    write_rows("small.seg", [SEG_HEADER, *small, *build_profile("C", "10", 89_700_000, 89_900_000, -2)])

    bins = [
        (f"chr{c}", a - 1, b, "-", value, n)
        for _, c, a, b, n, value in build_profile("", "7", 54_000_000, 56_000_000, 1.5)
    ]
    write_rows("sample.cns", [("chromosome", "start", "end", "gene", "log2", "probes"), *bins])

    cohort = [SEG_HEADER]
    for n in range(1, 13):
        event = (
            ("7", 55_050_000 - n * 50_000, 55_300_000 + n * 40_000, 2)
            if n <= 8
            else ("10", n * 10**7, n * 10**7 + 10**6, -1)
        )
        cohort += build_profile(f"T{n:02}", *event, broad=0.5 * (n == 1))
    write_rows("cohort.seg", cohort)

    regions = [("gain_1", *EGFR, "gain", 0.4, 2), ("loss_1", *UGT2B17, "loss", 0.4, -1)]
    write_rows("regions.tsv", [("region", "chrom", "start", "end", "direction", "prevalence", "amplitude"), *regions])

    genes = {"amplified_gene": EGFR, "inherited_gene": UGT2B17}
    write_rows(
        "genes.bed", [(f"chr{chrom}", start - 1, end, name, 0, "+") for name, (chrom, start, end) in genes.items()]
    )

    fields = {"END": "1,Type=Integer", "SVTYPE": "1,Type=String", "AF": "A,Type=Float"}
    header = ["##fileformat=VCFv4.2", "##contig=<ID=4,length=191154276>"]
    header += [f'##INFO=<ID={name},Number={kind},Description="{name}">' for name, kind in fields.items()]
    columns = ("#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO")
    deletion = (*UGT2B17[:2], "invented", "N", "<DEL>", ".", "PASS", f"END={UGT2B17[2]};SVTYPE=DEL;AF=0.3")
    write_rows("variants.vcf", [*((line,) for line in header), columns, deletion])

    for command, source, options, output in (
        ("baseline", "galaxy_cohort.seg", [], "focal.seg"),
        ("scan", "galaxy_focal.seg", [], "track.tsv"),
        ("scan", "probes.tsv", ["--method", "published", "--bandwidth", "0.25"], "published_track.tsv"),
    ):
        run_cnscape(
            [command, str(TEST_DATA / source), *options, "--build", "hg19", "-o", str(TEST_DATA / f"galaxy_{output}")]
        )


if __name__ == "__main__":
    main()
