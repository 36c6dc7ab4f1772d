"""The direction of imports, as docs/architecture.md states it."""

import ast
import re
from pathlib import Path

import clustercount

PACKAGE = Path(__file__).parents[1] / "clustercount"
FOR_ALL = {"errors", "_native", "__version__"}
ENGINES = {"exact", "exact.auto", "exact.bdd", "exact.census", "exact.search"}
MAY_IMPORT = {
    "errors": set(),
    "problem": set(),
    "runs": set(),
    "formats": {"problem"},
    "approx": {"problem"},
    "exact.bdd": {"problem"},
    "exact.search": {"problem"},
    "exact.census": {"problem", "exact.bdd"},
    "exact.auto": {"problem", "exact.bdd", "exact.search"},
    "api": {"problem", "formats", "approx", "runs", *ENGINES},
    "studies": {"api", "problem", "runs"},
    "reporting": {"api", "studies", "problem", "runs"},
    "cli": {"api", "studies", "reporting", "problem"},
    "__main__": {"cli"},
    "__init__": set(),
    "exact.__init__": set(),
}


def room_of(parts):
    return ".".join(parts[: 2 if parts[0] == "exact" else 1])


def imported_by(path):
    """Dotted names, also of imports inside functions and of literal calls to `import_module`."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match node:
            case ast.Import():
                yield from (alias.name for alias in node.names)
            case ast.ImportFrom():
                assert not node.level, f"{path} has a relative import"
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
            case ast.Call(func=ast.Name("import_module"), args=[argument]):
                yield from re.findall(r"^f?'(\w+(?:\.\w+)*)", ast.unparse(argument))


IMPORTS = [
    (path.relative_to(PACKAGE).with_suffix("").parts, name.split("."))
    for path in PACKAGE.rglob("*.py")
    for name in imported_by(path)
]


def test_rooms_import_only_what_they_may():
    crossings = [
        ("/".join(module), room_of(module), room_of(name[1:]))
        for module, name in IMPORTS
        if name[0] == "clustercount" and len(name) > 1
    ]
    assert len(crossings) > 100
    assert not [
        (module, target)
        for module, room, target in crossings
        if target not in {room, *FOR_ALL, *MAY_IMPORT[room]}
    ]


def test_one_module_imports_dd():
    assert {module for module, name in IMPORTS if name[0] == "dd"} == {("exact", "bdd", "manager")}


def test_type_checkers_see_the_public_names():
    declared = set(imported_by(PACKAGE / "__init__.pyi"))
    homes = clustercount._HOMES.items()
    assert declared == {f"clustercount.{home}.{name}" for name, home in homes}
    assert all(callable(getattr(clustercount, name)) for name in clustercount.__all__)
