"""The XML of an instance as a tree, with line numbers."""

from xml.etree.ElementTree import Element, TreeBuilder

from clustercount.formats import markup
from clustercount.formats.source import Source
from clustercount.problem import limits


class Node(Element):
    line: int | None = None


def parse(source: Source) -> Node:
    tree = TreeBuilder(element_factory=Node)
    nodes: list[Node] = []

    def start(tag: str, attributes: dict[str, str], line: int) -> None:
        limits.XML_ELEMENTS.check(len(nodes) + 1)
        node = tree.start(tag, attributes)
        assert isinstance(node, Node)
        node.line = line
        nodes.append(node)

    markup.parse(source, start, tree.end, tree.data)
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
