"""Each feature's job, done by a peer or in the plain way, with no code of clustercount.

A baseline works on the files in the working directory, and imports only what it needs. A solution
is an integer, whose bit v - 1 is variable v, and a move is a mask to flip.

As a script, this runs one baseline on a small and a large folder, and prints answers and times.
"""

import csv
import json
import os
import random
import re
import sys
import time
from collections import Counter
from functools import partial, reduce
from itertools import combinations, product
from operator import and_, or_

# Listing


def read_cnf(path):
    from pysat.formula import CNF

    with open(path) as file:
        variables = int(next(line for line in file if line[0] == "p").split()[2])
    return variables, CNF(path).clauses


def read_edges(path):
    with open(path) as file:
        rows = [line.split() for line in file if line[0] != "c"]
    return int(rows[0][2]), [(int(row[-2]), int(row[-1])) for row in rows[1:]]


def read_solution(path):
    with open(path) as file:
        return sum(1 << int(word) - 1 for word in file.read().split()[1:] if int(word) > 0)


def models(variables, clauses):
    """The solutions on the first so many variables, each blocked by a clause once it is found."""
    from pysat.solvers import Minisat22

    with Minisat22(bootstrap_with=[*clauses, [variables, -variables]]) as solver:
        while solver.solve():
            model = solver.get_model()[:variables]
            yield model
            solver.add_clause([-literal for literal in model])


def solutions_of(variables, clauses):
    return {sum(1 << x - 1 for x in model if x > 0) for model in models(variables, clauses)}


def varying(solutions):
    return reduce(or_, solutions) ^ reduce(and_, solutions) if solutions else 0


def flips_of(solutions):
    mask = varying(solutions)
    return [1 << bit for bit in range(mask.bit_length()) if mask >> bit & 1]


def flood(unseen, moves):
    """The clusters, one after another."""
    unseen = set(unseen)
    while unseen:
        cluster = [unseen.pop()]
        for solution in cluster:
            found = unseen.intersection([solution ^ move for move in moves])
            unseen -= found
            cluster += found
        yield cluster


def clusters_of(path="formula.cnf"):
    solutions = solutions_of(*read_cnf(path))
    return list(flood(solutions, flips_of(solutions)))


def z_minus_one(solutions, known):
    if len(solutions) < 2:
        return len(solutions)
    if solutions not in known:
        bit = 1 << varying(solutions).bit_length() - 1
        low = frozenset(each for each in solutions if not each & bit)
        high = frozenset(each ^ bit for each in solutions if each & bit)
        z = partial(z_minus_one, known=known)
        known[solutions] = z(low) + z(high) - z(low & high)
    return known[solutions]


def clusters_and_z(path):
    clusters = clusters_of(path)
    return len(clusters), sum(z_minus_one(frozenset(each), {}) for each in clusters)


def files_in(folder):
    return [os.path.join(folder, name) for name in sorted(os.listdir(folder))]


def count():
    return len(clusters_of())


def count_graph():
    vertices, edges = read_edges("graph.col")
    own = [range(3 * v + 1, 3 * v + 4) for v in range(vertices)]
    pairs = [pair for colours in own for pair in combinations(colours, 2)]
    apart = [pair for u, v in edges for pair in zip(own[u - 1], own[v - 1], strict=True)]
    clauses = [*map(list, own), *([-a, -b] for a, b in pairs + apart)]
    moves = [1 << a - 1 | 1 << b - 1 for a, b in pairs]
    return len(list(flood(solutions_of(3 * vertices, clauses), moves)))


def count_projected():
    variables, clauses = read_cnf("formula.cnf")
    solutions = solutions_of(variables - 5, clauses)
    return len(list(flood(solutions, flips_of(solutions))))


def count_within_two():
    solutions = solutions_of(*read_cnf("formula.cnf"))
    flips = flips_of(solutions)
    return len(list(flood(solutions, flips + [a | b for a, b in combinations(flips, 2)])))


def count_folder():
    return [len(clusters_of(path)) for path in files_in("3sat")]


def compare():
    return [clusters_and_z(path) for path in files_in("3sat")]


def verify():
    figures = [clusters_and_z(path) for path in files_in("2sat")]
    return len(figures), sum(clusters != z for clusters, z in figures)


def census():
    return sorted(Counter(map(len, clusters_of())).items())


def explain():
    variables, _ = read_cnf("formula.cnf")
    clusters = clusters_of()
    solutions = [solution for cluster in clusters for solution in cluster]
    return len(clusters), len(solutions), variables - varying(solutions).bit_count()


def solution_marginals():
    listed = list(models(*read_cnf("formula.cnf")))
    return [sum(x > 0 for x in column) / len(listed) for column in zip(*listed, strict=True)]


