"""Variables, lists and expressions, parsed by pycsp3 and turned into our terms.

pycsp3 trusts its input: an index past the end of a row lands in the next row, a misspelt variable
becomes a symbol, and text after a closing bracket is dropped. So text is checked before it goes in.
"""

import atexit
import io
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from itertools import accumulate, chain
from math import prod
from types import SimpleNamespace
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from clustercount.errors import InputError
from clustercount.formats.source import quoted
from clustercount.problem import limits
from clustercount.problem.builder import ANY, Builder
from clustercount.problem.expressions import OPERATORS, Call, Term

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_CELLS = re.compile(rf"(?<![A-Za-z0-9_])({_NAME})((?:\[[^\[\]]*\])++)")
_INDEX = re.compile(r"(?:([0-9]{1,9})(?:\.\.([0-9]{1,9}))?)?")
_REPEAT = re.compile(r"(?<!\S)(?:[-+]?[0-9]+|\*)x([0-9]+)")
_LOOSE = re.compile(r" (?=[,()\]}])|(?<=[,(\[{]) ")
_STRAY_BRACKET = re.compile(r"\)[^,)]|\][^\[,)]|\{.*[^}]$")
_TUPLES = re.compile(r"(?:\([^()]*\))*+")


class Parameter(NamedTuple):
    """%0, %1... in a template; -1 for %..."""

    place: int
    kind: str = "%"  # keeps it unequal to a Variable


@cache
def _pycsp3() -> SimpleNamespace:
    """A private copy of the parser's modules.

    Importing pycsp3 reads sys.argv and adds an exit hook that prints, and importing its parser
    switches off the operators of a model that the user may be writing with it.
    """

    def withdraw() -> dict[str, Any]:
        names = [name for name in sys.modules if name.partition(".")[0] == "pycsp3"]
        return {name: sys.modules.pop(name) for name in names}

    arguments, sys.argv, theirs = sys.argv, [], withdraw()
    try:
        with warnings.catch_warnings(action="ignore"):
            parser = import_module("pycsp3.parser.xparser")
        atexit.unregister(sys.modules["pycsp3"].end)
        return SimpleNamespace(parser=parser, methods=sys.modules["pycsp3.parser.methods"])
    except ImportError:
        raise InputError('XCSP3 needs pycsp3: run pip install ".[xcsp3]" in the clone') from None
    finally:
        sys.argv = arguments
        withdraw()
        sys.modules.update(theirs)


@contextmanager
def _parsing(text: str) -> Iterator[None]:
    """pycsp3 reports bad text by whichever exception it runs into."""
    try:
        yield
    except (AssertionError, AttributeError, LookupError, TypeError, ValueError):
        raise InputError(f"cannot read {quoted(text)}") from None
    finally:
        _pycsp3().methods.Node.all_nodes.clear()


def tidy(text: str | None) -> str:
    """The text with blanks only between the items of a list."""
    return _LOOSE.sub("", " ".join((text or "").split())).replace("%...", "%-1")


