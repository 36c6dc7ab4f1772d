"""Seeded instances for the fuzzer. Each large family aims at one part of the search engine."""

import random
from dataclasses import replace
from itertools import combinations, permutations, product

import networkx as nx
import numpy as np

from clustercount.problem import Problem, Table, Xor
from clustercount.problem.diagrams import diagram_of
from tests import bdd_routes, samples
from tests.fuzzing import landscapes

TIGHT = ("and", "xor", "one-hot", "unequal")
GADGETS = (*TIGHT, "clause", "chain", "odd")


def signed(rng, variables):
    return [rng.choice([-1, 1]) * v for v in variables]


def gadget(rng, variables, kinds=GADGETS):
    """The clauses of one structure on some of the variables."""
    a, *rest = literals = signed(rng, rng.sample(variables, min(len(variables), rng.randint(2, 4))))
    kind = rng.choice(kinds)
    if kind == "and":
        return [[a, *(-each for each in rest)], *([-a, each] for each in rest)]
    if kind == "xor":
        rows = (row for row in product([1, -1], repeat=len(literals)) if row.count(-1) % 2)
        return [[sign * each for sign, each in zip(row, literals, strict=True)] for row in rows]
    if kind == "one-hot":
        return [literals, *([-x, -y] for x, y in combinations(literals, 2))][rng.randint(0, 1) :]
    if kind == "unequal":
        return [literals, [-each for each in literals]]
    if kind == "chain":
        return [[-x, y] for x, y in zip(literals, rest, strict=False)]
    if kind == "odd":
        wide = signed(rng, rng.sample(variables, rng.randint(1, len(variables))))
        return rng.choice(
            [[[a]], [literals, literals], [[*literals, a]], [[-a, *literals]], [wide]]
        )
    return [literals]


def planted(rng, clauses, variables):
    """Mostly made satisfiable, since an empty solution set hides most faults."""
    if rng.random() < 0.8:
        true = set(signed(rng, range(1, variables + 1)))
        clauses = [clause for clause in clauses if true.intersection(clause)]
    return Problem.from_cnf(clauses, variables)


def structured(rng, least, most):
    n = rng.randint(least, most)
    gadgets = [gadget(rng, range(1, n + 1)) for _ in range(round(n * rng.uniform(0.4, 1.2)))]
    return planted(rng, [clause for each in gadgets for clause in each], n)


def circuit(rng, inputs, gates):
    """OR gates of signed earlier variables, and a few clauses."""

    def some(variables, most):
        return [rng.choice([v, v, -v]) for v in rng.sample(variables, rng.randint(2, most))]

    clauses, size = [], inputs + gates
    for gate in range(inputs + 1, size + 1):
        literals = some(range(1, rng.choice([inputs + 1, gate])), 3)
        clauses += [[-gate, *literals], *([gate, -each] for each in literals)]
    clauses += [some(range(1, size + 1), 4) for _ in range(rng.randint(0, 2))]
    return Problem.from_cnf(clauses, size)


def projected_circuit(rng, inputs, gates):
    """Gates with any truth table, a few lacking a clause, some checks, and at times renumbered."""
    clauses, size = [], inputs + gates
    for gate in range(inputs + 1, size + 1):
        scope = rng.sample(range(1, rng.choice([inputs + 1, gate])), rng.randint(1, 3))
        for row in product(*([v, -v] for v in scope)):
            clauses += [[*row, *signed(rng, [gate])]] * (rng.random() < 0.98)
    for _ in range(rng.randint(0, 2)):
        clauses.append(signed(rng, rng.sample(range(1, size + 1), rng.randint(1, 3))))
    names = rng.sample(range(1, size + 1), size) if rng.random() < 0.5 else range(1, size + 1)
    clauses = [[names[abs(each) - 1] * (1 if each > 0 else -1) for each in c] for c in clauses]
    share = rng.choice([0.2, 0.5, 0.8])
    shown = [v for v in range(1, size) if rng.random() < share]
    return Problem.from_cnf(clauses, size).projected(shown)


