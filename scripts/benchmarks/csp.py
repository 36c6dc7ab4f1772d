"""Time `clustercount count` on the graphs, XCSP3 files and projections of a corpus, and check it.

Each row of the corpus's `expected.tsv` is asked for the figures that it has. Times are wall
seconds, reading included.
"""

import argparse
import csv
import json
import shlex
import subprocess
import sys
from pathlib import Path

FIGURES = ("solutions", "clusters", "z_minus_one")


def count(path: Path, options: list[str]) -> dict:
    command = [sys.executable, "-m", "clustercount", "count", "--json", str(path), *options]
    return json.loads(subprocess.run(command, capture_output=True).stdout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--limit", default="60", help="wall seconds for each row")
    parser.add_argument("--only", nargs="+", default=[""], help="files whose names hold this text")
    options = parser.parse_args()
    with (options.corpus / "expected.tsv").open(newline="") as table:
        rows = [
            row
            for row in csv.DictReader(table, delimiter="\t")
            if ({".col", ".xml"} & set(Path(row["file"]).suffixes) or "--project" in row["options"])
            and any(row[name] for name in FIGURES)
            and any(text in row["file"] for text in options.only)
        ]
    finished, wrong = [], 0
    for row in rows:
        asked = ["--timeout", options.limit, *(["--solutions"] if row["solutions"] else [])]
        result = count(options.corpus / row["file"], [*shlex.split(row["options"]), *asked])
        differs = any(row[name] and result[name] not in (row[name], None) for name in FIGURES)
        wrong += differs
        if result["status"] == "ok":
            finished.append(result["seconds"])
        status = "WRONG" if differs else result["status"]
        line = f"{result['seconds']:6.2f} {status:8} {row['file']} {row['options']}"
        print(line, "clusters", result["clusters"], flush=True)
    quick = sum(seconds <= 1 for seconds in finished)
    print(f"{len(rows)} rows: {len(finished)} finished, {quick} within a second, {wrong} wrong")
    return 1 if wrong else 0
