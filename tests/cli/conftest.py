import json
import shlex

import pytest

from clustercount.cli.main import main


@pytest.fixture
def folder(request, tmp_path, monkeypatch):
    """The working folder, with the test module's `FILES`."""
    monkeypatch.chdir(tmp_path)
    for name, text in request.module.FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture
def run(folder, capsys):
    """Runs a command line, and gives its JSON, or else all that it has printed."""

    def run(line, status=0):
        code, (out, err) = main(shlex.split(line)), capsys.readouterr()
        assert code == status, err
        return json.loads(out) if "--json" in line and out else out + err

    return run
