"""Measure clustercount. docs/performance.md has the figures, and names the section for each.

    python scripts/benchmark.py SECTION --help

A section is a module of benchmarks/ that has a function `main`. Most need the `benchmark` extra.
"""

import argparse
import ast
import compileall
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

FOLDER = Path(__file__).with_name("benchmarks")


def sections() -> dict[str, str]:
    """Each one's summary. They are parsed, not imported, since their peers may be missing."""
    modules = {path.stem: ast.parse(path.read_text()) for path in sorted(FOLDER.glob("*.py"))}
    return {
        name: ast.get_docstring(module).partition("\n")[0]
        for name, module in modules.items()
        if any(isinstance(node, ast.FunctionDef) and node.name == "main" for node in module.body)
    }


def main() -> int | None:
    summaries = sections()
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:16}{summary}" for name, summary in summaries.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("section", choices=summaries, metavar="SECTION")
    section = parser.parse_args(sys.argv[1:2]).section
    sys.argv[:2] = [f"{parser.prog} {section}"]
    sys.path.insert(0, str(FOLDER))
    sys.set_int_max_str_digits(0)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads would spin on the clock
    # As pip does. Under PYTHONDONTWRITEBYTECODE, each process would compile the source anew.
    for folder in (FOLDER, Path(find_spec("clustercount").origin).parent):
        compileall.compile_dir(folder, quiet=2)
    return import_module(section).main()


if __name__ == "__main__":
    sys.exit(main())