def cluster_marginals():
    variables, _ = read_cnf("formula.cnf")
    true = [reduce(and_, cluster) for cluster in clusters_of()]
    return [sum(each >> bit & 1 for each in true) / len(true) for bit in range(variables)]


def cover_marginals():
    """Boolean v says that v is true, and n + v that it is false. Each support has a Boolean."""
    n, original = read_cnf("covers.cnf")
    holds = {v: v for v in range(1, n + 1)} | {-v: n + v for v in range(1, n + 1)}
    clauses = [[-v, -n - v] for v in range(1, n + 1)]
    supported, fresh = {literal: [-own] for literal, own in holds.items()}, 2 * n
    for clause in original:
        for literal in clause:
            supported[literal].append(fresh := fresh + 1)
            false = [holds[-other] for other in clause if other != literal]
            clauses.append([holds[literal], *(-each for each in false)])
            clauses += ([-fresh, each] for each in false)
    covers = list(models(2 * n, clauses + list(supported.values())))
    return [sum(cover[v] > 0 for cover in covers) / len(covers) for v in range(n)]


def diverse():
    candidates = [cluster[0] for cluster in clusters_of()]
    chosen = [candidates.pop()]
    while candidates and len(chosen) < 10:
        chosen.append(max(candidates, key=lambda a: min((a ^ b).bit_count() for b in chosen)))
        candidates.remove(chosen[-1])
    variables, _ = read_cnf("formula.cnf")
    return [[each >> bit & 1 for bit in range(variables)] for each in chosen]


def connected():
    return count() == 1


# Walking


def layers_from_start():
    """Breadth-first search, which checks the clauses of a flipped variable."""
    variables, clauses = read_cnf("formula.cnf")
    at_risk = {1 << bit: [] for bit in range(variables)}
    for clause in clauses:
        masks = [sum(1 << abs(x) - 1 for x in clause if sign * x > 0) for sign in (1, -1)]
        for literal in clause:
            at_risk[1 << abs(literal) - 1].append(masks)
    before, layer = set(), {read_solution("start.txt")}
    while layer:
        yield layer
        before, layer = (
            layer,
            {
                point
                for solution in layer
                for flip, own in at_risk.items()
                if (point := solution ^ flip) not in before
                and all(point & positive or ~point & negative for positive, negative in own)
            },
        )


def cluster_of():
    return sum(map(len, layers_from_start()))


def path():
    goal = read_solution("goal.txt")
    return next(steps for steps, layer in enumerate(layers_from_start()) if goal in layer)


# Peers


def ganak():
    from pyganak import Counter

    variables, clauses = read_cnf("harder.cnf")
    counter = Counter()
    counter.new_vars(variables)
    counter.add_clauses(clauses)
    return counter.count()


def d4():
    import py_d4

    variables, clauses = read_cnf("harder.cnf")
    with open("d4.nnf", "w") as file:
        file.write(py_d4.Solver(clauses, variables).compile().getNNFString())
    return "d4.nnf", variables


def d4_and_ddnnife():
    import ddnnife

    drawn = ddnnife.Ddnnf.from_file(*d4()).as_mut().random([], 1000, 0)
    return [[int(x > 0) for x in sorted(each, key=abs)] for each in drawn]


