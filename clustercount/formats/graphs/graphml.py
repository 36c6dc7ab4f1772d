"""GraphML, read as a stream. networkx's reader would drop the nodes of nested graphs."""

from array import array

from clustercount.errors import InputError
from clustercount.formats import markup
from clustercount.formats.graphs.colouring import best_names, colouring
from clustercount.formats.source import Options, Source, quoted
from clustercount.problem import Problem

MARK = r"<(?:\w+:)?graphml\b"


class _Graph:
    """Takes the events of the XML parser. The content of <data> is the writer's own affair."""

    def __init__(self) -> None:
        self.positions: dict[str, int] = {}
        self.declared: set[str] = set()
        self.ends = array("i")
        self.graphs = 0
        self._path: list[str] = []

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        tag = tag.rpartition(":")[2]
        parent = self._path[-1] if self._path else None
        self._path.append("data" if parent in ("data", "default") else tag)
        if parent is None and tag != "graphml":
            raise InputError("this is not GraphML: expected <graphml>")
        if parent == "graphml" and tag == "graph":
            self.graphs += 1
            if self.graphs > 1:
                raise InputError("a second <graph>: give one in each file")
        elif parent in ("graph", "node") and tag in ("hyperedge", "locator"):
            raise InputError(f"<{tag}> is not supported")
        elif parent == "graph" and tag == "node":
            self._position(attributes, "id")
            if attributes["id"] in self.declared:
                raise InputError(f"two nodes have the id {quoted(attributes['id'])}")
            self.declared.add(attributes["id"])
        elif parent == "graph" and tag == "edge":
            self.ends.extend([self._position(attributes, end) for end in ("source", "target")])
        elif parent in ("graph", "graphml") and tag not in ("data", "desc", "key"):
            raise InputError(f"<{tag}> cannot stand inside <{parent}>")

    def end(self, tag: str) -> None:
        self._path.pop()

    def _position(self, attributes: dict[str, str], name: str) -> int:
        if name not in attributes:
            raise InputError(f"<{self._path[-1]}> needs {name}=")
        return self.positions.setdefault(attributes[name], len(self.positions))


def read(source: Source, options: Options) -> Problem:
    graph = _Graph()
    markup.parse(source, graph.start, graph.end)
    if not graph.graphs:
        raise source.error("there is no <graph> in this file")
    if undeclared := graph.positions.keys() - graph.declared:
        raise source.error(f"an edge ends in {quoted(min(undeclared))}, which is no <node>")
    return colouring(best_names(list(graph.positions), ()), graph.ends, options)
