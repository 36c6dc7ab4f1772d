// Marginals from a trace that kept every solution or every box: one pass up it, and one pass down
// (Darwiche, "A differential approach to inference in Bayesian networks", 2003).
//
// A solution counts 1, and a box -1 to the number of its stars.
#pragma once

#include <array>
#include <optional>

#include "core/integer.hpp"
#include "trace/trace.hpp"

namespace search {

// Gives each factor the weight times the values of the others. Returns the weight times them all.
template <class ValueOf, class Weights>
Integer pass_down(const Integer& weight, std::span<const NodeId> factors, ValueOf value_of,
                  Weights& weights) {
    std::vector<Integer> before{weight};
    for (NodeId factor : factors) before.push_back(before.back() * value_of(factor));
    Integer after = 1;
    for (size_t at = factors.size(); at--;) {
        weights[factors[at]] += before[at] * after;
        if (at) after = after * value_of(factors[at]);
    }
    return before.back();
}

// For each variable, the sum over the solutions or boxes in which it is 0, is 1, and is a star.
// Only a trace of solutions may have renamings.
std::vector<std::array<Integer, 3>> tally_sides(const Trace& trace);

// The sum over those in which all these variables are 1; nothing if there are none.
std::optional<Integer> total_where_true(const Trace& trace, std::span<const Variable> variables);

}  // namespace search