def twins(rng, most_variables):
    """Gadgets in which a variable or two stand for many, at times with one left out or tied up."""
    n, copies = rng.randint(2, 4), {}
    clauses = [c for _ in range(rng.randint(1, 4)) for c in gadget(rng, range(1, n + 1))]
    for v in (1, 2):
        if n + 4 <= most_variables:
            added = range(n + 1, rng.randint(n + 4, min(n + 7, most_variables)) + 1)
            n, copies[v] = added[-1], signed(rng, added)
            copies[-v] = [-each for each in copies[v]]
    clauses = [
        [*clause, *(x for each in clause for x in copies.get(each, ()))] for clause in clauses
    ]
    if rng.random() < 0.2:
        clauses[0].pop()
    if rng.random() < 0.2:
        clauses += gadget(rng, range(1, n + 1))
    return Problem.from_cnf(clauses, n)


def threshold(rng):
    """Dense random clauses: conflicts, learned clauses and empty branches."""
    width = rng.choice([3, 3, 3, 4])
    n = rng.randint(15, 36 if width == 3 else 16)
    count = round(n * rng.uniform(0.85, 1.1) * {3: 4.2, 4: 9.5}[width])
    return planted(rng, [signed(rng, rng.sample(range(1, n + 1), width)) for _ in range(count)], n)


def band(rng):
    """Long and narrow: cache hits, and sets of variables that span several machine words."""
    n, window = rng.randint(20, 90), rng.randint(3, 6)
    starts = rng.choices(range(1, n - window + 2), k=round(n * rng.uniform(0.6, 1.2)))
    return planted(rng, [c for at in starts for c in gadget(rng, range(at, at + window))], n)


def hubs(rng):
    """Parts that hang on a few shared variables: many clusters to glue, in several blocks.

    Some parts are contradictory under a hub's value, in a way that propagation does not see.
    """
    n = shared = rng.randint(1, 4)
    clauses = []
    for _ in range(rng.randint(2, 7)):
        part = range(n + 1 - (n > shared and rng.random() < 0.3), n + rng.randint(2, 5) + 1)
        n = part[-1]
        clauses += gadget(rng, part, TIGHT)
        pieces = [gadget(rng, part) for _ in range(rng.randint(1, 3))]
        if rng.random() < 0.1:
            core = signed(rng, rng.sample(part, min(len(part), rng.randint(2, 3))))
            guard = signed(rng, [rng.randint(1, shared)])
            clauses += [[*row, *guard] for row in product(*((each, -each) for each in core))]
        for piece in pieces:
            guard = signed(rng, rng.sample(range(1, shared + 1), rng.randint(1, min(shared, 2))))
            clauses += [clause + guard for clause in piece if rng.random() < 0.6]
    return Problem.from_cnf(clauses, n)


def siblings(rng):
    """Dense parts that share two variables: what is learned in one speaks of the others."""
    n, clauses = 2, []
    for _ in range(rng.randint(2, 4)):
        part = range(n + 1, n + rng.randint(4, 7) + 1)
        n = part[-1]
        for _ in range(round(len(part) * rng.uniform(3, 6))):
            guard = rng.sample([1, 2], rng.choice([0, 1, 1]))
            clauses.append(signed(rng, rng.sample(part, 3) + guard))
    return Problem.from_cnf(clauses, n)


def funnel(rng):
    """One value of a hub leaves over 2^64 clusters, of which the other value touches a few."""
    clauses = []
    for x in range(2, 2 * rng.randint(66, 72), 2):
        clauses += [[x, x + 1], [-x, -x - 1]]
        if rng.random() < 0.97:
            clauses.append([1, *signed(rng, [x])])
    return Problem.from_cnf(clauses)


