#include "cubes/cut.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/union_find.hpp"
#include "count/branch.hpp"
#include "order/order.hpp"

namespace search {
namespace {

// The clauses rule out most values of a context, so a further variable does not double the work.
constexpr double BITS_PER_VARIABLE = 0.4;
constexpr double PREFERENCE_FOR_BARRED = 1.3;  // such a cut has two branches, and needs no gluing

// Of a formula whose variables are split in ascending order.
class Contexts {
public:
    explicit Contexts(const Formula& formula)
        : lasts_(formula.variables()), parents_(formula.variables(), NONE) {
        for (const Clause& clause : formula.clauses)
            for (Literal literal : clause)
                lasts_[variable_of(literal)].push_back(variable_of(clause.back()));
        UnionFind subtrees(formula.variables());
        for (Variable v = formula.variables(); v--;)
            for (Variable last : lasts_[v]) {
                const Variable top = subtrees.find(last);
                if (subtrees.unite(v, top)) parents_[top] = v;
            }
    }

    // Calls visit(v, u) for each v in the context of u.
    void for_each_member(Meter& meter, auto visit) const {
        std::vector<Variable> reached_from(parents_.size(), NONE);
        for (Variable v = 0; v < parents_.size(); ++v) {
            for (Variable u : lasts_[v])
                for (; u != v && std::exchange(reached_from[u], v) != v; u = parents_[u]) {
                    ++meter[Work::dissecting];
                    visit(v, u);
                }
            meter.tick();
        }
    }

private:
    std::vector<std::vector<Variable>> lasts_;  // the last variable of each of a variable's clauses
    std::vector<Variable> parents_;             // in the elimination tree
};

}  // namespace

Formula restricted(Formula formula, std::span<const Literal> literals) {
    for (Literal literal : literals) formula.clauses.push_back({literal});
    return formula;
}

Formula starred(Formula formula, Variable variable) {
    assert(!formula.barred[variable]);
    for (Clause& clause : formula.clauses)
        std::erase_if(clause, [&](Literal each) { return variable_of(each) == variable; });
    return formula;
}

Variable first_split(const Formula& formula, const Strategy& strategy, Meter& meter) {
    const Arranged arranged = arrange(formula, strategy, meter);
    const Incidence incidence(arranged.formula);
    const Solver solver(arranged.formula, meter);
    Splitter splitter(arranged.formula, incidence, solver, false, meter);
    Brancher brancher(arranged.formula, arranged.ranking.ranks, strategy, incidence, solver,
                      splitter, meter);
    return arranged.formula.origins[brancher.choose(splitter.whole())];
}

Slice best_slice(const Formula& formula, const Strategy& strategy, Meter& meter) {
    const Arranged arranged = arrange(formula, strategy, meter);
    const Contexts contexts(arranged.formula);
    std::vector<uint32_t> sizes(formula.variables());
    contexts.for_each_member(meter, [&](Variable, Variable u) { ++sizes[u]; });
    const uint32_t width = std::ranges::max(sizes);

    std::vector<double> costs, covered(formula.variables());
    for (uint32_t size : sizes) costs.push_back(std::exp2(-BITS_PER_VARIABLE * (width - size)));
    contexts.for_each_member(meter, [&](Variable v, Variable u) { covered[v] += costs[u]; });
    for (Variable v = 0; v < formula.variables(); ++v)
        if (arranged.formula.barred[v]) covered[v] *= PREFERENCE_FOR_BARRED;
    return {arranged.formula.origins[std::ranges::max_element(covered) - covered.begin()], width};
}

}  // namespace search
