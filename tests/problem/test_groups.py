import random
from dataclasses import replace
from itertools import combinations

import networkx as nx
import pytest
from pysat.card import CardEnc, EncType

import clustercount as cc
from clustercount.problem import Xor
from clustercount.problem.groups import grouped
from tests import brute, samples
from tests.formats.texts import read, values


def exactly_one(group):
    return [list(group), *([-a, -b] for a, b in combinations(group, 2))]


def test_a_shuffled_one_hot_colouring_is_its_graph_again():
    for seed in range(60):
        graph, rng = samples.random_colouring(seed), random.Random(seed)
        colors, count = graph.sizes[0], graph.sizes.sum()
        numbers = rng.sample(range(1, count + 1), count)
        groups = [numbers[start : start + colors] for start in range(0, count, colors)]
        clauses = [clause for group in groups for clause in exactly_one(group)]
        for u, v in graph.edges:
            clauses += [[-a, -b] for a, b in zip(groups[u], groups[v], strict=True)]
        problem = grouped(cc.Problem.from_cnf(rng.sample(clauses, len(clauses))))
        assert problem.is_graph
        assert problem.sizes.tolist() == graph.sizes.tolist()
        assert nx.is_isomorphic(problem.graph(), graph.graph())


def test_the_solutions_stay_the_same():
    for seed in range(300):
        rng = random.Random(seed)
        numbers = rng.sample(range(1, 9), 8)
        clauses = exactly_one(numbers[:3]) + exactly_one(numbers[rng.randint(2, 4) : 6])
        for _ in range(rng.randint(0, 6)):
            width = rng.choice([1, 2, 2, 2, 3, 4])
            clauses.append([rng.choice([-1, -1, 1]) * rng.randint(1, 8) for _ in range(width)])
        xors = [Xor(tuple(rng.sample(range(8), rng.randint(1, 3))), rng.randint(0, 1))] * (seed % 2)
        formula = replace(cc.Problem.from_cnf(clauses, 8), constraints=tuple(xors))
        problem = grouped(formula)
        assert problem.variables < 8
        found = []
        for point in brute.solutions(problem):
            pairs = problem.assignment(point).items()
            true = {x if isinstance(name, str) else name * x for name, x in pairs}
            found.append(tuple(int(v in true) for v in range(1, 9)))
        assert sorted(found) == sorted(brute.solutions(formula)), seed


FEATURES = "c 3 petrol\nc 4 diesel\np cnf 4 4\n1 0\n-1 2 0\n-2 3 4 0\n-3 -4 0\n"


def test_alternatives_under_a_mandatory_feature():
    problem = read(FEATURES, groups=True)
    assert (problem.names, problem.labels) == ([1, 2, "g3"], {2: "petrol|diesel"})
    assert values(problem) == {(1, 1, 3), (1, 1, 4)}
    optional = read(FEATURES.replace("-1 2 0", "1 -2 0"), groups=True)
    assert values(optional) == {(1, 0, 3), (1, 0, 4), (1, 0, "none"), (1, 1, 3), (1, 1, 4)}
    assert "no group" in read("p cnf 2 1\n1 2 0", groups=True).notes[0]


@pytest.mark.parametrize("assumption", ["g3=4", "g3=diesel", "4=1", "petrol=0"])
def test_assumptions_name_groups_or_their_members(assumption):
    assert values(read(FEATURES, groups=True, assume=[assumption])) == {(1, 1, 4)}


def test_a_group_is_shown_or_hidden_as_a_whole():
    assert read(FEATURES + "c p show 3 4 0", groups=True).shown == (2,)
    assert read(FEATURES + "c p show 3 0", groups=True).variables == 4


def test_of_overlapping_groups_those_in_a_row_win():
    clauses = [c for group in ([1, 3], [2, 4], [1, 2], [3, 4]) for c in exactly_one(group)]
    problem = grouped(cc.Problem.from_cnf(clauses))
    assert [set(domain) for domain in problem.domains] == [{1, 2}, {3, 4}]
    assert "overlap" in problem.notes[0]


def encoded(name, relation):
    def encode(members, top):
        formula = relation(members, 1, top_id=top, encoding=getattr(EncType, name))
        return formula.clauses, max(formula.nv, top)

    return encode


