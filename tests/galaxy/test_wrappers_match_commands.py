"""Wrappers, job configuration and recipes must follow the commands. These tests need no Galaxy."""

import ast
import importlib
import json
import math
import re
import tomllib
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
import yaml
from galaxy.util.xml_macros import load

from cnscape import __version__
from cnscape.cli.main import COMMANDS, build_parser
from cnscape.io.atlas import read_study_sizes
from cnscape_galaxy.datasets import MANIFEST_OPTIONS
from scripts.local_galaxy.forms import FORM_INDEX, format_form_index, get_location, get_parameter_name
from scripts.local_galaxy.paths import DATA_MANAGER, PROJECT, list_wrappers
from scripts.local_galaxy.server import HTML_TOOLS

SET_BY_GALAXY = {"--help", "--threads", "--manifest"}  # --threads follows GALAXY_SLOTS.
NOT_OFFERED = {
    "reference": {"--refresh"},  # A job's directory is always empty.
    "call": {"--cohort"},  # These two get it by --manifest.
    "annotate": {"--cohort"},
}
NO_CHOICE = {"", "auto", "other"}  # What a select may offer in order to leave its option out.
CONDA_NAMES = {"matplotlib": "matplotlib-base"}

RELEASED_WORKFLOWS = Path(__file__).with_name("workflows_0.1.0")

each_command = pytest.mark.parametrize("command", COMMANDS)


@cache
def load_wrapper(command):
    path = DATA_MANAGER if command == "reference" else PROJECT / f"tools/cnscape_{command}.xml"
    return load(str(path)).getroot()


def list_options(command):
    [commands] = [action for action in build_parser(command)._actions if action.dest == "command"]
    return {
        max(action.option_strings, key=len): action
        for action in commands.choices[command]._actions
        if action.option_strings
    }


def list_parameters(command, *types):
    """Each parameter of these types, with the option that it stands for."""
    known = list_options(command)
    params = load_wrapper(command).findall("inputs//param[@argument]")
    return [(param, known[param.get("argument")]) for param in params if not types or param.get("type") in types]


def join_templates(tool):
    return " ".join(element.text for element in (tool.find("command"), *tool.iter("configfile")))


def read_dependencies():
    requirements = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
    return {
        CONDA_NAMES.get(name, name): minimum
        for name, minimum in (requirement.split(">=") for requirement in requirements)
    }


def test_every_command_has_a_wrapper_and_every_wrapper_a_command():
    assert {path.stem for path in (*list_wrappers(), DATA_MANAGER)} == {f"cnscape_{command}" for command in COMMANDS}


@each_command
def test_the_wrapper_passes_every_option_and_no_other(command):
    tool = load_wrapper(command)
    flags = [param.get(side, "") for param in tool.iter("param") for side in ("truevalue", "falsevalue")]
    passed = set(re.findall(r"(?<![\w-])--[a-z][\w-]*", " ".join([join_templates(tool), *flags])))
    expected = list_options(command).keys() - SET_BY_GALAXY - NOT_OFFERED.get(command, set())
    passed |= {param.get("argument") for param in tool.iter("param")} & set(filter(None, MANIFEST_OPTIONS.values()))
    assert passed - {"--datasets", "--reference-build", "--threads"} == expected


@each_command
def test_every_parameter_is_named_after_its_option_and_is_used(command):
    tool = load_wrapper(command)
    for param, _ in list_parameters(command):
        name = get_parameter_name(param)
        assert re.search(rf"\b{name}\b", re.sub(r"--[\w-]+", "", join_templates(tool))), f"{name} does nothing"


@each_command
def test_selects_offer_the_choices_and_default_of_the_command(command):
    for param, option in list_parameters(command, "select"):
        if option.choices is None:
            continue
        offered = [choice.get("value") for choice in param.findall("option")]
        assert set(offered) - NO_CHOICE == set(map(str, option.choices)) - NO_CHOICE, option.dest
        selected = [choice.get("value") for choice in param.findall("option[@selected='true']")]
        if param.get("multiple") == "true":
            assert not option.default or set(selected) == set(option.default), option.dest
        elif not option.required:
            default = selected[0] if selected else "" if param.get("optional") == "true" else offered[0]
            assert default in (NO_CHOICE if option.default is None else {str(option.default)}), option.dest


@cache
def collect_library_ranges():
    """The (low, high) limits that the library passes to ``validate_range``, by parameter."""
    ranges = defaultdict(list)
    for path in (PROJECT / "lib/cnscape").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "validate_range":
                module = importlib.import_module(".".join(path.relative_to(PROJECT / "lib").with_suffix("").parts))
                with suppress(NameError):  # A limit that depends on the data.
                    source = ", ".join(map(ast.unparse, (node.args[0], *node.args[2:])))
                    name, low, high, *_ = *eval(f"[{source}]", vars(module)), math.inf
                    ranges[name].append((low, high))
    return ranges


@each_command
def test_numbers_have_the_default_and_limits_of_the_command(command):
    for param, option in list_parameters(command, "integer", "float"):
        if option.default is not None:
            assert float(param.get("value")) == option.default, option.dest
        minimum, maximum = float(param.get("min", "-inf")), float(param.get("max", "inf"))
        if ranges := collect_library_ranges().get(option.dest):
            assert any(low <= minimum and maximum <= high for low, high in ranges), f"{option.dest} is in {ranges}"


