"""What tools/cnscape_run.py shows in the history, with the job run in this process."""

import ast
import json
import re
import subprocess
import sys

import pandas as pd

from cnscape import __version__
from cnscape.diagnostics import render_message
from cnscape_galaxy.datasets import Dataset
from cnscape_galaxy.forms import load_form
from cnscape_galaxy.messages import MessageFormatter
from scripts.local_galaxy.paths import PROJECT
from tests.galaxy.job_runner import FLAG_OR_PATH, HISTORY_LIMIT, run_in_directory


def test_survival_on_the_regions_says_to_choose_the_region_calls(run_job_directory, get_error, test_data):
    regions, clinical = run_job_directory / "out/regions.tsv", test_data / "clinical.tsv"
    datasets = [("grouping.matrix", "cnscape run on dataset 1: regions", regions), ("clinical", "patients", clinical)]
    [message] = get_error(["survival", regions, "--clinical", clinical, "--output", "out"], datasets)
    assert message == (
        "Error in 'Regions, arms or genes by samples': \"cnscape run on dataset 1: regions\" is a table of regions. "
        "Choose the region calls, arms or gene matrix from cnscape run."
    )


def test_an_error_of_the_command_names_the_dataset_and_its_field(get_error, test_data, tmp_path):
    clinical, calls = tmp_path / "dataset_1.dat", test_data / "clinical_calls.tsv"
    clinical.write_text("patient\tos_days\tos_status\nnobody\t10\tdeceased\nno one\t20\tliving\n")
    datasets = [("grouping.matrix", "calls", calls), ("clinical", "Ward 7's list", clinical)]
    lines = get_error(["survival", calls, "--clinical", clinical, "--output", "out"], datasets)
    assert lines[0].startswith("Error in 'Clinical table': ")
    assert '"Ward 7\'s list"' in lines[0]


def test_a_remedy_names_the_field_its_choice_and_its_section(get_error, test_data):
    lines = get_error(["import", "--build", "hg38", "--output", "x"], [("cohort", "mine", test_data / "cohort.seg")])
    assert lines[0].startswith("Error in 'Copy-number profiles': ")
    assert "'Genome build: hg19'" in lines[0]
    formatter = MessageFormatter(load_form("run"), [], [])
    assert formatter.format_error(render_message('Set `gaps="neutral"`.', formatter.render_reference)) == [
        "Error: Set 'Gaps between segments: Neutral'.",
        "'Gaps between segments' is in the form's section 'Normals, purity, panels, subsets and file layout'.",
    ]


def test_a_table_of_run_has_its_title_unless_a_dataset_has_its_file_name():
    formatter = MessageFormatter(load_form("compare"), [Dataset("cohort", "cohort.seg", "/a/1", "/a/1", "c-1")], [])
    text = "cohort.seg, line 2: give calls.tsv or gene_calls.tsv, not mine/calls.tsv."
    assert (
        formatter.replace_paths(text) == "cohort.seg, line 2: give 'region calls' or 'gene calls', not mine/calls.tsv."
    )


def test_a_long_error_keeps_its_dataset_and_its_remedy_in_view():
    dataset = Dataset("clinical", "A" * 150 + "Z", "/srv/dataset_1.dat", "/srv/dataset_1.dat", "clinical-dataset")
    message = f"clinical-dataset has no time. Its columns are {'age, ' * 100}sex. Name the column."
    first, full = MessageFormatter(load_form("survival"), [dataset], []).format_error(message)
    assert len(first) <= HISTORY_LIMIT
    assert re.fullmatch(r"Error in 'Clinical table': \"A+…A+Z\" has no time\. .*… Name the column\.", first)
    assert full.endswith("age, sex. Name the column.")


def test_a_remedy_before_a_long_list_stays_whole():
    message = f"Which column? Name it with 'Column of groups'. The columns are: {'age, ' * 100}sex."
    first, _ = MessageFormatter(load_form("compare"), [], []).format_error(message)
    assert first.startswith("Error: Which column? Name it with 'Column of groups'. The columns are: age, ")


def test_a_reference_on_the_server_shows_no_directory(get_error, test_data, tmp_path):
    genes = tmp_path / "refGene.txt"
    genes.write_text("not a table of genes\n")
    arguments = ["project", "--build", "hg19", "--genes", genes, "--output", "x"]
    assert "refGene.txt" in get_error(arguments, [("cohort", "mine", test_data / "galaxy_small.seg")])[0]


def test_outputs_get_the_inferred_build_and_their_column_names(run_job_directory):
    metadata = json.loads((run_job_directory / "galaxy.json").read_text())
    assert {entry["dbkey"] for entry in metadata.values()} == {"hg19"}
    assert metadata["regions"]["metadata"]["column_names"][:4] == ["region", "chrom", "start", "end"]


def test_the_overview_has_every_region_without_its_evidence(run_job_directory):
    overview, regions = (
        pd.read_csv(run_job_directory / name, sep="\t") for name in ("overview.tsv", "out/regions.tsv")
    )
    columns = ["region", "class", "cytoband", "q", "prevalence"]
    pd.testing.assert_frame_equal(overview[columns], regions[columns], rtol=0.005, atol=0)
    assert "evidence" not in overview
    assert overview["genes"].str.count(",").max() <= 2


def test_a_tool_that_writes_one_file_gives_it_the_inferred_build(tmp_path, test_data):
    datasets = [("cohort", "tumours", test_data / "cohort.seg")]
    assert run_in_directory(tmp_path / "job", ["import", "--output", "out/cohort.seg"], datasets) == 0
    assert json.loads((tmp_path / "job/galaxy.json").read_text())["segments"]["dbkey"] == "hg19"


def test_the_findings_and_the_preview_of_the_results_are_text(run_job_directory):
    findings, contents = ((run_job_directory / name).read_text() for name in ("findings.md", "contents.html"))
    assert "EGFR" in findings.partition("## Methods")[0]
    assert re.search(r"^regions\.tsv +[\d.]+ kB$", contents, re.MULTILINE)
    assert not FLAG_OR_PATH.search(findings)


def list_string_literals(path):
    """The strings of a module that can reach a user: all but docstrings, which are statements of their own."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
    return [node.value for node in constants if isinstance(node.value, str)]


def test_no_message_of_the_library_holds_a_flag():
    modules = [path for path in (PROJECT / "lib/cnscape").rglob("*.py") if "cli" not in path.parts]
    texts = [(path.name, text) for path in modules for text in list_string_literals(path)]
    assert [(name, text) for name, text in texts if re.search(r"\s--[a-z]{2}|^--[a-z-]+ \w", text)] == []


def test_the_version_command_prints_the_version(capfd):
    subprocess.run([sys.executable, PROJECT / "tools/cnscape_run.py", "--version"], check=True)
    assert capfd.readouterr().out == f"{__version__}\n"
