"""Proves the figures of a formula, by the steps of a count: simplify, split, and search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from clustercount._native.certificate import write_clauses, write_eliminations
from clustercount._native.search import Formula, WayBack
from clustercount.exact.compiled import product
from clustercount.exact.search.certificate.observer import Names, Observed, high_literals
from clustercount.exact.search.formula import first_budget
from clustercount.exact.search.preprocess.simplify import Simplifier
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.statistics import Timer
from clustercount.exact.search.techniques import CLUSTERS, Z


@dataclass(frozen=True)
class Proof:
    """Below a `no_holes` line, `clusters` is Z(-1)."""

    clusters: int
    z: int
    lines: list[str]
    has_flips: bool = False  # would the checker have to glue, but for a `no_holes` line above?

    def after(self, *lines: str, copies: int = 1) -> "Proof":
        return Proof(self.clusters * copies, self.z * copies, [*lines, *self.lines], self.has_flips)


# The checker's solver refutes the formula by itself.
NO_SOLUTION = Proof(0, 0, ["root\n"])


def is_empty(proof: Proof) -> bool:
    return proof is NO_SOLUTION


def step_to(formula: Formula, way_back: WayBack, names: Names) -> str:
    return f"{write_eliminations(way_back, names)}factors{write_clauses(formula, names)}\n"


def prove(settings: Settings, formula: Formula, names: Names, has_no_holes: bool = False) -> Proof:
    budget = first_budget(settings, formula)
    simplifier = Simplifier(formula, settings.techniques, CLUSTERS | Z, Timer(settings.recorder))
    database = simplifier.database
    simplifier.tighten(budget)
    high = None if has_no_holes else high_literals(simplifier, names, budget)
    tightened, way_so_far = database.formula(), database.way_back()
    simplifier.shrink(budget)
    proof = prove_factors(settings, database.components(), names, has_no_holes or bool(high))
    if is_empty(proof):
        return proof
    eliminations = write_eliminations(database.way_back(), names)
    if not (high and proof.has_flips):
        return proof.after(eliminations)
    later = eliminations.removeprefix(write_eliminations(way_so_far, names))
    proof = proof.after(step_to(tightened, way_so_far, names), f"no_holes{high}\n", later)
    return replace(proof, has_flips=False)


def prove_factors(
    settings: Settings, components: Sequence[Formula], names: Names, has_no_holes: bool
) -> Proof:
    if not components:
        return Proof(1, 1, ["factors\nroot ;;\n"])
    fields, proofs = [], []
    for component in components:
        own = names[component.origins()]
        proofs.append(prove_component(settings, component, own, has_no_holes))
        if is_empty(proofs[-1]):
            return NO_SOLUTION
        fields.append(write_clauses(component, own))
    return Proof(
        product(each.clusters for each in proofs),
        product(each.z for each in proofs),
        [f"factors{' |'.join(fields)}\n", *(line for each in proofs for line in each.lines)],
        any(each.has_flips for each in proofs),
    )


def prove_component(
    settings: Settings, component: Formula, names: Names, has_no_holes: bool
) -> Proof:
    portfolio = Observed(settings, component, names, has_no_holes)
    for _ in portfolio.run():
        pass
    clusters, z = portfolio.figures.clusters, portfolio.figures.z
    if (witness := portfolio.witness) and clusters is not None and z is not None:
        if witness.lines == NO_SOLUTION.lines[0]:
            return NO_SOLUTION
        proof = Proof(clusters, z, [witness.lines], witness.has_flips)
        formula, way_back = witness.variant
        return proof.after(step_to(formula, way_back, names)) if way_back else proof

    restart = portfolio.restart
    assert restart, "a patient portfolio finishes, restarts, or runs out of memory"
    settings = replace(settings, budget=restart.budget)
    if portfolio.without_holes:
        (formula, _), high = portfolio.without_holes
        proof = prove(settings, formula, names, has_no_holes=True)
        lines = [step_to(formula, restart.way_back, names), f"no_holes{high}\n"]
    else:
        proof = prove_factors(settings, restart.components, names, has_no_holes)
        lines = [write_eliminations(restart.way_back, names)]
    return proof if is_empty(proof) else proof.after(*lines)
