import pytest

from cnscape.api.metadata import SampleMetadata
from cnscape.api.scene import SceneOptions, load_scene
from cnscape.api.stored_run import read_run
from cnscape.diagnostics import DiagnosticLog

# Markup, math text, a spreadsheet formula, and quotes with an accent.
SPECIAL_NAMES = {
    "SIM-001-T": "<img src=x onerror=console.error(1)></script>",
    "SIM-002-T": r"$\frac{a$ & b_^",
    "SIM-003-T": "=1+1",
    "SIM-004-T": "Zoë's, tumour",
}


@pytest.fixture(scope="session")
def special_names():
    return SPECIAL_NAMES


@pytest.fixture(scope="session")
def inputs(test_data, tmp_path_factory):
    """The simulated cohort and its tables, with special characters in the names for four tumours and one subtype."""
    directory = tmp_path_factory.mktemp("inputs")
    for name in ("cohort.seg", "clinical.tsv", "groups.tsv"):
        text = (test_data / name).read_text().replace("\tB", "\t<b>$x^$")
        for old, new in SPECIAL_NAMES.items():
            text = text.replace(old, new)
        (directory / name).write_text(text, encoding="utf-8")
    return directory


@pytest.fixture(scope="session")
def run_directory(cnscape, inputs):
    cnscape("run", inputs / "cohort.seg", "-o", inputs / "run")
    return inputs / "run"


@pytest.fixture(scope="session")
def published_directory(cnscape, inputs):
    cnscape("run", inputs / "cohort.seg", "--method", "published", "--no-report", "-o", inputs / "published")
    return inputs / "published"


@pytest.fixture(scope="session")
def full_report(cnscape, inputs, published_directory):
    """The published method's report with a later analysis and clinical columns."""
    cnscape(
        "survival",
        published_directory / "calls.tsv",
        "--clinical",
        inputs / "clinical.tsv",
        "--no-figures",
        "-o",
        inputs / "survival",
    )
    cnscape(
        "report", inputs / "survival", published_directory, "--clinical", inputs / "clinical.tsv",
        "--tracks", "subtype", "age", "--title", "<i>$5 & up$</i>", "-o", inputs / "report",
    )  # fmt: skip
    return inputs / "report"


@pytest.fixture(scope="session")
def scenes(inputs, run_directory, published_directory):
    """Both methods' results, with groups and clinical columns."""
    metadata = SampleMetadata(clinical=inputs / "clinical.tsv", groups=inputs / "groups.tsv")
    options = SceneOptions(metadata=metadata, tracks=["subtype", "age"])
    directories = {"calibrated": run_directory, "published": published_directory}
    return {method: load_scene(read_run(path), options, DiagnosticLog()) for method, path in directories.items()}
