"""Every output of `run` in every data field of every tool, with the job run in this process."""

import re
from collections import defaultdict

import pytest
from galaxy.util.xml_macros import load

from cnscape_galaxy.datasets import MANIFEST_OPTIONS
from cnscape_galaxy.forms import load_form
from scripts.local_galaxy.forms import get_location, get_parameter_name
from scripts.local_galaxy.paths import list_wrappers
from tests.galaxy.job_runner import FLAG_OR_PATH, HISTORY_LIMIT, run_in_directory

DESCRIPTIONS = {
    "regions.tsv": "a table of regions",
    "overview.tsv": "an overview of regions",
    "region_genes.tsv": "a table of the regions' genes",
    "normal_regions.tsv": "a table of the regions in normals",
    "regions.bed": "a BED file of regions",
    "calls.tsv": "a table of region calls",
    "arms.tsv": "a table of arms",
    "cnar.tsv": "a gene matrix",
    "gene_calls.tsv": "a gene matrix",
    "scores.tsv": "a table of scores by tumour",
    "loh.tsv": "a table of LOH frequencies",
    "gene_loh.tsv": "a table of LOH calls",
    "region_loh.tsv": "a table of LOH calls",
    "arm_loh.tsv": "a table of LOH calls",
    "atlas_comparison.tsv": "a table of test results",
    "entropy.tsv": "an entropy track",
    "cohort.seg": "a file of segments",
    "samples.tsv": "a table of samples",
    "summary.json": "a summary of an analysis",
    "contents.html": "a results directory",
    "report.html": "an HTML report",
    "report.pdf": "a PDF document",
    "genome.png": "an image",
}
MATRICES = {"cnar.tsv", "gene_calls.tsv", "calls.tsv"}
# The outputs of `run` that make sense in a field, by the field's location or name. No other field takes any.
ACCEPTED = {
    **{name: {"cohort.seg"} for name in ("cohort", "normals", "background", "probes")},
    **{name: {"samples.tsv"} for name in ("purity", "sex", "id_map", "panel_map")},
    **{name: {"samples.tsv", "scores.tsv"} for name in ("clinical", "groups")},
    **{
        name: MATRICES | {"arms.tsv", "arm_loh.tsv", "region_loh.tsv", "gene_loh.tsv", "scores.tsv"}
        for name in ("tested.matrix", "grouping.matrix", "versus")
    },
    "matrix": MATRICES,
    "expression": MATRICES,
    "gene_calls": MATRICES,
    **{name: {"contents.html"} for name in ("results", "run")},
    "track": {"entropy.tsv"},
    "regions": {"regions.tsv", "normal_regions.tsv"},
    "known_cnv": {"regions.bed", "normal_regions.tsv"},
}
COHORT, GROUPS = {"cohort": "cohort.seg"}, {"grouping.groups": "groups.tsv"}
# A quick job of each tool: its datasets by location, and its other arguments.
JOBS = {
    "annotate": ({"regions": "regions.tsv"} | COHORT, ""),
    "baseline": ({"method.cohort": "cohort.seg"}, ""),
    "call": ({"track": "entropy.tsv", "cohort": "focal.seg"}, ""),
    "classify": ({"matrix": "calls.tsv"} | GROUPS, "--permutations 19 --no-figures"),
    "cluster": ({"matrix": "calls.tsv"}, "--resamples 50 --nulls 19 --max-k 2 --no-figures"),
    "compare": ({"tested.matrix": "calls.tsv"} | GROUPS, "--no-figures"),
    "export": ({"results": "contents.html"} | GROUPS, "--format gct"),
    "gsea": ({"matrix": "cnar.tsv", "gene_sets": "matrix_sets.gmt"} | GROUPS, "--permutations 19 --no-figures"),
    "oncoprint": ({"run": "contents.html"}, "--no-figures"),
    "plot": ({"results": "contents.html"}, ""),
    "report": ({"results": "contents.html"}, ""),
    "run": (COHORT, "--no-report"),
    "segment": ({"jobs.cohort": "cohort.seg"}, ""),
    "simulate": ({}, "--tumours 10 --study --amplitudes 1 --prevalences 0.5 --no-figures"),
    "survival": ({"grouping.matrix": "calls.tsv", "clinical": "clinical.tsv"}, "--no-figures"),
    "scan": ({"cohort": "focal.seg"}, ""),
    **dict.fromkeys(("import", "project"), (COHORT, "")),
    **dict.fromkeys(("qc", "scores"), (COHORT, "--no-figures")),
}
NO_BUILD = {"simulate", "survival"}
OUTPUT_NAMES = {"plot": "figure.svg"} | dict.fromkeys(("baseline", "import", "project", "scan", "segment"), "x.tsv")
# What a field needs besides its dataset: other datasets (None removes one; {} is its own file name) and arguments.
COMPANIONS = {
    "method.track": ({"method.cohort": None}, "--method published"),
    "cohorts.versus": ({"grouping.groups": None, "tested.matrix": "other {}"}, ""),
    "grouping.groups": ({"grouping.matrix": None}, ""),
    "gene_calls": ({"tested.regions": "regions.tsv"}, "--cooccurrence"),
    "expression": ({"tested.matrix": "cnar.tsv"}, ""),
    "what.probes": ({}, "--sample SIM-001-T"),
    "id_map": ({"mutations": "mutations.maf"}, ""),
}
SUBSETS = {"samples.tsv": "role=tumour", "scores.tsv": "genome_doubled=no"}
# These fields do not interact, so one job fills them all.
INDEPENDENT_FIELDS = r".*(purity|sex|panel_map|clinical|known_cnv|table.id_map)"
# Pairs of the right kind that these data cannot satisfy, by tool, field and file, with the text that must say why.
REFUSALS = {
    r"(?!call|scan)\w+ \S*normals cohort.seg": "is in both",
    r"(call|scan) reading.normals cohort.seg": "cannot be mixed with other files",
    r"\w+ grouping.groups \S+": "name it with 'Column of groups'.",
    r"\w+ \w+.regions normal_regions.tsv": "Give 'regions' from cnscape run",
    r"baseline method.track entropy.tsv": "Go on to cnscape call",
    r"(call|scan) cohort cohort.seg": "Run cnscape baseline on it",
    r"compare cohorts.versus (calls|region_loh).tsv": "Two runs name different regions alike",
    r"compare expression calls.tsv": "No gene is in both matrices",
    r"compare gene_calls (calls|cnar).tsv": "Give 'gene calls' of the run",
    r"gsea matrix calls.tsv": "Use the same kind of name in both",
    r"plot what.probes cohort.seg": "holds no probes",
    r"segment jobs.cohort cohort.seg": "already holds segments",
    r"survival clinical \S+": "Column of",
}


def get_accepted_outputs(param):
    return ACCEPTED.get(get_location(param)) or ACCEPTED.get(get_parameter_name(param), set())


def list_accepted_pairs(params):
    """For each job, the outputs under test by their field's location. Together the jobs cover every accepted pair."""
    jobs = defaultdict(dict)
    for location, param in params.items():
        for index, name in enumerate(sorted(get_accepted_outputs(param))):
            is_independent = re.fullmatch(INDEPENDENT_FIELDS, location) and param.get("optional") == "true"
            jobs[index if is_independent else (location, name)][location] = name
    return list(jobs.values())


def build_job(command, params, pairs, paths):
    """The arguments and datasets of a job, as its wrapper passes them. ``paths`` has each file by name."""
    files, options = JOBS[command][0], JOBS[command][1].split()
    for location, name in pairs.items():
        companion_files, companion_options = COMPANIONS.get(location, ({}, ""))
        files = files | {key: file and file.format(name) for key, file in companion_files.items()}
        options += companion_options.split()
        if location.endswith("reading.clinical"):
            options += ["--subset", SUBSETS[name]]
    positionals, datasets = [], []
    if command == "plot":
        positionals.append("profile" if "what.probes" in pairs else "amplitude")
    for location, name in (files | pairs).items():
        if name is None:
            continue
        datasets.append((location, f"my {location}", paths[name]))
        if get_parameter_name(params[location]) not in MANIFEST_OPTIONS:
            argument = paths[name].with_name("out") if name == "contents.html" else paths[name]
            if option := params[location].get("argument"):
                options += [option, argument]
            else:
                positionals.append(argument)
    output = ["--output", OUTPUT_NAMES.get(command, "out")]
    return [command, *positionals, *options, *output, *["--build", "hg19"] * (command not in NO_BUILD)], datasets


@pytest.fixture(scope="module")
def paths(run_job_directory, test_data, cnscape, tmp_path_factory):
    """The outputs of `run`, its focal segments, its tables under other sample names, and the test data, by name."""
    focal = tmp_path_factory.mktemp("baseline") / "focal.seg"
    cnscape("baseline", run_job_directory / "out/cohort.seg", "--build", "hg19", "-o", focal)
    paths = {path.name: path for path in (*test_data.iterdir(), *run_job_directory.rglob("*"), focal)}
    for name in ACCEPTED["versus"]:
        paths[f"other {name}"] = focal.with_name(name)
        focal.with_name(name).write_text(paths[name].read_text().replace("SIM-", "OTHER-"))
    return paths


@pytest.mark.parametrize("wrapper", list_wrappers(), ids=lambda path: path.stem)
def test_every_output_of_run_in_a_field_that_takes_it_is_used_or_refused_with_its_reason(
    wrapper, paths, tmp_path, capsys
):
    command = wrapper.stem.removeprefix("cnscape_")
    params = {get_location(param): param for param in load(str(wrapper)).findall("inputs//param[@type='data']")}
    for index, pairs in enumerate(list_accepted_pairs(params)):
        capsys.readouterr()
        exit_code = run_in_directory(tmp_path / f"job{index}", *build_job(command, params, pairs, paths))
        log = capsys.readouterr().err
        keys = [f"{command} {location} {name}" for location, name in pairs.items()]
        reasons = [text for pattern, text in REFUSALS.items() if any(re.fullmatch(pattern, key) for key in keys)]
        assert exit_code == bool(reasons), (keys, log)
        assert all(reason in log[:HISTORY_LIMIT] for reason in reasons), (keys, log)
        assert not FLAG_OR_PATH.search(log), keys


@pytest.mark.parametrize("wrapper", list_wrappers(), ids=lambda path: path.stem)
def test_every_output_of_run_in_a_wrong_field_is_named_for_what_it_is(wrapper, paths, get_error):
    command = wrapper.stem.removeprefix("cnscape_")
    for param in load(str(wrapper)).findall("inputs//param[@type='data']"):
        location = get_location(param)
        for name in DESCRIPTIONS.keys() - get_accepted_outputs(param):
            message = get_error([command], [(location, "my dataset", paths[name])])[0]
            assert message.startswith(
                f"Error in '{param.get('label')}': \"my dataset\" is {DESCRIPTIONS[name]}. Choose "
            )


def test_the_descriptions_cover_every_output_of_run():
    files = {path.rpartition("/")[2] for path in load_form("run").outputs.values()}
    assert files - {""} <= DESCRIPTIONS.keys()
