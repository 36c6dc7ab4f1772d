// Do two functions have solutions within a given Hamming distance of each other?
#pragma once

#include "diagrams/memo.hpp"

namespace diagrams {

class Nearness {
public:
    // A flip of variable v costs `costs[v]`, which is at least 1.
    Nearness(const Bdd& bdd, std::span<const uint8_t> costs, size_t memory, Meter& meter);

    bool within(Edge f, Edge g, int budget);
    // True if it is quick to see that they are not within the budget.
    bool is_plainly_apart(Edge f, Edge g, int budget) const;
    void note_apart(Edge f, Edge g, int budget);

    // Calls `visit(a, b, budget left)` for the values a in f and b in g of their first variable,
    // until it returns true.
    template <class Visit>
    bool any_of_cases(Edge f, Edge g, int budget, Visit visit) const {
        if (visit(false, false, budget) || visit(true, true, budget)) return true;
        const Level level = bdd_.nodes[f].level;
        // Where either side leaves the variable free, it can follow the other.
        if (level != bdd_.nodes[g].level || budget < costs_[level]) return false;
        const int left = budget - costs_[level];
        return visit(false, true, left) || visit(true, false, left);
    }

private:
    // Of 64 levels, those whose variable is false, and true, in every solution.
    using Forced = std::array<uint64_t, 2>;

    const Bdd& bdd_;
    Meter& meter_;
    std::vector<uint8_t> costs_;  // by level
    size_t words_;
    std::vector<Forced> forced_;  // `words_` for each node, for the lowest levels
    Memo memo_;
};

}  // namespace diagrams