def product_encoding(members, top):
    """Chen's: each member implies its row and its column, and at most one of each is true."""
    rows, columns = [top + 1, top + 2], range(top + 3, top + 3 + (len(members) + 1) // 2)
    clauses = [[-x, y] for k, x in enumerate(members) for y in (rows[k % 2], columns[k // 2])]
    return clauses + exactly_one(rows)[1:] + exactly_one(columns)[1:] + [members], columns[-1]


PYSAT = "pairwise seqcounter sortnetwrk cardnetwrk bitwise ladder totalizer mtotalizer kmtotalizer"
ENCODERS = {name: encoded(name, CardEnc.equals) for name in PYSAT.split()}


def colouring_formula(graph, colors, encode):
    top, clauses = len(graph) * colors, []
    for v in graph:
        own, top = encode([v * colors + c + 1 for c in range(colors)], top)
        clauses += own
    for u, v in graph.edges:
        clauses += [[-u * colors - c - 1, -v * colors - c - 1] for c in range(colors)]
    return cc.Problem.from_cnf(clauses, top)


@pytest.mark.parametrize("name", [*ENCODERS, "product"])
def test_every_encoding_of_a_colouring_gives_its_graph(name):
    graphs = [nx.complete_graph(3), nx.path_graph(2), nx.gnm_random_graph(7, 8, seed=1)]
    for graph in graphs:
        for colors in range(3 if name == "product" else 2, 12):
            formula = colouring_formula(graph, colors, ENCODERS.get(name, product_encoding))
            problem = grouped(formula)
            assert problem.is_graph
            assert problem.sizes.tolist() == [colors] * len(graph)
            assert nx.utils.edges_equal(problem.edges.tolist(), graph.edges)


@pytest.mark.parametrize("name", ["pairwise", "seqcounter", "bitwise", "sortnetwrk", "totalizer"])
def test_at_most_one_has_a_value_for_none(name):
    problem = grouped(colouring_formula(nx.path_graph(2), 4, encoded(name, CardEnc.atmost)))
    assert problem.domains == [(1, 2, 3, 4, "none"), (5, 6, 7, 8, "none")]
    assert len(brute.solutions(problem)) == 25 - 4


def test_a_wide_group_and_a_precoloured_vertex():
    formula = colouring_formula(nx.path_graph(2), 100, ENCODERS["seqcounter"])
    for problem in (grouped(formula.assuming({7: 1})), grouped(formula, {7: 1})):
        assert values(problem) == {(7, c) for c in range(101, 201) if c != 107}
    with pytest.raises(cc.InputError, match="helper"):
        grouped(formula, {201: 1})


def test_the_helpers_of_overlapping_groups_go_too():
    clauses, top = [], 9
    for members in ([1, 2, 3], [4, 5, 6], [7, 8, 9], [1, 4, 7], [2, 5, 8], [3, 6, 9]):
        own, top = ENCODERS["totalizer"](members, top)
        clauses += own
    problem = grouped(cc.Problem.from_cnf(clauses))
    assert (problem.variables, len(brute.solutions(problem))) == (3, 6)


def test_the_users_own_variables_are_no_helpers():
    clauses, top = ENCODERS["seqcounter"]([1, 2, 3], 3)
    formula = cc.Problem.from_cnf([*clauses, [-top - 1, 2]])
    assert grouped(formula).names == ["g1", top + 1]
    assert grouped(replace(formula, labels={3: "early"})).names == ["g1", 4, 5, 6]


def test_groups_of_sums():
    text = "+1 x1 +1 x2 +1 x3 = 1 ;\n-1 x4 -1 x5 -1 x6 >= -1 ;\n+2 x1 +1 x2 +2 ~x5 +1 x6 >= 4 ;"
    assert values(read(text, groups=True)) == {
        *(("x1", other) for other in ("x4", "x6", "none")),
        ("x2", "x6"),
    }


def test_whatever_is_hidden_the_solutions_are_projections():
    hiding = 0
    for seed in range(400):
        rng = random.Random(seed)
        name = rng.choice(["seqcounter", "bitwise", "ladder"])
        clauses, top = encoded(name, rng.choice([CardEnc.equals, CardEnc.atmost]))([1, 2, 3], 5)
        clauses = [clause for clause in clauses if rng.random() < 0.95]
        for _ in range(rng.randint(0, 5)):
            width, last = rng.choice([1, 2, 2, 3]), rng.choice([5, 5, top])
            clauses.append([rng.choice([-1, 1]) * rng.randint(1, last) for _ in range(width)])
        formula = cc.Problem.from_cnf(clauses, top)
        problem, kept, found = grouped(formula), set(), set()
        for name, domain in zip(problem.names, problem.domains, strict=True):
            kept.update(domain if isinstance(name, str) else [name])
        for point in brute.solutions(problem):
            pairs = problem.assignment(point).items()
            found.add(frozenset(x if isinstance(n, str) else n * x for n, x in pairs) - {0, "none"})
        true = ({v for v, x in enumerate(point, 1) if x} for point in brute.solutions(formula))
        assert found == {frozenset(each & kept) for each in true}, seed
        hiding += len(kept - {"none"}) < top
    assert hiding > 100


def test_feature_models(corpus):
    for name in ("Tankwar-Schulze2012", "pc-richmond-Sprey2020", "BusyBox-Knueppel2017-1.18.0"):
        path = corpus / "featuremodels" / f"{name}.dimacs"
        plain, problem = cc.read(path), cc.read(path, groups=True)
        assert problem.variables < plain.variables
        assert len({cc.count(each, solutions=True).solutions for each in (plain, problem)}) == 1