@each_command
def test_switches_are_off_by_default(command):
    for param, option in list_parameters(command, "boolean"):
        assert param.get("truevalue" if param.get("checked") == "true" else "falsevalue") == "", option.dest


@each_command
def test_paths_and_text_reach_the_shell_quoted(command):
    tool = load_wrapper(command)
    shell = "\n".join(line for line in tool.findtext("command").splitlines() if not line.strip().startswith("#"))
    bare = re.sub(r"'[^'\n]*'|\$\{?quote\(.*\)", "", shell)
    for param in tool.findall("inputs//param"):
        name = get_parameter_name(param)
        used = rf"\$\{{?(\w+\.)*{name}\b(?!\.)"
        if param.get("type") in ("data", "text"):
            assert not re.search(used, bare), f"{name} is not quoted"
        if param.get("type") == "text":
            assert param.find("validator") is not None, f"{name} has no validator"
        if param.find("sanitizer[@sanitize='false']") is not None:
            assert not re.search(used, re.sub(r"\$\{?quote\(.*\)", "", shell)), f"{name} must go through quote()"


@each_command
def test_the_wrapper_requires_what_the_package_does(command):
    tool = load_wrapper(command)
    required = {element.text: element.get("version") for element in tool.iter("requirement")}
    assert tool.get("version").startswith(f"{__version__}+galaxy")
    assert required.keys() == read_dependencies().keys() | {"python"}
    for name, minimum in read_dependencies().items():
        assert [*map(int, required[name].split("."))] >= [*map(int, minimum.split(",")[0].split("."))], name


def test_the_conda_recipe_requires_what_the_package_does():
    recipe = yaml.safe_load((PROJECT / "deploy/conda/meta.yaml").read_text())
    assert recipe["package"]["version"] == __version__
    assert dict(requirement.split(" >=") for requirement in recipe["requirements"]["run"]) == read_dependencies() | {
        "python": "3.14"
    }


def test_the_job_configuration_assigns_every_tool():
    jobs = yaml.safe_load((PROJECT / "deploy/job_conf.yml").read_text())
    assert {tool["id"] for tool in jobs["tools"] if "id" in tool} == {f"cnscape_{command}" for command in COMMANDS}
    assert {tool["environment"] for tool in jobs["tools"]} == jobs["execution"]["environments"].keys()


def test_only_the_tools_that_write_a_report_are_on_the_allow_list():
    writers = {
        f"cnscape_{name}" for name in COMMANDS if load_wrapper(name).find("outputs/data[@name='report']") is not None
    }
    assert writers == set(HTML_TOOLS)


def test_the_index_of_the_forms_is_current():
    assert FORM_INDEX.read_text() == format_form_index(), "Run `make workflows`."


@each_command
def test_the_job_is_told_of_every_dataset(command):
    tool = load_wrapper(command)
    listed = re.search(r'"""(.*)"""', tool.findtext("configfiles/configfile"), re.DOTALL)[1].split()
    locations = {get_location(param) for param in tool.findall("inputs//param[@type='data']")}
    assert {name for name in listed if "." not in name} <= locations <= set(listed)


@each_command
def test_a_field_for_a_result_offers_no_html_or_json(command):
    for param in load_wrapper(command).findall("inputs//param[@type='data']"):
        if get_parameter_name(param) in ("matrix", "regions", "track", "model"):
            assert set(param.get("format").split(",")) <= {"tabular", "tsv", "csv"}


@each_command
def test_the_wrapper_has_a_version_command_and_a_creator(command):
    assert load_wrapper(command).findtext("version_command").endswith("cnscape_run.py' --version")
    assert load_wrapper(command).find("creator/organization") is not None


def test_the_forms_offer_the_studies_of_the_atlas():
    for param in load_wrapper("run").findall("inputs/section[@name='atlas']/param[@type='select']"):
        assert {option.get("value") for option in param} == set(read_study_sizes().index)


def test_the_main_tool_sorts_first_by_name():
    assert min(COMMANDS, key=lambda command: load_wrapper(command).get("name")) == "run"


def list_state_locations(state, prefix=""):
    """The dotted paths of the parameters in a workflow step's state."""
    for name, value in state.items():
        if isinstance(value, dict) and "__class__" not in value:
            yield from list_state_locations(value, f"{prefix}{name}.")
        elif not name.startswith("__") and value != []:
            yield prefix + name


@pytest.mark.parametrize("path", sorted(RELEASED_WORKFLOWS.glob("*.ga")), ids=lambda path: path.stem)
def test_the_parameters_and_outputs_of_released_workflows_still_exist(path):
    for step in json.loads(path.read_text())["steps"].values():
        if step["type"] == "tool":
            tool = load_wrapper(step["tool_id"].removeprefix("cnscape_"))
            locations = {get_location(param) for param in tool.findall("inputs//param")}
            assert set(list_state_locations(json.loads(step["tool_state"]))) <= locations
            assert {output["name"] for output in step["outputs"]} <= {
                output.get("name") for output in tool.find("outputs")
            }
