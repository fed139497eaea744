import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnscape.errors import InputError
from cnscape.io import limits
from cnscape.io.matrix_rows import iterate_tables, read_labelled_rows
from cnscape.io.tables import unpack
from cnscape.io.tables.text import parse_table, read_table

CLEAN = "id\tpos\tvalue\n002\t1234567\t0.5\nMüller\t554268\t-1.234\n"
VARIANTS = {
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "unicode text": CLEAN.encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "gzip": gzip.compress(CLEAN.encode()),
    "csv": CLEAN.replace("\t", ",").encode(),
    "typed with spaces": CLEAN.replace("\t", "   ").encode(),
    "no last line end": CLEAN.rstrip().encode(),
    "german": "sep=;\nid;pos;value\n002;1.234.567;0,5\nMüller;554.268;-1,234\n".encode(),
    "french": "id;pos;value\n002;1\u202f234\u202f567;0,5\nMüller;554\u00a0268;−1,234\n".encode(),
    "swiss": "id;pos;value\n002;1'234'567;0.5\nMüller;554'268;-1.234\n".encode(),
    "thousands": 'id,pos,value\n002,"1,234,567",0.5\nMüller,"554,268",-1.234\n'.encode(),
    "scientific": CLEAN.replace("1234567", "1.234567E+06").encode(),
    "write.table": '"id" "pos" "value"\n"1" "002" 1234567 0.5\n"2" "Müller" 554268 -1.234\n'.encode(),
    "write.csv": '"","id","pos","value"\n"1","002",1234567,0.5\n"2","Müller",554268,-1.234\n'.encode(),
    "title and empty rows": ("My cohort\t\t\n\t\t\n# made today\n" + CLEAN.replace("\nM", "\n\n\t\t\nM")).encode(),
    "empty columns": "".join(f"\t{line}\t\t\n" for line in CLEAN.splitlines()).encode(),
    "marked header": ("#" + CLEAN).encode(),
    "cat": CLEAN.replace("\nM", "\n\ufeffid\tpos\tvalue\nM").encode(),
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("small_table_bytes", [0, 1_000])
def test_a_table_reads_the_same_however_it_was_saved(variant, small_table_bytes, tmp_path, monkeypatch):
    monkeypatch.setattr("cnscape.io.tables.table._SMALL_TABLE_BYTES", small_table_bytes)
    path = tmp_path / "table.gz"  # The content counts, not the name.
    path.write_bytes(VARIANTS[variant])
    table = read_table(path)
    assert table.names == ["id", "pos", "value"]
    rows = table.read_columns(text=["ID"], whole=["Pos"], numbers=["value"])
    assert rows.to_numpy().tolist() == [["002", 1234567, 0.5], ["Müller", 554268, -1.234]]
    assert table.read_numbers("value").tolist() == [0.5, -1.234]


names = st.text("aZ0 é$=\"',;#<", min_size=1, max_size=8).filter(lambda s: s == s.strip() and s[0] != "#")


@given(st.lists(st.tuples(names, st.integers(-9999, 9999)), min_size=1, max_size=8), st.sampled_from("\t,;"))
def test_what_the_csv_module_writes_is_read_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("name", "count"), *rows])
    table = parse_table(text.getvalue().encode(), "x", is_header=lambda cells: "name" in cells)
    assert list(table.read_columns(text=["name"], whole=["count"]).itertuples(index=False, name=None)) == rows


def test_a_column_of_ids_that_all_look_like_numbers_stays_text():
    table = parse_table(b"id,flag\n002,TRUE\n2,FALSE\n1e3,TRUE\n", "x")
    assert table.frame.to_numpy().tolist() == [["002", "TRUE"], ["2", "FALSE"], ["1e3", "TRUE"]]
    with pytest.raises(InputError, match="'TRUE' in column 'flag' is not a number"):
        table.read_columns(numbers=["flag"])


def test_a_table_of_typographic_minus_signs_is_utf8():
    table = parse_table(("id\tvalue\n" + "SIM-001-T\t−0.0084\n" * 30).encode(), "x")
    assert set(table.read_numbers("value")) == {-0.0084}


def test_quotes_inside_a_name_stay():
    table = parse_table(b'id\tn\n"big" one\t1\n5" disk\t2\n"""open"\t3\n#7\t4\n', "x")
    assert table.read_text("id").tolist() == ['"big" one', '5" disk', '"open', "#7"]


@pytest.mark.parametrize("rows", [b'"\t1\nb\t2\n"\t3\n', b'a\t"open\nb\t2\n'])
def test_a_stray_quote_does_not_join_rows(rows):
    with pytest.raises(InputError, match="line 2: a quoted cell is malformed"):
        parse_table((b"id\tn\n" + rows).replace(b"\t", b",").replace(b"b,2", b"b\t2"), "x")


def test_only_a_wholly_quoted_cell_is_unquoted_between_tabs():
    table = parse_table(b'id\tn\n"\t"\n"A\t1\n"two\nlines"\t2\nb\t"open\n', "x")
    assert table.frame.to_numpy().tolist() == [['"', '"'], ['"A', "1"], ["two lines", "2"], ["b", '"open']]
    assert table.lines.tolist() == [2, 3, 4, 6]


