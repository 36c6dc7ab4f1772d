"""Sets of variables as users write them: names, labels, ranges and patterns, between commas."""

import fnmatch
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from clustercount.errors import InputError
from clustercount.problem.names import Finder

Selection = str | int | Iterable[Hashable]

_ITEM = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|[^,])+")  # a comma in brackets is part of a name
_RANGE = re.compile(r"(.*\D|)([0-9]{1,18})(?:-|\u2013|\.\.)([0-9]{1,18})(\D*)")
_SPELT_OUT_RANGE = re.compile(r"(.*\D)([0-9]{1,18})(\D*)-\1([0-9]{1,18})\3")


def selected(
    selection: Selection, names: Sequence[Hashable], labels: Mapping[int, str]
) -> set[int]:
    """The positions of the variables. Each item must select at least one."""
    finder, found = Finder(names, labels), set[int]()
    if isinstance(selection, str) or not isinstance(selection, Iterable):
        selection = [selection]
    for item in selection:
        if (index := finder.find(item, strict=True)) is not None:
            found.add(index)
            continue
        words = [word.strip() for word in _ITEM.findall(str(item)) if word.strip()]
        if not words:
            raise InputError("expected the names of some variables")
        for word in words:
            found.update(_matching(word, finder, names, labels))
    return found


def _matching(
    word: str, finder: Finder, names: Sequence[Hashable], labels: Mapping[int, str]
) -> list[int]:
    if (index := finder.find(word, strict=True)) is not None:
        return [index]
    if spelt_out := _SPELT_OUT_RANGE.fullmatch(word):  # x[1]-x[20]
        before, first, after, last = spelt_out.groups()
        return list(_in_range(before, int(first), int(last), after, finder, names))
    if span := _RANGE.fullmatch(word):  # 1-20, x1-20, x[1..20]
        return list(_in_range(span[1], int(span[2]), int(span[3]), span[4], finder, names))
    # Only * and ? are special, since brackets are common in names. x[] is XCSP3's way to say x[*].
    pattern = re.compile(fnmatch.translate(word.replace("[]", "[*]").replace("[", "[[]")))
    matching = [v for v, name in enumerate(names) if pattern.match(str(name))]
    matching += [v for v, label in labels.items() if pattern.match(label)]
    if not matching:
        raise InputError(f"there is no variable {word}")
    return matching


def _in_range(
    before: str, first: int, last: int, after: str, finder: Finder, names: Sequence[Hashable]
) -> Iterator[int]:
    """Both ends must exist. Between them, the numbering may have gaps."""
    if first > last:
        raise InputError(f"the range from {first} to {last} runs backwards")
    ends = [f"{before}{end}{after}" for end in (first, last)]
    for end in ends:
        if finder.find(end) is None:
            raise InputError(f"there is no variable {end}")
    if last - first < len(names):
        found = (finder.find(f"{before}{number}{after}") for number in range(first, last + 1))
        return (index for index in found if index is not None)
    form = re.compile(f"{re.escape(before)}([0-9]{{1,18}}){re.escape(after)}")
    numbered = ((v, form.fullmatch(str(name))) for v, name in enumerate(names))
    inside = [v for v, match in numbered if match and first <= int(match[1]) <= last]
    if not inside:
        raise InputError(f"the range from {ends[0]} to {ends[1]} is too wide for labels")
    return iter(inside)
