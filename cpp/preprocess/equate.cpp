// Finds literals that propagation shows to be equal, and says so in two binary clauses. These are
// implied, so the boxes inside stay the same; they let elimination see the equivalence as a gate.
#include <algorithm>

#include "preprocess/pass.hpp"
#include "sat/solver.hpp"

namespace search {
namespace {

bool add_equivalences(Database& database, uint64_t budget, Meter& meter) {
    Solver solver(database.formula(), meter, false);
    std::vector<Variable> falsified_by(2 * database.variables(), NONE);
    std::vector<uint8_t> matched(database.variables());
    for (Variable v = 0; v < database.variables() && solver.work() < budget && !solver.refuted();
         ++v) {
        if (matched[v] || !database.occurs(v) || solver.assigned(v)) continue;
        meter.tick();
        size_t start = solver.trail().size() + 1;
        if (solver.assume(positive(v)))
            for (Literal literal : std::span(solver.trail()).subspan(start))
                falsified_by[literal] = v;
        solver.retract();
        if (solver.assume(negate(positive(v))))
            for (Literal equal : std::span(solver.trail()).subspan(start)) {
                if (falsified_by[negate(equal)] != v) continue;
                matched[variable_of(equal)] = true;
                for (Clause clause :
                     {Clause{negate(positive(v)), equal}, Clause{positive(v), negate(equal)}}) {
                    std::ranges::sort(clause);
                    database.add(std::move(clause));
                }
            }
        solver.retract();
    }
    return true;
}

const Registered registered("add_equivalences", add_equivalences);

}  // namespace
}  // namespace search
