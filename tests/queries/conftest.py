import pytest

from tests.queries.compilers import compilers


@pytest.fixture
def compile_(request, monkeypatch):
    return compilers(request.param, monkeypatch)
