#include "preprocess/contractible.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "sat/solver.hpp"

namespace search {
namespace {

constexpr uint64_t CONFLICTS = 100;

// May `flipping` flip while `held` is the clause's only other true literal? True when in doubt.
bool may_flip(Solver& solver, std::span<const Variable> scope, const Clause& clause,
              Literal flipping, Literal held) {
    size_t levels = 2;
    bool possible = solver.assume_star(variable_of(flipping));
    if (possible) possible = solver.assume(held);
    else --levels;
    for (size_t i = 0; i < clause.size() && possible; ++i) {
        if (variable_of(clause[i]) == variable_of(flipping) ||
            variable_of(clause[i]) == variable_of(held))
            continue;
        ++levels;
        possible = solver.assume(negate(clause[i]));
    }
    possible = possible && solver.solve(scope, CONFLICTS) != Answer::unsatisfiable;
    while (levels--) solver.retract();
    return possible;
}

}  // namespace

bool is_contractible(const Formula& formula, uint64_t budget, Meter& meter,
                     std::vector<Literal>* high_literals) {
    auto unbarred = [&](Literal literal) { return !formula.barred[variable_of(literal)]; };
    auto is_binary = [&](const Clause& clause) {
        return std::ranges::count_if(clause, unbarred) <= 2;
    };
    if (std::ranges::all_of(formula.clauses, is_binary)) return true;

    std::vector<Variable> scope(formula.variables());
    std::iota(scope.begin(), scope.end(), 0);
    // A true literal of `directions` is the value that its variable flips down to. Each pair of
    // flips that may block each other becomes a clause, and only pairs that the directions so far
    // violate are tested.
    Formula directions{{}, formula.barred};
    Solver solver(formula, meter);
    std::set<std::tuple<size_t, Literal, Literal>> tested;
    for (uint64_t work = 0; solver.work() + work < budget;) {
        Solver chooser(directions, meter);
        if (chooser.solve(scope, NONE) != Answer::satisfiable) return false;
        work += 10 * (chooser.work() + directions.clauses.size()) + formula.literals();
        size_t known = directions.clauses.size();
        for (size_t c = 0; c < formula.clauses.size(); ++c) {
            const Clause& clause = formula.clauses[c];
            Clause high;
            size_t pairs = 0;
            for (size_t i = 0; i < clause.size(); ++i) {
                pairs += i && clause[i] == negate(clause[i - 1]);
                if (unbarred(clause[i]) && chooser.phase(variable_of(clause[i])) != clause[i])
                    high.push_back(clause[i]);
            }
            // Such a clause can forbid a cube and allow all its faces.
            if (pairs > 2) return false;
            for (size_t i = 0; i < high.size(); ++i)
                for (size_t j = i + 1; j < high.size(); ++j) {
                    meter.tick();
                    work += 10;
                    meter[Work::simplifying] += 20;
                    if (solver.work() + work > budget) return false;
                    if (tested.emplace(c, high[i], high[j]).second &&
                        may_flip(solver, scope, clause, high[i], high[j]) &&
                        may_flip(solver, scope, clause, high[j], high[i]))
                        directions.clauses.push_back({high[i], high[j]});
                }
        }
        if (directions.clauses.size() > known) continue;
        if (high_literals)
            for (Variable v : scope) high_literals->push_back(negate(chooser.phase(v)));
        return true;
    }
    return false;
}

}  // namespace search
