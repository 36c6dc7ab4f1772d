"""Plant faults in a copy of the C++, and show that `check` catches each wrong figure they cause.

It builds the copy once, in build/faults, which needs CMake and nanobind. Each fault is then
switched on in turn for small seeded problems, whose true figures come from brute force.

    python scripts/plant_faults.py
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nanobind

ROOT = Path(__file__).resolve().parents[1]
COPY = ROOT / "build" / "faults"

# Name: (file, a text in it, the text with the fault, where PLANTED says whether that is on)
FAULTS = {
    "skipped glue": (
        "trace/glue.cpp",
        "if (!node.branches[STAR].empty()) {",
        "if (!node.branches[STAR].empty() && !(PLANTED && id + 1 == trace_.size())) {",
    ),
    "wrong cache hit": (
        "count/cache.cpp",
        "slice.bits : slice.shortened;",
        "slice.bits : PLANTED ? 0 : slice.shortened;",
    ),
    "false bar": (
        "preprocess/probe.cpp",
        "if (answer != Answer::unsatisfiable) return",
        "if (answer != Answer::unsatisfiable && !PLANTED) return",
    ),
    "unsound elimination": (
        "preprocess/eliminate.cpp",
        "if (tautology && !is_equivalence())",
        "if (tautology && PLANTED) continue; if (tautology && !is_equivalence())",
    ),
}


def build() -> None:
    for folder in ("cpp", "clustercount", "tests"):
        shutil.copytree(ROOT / folder, COPY / folder, dirs_exist_ok=True)
    shutil.copy2(ROOT / "CMakeLists.txt", COPY)
    for name, (file, text, faulty) in FAULTS.items():
        source = (ROOT / "cpp" / file).read_text()
        if source.count(text) != 1:
            sys.exit(f"the place for the {name} is no longer in cpp/{file}")
        is_on = f'(std::string_view(std::getenv("FAULT")) == "{name}")'
        source = source.replace(text, faulty.replace("PLANTED", is_on))
        (COPY / "cpp" / file).write_text(f"#include <cstdlib>\n#include <string_view>\n{source}")
    options = [f"-DPython_EXECUTABLE={sys.executable}", f"-Dnanobind_DIR={nanobind.cmake_dir()}"]
    for command in (
        ["-B", "build/dev", "-DCMAKE_BUILD_TYPE=Release", *options],
        ["--build", "build/dev"],
    ):
        subprocess.run(["cmake", *command], cwd=COPY, check=True, stdout=subprocess.DEVNULL)
    for module in COPY.glob("build/dev/_native*.so"):
        shutil.copy(module, COPY / "clustercount")


def try_fault(seeds: int) -> int:
    """Runs in the copy. Fails if a wrong figure is accepted, or if the fault never caused one."""
    from tests import brute
    from tests.checker.certifying import small_problem, verdict, written
    from tests.exact.search.mixes import random_settings

    wrong = caught = others_refused = 0
    for seed in range(seeds):
        problem = small_problem(seed)
        text, truth = written(problem, random_settings(seed)), brute.figures(problem)
        claims = dict(line.split() for line in text.splitlines()[1:3])
        is_refused = not verdict(problem, text).valid
        if any(int(value) != truth[name] for name, value in claims.items()):
            wrong += 1
            caught += is_refused
        else:
            others_refused += is_refused
    print(
        f"{os.environ['FAULT']}: {wrong} wrong counts, of which {caught} were refused; "
        f"{others_refused} right counts were refused for a wrong step"
    )
    return int(not 0 < wrong == caught)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000, help="problems for each fault")
    options = parser.parse_args()
    if "FAULT" in os.environ:
        return try_fault(options.seeds)
    build()
    command = [sys.executable, __file__, *sys.argv[1:]]
    environments = (os.environ | {"FAULT": name, "PYTHONPATH": str(COPY)} for name in FAULTS)
    return max(subprocess.run(command, env=each).returncode != 0 for each in environments)


if __name__ == "__main__":
    sys.exit(main())
