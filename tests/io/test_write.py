import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cnscape.io import write
from cnscape.io.cohort import read_cohort
from cnscape.io.summary import write_json
from cnscape.io.write import write_matrix, write_table

NAMES = ["#1", "@AB", "NA", "002", "=1+1", 'the "big" one', "it's", "Müller é", "$HOME", "a,b;c", "1e5", "TRUE"]
STANDARD = ["ID", "chrom", "loc.start", "loc.end", "num.mark", "seg.mean"]


def read_cells(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]


def test_a_table_is_one_based_with_words_for_flags_and_na_for_gaps(tmp_path):
    table = pd.DataFrame({"start": [0], "end": [1], "peak_start": [0], "used": [True], "q": [np.nan], "p": [1e-30 / 3]})
    write_table(table, tmp_path / "t")
    assert read_cells(tmp_path / "t") == [list(table), ["1", "1", "1", "yes", "NA", "3.33333e-31"]]


@pytest.mark.parametrize("cells_per_block", [5, 50, 10_000])
def test_a_matrix_holds_its_names_and_rounded_values_however_it_is_split(tmp_path, monkeypatch, cells_per_block):
    monkeypatch.setattr(write, "_CELLS_PER_BLOCK", cells_per_block)
    values = np.random.default_rng(0).choice([np.nan, -1e-9, 0.12344, -12.5, 100], (len(NAMES), len(NAMES)))
    matrix = pd.DataFrame(values, pd.Index(NAMES, name="gene"), NAMES)
    write_matrix(matrix[:7], tmp_path / "m")
    write_matrix(matrix[7:], tmp_path / "m", append=True)
    rows = [[name, *("NA" if np.isnan(x) else f"{x:z.4f}" for x in row)] for name, row in matrix.iterrows()]
    assert read_cells(tmp_path / "m") == [["gene", *NAMES], *rows]


def test_json_is_strict_and_takes_numpy_values(tmp_path):
    write_json({"q": np.array([np.nan, np.inf, 0.5]), 2: (np.int64(3), np.True_), "é": Path("a")}, tmp_path / "j")
    assert json.loads((tmp_path / "j").read_bytes()) == {"q": [None, None, 0.5], "2": [3, True], "é": "a"}


def test_awkward_sample_names_survive_being_written_and_read(cnscape, tmp_path):
    names = [*NAMES, '"big" one', '"open']
    rows = [[name, 1, 1, 249_000_000, 100, 0.01] for name in names]
    write_table(pd.DataFrame(rows, columns=STANDARD), tmp_path / "a.seg")
    cnscape("import", tmp_path / "a.seg", "--build", "hg19", "-o", tmp_path / "b.seg")
    assert read_cohort(tmp_path / "b.seg", build="hg19").samples["sample"].tolist() == sorted(names)


def test_an_ordinary_seg_file_has_the_six_standard_columns(cnscape, test_data, tmp_path):
    cnscape("import", test_data / "cohort.seg", "-o", tmp_path / "a.seg")
    assert read_cells(tmp_path / "a.seg")[0] == STANDARD


@pytest.mark.parametrize("command", ["import", "baseline"])
def test_igv_finds_the_log2_ratio_in_the_last_column_of_a_wider_seg_file(cnscape, test_data, tmp_path, command):
    cnscape(command, test_data / "cohort.seg", "--purity", test_data / "purity.tsv", "-o", tmp_path / "a.seg")
    header, *rows = read_cells(tmp_path / "a.seg")
    assert header[:6] == STANDARD
    assert "purity" in header
    assert [row[-1] for row in rows] == [row[5] for row in rows]


def test_a_first_sample_named_with_a_hash_is_no_comment_in_a_file_without_a_header(tmp_path):
    (tmp_path / "a.seg").write_text("#made by hand\n" + "".join(f"{name}\t1\t1\t9000\t9\t0.1\n" for name in NAMES))
    assert read_cohort(tmp_path / "a.seg", build="hg19").samples["sample"].tolist() == sorted(NAMES)


def test_a_tab_or_line_break_in_a_cell_becomes_a_space(tmp_path):
    write_table(pd.DataFrame({"a\tb": ["c\td\ne"]}), tmp_path / "table.tsv")
    assert (tmp_path / "table.tsv").read_text() == "a b\nc d e\n"


def test_stored_roles_override_the_ids():
    segments = pd.DataFrame({"sample": ["P1", "normal_3"], "chrom": "1", "start": 0, "end": 10**8, "log2": [0.1, 0.2]})
    cohort = read_cohort(segments, build="hg19", roles=pd.Series("tumour", ["P1", "normal_3"]))
    assert set(cohort.tumours["sample"]) == {"P1", "normal_3"}
