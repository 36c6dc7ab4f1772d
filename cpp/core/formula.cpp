#include "core/formula.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "core/union_find.hpp"

namespace search {

size_t Formula::literals() const {
    size_t total = 0;
    for (const Clause& clause : clauses) total += clause.size();
    return total;
}

Formula from_dimacs(std::span<const int32_t> literals, std::span<const int64_t> starts,
                    uint32_t variables, bool all_barred) {
    Formula formula{{}, std::vector<uint8_t>(variables, all_barred)};
    for (size_t c = 0; c + 1 < starts.size(); ++c) {
        Clause clause;
        for (int64_t literal : literals.subspan(starts[c], starts[c + 1] - starts[c])) {
            if (!literal || std::abs(literal) > variables)
                throw std::invalid_argument("bad literal");
            clause.push_back(positive(Variable(std::abs(literal) - 1)) + (literal < 0));
        }
        if (clause.empty()) {
            formula.make_empty();
            break;
        }
        std::ranges::sort(clause);
        clause.erase(std::unique(clause.begin(), clause.end()), clause.end());
        if (std::ranges::adjacent_find(clause, {}, variable_of) == clause.end())
            formula.clauses.push_back(std::move(clause));
    }
    return formula;
}

std::vector<Formula> components_of(Formula formula) {
    if (formula.is_empty()) return {Formula{{{}}, {}}};
    UnionFind linked(formula.variables());
    std::vector<uint8_t> counted = formula.barred;
    for (const Clause& clause : formula.clauses)
        for (Literal literal : clause) {
            counted[variable_of(literal)] = true;
            linked.unite(variable_of(clause[0]), variable_of(literal));
        }
    std::vector<Formula> components;
    std::vector<uint32_t> component_of(formula.variables()), renamed(formula.variables());
    for (Variable v = 0; v < formula.variables(); ++v) {
        if (!counted[v]) continue;
        if (linked.find(v) == v) components.emplace_back();
        component_of[v] =
            linked.find(v) == v ? uint32_t(components.size() - 1) : component_of[linked.find(v)];
        renamed[v] = components[component_of[v]].variables();
        components[component_of[v]].barred.push_back(formula.barred[v]);
        components[component_of[v]].origins.push_back(v);
    }
    for (Clause& clause : formula.clauses) {
        Formula& component = components[component_of[variable_of(clause[0])]];
        for (Literal& literal : clause) literal = rename(literal, renamed);
        component.clauses.push_back(std::move(clause));
    }
    std::ranges::stable_sort(components, {}, &Formula::variables);
    return components;
}

}  // namespace search
