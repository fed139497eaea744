"""However a reference file is damaged, its reader returns sound intervals or a clear error."""

import contextlib

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.io.references.gene_models import read_genes
from cnscape.io.references.genome import read_chrom_sizes, read_cytobands
from cnscape.io.references.known_variants import read_known_variants
from cnscape.io.references.segdups import read_segdups

TOY = Genome("custom", {"1": 1000, "2": 1000})
FILES = [
    "585 NM_1 chr1 + 100 500 150 400 1 100, 500, 0 Abc cmpl cmpl 0,",
    "chr1 H gene 101 900 . + . ID=a;Name=Abc;variant_sub_type=Gain;outer_start=5;outer_end=9;Frequency=3%",
    "chr1 H exon 101 900 . + . gene_id=a;transcript_id=b",
    "chr1 0 1000 p1 gneg",
    "chr1 1000",
    "585 chr1 5 9 x 0 + chr2 15 19",
    "chr start end gene strand biotype\n1 5 9 A 1 lncRNA",
    "chr start end type frequency\n1 5 9 loss 0.5",
    "chr start end samplesize observedgains observedlosses\n1 5 9 100 3 4",
]
JUNK = ["", "NA", "-1", "0", "0.5", "1e30", "inf", "x", "#", '"', "é", "٣", "\n", "\t", "start", "gene", "chr2", "+"]


@st.composite
def draw_damaged_text(draw):
    first, *rest = draw(st.sampled_from(FILES)).split("\n")
    cells = " \n ".join([first, *(rest or [first]) * 2]).split(" ")
    for _ in range(draw(st.integers(0, 3))):
        cells[draw(st.integers(0, len(cells) - 1))] = draw(st.sampled_from(JUNK))
    text = "\t".join(cells).replace("\t\n\t", "\n") + "\n"
    return text[: len(text) - draw(st.just(0) | st.integers(0, len(text)))]


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=draw_damaged_text())
def test_damage_gives_valid_intervals_or_an_input_error(tmp_path, text):
    path = tmp_path / "reference"
    path.write_text(text, "utf-8")
    for read in (read_genes, read_known_variants, read_segdups, read_cytobands):
        with contextlib.suppress(InputError):
            rows = read(path, TOY)
            assert len(rows)
            assert (rows["chrom"].isin(TOY.lengths) & (rows["start"] >= 0) & (rows["start"] < rows["end"])).all()
    with contextlib.suppress(InputError):
        assert min(read_chrom_sizes(path).values()) > 0