class Syntax:
    """Knows an instance's variables, and so can read the text that speaks of them."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._methods = _pycsp3().methods
        self._parser = _pycsp3().parser.ParserXCSP3(io.BytesIO(b"<instance/>"))
        self._shapes: dict[str, list[int]] = {}
        self._terms: dict[str, Term] = {}
        self._symbols: set[str] = set()
        self._words: dict[str, list[Term]] = {}
        self._cells = 0
        self.mentioned: set[str] = set()

    def declare(self, node: Element) -> None:
        name, kind = node.get("id", ""), node.get("type", "integer")
        if node.tag not in ("var", "array") or any(child.tag != "domain" for child in node):
            raise InputError("expected <var>, or <array> with a text or <domain> elements")
        if kind not in ("integer", "symbolic"):
            raise InputError(f"variables of type {quoted(kind)} are not supported")
        if not re.fullmatch(_NAME, name) or name in self._shapes:
            raise InputError(f"the id {quoted(name)} is malformed or used twice")
        node.set("size", size := "".join(node.get("size", "").split()))
        if not re.fullmatch(r"(?:\[[1-9][0-9]{0,29}\])++" if node.tag == "array" else "", size):
            raise InputError(f"{quoted(size)} is no size for this <{node.tag}>")
        self._shapes[name] = shape = [int(digits) for digits in re.findall("[0-9]+", size)]
        self._cells += prod(shape)
        limits.XCSP3_LIST.check(self._cells)
        # pycsp3 copies a domain for every variable, so it gets each one's number in its place.
        domains = []
        for number, holder in enumerate(list(node) or [node]):
            domains.append(self._domain(tidy(holder.text), kind))
            self._check_cells(holder.get("for", ""))
            holder.text = str(number)
            holder.attrib.pop("id" if holder is not node else "for", None)
        node.set("type", "integer")
        with _parsing(f"the declaration of {name}"):
            self._parser.vEntries.clear()
            self._parser.parse_variables([node])
        (entry,) = self._parser.vEntries
        for each in entry.variables if shape else [entry]:
            if each is not None:
                self._terms[each.id] = self._builder.variable(each.id, domains[each.domain[0]])
        self._methods.Variable.name2obj.clear()

    def _domain(self, text: str, kind: str) -> Sequence[Any]:
        if kind == "symbolic":
            if not all(re.fullmatch(_NAME, word) for word in text.split()):
                raise InputError(f"{quoted(text)} is no list of symbols")
            self._symbols.update(text.split())
            return tuple(dict.fromkeys(text.split()))
        if "infinity" in text:
            raise InputError("a domain must be finite")
        with _parsing(text):
            items = [self._methods.parse_integer_or_interval(word) for word in text.split()]
        runs = [item if isinstance(item, range) else range(item, item + 1) for item in items]
        limits.DOMAIN.check(sum(run.stop - run.start for run in runs))
        values = sorted(set(chain(*runs)))
        is_run = values and values[-1] - values[0] == len(values) - 1
        return range(values[0], values[-1] + 1) if is_run else tuple(values)

    def _check_cells(self, text: str) -> None:
        total = sum(prod(self._extents(match)) for match in _CELLS.finditer(text))
        limits.XCSP3_LIST.check(total + sum(int(times[:30]) for times in _REPEAT.findall(text)))

    def _extents(self, cells: re.Match[str]) -> list[int]:
        """How many cells a form like x[2][][1..3] takes along each axis that it spans."""
        indexes, extents = cells[2][1:-1].split("]["), []
        if len(indexes) != len(self._shapes.get(cells[1], ())):
            raise InputError(f"{quoted(cells[0])} fits no declared array")
        for index, size in zip(indexes, self._shapes[cells[1]], strict=True):
            match = _INDEX.fullmatch(index)
            first = int(match[1] or 0) if match else size
            last = int(match[2] or match[1] or size - 1) if match else size
            if not first <= last < size:
                raise InputError(f"{quoted(cells[0])} lies outside its array")
            if not index.isdecimal():
                extents.append(last - first + 1)
        return extents

    def items(self, text: str) -> list[Term]:
        """A list of variables, values, ranges, sets, expressions and parameters."""
        items: list[Term] = []
        for word in text.split():
            if word not in self._words:
                self._words[word] = self._expanded(word)
            items += self._words[word]
            limits.XCSP3_LIST.check(len(items))
        self._builder.spend(len(items))
        return items

    def _expanded(self, word: str) -> list[Term]:
        self._check_cells(word)
        steps = [1 if bracket == "(" else -1 for bracket in re.findall("[()]", word)]
        depths = [*accumulate(steps, initial=0)]
        if depths[-1] or not all(depths[1:-1]) or _STRAY_BRACKET.search(word):
            raise InputError(f"the brackets in {quoted(word)} are out of place")
        limits.XML_NESTING.check(max(depths))
        for name in re.findall(r"(?<![^(,])([^(),]*+)\(", word):
            if name not in OPERATORS and name != "set":
                raise InputError(f"the operator {quoted(name)} is not supported")
        with _parsing(word):
            parsed = self._methods.parse_sequence(self._parser, word)
        return [self._term(each) for each in parsed]

    def rows(self, text: str) -> list[list[Term]]:
        """A matrix: as (a,b)(c,d), or as a part of an array like x[][]."""
        if cells := _CELLS.fullmatch(text):
            if len(extents := self._extents(cells)) != 2:
                raise InputError(f"{quoted(text)} is no matrix")
            items, width = self.items(text), extents[1]
            return [items[start : start + width] for start in range(0, len(items), width)]
        return [self.items(" ".join(words)) for words in split_tuples(text)]

    def tuples(self, text: str) -> list[list[Any]]:
        """A table's rows of values, with ANY for a star."""
        limits.CELLS.check(text.count(",") + text.count("("))
        value = cache(self.value)
        return [[*map(value, words)] for words in split_tuples(text)]

    def value(self, word: str) -> Any:
        if word == "*" or (re.fullmatch(_NAME if self._symbols else "", word) and word):
            return ANY if word == "*" else word
        with _parsing(word):
            return int(word)

    def _term(self, parsed: Any) -> Term:
        if isinstance(parsed, int | range):
            return parsed
        if isinstance(parsed, list):
            return frozenset(parsed)
        if isinstance(parsed, self._methods.Variable):
            self.mentioned.add(parsed.id)
            return self._terms[parsed.id]
        if isinstance(parsed, self._methods.Parameter):
            return Parameter(parsed.number)
        if isinstance(parsed, str):
            if parsed != "*" and parsed not in self._symbols:
                raise InputError(f"{quoted(parsed)} is no declared variable or value")
            return ANY if parsed == "*" else parsed
        if not isinstance(parsed, self._methods.Node):
            raise InputError("an item of the list cannot be read")
        name = parsed.type.lowercase_name
        if name == "par":
            return Parameter(parsed.cnt)
        if name in ("var", "int", "symbol"):
            return self._term(parsed.cnt)
        return Call(name, tuple(map(self._term, parsed.cnt)))


def split_tuples(text: str) -> list[list[str]]:
    if not _TUPLES.fullmatch(text):
        raise InputError(f"expected tuples like (0,1)(2,3), not {quoted(text)}")
    return [row.split(",") for row in text[1:-1].split(")(")] if text else []
