"""The manual's examples run, and its links resolve."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def extract_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def extract_commands(page):
    lines = "".join(extract_blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("cnscape ")]


def expand_globs(arguments):
    return [path for word in arguments for path in (sorted(Path().glob(word)) if "*" in word else [word])]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if extract_commands(p) or extract_blocks(p, "python")], ids=lambda page: page.name
)
def test_examples_run(page, cnscape, test_data, tmp_path, monkeypatch):
    (tmp_path / "test-data").symlink_to(test_data)
    monkeypatch.chdir(tmp_path)
    for arguments in extract_commands(page):
        cnscape(*expand_globs(arguments))
    exec("".join(extract_blocks(page, "python")), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []
