import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnscape.errors import InputError
from cnscape.io.gene_sets import read_gmt
from cnscape.io.matrix import read_matrix
from cnscape.io.model import read_model
from cnscape.io.write import write_matrix


@pytest.fixture
def write_file(tmp_path):
    def write_input(text):
        (tmp_path / "input.txt").write_text(text, encoding="utf-8")
        return tmp_path / "input.txt"

    return write_input


@pytest.mark.parametrize(
    "text",
    [
        "gene\t002\tb\nEGFR\t1.5\tNA\nPTEN\t-1\t0.25\n",
        "My cohort\n\nGene;002;b\r\nEGFR;1,5;\r\n\r\nPTEN;-1;0,25\r\n",
        '"002" "b"\n"EGFR" 1.5 NA\n"PTEN" -1 0.25\n',
        "#1.2\n2\t2\nName\tDescription\t002\tb\nEGFR\tna\t1.5\t\nPTEN\tna\t-1\t0.25\n",
        "Gene Symbol\tLocus ID\tCytoband\t002\tb\nEGFR\t1956\t7p11.2\t1.5\tNaN\nPTEN\t5728\t10q23\t-1\t0.25\n",
        "Entrez_Gene_Id\tHugo_Symbol\t002\tb\n1956\tEGFR\t1.5\tNA\n5728\tPTEN\t-1\t0.25\n",
        "002\tb\tgene\tRemarks\n1.5\tNA\tEGFR\tchecked\n-1\t0.25\tPTEN\t\n0.5\t0.25\tTotal\t\n",
        "ID\tsymbol\t002\tb\n17\tEGFR\t1.5\tNA\n18\tPTEN\t-1\t0.25\n",
    ],
    ids=["plain", "spreadsheet", "R", "GCT", "GISTIC2", "cBioPortal", "edited", "probes"],
)
def test_every_layout_gives_the_same_matrix(write_file, text):
    expected = pd.DataFrame({"002": [1.5, -1], "b": [np.nan, 0.25]}, pd.Index(["EGFR", "PTEN"], name="gene"))
    pd.testing.assert_frame_equal(read_matrix(write_file(text)), expected)


def test_an_arms_table_keeps_only_its_samples(write_file):
    header = "arm\tchrom\tstart\tend\tgain_frequency\tgain_q\tloss_frequency\tloss_q\ta\tb\n"
    matrix = read_matrix(write_file(header + "7p\t7\t1\t9\t0.5\t0.01\t0\t1\t1\t0\n"))
    assert (matrix.index.name, matrix.to_dict("index")) == ("arm", {"7p": {"a": 1, "b": 0}})


def test_repeats_are_averaged_and_only_unambiguous_dates_repaired(write_file):
    notes = []
    rows = "A\t1\tNA\nA\t2\t4\n2-Sep\t5\t5\nMar-07\t7\t7\n1-Mar\t6\t6\n1-Mar\t8\t8\n\t9\t9\nOCT4\t0\t0\n"
    matrix = read_matrix(write_file("gene\ta\tb\n" + rows), note=notes.append)
    assert matrix.T.to_dict("list") == {"A": [1.5, 4], "SEPT2": [5, 5], "MARCH7": [7, 7], "OCT4": [0, 0]}
    for message in ("2-Sep as SEPT2", "several genes (1-Mar)", "repeated names (A)", "no name"):
        assert message in " ".join(notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene\ta\ta\nX\t1\t2\n", "several columns for one sample"),
        ("gene\ta\tb\nX\t1\thigh\n", "line 2: 'high'"),
        ("gene\ta\tb\nX\t1\tinf\n", "infinite"),
        ("X\t0.11\t0.25\nY\t0.3\t0.4\n", "values where the sample names should be"),
        ("sample\tX\tY\tZ\na\t1\t2\t3\n", "Transpose"),
        ("gene\ta\tb\n", "no rows"),
        ("a\tb\n0.4\t0.22\n-0.27\t0.39\n", "where the gene names should be"),
        ("a\tb\n0\t1\n0\t2\n1\t0\n-1\t0\n0\t0\n", "where the gene names should be"),
        ("ID\tchrom\tloc.start\tloc.end\tseg.mean\na\t1\t1\t9\t0.5\n", "`project"),
    ],
)
def test_a_table_that_is_no_matrix_is_refused(write_file, text, message):
    with pytest.raises(InputError, match=message):
        read_matrix(write_file(text))


@given(st.lists(st.text('abé$= "', min_size=1, max_size=5).map("s{}x".format), min_size=2, max_size=5, unique=True))
def test_names_survive_writing_and_reading(tmp_path_factory, names):
    path = tmp_path_factory.mktemp("matrix") / "matrix.tsv"
    matrix = pd.DataFrame(np.eye(len(names)), pd.Index(names, name="gene"), names)
    write_matrix(matrix, path)
    pd.testing.assert_frame_equal(read_matrix(path), matrix)


@pytest.mark.parametrize(
    "text",
    [
        "A\tfirst, of two\tX\tY\tX\nB\t\tZ\n",
        '\ufeffMy sets\t\t\t\r\n\r\nA\t"first"\tX\t Y \r\nB\tna\tZ\t\r\n',
        '# comment\nA;"first; of two";X;Y\nB;;Z;\n',
    ],
)
def test_gene_sets_are_read_however_they_were_saved(write_file, text):
    assert read_gmt(write_file(text)) == {"A": ["X", "Y"], "B": ["Z"]}


@pytest.mark.parametrize(
    ("text", "message"), [("A\tna\tX\nA\tna\tY\n", "line 2: an earlier set"), ("EGFR\nPTEN\n", "holds no gene set")]
)
def test_a_bad_gene_set_file_is_refused(write_file, text, message):
    with pytest.raises(InputError, match=message):
        read_gmt(write_file(text))


def test_a_damaged_model_is_refused_by_line(write_file):
    header = "gene\tweight\tmean\tsd\tintercept\tpositive_group\tnegative_group\n"
    with pytest.raises(InputError, match="line 3: sd is not above 0"):
        read_model(write_file(header + "X\t1\t0\t1\t0\ta\tb\nY\t1\t0\t0\t0\ta\tb\n"))


def test_a_column_among_the_samples_that_is_skipped_is_named(tmp_path):
    (tmp_path / "m.tsv").write_text("gene\ta\tstart\tb\nEGFR\t1\t2\t3\n")
    notes = []
    assert list(read_matrix(tmp_path / "m.tsv", note=notes.append)) == ["a", "b"]
    assert "no samples: start." in notes[0]


def test_repeated_rows_of_calls_stay_calls(write_file):
    matrix = read_matrix(write_file("gene\ta\tb\tc\td\nX\t2\t0\t1\tNA\nY\t0\t0\t0\t0\nX\t0\t-1\t-2\t1\n"))
    np.testing.assert_array_equal(matrix.loc["X"], [2, -1, np.nan, 1])


def test_a_gene_named_like_a_missing_value_is_kept_unless_it_repeats(write_file):
    assert list(read_matrix(write_file("gene\ta\nNA\t1\nnan\t2\n-\t3\n1956\t4\n")).index) == ["NA", "nan", "1956"]
    assert list(read_matrix(write_file("gene\ta\nNA\t1\nX\t2\nNA\t3\n")).index) == ["X"]