def sudoku():
    from pysat.solvers import Minisat22

    cells = range(81)
    keys = (lambda c: c // 9, lambda c: c % 9, lambda c: c // 27 * 3 + c % 9 // 3)
    units = [[c for c in cells if key(c) == k] for key in keys for k in range(9)]
    groups = [[9 * c + d for d in range(1, 10)] for c in cells]
    groups += [[9 * c + d for c in unit] for unit, d in product(units, range(1, 10))]
    clauses = groups + [[-a, -b] for group in groups for a, b in combinations(group, 2)]
    grids = []
    with Minisat22(bootstrap_with=clauses) as solver, open("puzzles.sdm") as file:
        for line in file:
            solver.solve([9 * c + int(line[c]) for c in cells if line[c] != "0"])
            grids.append("".join(str((x - 1) % 9 + 1) for x in solver.get_model() if x > 0))
    return grids


def flooding(variables, clauses, tolerance=1e-6):
    """SP for an array of clauses of three, in numpy. Gives ln(estimate), and the sweeps."""
    import numpy as np

    written = np.ascontiguousarray(clauses.T, np.int64)
    literals = 2 * (np.abs(written) - 1) + (written > 0)
    opposites = literals ^ 1
    eta = np.random.default_rng(0).random(literals.shape)
    for sweeps in range(1, 2001):  # noqa: B007
        slack = 1 - eta
        products = np.exp(np.bincount(literals.ravel(), np.log(slack).ravel(), 2 * variables))
        same, opposite = products[literals] / slack, products[opposites]
        fails = same * (1 - opposite)
        u = fails / (fails + opposite)
        old, eta = eta, np.stack([u[1] * u[2], u[0] * u[2], u[0] * u[1]])
        if np.abs(eta - old).max() < tolerance:
            break
    p, q = products[::2], products[1::2]
    total = np.log(p + q - p * q).sum() + np.log1p(-u.prod(axis=0)).sum() - np.log1p(-u * old).sum()
    return float(total), sweeps


def estimate():
    import numpy as np

    clauses = np.loadtxt("wide.cnf", np.int64, comments=["c", "p"])[:, :3]
    return flooding(np.abs(clauses).max(), clauses)[0]


def draw():
    import networkx as nx
    from matplotlib.figure import Figure

    solutions = solutions_of(*read_cnf("drawn.cnf"))
    graph, flips = nx.empty_graph(solutions), flips_of(solutions)
    graph.add_edges_from((a, a ^ flip) for a in solutions for flip in flips if a ^ flip in graph)
    colours = {a: k for k, cluster in enumerate(nx.connected_components(graph)) for a in cluster}
    figure, places = Figure(), nx.spring_layout(graph, seed=0)
    nx.draw(graph, places, figure.subplots(), node_color=[colours[a] for a in graph], node_size=9)
    figure.savefig("picture.svg")


def generate():
    with open("wide.cnf") as file:
        n, m = map(int, next(line for line in file if line[0] == "p").split()[2:])
    scopes = (random.sample(range(1, n + 1), 3) for _ in range(m))
    clauses = ([v if random.getrandbits(1) else -v for v in scope] for scope in scopes)
    return f"p cnf {n} {m}\n" + "".join(f"{a} {b} {c} 0\n" for a, b, c in clauses)


def report():
    with open("results.jsonl") as file:
        records = list(map(json.loads, file))
    with open("table.csv", "w", newline="") as file:
        columns = [name for name, value in records[0].items() if not isinstance(value, dict | list)]
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(records)


# Reading. Each gives the number of constraints.


def read(path):
    ending = path.rpartition(".")[2]
    if ending in ("cnf", "cnfp", "wcnf"):
        return read_by_python_sat(path, ending)
    if ending in ("opb", "xml", "uai", "sdm"):
        return read_by_splitting(path, ending)
    return read_by_networkx(path, ending).number_of_edges()


def read_by_python_sat(path, ending):
    from pysat.formula import CNF, WCNF, CNFPlus

    if ending == "cnf":
        return len(CNF(path).clauses)
    return len(WCNF(path).hard if ending == "wcnf" else CNFPlus(path).atmosts)


def read_by_networkx(path, ending):
    import networkx as nx

    readers = {
        "edges": nx.read_edgelist,
        "g6": nx.read_graph6,
        "s6": nx.read_sparse6,
        "gml": partial(nx.read_gml, label="id"),
        "graphml": nx.read_graphml,
    }
    if ending in readers:
        return readers[ending](path)
    if ending in ("col", "gr"):
        return nx.Graph(read_edges(path)[1])
    with open(path) as file:
        if ending == "csv":
            return nx.Graph([row[:2] for row in csv.reader(file)][1:])
        return nx.Graph([list(map(int, line.split()[:2])) for line in list(file)[2:]])


def read_by_splitting(path, ending):
    with open(path) as file:
        text = file.read()
    if ending == "sdm":
        return len([list(map(int, line)) for line in text.split()])
    if ending == "uai":
        words = text.split()
        numbers = list(map(float, words[1:]))
        return int(numbers[int(numbers[0]) + 1])
    if ending == "opb":
        terms = partial(re.findall, r"([+-]\d+) (~?)x(\d+)")
        lines = text.splitlines()
        return len([[(int(a), no, int(v)) for a, no, v in terms(line)] for line in lines])
    from xml.etree import ElementTree

    return len(
        [
            (scope.text.split(), [tuple(map(int, row.split(","))) for row in rows])
            for scope, table in ElementTree.fromstring(text).iter("extension")
            for rows in [table.text.strip("()").split(")(")]
        ]
    )


def run(name, *arguments):
    """The first call, on the small input, pays for the start and for the imports."""
    results, calls = os.fdopen(os.dup(1), "w"), []
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # the peers chatter
    for folder in ("small", "small", "large"):
        os.chdir(folder)
        began = time.process_time() if calls else 0
        answer = globals()[name](*arguments)
        calls.append((answer, time.process_time() - began))
        os.chdir("..")
    with results:
        json.dump(calls, results)


if __name__ == "__main__":
    run(*sys.argv[1:])
