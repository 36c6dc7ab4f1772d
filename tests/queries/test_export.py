import dd.dddmp
import pytest

from clustercount.exact.bdd.shapes.flatten import flatten
from clustercount.exact.compiled import booleans_of
from clustercount.queries.export import dddmp, dot, identifiers
from clustercount.results.events import ignore
from tests.bdd_routes import FAMILIES
from tests.brute_census import case
from tests.closed_forms import cnf
from tests.queries.enumerated import expected_models

AWKWARD = ["17", "x17", "q[3]", "a b", "a\nb", 'say "hi"\\', "é", "T", "", ".end", "17"]


def loaded(path, names):
    cudd = pytest.importorskip("dd.cudd")
    bdd = cudd.BDD(2**24, 2**10)
    bdd.declare(*names)
    [root] = bdd.load(str(path))
    return bdd, root


@pytest.mark.parametrize("family", FAMILIES)
def test_a_dddmp_loads_in_dd_with_exactly_the_solutions(family, tmp_path):
    for seed in range(25):
        problem, _, points, _ = case(family, seed)
        names = identifiers([str(k) for k, _ in enumerate(booleans_of(problem), 1)])
        path = tmp_path / "solutions.dddmp"
        path.write_text("\n".join(dddmp(flatten(ignore, problem), names)) + "\n")
        bdd, root = loaded(path, names)
        models = {
            frozenset(k if each[name] else -k for k, name in enumerate(names, 1))
            for each in bdd.pick_iter(root, set(names))
        }
        assert models == expected_models(problem, points), seed


@pytest.mark.parametrize(("clauses", "count"), [([], 4), ([[]], 0)])
def test_a_constant_loads_without_cudd(clauses, count, tmp_path):
    path = tmp_path / "constant.dddmp"
    path.write_text("\n".join(dddmp(flatten(ignore, cnf(*clauses, variables=2)), "ab")) + "\n")
    parsed = dd.dddmp.load(str(path))
    assert [parsed.count(root, 2) for root in parsed.roots] == [count]


def test_awkward_names_stay_text(tmp_path):
    flat = flatten(ignore, cnf(range(1, len(AWKWARD) + 1)))
    names, path = identifiers(AWKWARD), tmp_path / "names.dddmp"
    assert len(set(names)) == len(AWKWARD)
    path.write_text("\n".join(dddmp(flat, names)) + "\n")
    parsed = dd.dddmp.load(str(path))
    assert [parsed.count(root, len(names)) for root in parsed.roots] == [2 ** len(names) - 1]
    bdd, root = loaded(path, names)
    assert bdd.count(root, len(names)) == 2 ** len(names) - 1
    drawing = "\n".join(dot(flat, AWKWARD))
    assert r'label="say \"hi\"\\"' in drawing
    assert r'label="a\\nb"' in drawing
