#pragma once

#include <numeric>
#include <optional>

#include "sat/solver.hpp"

namespace search {

// A solution that starts with the given values, if there is one.
inline std::optional<Point> complete(const Formula& formula, const Point& start, Meter& meter) {
    assert(start.size() <= formula.variables());
    Solver solver(formula, meter);
    for (Variable v = 0; v < start.size() && !solver.refuted(); ++v)
        solver.add_unit(true_literal(start, v));
    std::vector<Variable> scope(formula.variables());
    std::iota(scope.begin(), scope.end(), 0);
    if (solver.solve(scope, UINT64_MAX / 2) != Answer::satisfiable) return std::nullopt;
    Point solution(formula.variables());
    for (Variable v : scope) make_true(solution, solver.phase(v));
    return solution;
}

}  // namespace search
