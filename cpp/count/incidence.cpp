#include "count/incidence.hpp"

#include <algorithm>

namespace search {

Incidence::Incidence(const Formula& formula)
    : first_clause_((formula.variables() + 63) / 64 * 64),
      partners_(2 * formula.variables()),
      starts_{0} {
    for (const Clause& clause : formula.clauses)
        if (clause.size() > 2) clauses_.push_back(&clause);
    // Clauses that go at about the same time should share a word.
    std::ranges::stable_sort(clauses_, {}, [](const Clause* clause) { return clause->front(); });

    std::vector<std::vector<Item>> rows(2 * end());
    for (const Clause& clause : formula.clauses)
        for (size_t i = 0; i < 2 && clause.size() == 2; ++i) {
            partners_[clause[i]].push_back(clause[1 - i]);
            rows[clause[i]].push_back(variable_of(clause[1 - i]));
        }
    for (Item item = first_clause_; item < end(); ++item)
        for (Literal literal : clause(item)) {
            rows[literal].push_back(item);
            rows[2 * item].push_back(variable_of(literal));
        }
    for (std::vector<Item>& row : rows) {
        std::ranges::sort(row);
        for (Item item : row) {
            if (words_.size() == starts_.back() || words_.back().index != item / 64)
                words_.push_back({0, item / 64});
            words_.back().bits |= bit_of(item);
        }
        starts_.push_back(words_.size());
    }
}

}  // namespace search