def parities(rng):
    """An XOR system with a few clauses on its rim, for Gaussian elimination."""
    n, clauses = rng.randint(8, 22), []
    for _ in range(round(n * rng.uniform(0.5, 1))):
        clauses += gadget(rng, range(1, n + 1), ["xor"])
    rim = range(n - rng.randint(1, 6), n + rng.randint(0, 5) + 1)
    for _ in range(rng.randint(0, 5)):
        clauses += gadget(rng, rim)
    return Problem.from_cnf(clauses)


def orbits(rng):
    """Gadgets repeated under a rotation, with a flaw or two, for the symmetric cache keys."""
    turns, step = rng.randint(3, 7), rng.randint(2, 4)
    n = turns * step
    pattern = [c for _ in range(rng.randint(1, step)) for c in gadget(rng, range(1, 2 * step + 1))]
    clauses = [
        [((abs(each) - 1 + turn * step) % n + 1) * (1 if each > 0 else -1) for each in clause]
        for turn in range(turns)
        for clause in pattern
    ]
    return Problem.from_cnf(rng.sample(clauses, len(clauses) - rng.randint(0, 2)), n)


def interchangeable(rng, rows, width, shared):
    """Rows that any permutation may exchange, renamed, at times with a flaw.

    Some columns have at most one literal that holds, and mostly just one. Where two rows may be
    alike, a symmetry can map a cluster to itself, with or without moving its solutions.
    """
    n = rows * width + shared
    names = signed(rng, rng.sample(range(1, n + 1), n))
    table = [names[at : at + width] for at in range(0, rows * width, width)]
    common = names[rows * width :]
    clauses = []
    for column in list(zip(*table, strict=True))[: rng.randint(1, width)]:
        clauses += [[-x, -y] for x, y in combinations(column, 2)]
        guard = rng.choice([[], [], [], [], common[:1]])
        clauses += [[*guard, *column]] * (rng.random() < 0.9)
    if rng.random() < 0.5:
        clauses += [[*first, *second] for first, second in combinations(table, 2)]
    for _ in range(rng.randint(0, 2)):
        reach = rng.choice([1, 2])
        pattern = gadget(rng, range(1, reach * width + shared + 1), ("clause", "chain", *TIGHT))
        for chosen in permutations(table, reach):
            own = [*(x for row in chosen for x in row), *common]
            clauses += [[own[abs(x) - 1] * (1 if x > 0 else -1) for x in c] for c in pattern]
    return Problem.from_cnf(rng.sample(clauses, len(clauses) - (rng.random() < 0.15)), n)


def colouring(rng):
    colors = rng.choice([3, 3, 3, 4])
    n = rng.randint(7, 18 if colors == 3 else 9)
    edges = round(n * rng.uniform(1.1, 2.1) * (1 if colors == 3 else 1.5))
    graph = nx.gnm_random_graph(n, edges, seed=rng.getrandbits(32))
    if rng.random() < 0.4:  # with no triangle, no theorem applies
        graph.remove_edges_from([(u, v) for u, v in graph.edges if (u + v) % 2 == 0])
    return Problem.from_graph(graph, colors)


