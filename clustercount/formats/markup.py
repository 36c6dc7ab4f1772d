"""XML as a stream of events with line numbers, without entities or external references."""

from collections.abc import Callable
from xml.parsers import expat

from clustercount.errors import InputError
from clustercount.formats.source import Source
from clustercount.problem import limits


def parse(
    source: Source,
    start: Callable[[str, dict[str, str], int], object],
    end: Callable[[str], object],
    text: Callable[[str], object] | None = None,
) -> None:
    """Call `start(tag, attributes, line)`, `end(tag)` and `text(characters)` in turn."""
    parser = expat.ParserCreate()
    data = source.data.lstrip()  # XML allows no blank lines before its declaration; editors do
    skipped = source.data.count(b"\n", 0, len(source.data) - len(data))
    depth = 0

    def line() -> int:
        return parser.CurrentLineNumber + skipped

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        try:
            limits.XML_NESTING.check(depth)
            start(tag, attributes, line())
        except InputError as error:
            raise source.error(error.cause, line()) from None

    def closed(tag: str) -> None:
        nonlocal depth
        depth -= 1
        end(tag)

    def doctype(name: str, system: str | None, public: str | None, has_subset: int) -> None:
        if system or public or has_subset:
            raise source.error("a DOCTYPE's entities and external references are not read", line())

    parser.buffer_text = True
    parser.StartElementHandler = opened
    parser.EndElementHandler = closed
    parser.CharacterDataHandler = text
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two: its encoding
        cause = expat.ErrorString(parser.ErrorCode) or error
        raise source.error(f"not well-formed XML: {cause}", line()) from None
