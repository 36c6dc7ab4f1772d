#include "shapes/weights.hpp"

#include <algorithm>

namespace search {
namespace {

using Total = std::optional<Integer>;

class Totals {
public:
    Totals(const Trace& trace, std::span<const Variable> true_variables)
        : trace_(trace), must_be_true_(trace.variables()), of_nodes_(trace.size()) {
        for (Variable v : true_variables) must_be_true_[v] = true;
        for (NodeId id = 0; id < trace.size(); ++id)
            for (Side side : {ZERO, ONE, STAR}) {
                if (side == STAR && must_be_true_[trace[id].variable]) continue;
                const Total own = of(trace[id].branches[side]);
                if (own)
                    of_nodes_[id] = of_nodes_[id].value_or(0) + (side == STAR ? 0 - *own : *own);
            }
    }

    const Total& of(NodeId node) const { return of_nodes_[node]; }
    Total of(Trace::Branch branch) const {
        auto is_excluded = [&](Literal l) { return must_be_true_[variable_of(l)] && (l & 1); };
        if (branch.empty() || std::ranges::any_of(trace_.fixed(branch), is_excluded)) return {};
        Integer product = 1;
        for (NodeId factor : trace_.factors(branch)) {
            if (!of_nodes_[factor]) return {};
            product = product * *of_nodes_[factor];
        }
        return product;
    }

private:
    const Trace& trace_;
    std::vector<uint8_t> must_be_true_;
    std::vector<Total> of_nodes_;
};

}  // namespace

std::vector<std::array<Integer, 3>> tally_sides(const Trace& trace) {
    const Totals totals(trace, {});
    std::vector<std::array<Integer, 3>> tallies(trace.variables());
    std::vector<Integer> weights(trace.size());
    auto descend = [&](Trace::Branch branch, const Integer& weight, Variable starred) {
        if (branch.empty() || weight == 0) return;
        const Integer total = pass_down(
            weight, trace.factors(branch), [&](NodeId f) { return *totals.of(f); }, weights);
        for (Literal literal : trace.fixed(branch)) {
            const Variable v = variable_of(literal);
            Integer& tally = tallies[v][v == starred ? STAR : literal == positive(v) ? ONE : ZERO];
            tally = tally + total;
        }
    };
    descend(trace.root, 1, NONE);
    for (NodeId id = NodeId(trace.size()); id--;) {
        for (Side side : {ZERO, ONE}) descend(trace[id].branches[side], weights[id], NONE);
        descend(trace[id].branches[STAR], 0 - weights[id], trace[id].variable);
    }
    return tallies;
}

std::optional<Integer> total_where_true(const Trace& trace, std::span<const Variable> variables) {
    return Totals(trace, variables).of(trace.root);
}

}  // namespace search
