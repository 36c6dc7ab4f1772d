#include "shapes/weights.hpp"

#include <algorithm>
#include <queue>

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
                assert(!trace.is_renaming(id) || true_variables.empty());
                if (side == STAR && !trace.is_renaming(id) && must_be_true_[trace[id].variable])
                    continue;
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

using Sides = std::array<Integer, 3>;

// A renamed node's variables are not its target's, so its weight cannot pass down. Instead the
// target is tallied by itself, once, and those tallies are renamed.
class Tallier {
public:
    explicit Tallier(const Trace& trace) : trace_(trace), totals_(trace, {}) {}

    std::vector<Sides> of(Trace::Branch top) {
        std::vector<Sides> tallies(trace_.variables());
        std::unordered_map<NodeId, Integer> weights;
        std::priority_queue<NodeId> pending;  // a node comes after its factors in the trace
        auto descend = [&](Trace::Branch branch, const Integer& weight, Variable starred) {
            if (branch.empty() || weight == 0) return;
            for (NodeId factor : trace_.factors(branch))
                if (weights.try_emplace(factor).second) pending.push(factor);
            auto total_of = [&](NodeId factor) -> const Integer& { return *totals_.of(factor); };
            const Integer total = pass_down(weight, trace_.factors(branch), total_of, weights);
            for (Literal literal : trace_.fixed(branch)) {
                Integer& tally = tallies[variable_of(literal)]
                                        [variable_of(literal) == starred ? STAR : side_of(literal)];
                tally += total;
            }
        };
        descend(top, 1, NONE);
        while (!pending.empty()) {
            const NodeId id = pending.top();
            pending.pop();
            const Integer weight = std::move(weights.extract(id).mapped());
            if (trace_.is_renaming(id)) {
                add_renamed(id, weight, tallies);
                continue;
            }
            for (Side side : {ZERO, ONE}) descend(trace_[id].branches[side], weight, NONE);
            descend(trace_[id].branches[STAR], 0 - weight, trace_[id].variable);
        }
        return tallies;
    }

private:
    static Side side_of(Literal literal) { return literal & 1 ? ZERO : ONE; }

    void add_renamed(NodeId id, const Integer& weight, std::vector<Sides>& tallies) {
        const auto [own, theirs, target] = trace_.renaming(id);
        if (!of_targets_.contains(target)) {
            // The renaming's own branch has the target as its one factor.
            Trace::Branch alone = trace_[id].branches[ZERO];
            alone.start += std::exchange(alone.fixed, 0);
            of_targets_[target] = of(alone);
        }
        const std::vector<Sides>& known = of_targets_[target];
        std::vector<uint8_t> done(trace_.variables());
        for (size_t at = 0; at < own.size(); ++at) {
            if (std::exchange(done[variable_of(own[at])], true)) continue;
            for (Literal flip : {0, 1}) {
                Integer& tally = tallies[variable_of(own[at])][side_of(own[at] ^ flip)];
                tally += weight * known[variable_of(theirs[at])][side_of(theirs[at] ^ flip)];
            }
        }
    }

    const Trace& trace_;
    const Totals totals_;
    std::unordered_map<NodeId, std::vector<Sides>> of_targets_;
};

}  // namespace

std::vector<Sides> tally_sides(const Trace& trace) { return Tallier(trace).of(trace.root); }

std::optional<Integer> total_where_true(const Trace& trace, std::span<const Variable> variables) {
    return Totals(trace, variables).of(trace.root);
}

}  // namespace search
