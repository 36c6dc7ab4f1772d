"""Belief propagation on a factor graph, in any of our semirings, by the compiled loops."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from clustercount._native import approx as native
from clustercount.approx.factor_graph import FactorGraph
from clustercount.approx.iteration import Iteration, settle
from clustercount.approx.result import unbounded_exp
from clustercount.approx.semirings import Semiring, Values
from clustercount.errors import InputError
from clustercount.problem.rows import rows_of


@dataclass(frozen=True)
class Beliefs:
    """The outcome of message passing: "converged", "not-converged" or "contradiction".

    `total` is the semiring's sum over all configurations (on a graph with cycles, the Bethe
    estimate of it), and `log_total` the logarithm of its magnitude where the product multiplies.
    `marginals[name][value]` is the same sum with that value fixed, divided by the total; in
    min-sum and max-sum, less the total. `best` is a configuration that attains the total, where
    the sum selects. All are exact on a tree. Without convergence, only `best` is given, as a guess.
    """

    status: str
    sweeps: int
    is_tree: bool
    total: float | None = None
    log_total: float | None = None
    marginals: Mapping[Hashable, Mapping[Hashable, float]] | None = field(default=None, repr=False)
    best: Mapping[Hashable, Hashable] | None = field(default=None, repr=False)
    cancelled: bool = False  # did it fail because terms of both signs add up to nothing?


def propagate(graph: FactorGraph, semiring: Semiring, iteration: Iteration) -> Beliefs:
    if graph.signed and semiring.selects:
        raise InputError("a signed factor graph needs the sum-product semiring")
    compiled = _Compiled(graph, semiring)
    messages = compiled.start()
    is_tree = messages.is_forest()
    is_exact = is_tree and iteration.schedule is None
    if is_exact:
        messages.pass_twice()
        sweeps, converged = 2, True
    else:
        messages, sweeps, converged = settle(compiled.restart, compiled.factors, iteration)
    sign, logarithm, least_share = messages.total()
    sign *= compiled.constant_sign
    logarithm += compiled.constant_logarithm

    if sign == 0 and not compiled.can_cancel:
        return Beliefs("contradiction", sweeps, is_tree, semiring.zero)
    if sign == 0 and is_exact:
        return Beliefs("converged", sweeps, is_tree, 0.0)
    best = None
    if semiring.selects and ((states := messages.decode()) or not graph.names):
        chosen = zip(graph.names, graph.domains, states, strict=True)
        best = {name: domain[state] for name, domain, state in chosen}
    if not converged:
        return Beliefs("not-converged", sweeps, is_tree, best=best)
    # Where a signed sum all but cancels, the Bethe formula is 0 / 0 and its value is noise.
    if sign == 0 or least_share < min(0.01, 10 * math.sqrt(iteration.tolerance)):
        return Beliefs("not-converged", sweeps, is_tree, cancelled=True)

    beliefs = messages.beliefs()
    total, log_total = sign * unbounded_exp(logarithm), logarithm
    if semiring.selects:
        beliefs = semiring.from_score(beliefs)
        total = float(semiring.from_score(np.array(logarithm)))
        log_total = -logarithm if semiring.plus is np.minimum else logarithm
    entries = iter(beliefs.tolist())
    marginals = {
        name: dict(zip(domain, islice(entries, len(domain)), strict=True))
        for name, domain in zip(graph.names, graph.domains, strict=True)
    }
    multiplies = semiring.times is np.multiply
    return Beliefs(
        "converged", sweeps, is_tree, total, log_total if multiplies else None, marginals, best
    )


class _Compiled:
    """A factor graph in flat arrays. Factors on no variable are multiplied into a constant."""

    def __init__(self, graph: FactorGraph, semiring: Semiring) -> None:
        def converted(tables: list[Values]) -> Values:
            entries = graph.entries(np.concatenate([[], *map(np.ravel, tables)]), semiring)
            return semiring.to_score(entries) if semiring.selects else entries

        nodes = [node for node in graph.nodes if node.scope]
        distinct = {id(node.layers): node.layers for node in nodes}
        number = {key: position for position, key in enumerate(distinct)}
        weights = converted([node.entries for node in nodes if node.entries is not None])
        lengths = np.array([0 if n.entries is None else n.entries.size for n in nodes], np.int64)
        self.factors = len(nodes)
        self.signed = graph.signed
        self.can_cancel = graph.signed or (not semiring.selects and bool((weights < 0).any()))
        self.kind = native.MaxSum if semiring.selects else native.SumProduct
        self.arrays = (
            np.fromiter(map(len, graph.domains), np.int32),
            rows_of([node.scope for node in nodes]),
            rows_of([list(map(len, layers)) for layers in distinct.values()]),
            rows_of([np.concatenate(layers, axis=None) for layers in distinct.values()]),
            np.array([number[id(node.layers)] for node in nodes], np.int32),
            np.where(lengths > 0, np.cumsum(lengths) - lengths, -1),
            weights,
        )

        constants = converted(
            [node.entries for node in graph.nodes if not node.scope and node.entries is not None]
        )
        if semiring.selects:
            self.constant_logarithm = float(constants.sum())
            self.constant_sign = int(self.constant_logarithm > -math.inf)
        else:
            self.constant_logarithm = float(np.log(np.abs(constants[constants != 0])).sum())
            self.constant_sign = int(np.sign(constants).prod())

    def start(self) -> native.SumProduct | native.MaxSum:
        messages: native.SumProduct | native.MaxSum = self.kind(*self.arrays, self.signed)
        return messages

    def restart(self) -> native.SumProduct | native.MaxSum:
        """The messages from which to iterate."""
        messages = self.start()
        if self.signed:
            messages.start_from_singletons()
        return messages
