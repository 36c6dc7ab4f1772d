import bz2
import gzip
import io
import json
import lzma
import subprocess
import sys
from pathlib import Path

import pytest
from xopen import xopen

import clustercount as cc
from clustercount.cli.main import main
from tests.formats.texts import read, refusal, values

ROOT = Path(__file__).parents[2]
TEXT = b"p cnf 2 1\n1 -2 0\n"
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
from clustercount.cli.main import main
sys.exit(main(["count", "--jobs", "1", *sys.argv[1:]]))
"""


@pytest.mark.parametrize("ending", ["", ".gz", ".xz", ".bz2", ".zst", ".lzma"])
def test_packed_files_by_path_and_open(ending, tmp_path):
    path = tmp_path / f"formula.cnf{ending}"
    if ending == ".lzma":
        path.write_bytes(lzma.compress(TEXT, lzma.FORMAT_ALONE))
    else:
        with xopen(path, "wb", threads=0) as stream:
            stream.write(TEXT)
    with path.open("rb") as stream:
        for source in (path, str(path), stream):
            problem = cc.read(source)
            assert (list(problem.clauses), problem.source) == ([[1, -2]], str(path))
        assert not stream.closed
    assert read(path.read_bytes()).variables == 2


def test_text_streams_and_standard_input():
    assert cc.read(io.StringIO(TEXT.decode())).variables == 2
    done = subprocess.run(
        [sys.executable, "-c", "import clustercount as cc; print(cc.read('-'))"],
        input=gzip.compress(TEXT),
        capture_output=True,
        cwd=ROOT,
    )
    assert done.stdout.strip() == b"<Problem: 2 variables, 1 constraints>"


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_a_damaged_archive(pack):
    assert "cannot be read" in refusal(pack(TEXT)[:-6]).cause


def test_what_is_no_file(tmp_path):
    for source in (tmp_path, tmp_path / "missing.cnf", "", [[1, 2]]):
        with pytest.raises(cc.InputError):
            cc.read(source)
    assert "empty" in refusal("\n").cause
    assert "--format" in refusal("hello").cause
    assert "unknown format" in refusal(TEXT, format="dimacs").cause


def test_every_format_is_told_from_its_content():
    for path in (ROOT / "instances").iterdir():
        if path.suffix not in (".md", ".tsv", ".evid"):
            assert repr(read(path.read_bytes())) == repr(cc.read(path))


def test_assumptions():
    assert values(read(TEXT, assume=["2=1"])) == values(read(TEXT, assume={2: True})) == {(1, 1)}
    for wrong in (["2"], ["3=1"], ["2=2"], ["2=0", "2=1"], {2: 0, "2": 1}):
        refusal(TEXT, assume=wrong)
    assert "CNF only" in refusal("p edge 1 0", groups=True).cause


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_huge_inputs_are_refused_under_a_memory_cap(tmp_path):
    (tmp_path / "header.cnf").write_text(f"p cnf {10**12} 1\n1 0\n")
    (tmp_path / "domain.xml").write_text(
        f'<instance><variables><var id="x"> 1..{10**9} </var></variables></instance>'
    )
    with xopen(tmp_path / "bomb.cnf.zst", "wb", threads=0) as stream:
        stream.write(b"1 0\n" * (10**7 // 4))
    bomb = tmp_path / "bomb.cnf.zst"
    bomb.write_bytes(bomb.read_bytes() * 10**4)  # 100 GB
    command = [sys.executable, "-c", CAPPED, *sorted(tmp_path.iterdir())]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=120)
    assert done.returncode == 2
    for cause in ("bytes in the file", "values in one domain", "variables"):
        assert f"too many {cause}" in done.stdout + done.stderr


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_no_later_stream_is_dropped(pack):
    first, second = pack(b"p cnf 2 1\n1 0\n"), pack(b"2 0\n")
    for padding in (0, 4, 2**15):
        assert list(read(first + bytes(padding) + second).clauses) == [[1], [2]]
    for damaged in (b"?" + second[1:], second[:12] + bytes(4) + second[16:], second[:2]):
        assert "damaged" in refusal(first + damaged).cause


@pytest.mark.parametrize("command", ["count", "clusters", "sample", "marginals", "estimate"])
def test_evidence_on_every_command(command, tmp_path, capsys):
    (tmp_path / "model.uai").write_text("MARKOV 2 2 2 1 2 0 1 4 1 0 0 1")
    (tmp_path / "seen").write_text("1 0 1")
    words = [command, str(tmp_path / "model.uai"), "--evidence", str(tmp_path / "seen"), "--json"]
    assert main(words) == 0
    line = json.loads(capsys.readouterr().out)
    assert line["constraints"] == 2
    assert line.get("clusters", "1") == "1"
