// Unit propagation, and the removal of tautologies and repeated literals.
//
// The solutions stay the same. Afterwards no clause forces a variable by itself, so no message of
// surveys.hpp is ever zero.
#pragma once

#include <cstdlib>
#include <optional>
#include <span>
#include <vector>

#include "core/rows.hpp"

namespace approx {

using graphs::Rows;

// Here a literal is 2 * variable + the value that makes it true, so `^ 1` negates it.
struct Simplified {
    Rows clauses;                // each has at least two literals
    std::vector<int8_t> forced;  // each variable's value, or -1
};

inline Rows without_repeats(int32_t variables, std::span<const int64_t> starts,
                            std::span<const int32_t> dimacs) {
    Rows clauses;
    clauses.items.reserve(dimacs.size());
    clauses.starts.reserve(starts.size());
    std::vector<bool> seen(2 * size_t(variables));
    for (size_t c = 0; c + 1 < starts.size(); ++c) {
        bool tautology = false;
        for (int32_t written : dimacs.subspan(starts[c], starts[c + 1] - starts[c])) {
            const int32_t literal = 2 * (std::abs(written) - 1) + (written > 0);
            tautology |= seen[literal ^ 1];
            if (!seen[literal]) clauses.items.push_back(literal);
            seen[literal] = true;
        }
        for (size_t e = clauses.starts.back(); e < clauses.items.size(); ++e)
            seen[clauses.items[e]] = false;
        if (tautology) clauses.items.resize(clauses.starts.back());
        else clauses.end_row();
    }
    return clauses;
}

// Nothing, if the units contradict each other.
inline std::optional<Simplified> propagate_units(int32_t variables, Rows clauses) {
    Simplified result{{}, std::vector<int8_t>(variables, -1)};
    std::vector<int32_t> open(clauses.size()), pending;
    for (int32_t c = 0; c < clauses.size(); ++c)
        if ((open[c] = int32_t(clauses[c].size())) <= 1) pending.push_back(c);
    if (pending.empty()) return Simplified{std::move(clauses), std::move(result.forced)};

    const Rows occurrences = clauses.transposed(2 * variables);
    std::vector<bool> satisfied(clauses.size());
    while (!pending.empty()) {
        const int32_t unit = pending.back();
        pending.pop_back();
        if (satisfied[unit]) continue;
        if (open[unit] == 0) return std::nullopt;
        for (int32_t literal : clauses[unit]) {
            if (result.forced[literal / 2] >= 0) continue;
            result.forced[literal / 2] = literal & 1;
            for (int32_t c : occurrences[literal]) satisfied[c] = true;
            for (int32_t c : occurrences[literal ^ 1])
                if (--open[c] <= 1) pending.push_back(c);
        }
    }
    for (int32_t c = 0; c < clauses.size(); ++c) {
        if (satisfied[c]) continue;
        for (int32_t literal : clauses[c])
            if (result.forced[literal / 2] < 0) result.clauses.items.push_back(literal);
        result.clauses.end_row();
    }
    return result;
}

}  // namespace approx