def spelled_out(rng, most_variables):
    """A colouring as clauses, one-hot or not. Half have a flaw that makes them something else."""
    colors = rng.choice([3, 3, 4])
    n = rng.randint(2, most_variables // colors)
    names = signed(rng, rng.sample(range(1, n * colors + 1), n * colors))
    vertices = [names[at : at + colors] for at in range(0, len(names), colors)]
    pairs = list(combinations(vertices, 2))
    edges = rng.sample(pairs, min(len(pairs), rng.randint(1, 2 * n)))
    flaw = rng.choice(["twisted", "less", "more", "moved", "sign", *[None] * 5])
    if flaw == "twisted":
        edges[0] = edges[0][0], rng.sample(edges[0][1], colors)
    clauses = [[-x, -y] for u, v in edges for x, y in zip(u, v, strict=True)]
    if rng.random() < 0.5:
        clauses += [[-x, -y] for vertex in vertices for x, y in combinations(vertex, 2)]
    rng.shuffle(clauses)
    if flaw in ("less", "moved"):
        clauses.pop()
    if flaw in ("more", "moved"):
        clauses.append([-each for each in rng.choices(names, k=2)])
    if flaw == "sign":
        clauses[0][0] *= -1
    clauses += [rng.sample(vertex, colors) for vertex in vertices]
    return Problem.from_cnf(clauses + clauses[: rng.randint(0, 1)], n * colors)


def csp(rng):
    sizes = [rng.choice([2, 2, 2, 3, 3, 4]) for _ in range(rng.randint(7, 12))]
    constraints = []
    for _ in range(round(len(sizes) * rng.uniform(0.5, 1))):
        start = rng.randrange(len(sizes) - 4)
        each = samples.random_constraint(rng, sizes[start : start + 5])
        constraints.append(replace(each, scope=tuple(v + start for v in each.scope)))
    if rng.random() < 0.3:
        constraints.append(Xor(tuple(v for v, size in enumerate(sizes) if size == 2), 0))
    return Problem(range(len(sizes)), list(map(range, sizes)), constraints=tuple(constraints))


def disjoint_diagrams(rng):
    """As a level set has them."""
    sizes, free = np.full(8, 2, np.int32), rng.sample(range(8), 8)
    scopes = [tuple(free.pop() for _ in range(rng.randint(1, 4))) for _ in range(2)]
    rows = [rng.sample(list(product([0, 1], repeat=len(s))), 2 ** (len(s) - 1)) for s in scopes]
    tables = (Table(s, np.array(own, np.int32), True) for s, own in zip(scopes, rows, strict=True))
    return Problem(
        range(8), [range(2)] * 8, constraints=tuple(diagram_of(t, sizes) for t in tables)
    )


def seeded(sample):
    return lambda rng: sample(rng.getrandbits(32))


# Name: (share of the seeds, generator). The small ones are within reach of brute force.
SMALL = {
    "small cnf": (18, seeded(samples.random_cnf)),
    "small structured": (24, lambda rng: structured(rng, 3, 8)),
    "small holes": (8, seeded(bdd_routes.random_with_holes)),
    "small csp": (14, seeded(samples.random_csp)),
    "small colouring": (4, seeded(samples.random_colouring)),
    "small spelled out": (2, lambda rng: spelled_out(rng, 9)),
    "small circuit": (3, lambda rng: circuit(rng, rng.randint(3, 5), rng.randint(2, 4))),
    "small diagrams": (1, disjoint_diagrams),
    "small twins": (2, lambda rng: twins(rng, 9)),
    "small interchangeable": (5, lambda rng: interchangeable(rng, 3, 2, rng.randint(1, 3))),
    "small costs": (6, landscapes.with_costs),
    "small projected": (3, seeded(bdd_routes.random_projection)),
    "small projected circuit": (1, lambda rng: projected_circuit(rng, 4, rng.randint(2, 5))),
}
LARGE = {
    "structured": (3, lambda rng: structured(rng, 12, 28)),
    "threshold": (3, threshold),
    "band": (2, band),
    "hubs": (4, hubs),
    "siblings": (3, siblings),
    "parities": (2, parities),
    "orbits": (2, orbits),
    "interchangeable": (2, lambda rng: interchangeable(rng, rng.randint(3, 4), 5, 2)),
    "funnel": (0.2, funnel),
    "colouring": (1.8, colouring),
    "spelled out": (1, lambda rng: spelled_out(rng, 24)),
    "circuit": (2, lambda rng: circuit(rng, rng.randint(6, 12), rng.randint(6, 14))),
    "projected circuit": (1, lambda rng: projected_circuit(rng, rng.randint(11, 17), 14)),
    "twins": (1, lambda rng: twins(rng, 18)),
    "csp": (2, csp),
}
FAMILIES = SMALL | LARGE


def instance(seed, families=tuple(FAMILIES)):
    """The name of a family, and a problem of it."""
    rng = random.Random(f"instance {seed}")
    (family,) = rng.choices(families, [FAMILIES[name][0] for name in families])
    return family, FAMILIES[family][1](rng)