def test_the_header_is_never_a_row():
    assert len(parse_table(b"gene, 101, 102\n" + b"A, 0.5, 0.25\n" * 70 + b'"X,Y", 0.5, 0.25\n', "x")) == 71
    assert len(parse_table(b"sample\tgroup", "x")) == 0


@pytest.mark.parametrize("row_count", [10, 4000])
def test_an_ambiguous_count_is_refused_at_every_size(row_count):
    with pytest.raises(InputError, match="thousands"):
        parse_table(b"id\tdays\n" + b"sample\t1.000\n" * row_count, "x").read_columns(whole=["days"])


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_table_read_in_parts_has_the_same_rows_and_lines(variant, tmp_path, monkeypatch):
    content = VARIANTS[variant]
    (tmp_path / "table").write_bytes(content)
    whole = read_table(tmp_path / "table")
    monkeypatch.setattr(unpack, "_BLOCK_BYTES", len(content) * 2 // 3)
    parts = list(iterate_tables(unpack.InputFile(tmp_path / "table")))
    labels, values = read_labelled_rows(parts, 0, [2])
    assert labels.to_dict() == dict(zip(whole.lines, ["002", "Müller"], strict=True))
    assert values.tolist() == [[0.5], [-1.234]]


def test_days_with_a_thousands_point_are_never_read_as_a_fraction():
    assert parse_table(b"days;x\n1.232;0,5\n696;1\n", "x").read_numbers("days", whole=True).tolist() == [1232, 696]
    assert parse_table(b"days;x\n1.232;1\n6.5;1\n", "x").read_numbers("days", whole=True).tolist() == [1.232, 6.5]
    with pytest.raises(InputError, match=r"line 2: '1\.232' in column 'days' could be a fraction"):
        parse_table(b"days;x\n1.232;1\n696;1\n", "x").read_numbers("days", whole=True)


def test_decomposed_accents_equal_composed_ones():
    assert parse_table("id,n\nMu\u0308ller,1\n".encode(), "x").first_row == ["Müller", "1"]


def test_an_error_names_the_line_as_an_editor_counts_it():
    table = parse_table(b'Title\n\nid,note,n\na,"two\nlines",1\n\nb,,oops\n', "x.csv")
    with pytest.raises(InputError, match=r"x\.csv, line 7: 'oops' in column 'n'"):
        table.read_columns(numbers=["n"])


def test_a_first_row_with_empty_cells_is_not_a_title():
    table = parse_table(b"1\t10\t20\t\t\t\n2\t30\t40\ta\tb\tc\n", "x", is_header=lambda _: False)
    assert table.read_text(0).tolist() == ["1", "2"]


def test_a_table_without_a_header_keeps_its_empty_columns():
    table = parse_table(b"chr1\t\t5\t\nchr2\t\t6\t\n", "x", is_header=lambda _: False)
    assert (table.has_header, table.first_row, len(table)) == (False, ["chr1", "", "5", ""], 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\x89PNG\0\0\0\x81", "not a text file"),
        (b"a\tb\tc\n1\t2\t3\n4\t5", "line 3: the file is cut off"),
        (b"a\tb\tc\n1\t2\t3\n4\t5\n6\t7\t8\n", "line 3: the row stops after 2 of 3 cells"),
        (b"a\tb\tc\n1\t2\t3\n1\t2\t3\n4\t5\t6\t7\t8\n", "line 4: the row has 5 cells"),
        (b"a;b;c\n1;2;1,234\n", "could be a fraction or a number of thousands"),
        (b"a;b;c\n1;0,5;1.234.567\n", "could be a fraction"),
        (b"a;b;c\n1;2;1,234\n1;2;0,5\n1;2;0.5\n1;2;1.234\n", "line 5: '1.234' in column 'c' could be"),
        (b'a,b,c\n1,"2,3\n4,5,6\n', "a quoted cell is malformed"),
        (b"a\tb\tc\n1\t2\tInf\n", "is infinite"),
        (b"a\tc\tc\n1\t2\t3\n", "2 columns headed 'c'"),
        (gzip.compress(CLEAN.encode())[:-12], "cut off or damaged"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(content, message, tmp_path):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / "bad").read_columns(numbers=["c"])


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_UNPACKED_BYTES", "unpacked"), ("MAX_ROWS", "lines"), ("MAX_LINE_BYTES", "one line")]
)
def test_input_past_a_limit_is_refused(limit, message, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, limit, 2)
    monkeypatch.setattr(unpack, "_BLOCK_BYTES", 1)
    (tmp_path / "big.gz").write_bytes(gzip.compress(CLEAN.encode()))
    with pytest.raises(InputError, match=f"over 2 .*{message}, which is the limit"):
        unpack.read_bytes(tmp_path / "big.gz")


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_content_that_is_spooled_to_disk_is_read_completely(compress, tmp_path, monkeypatch):
    monkeypatch.setattr(unpack, "_SPOOL_BYTES", 10)
    content = CLEAN.encode() * 50_000
    (tmp_path / "big").write_bytes(compress(content))
    assert unpack.read_bytes(str(tmp_path / "big")) == content
