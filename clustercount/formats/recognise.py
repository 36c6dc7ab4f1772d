"""Which format a file is in: by its name, else by its content."""

import re
from pathlib import PurePath

from clustercount.formats.source import Source

FORMATS = ("cnf", "col", "xcsp3", "sudoku", "uai")
_PACKED = (".gz", ".xz", ".lzma", ".bz2", ".zst")
_ENDINGS = {
    ".cnf": "cnf",
    ".xcnf": "cnf",
    ".col": "col",
    ".xml": "xcsp3",
    ".xcsp": "xcsp3",
    ".xcsp3": "xcsp3",
    ".sudoku": "sudoku",
    ".sdk": "sudoku",
    ".sdm": "sudoku",
    ".uai": "uai",
}
# The first line that is one of these decides. `.dimacs` names both formulas and graphs.
_SIGNS = re.compile(
    r"(?P<col>p\s*(?:edges?|col)\s|e\s+[0-9]+\s+[0-9]+$)"
    r"|(?P<cnf>p\s*[a-z]*cnf\b|x?\s*(?:[0-9]+\s+)*+-[1-9][-0-9\s]*\s0$)"
    r"|(?P<xcsp3><[?!a-z])"
    r"|(?P<uai>(?:markov|bayes)(?:$|\s+[0-9#]))"
    r"|(?P<sudoku>(?:[|,;\[\]\"'\s]*+[0-9._*x]){4})",
    re.I,
)
_POSITIVE_CLAUSE = re.compile(r"(?:[1-9][0-9]*\s+)++0")


def format_by_name(name: str) -> str | None:
    path = PurePath(name.lower())
    return _ENDINGS.get((path.with_suffix("") if path.suffix in _PACKED else path).suffix)


def format_of(source: Source) -> str:
    if named := format_by_name(source.name):
        return named
    guess = None
    for text in map(str.strip, source.text()):
        if _POSITIVE_CLAUSE.fullmatch(text):  # or the row of a grid: a later line may tell
            guess = "cnf"
        elif (sign := _SIGNS.match(text)) and sign.lastgroup:
            return sign.lastgroup
    if guess is None:
        cause = "the format is not recognised" if source.data.strip() else "the file is empty"
        raise source.error(f"{cause}: expected one of {', '.join(FORMATS)} (see --format)")
    return guess
