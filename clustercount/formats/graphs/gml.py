"""The Graph Modelling Language. networkx parses it."""

import re

from clustercount.formats.graphs.colouring import best_names, colouring
from clustercount.formats.source import Options, Source, printable
from clustercount.problem import Problem

MARK = r"^graph\s*\["
# networkx refuses a repeated edge unless the graph says that it has some, and few files do.
_START = re.compile(r'"[^"]*+"|#.*|(\bgraph\s*\[)')


def read(source: Source, options: Options) -> Problem:
    import networkx as nx

    text = source.text().read()
    if start := next((match for match in _START.finditer(text) if match[1]), None):
        text = f"{text[: start.end()]} multigraph 1 {text[start.end() :]}"
    try:
        graph = nx.parse_gml(text, label=None)
    except MemoryError:
        raise
    except Exception as error:  # malformed lists raise whatever they run into
        raise source.error(f"not valid GML: {printable(str(error))[:200]}") from None
    position = {node: k for k, node in enumerate(graph)}
    names = best_names(list(position), [label for _, label in graph.nodes(data="label")])
    return colouring(names, [position[end] for edge in graph.edges() for end in edge], options)
