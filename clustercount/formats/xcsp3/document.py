"""The XML of an instance, with line numbers, and without entities or external references."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from clustercount.formats.source import Source
from clustercount.problem import limits


class Node(Element):
    line: int | None = None


def parse(source: Source) -> Node:
    parser, tree = expat.ParserCreate(), TreeBuilder(element_factory=Node)
    data = source.data.lstrip()  # XML allows no blank lines before its declaration; editors do
    skipped = source.data.count(b"\n", 0, len(source.data) - len(data))
    nodes: list[Node] = []
    depth = 0

    def line() -> int:
        return parser.CurrentLineNumber + skipped

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        limits.XML_NESTING.check(depth, source.name, line())
        limits.XML_ELEMENTS.check(len(nodes) + 1, source.name, line())
        node = tree.start(tag, attributes)
        assert isinstance(node, Node)
        node.line = line()
        nodes.append(node)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        tree.end(tag)

    def doctype(name: str, system: str | None, public: str | None, has_subset: int) -> None:
        if system or public or has_subset:
            raise source.error("a DOCTYPE's entities and external references are not read", line())

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = tree.data
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two: its encoding
        cause = expat.ErrorString(parser.ErrorCode) or error
        raise source.error(f"not well-formed XML: {cause}", line()) from None
    _resolve_aliases(nodes, source)
    return nodes[0]


def _resolve_aliases(nodes: list[Node], source: Source) -> None:
    """An element with as="id" has the content of the earlier element with that id."""
    earlier: dict[str, Node] = {}
    for node in nodes:
        if (node.tail or "").strip() or (len(node) and (node.text or "").strip()):
            raise source.error(f"stray text beside <{node.tag}>", node.line)
        if (name := node.attrib.pop("as", None)) is not None:
            if name not in earlier or len(earlier[name]) or len(node) or (node.text or "").strip():
                cause = "as= must stand on an empty element and name an earlier one that holds text"
                raise source.error(cause, node.line)
            node.text = earlier[name].text
            if node.tag in ("var", "array"):
                node.attrib.setdefault("type", earlier[name].get("type", "integer"))
        if "id" in node.attrib:
            earlier[node.attrib["id"]] = node
