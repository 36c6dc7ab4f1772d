#include "count/branch.hpp"

#include <algorithm>
#include <cmath>

namespace search {

Brancher::Brancher(const Formula& formula, const std::vector<uint32_t>& ranks,
                   const Strategy& strategy, const Incidence& incidence, const Solver& solver,
                   Splitter& splitter, Meter& meter)
    : ranks_(ranks),
      strategy_(strategy),
      incidence_(incidence),
      solver_(solver),
      splitter_(splitter),
      work_(meter[Work::branching]),
      ternary_(incidence.words()),
      weights_(2 * formula.variables()),
      next_weights_(2 * formula.variables()) {
    for (Item item = incidence.first_clause(); item < incidence.end(); ++item)
        if (incidence.clause(item).size() == 3) ternary_[item / 64] |= bit_of(item);
}

// Counts the literal's clauses, the short ones for more.
float Brancher::weigh(Literal literal) const {
    work_ += 3 + incidence_.row(literal).size();
    int binary = 0, ternary = 0, longer = 0;
    for (Word word : incidence_.row(literal)) {
        uint64_t bits = word.bits & splitter_.alive(word.index);
        if (word.index < incidence_.variable_words()) {
            binary += std::popcount(bits);
            continue;
        }
        uint64_t was_ternary = ternary_[word.index], shortened = splitter_.shortened(word.index);
        binary += std::popcount(bits & was_ternary & shortened);
        ternary += std::popcount(bits & (was_ternary ^ shortened));
        longer += std::popcount(bits & ~(was_ternary | shortened));
    }
    return 0.1f + float(binary) + 0.3f * float(ternary) + 0.15f * float(longer);
}

// A clause counts for more when satisfying it by its other literals would tighten the formula too.
void Brancher::reweigh(Component component) {
    float total = 0;
    for (Variable v : candidates_) total += weights_[positive(v)] + weights_[negate(positive(v))];
    float scale = 2 * float(candidates_.size()) / total;
    for (Variable v : candidates_) {
        weights_[positive(v)] *= scale;
        weights_[negate(positive(v))] *= scale;
    }
    for (Variable v : candidates_)
        for (Literal literal : {positive(v), negate(positive(v))}) {
            float sum = 0.1f;
            splitter_.for_each_partner(literal,
                                       [&](Literal other) { sum += weights_[negate(other)]; });
            next_weights_[literal] = sum;
        }
    splitter_.for_each_long_clause(component, [&](const Clause& clause) {
        work_ += 4 * clause.size();
        float product = 1 / (0.3f * 0.3f);
        for (Literal literal : clause)
            if (!solver_.value(literal))
                product *= std::min(0.3f * weights_[negate(literal)], 1.5f);
        for (Literal literal : clause)
            if (!solver_.value(literal))
                next_weights_[literal] += product / weights_[negate(literal)];
    });
    std::swap(weights_, next_weights_);
}

Variable Brancher::choose(Component component) {
    candidates_.clear();
    for (const Splitter::Slice& slice : splitter_.slices(component)) {
        if (!splitter_.holds_variables(slice)) break;
        for (uint64_t bits = slice.bits; bits; bits &= bits - 1) {
            Variable v = 64 * slice.index + std::countr_zero(bits);
            if (!candidates_.empty() && ranks_[v] != ranks_[candidates_[0]]) break;
            candidates_.push_back(v);
        }
    }
    assert(!candidates_.empty());
    Variable best = candidates_[0];
    if (candidates_.size() == 1) return best;

    splitter_.enter(component);
    for (Variable v : candidates_)
        for (Literal literal : {positive(v), negate(positive(v))})
            weights_[literal] = weigh(literal);
    if (strategy_.oracle == Oracle::lookahead && candidates_.size() == component.variables)
        for (int round = 0; round < 2; ++round) reweigh(component);
    splitter_.leave(component);

    double best_score = 0;
    for (Variable v : candidates_) {
        float up = weights_[positive(v)], down = weights_[negate(positive(v))];
        double score = std::sqrt(up * down) + 0.1 * (up + down) + solver_.activity(v);
        if (score <= best_score) continue;
        best_score = score;
        best = v;
    }
    return best;
}

}  // namespace search
