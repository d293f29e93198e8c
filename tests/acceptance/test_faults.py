"""A short round of the fault trials; `make bench PARTS=faults` runs the long one."""

import random

import pytest

from benchmarks import faults


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with faults.small_disk(folder / "home") as small:
        made = faults.Trials(folder, small or folder / "home")
        made.on_small_disk = bool(small)
        yield made
        made.server.stop()


@pytest.mark.parametrize(("number", "operation"), list(enumerate(faults.OPERATIONS)))
def test_a_killed_write_is_whole_or_absent(trials, number, operation):
    """Trials.trial holds the assertions."""
    moment = random.Random(number).uniform(0.1, 0.9)
    assert trials.trial(operation, faults.FAULTS[number % 3], moment) in ("done", "undone")


def test_a_full_disk(trials):
    if not trials.on_small_disk:
        pytest.skip("this user may not mount a small file system")
    assert trials.trial("ingest", "disk", 0) == "undone"
