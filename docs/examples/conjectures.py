"""Two conjectures on the colourings of graphs, for `clustercount verify`."""

import networkx as nx

import clustercount as cc


def chordal_is_connected(problem: cc.Problem) -> bool | None:
    """A chordal graph has one cluster, given one colour more than its largest clique needs."""
    graph, colours = problem.graph(), len(problem.domains[0])
    if not nx.is_chordal(graph) or max(map(len, nx.find_cliques(graph))) >= colours:
        return None
    return cc.count(problem).clusters == 1


def bipartite_is_connected(problem: cc.Problem) -> bool | None:
    """A bipartite graph has one cluster."""
    if not nx.is_bipartite(problem.graph()):
        return None
    return cc.count(problem).clusters == 1
