"""Each command writes the same files as its API function."""

import pytest

from cnscape.api.output import write_results
from cnscape.api.qc import check_samples
from cnscape.api.segment import segment_samples
from cnscape.api.simulate import simulate_tumours
from cnscape.api.simulation_study import run_simulation_study
from cnscape.errors import InputError


def read_files(directory):
    paths = (path for path in directory.rglob("*.*") if path.name != "summary.json")
    return {path.relative_to(directory): path.read_bytes() for path in paths}


def assert_same_files(result, directory, file_count):
    write_results(result, directory / "api", figures=False)
    assert read_files(directory / "api") == read_files(directory / "cli")
    assert len(read_files(directory / "api")) == file_count


def test_qc(cnscape, test_data, tmp_path):
    files, pairs = [test_data / "cohort.seg", test_data / "normals.seg"], test_data / "qc_pairs.tsv"
    cnscape("qc", *files, "--pairs", pairs, "--no-figures", "-o", tmp_path / "cli")
    result = check_samples([str(path) for path in files], pairs=str(pairs))
    assert_same_files(result, tmp_path, 4)
    assert repr(result).startswith("QualityResult: samples (120 rows)")


def test_segment(cnscape, test_data, tmp_path):
    (tmp_path / "cli").mkdir()
    cnscape("segment", test_data / "probes.tsv", "--alpha", 0.1, "--no-smoothing", "-o", tmp_path / "cli/cohort.seg")
    assert_same_files(segment_samples(str(test_data / "probes.tsv"), alpha=0.1, smooth=False), tmp_path, 1)


def test_simulate(cnscape, tmp_path):
    cnscape("simulate", *["--tumours", 4, "--markers", 2000, "--probes", 2, "--agilent", 1], "-o", tmp_path / "cli")
    assert_same_files(simulate_tumours(tumours=4, markers=2000, probes=2, agilent=1), tmp_path, 10)


def test_simulation_study(cnscape, tmp_path):
    options = "--study --tumours 6 --amplitudes 0.5 --prevalences 0.5 --no-figures"
    cnscape("simulate", *options.split(), "-o", tmp_path / "cli")
    assert_same_files(run_simulation_study(tumours=6, amplitudes=[0.5], prevalences=[0.5]), tmp_path, 1)


@pytest.mark.parametrize(("parameter", "value"), [("tumours", 0), ("platform", "panel"), ("prevalence", 40)])
def test_an_invalid_value_names_its_parameter(parameter, value):
    with pytest.raises(InputError) as error:
        simulate_tumours(**{parameter: value})
    assert error.value.parameter == parameter
