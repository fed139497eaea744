"""However an input is damaged, it is read into a valid result or refused with a message."""

import random
from contextlib import suppress

import pytest

from cnscape.errors import InputError
from scripts.fuzz_readers import OTHER_READERS, check_invariants, write_caller_directory, write_damaged_file


@pytest.mark.parametrize("name", OTHER_READERS)
def test_a_damaged_file_is_valid_or_refused(name, tmp_path):
    rng, (content, check_file) = random.Random(0), OTHER_READERS[name]
    (tmp_path / name).write_bytes(content)
    check_file(tmp_path / name)
    for _ in range(5):
        with suppress(InputError):
            check_file(write_damaged_file(tmp_path / name, content, rng))


@pytest.mark.parametrize("seed", range(5))
def test_a_damaged_caller_directory_is_valid_or_refused(seed, tmp_path):
    rng = random.Random(seed)
    with suppress(InputError):
        check_invariants(write_caller_directory(tmp_path / "caller", rng), rng)
