"""Certificates are stored data. Those in `released/` must stay valid: never write them again."""

from pathlib import Path

import pytest

import clustercount as cc
from tests import brute
from tests.checker.certifying import figures_in, verdict

RELEASED = sorted((Path(__file__).parent / "released").glob("*.cert"))


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.name)
def test_a_released_certificate_is_still_valid(path):
    problem = cc.read(path.with_suffix(""))
    found = verdict(problem, path.read_text())
    assert found.valid
    assert figures_in(found).items() <= brute.figures(problem).items()


def test_they_have_every_kind_of_line():
    words = {line.split()[0] for path in RELEASED for line in path.read_text().splitlines()}
    assert words >= {"eliminate", "factors", "no_holes", "pin", "split", "rename", "solutions"}
