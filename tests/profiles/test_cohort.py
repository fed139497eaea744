import pytest

from cnscape.errors import InputError
from cnscape.io.cohort import read_cohort
from cnscape.profiles.cohort import validate_segments


@pytest.fixture(scope="module")
def cohort(test_data):
    return read_cohort(test_data / "cohort.seg", build="hg19")


def test_the_repr_gives_counts_and_the_build(cohort):
    expected = f"Cohort(60 tumours and 0 normals in use of 60 read, {len(cohort.segments):,} segments, hg19)"
    assert repr(cohort) == expected


@pytest.mark.parametrize(
    ("alter", "message"),
    [
        (lambda frame: frame.assign(chrom="chr" + frame["chrom"]), "'chr1'; expected the string '1'"),
        (lambda frame: frame.astype({"chrom": int}), "chromosome 1; expected the string '1'"),
        (lambda frame: frame.assign(chrom="23"), "which the hg19 genome lacks"),
        (lambda frame: frame.drop(columns=["log2", "end"]), "lacks the columns: end, log2"),
        (lambda frame: frame.astype({"start": str}), "non-numeric value in column 'start'"),
        (lambda frame: frame.assign(baseline=0.0), "holds focal segments"),
        (lambda frame: frame.to_numpy(), "must be a DataFrame, got ndarray"),
    ],
)
def test_invalid_segments_raise_an_error_that_names_the_parameter(cohort, alter, message):
    validate_segments(cohort.tumours, genome=cohort.genome, focal=False)
    with pytest.raises(InputError, match=message) as error:
        validate_segments(alter(cohort.tumours), parameter="tumours", genome=cohort.genome, focal=False)
    assert error.value.parameter == "tumours"
