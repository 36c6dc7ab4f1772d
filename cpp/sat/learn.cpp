// Clause learning for the solver: first-UIP analysis, minimising, and forgetting.
//
// Marks are kept per literal, not per variable, because a starred variable has two false literals.
#include <algorithm>
#include <bitset>
#include <utility>

#include "sat/solver.hpp"

namespace search {

// The false literals that forced this variable.
std::span<const Literal> Solver::antecedents(Variable variable) {
    Reference reason = reasons_[variable];
    if (reason < BINARY) return literals(reason).subspan(1);
    binary_antecedent_ = reason - BINARY;
    return {&binary_antecedent_, 1};
}

bool Solver::redundant(Literal literal, unsigned depth) {
    Variable variable = variable_of(literal);
    if (!levels_[variable] || (depth && marks_[literal] == SEEN)) return true;
    if (reasons_[variable] == NONE || marks_[literal] == NEEDED || depth > 64) return false;
    if (level_stamps_[levels_[variable]] != conflicts_) return false;
    meter_[Work::learning] += 2;
    bool implied = std::ranges::all_of(antecedents(variable),
                                       [&](Literal cause) { return redundant(cause, depth + 1); });
    if (depth) {
        marks_[literal] = implied ? SEEN : NEEDED;
        marked_.push_back(literal);
    }
    return implied;
}

// The LBD is counted anew, with the levels taken modulo 256.
void Solver::note_use(Reference clause) {
    arena_[clause + USED] = 1;
    uint32_t& lbd = arena_[clause + LBD];
    if (lbd <= 2) return;
    std::bitset<256> levels;
    for (Literal each : literals(clause))
        if (const uint32_t at = levels_[variable_of(each)]) levels.set(at % levels.size());
    lbd = std::clamp(uint32_t(levels.count()), 1u, lbd);
}

// Fills learned_, its two latest literals first. False if the conflict owes nothing to this level.
bool Solver::analyze() {
    ++conflicts_;
    learned_.clear();
    size_t open = 0, position = trail_.size();
    for (std::span<const Literal> causes = conflict_;;) {
        meter_[Work::learning] += causes.size();
        for (Literal literal : causes) {
            assert(value(literal) < 0);
            Variable variable = variable_of(literal);
            if (marks_[literal] || !levels_[variable]) continue;
            marks_[literal] = SEEN;
            marked_.push_back(literal);
            heap_.bump(variable);
            if (levels_[variable] == level()) ++open;
            else learned_.push_back(literal);
        }
        if (!open) break;
        do --position;
        while (!marks_[trail_[position]]);
        Variable pivot = variable_of(trail_[position]);
        if (--open && reasons_[pivot] != NONE) {
            if (reasons_[pivot] < BINARY) note_use(reasons_[pivot]);
            marks_[trail_[position]] = UNSEEN;
            causes = antecedents(pivot);
        } else {
            learned_.push_back(trail_[position]);
            causes = {};
        }
    }
    heap_.decay();

    auto level_of = [&](Literal literal) { return levels_[variable_of(literal)]; };
    level_stamps_.resize(std::max<size_t>(level_stamps_.size(), level() + 1));
    lbd_ = 0;
    for (Literal literal : learned_)
        lbd_ += std::exchange(level_stamps_[level_of(literal)], conflicts_) != conflicts_;
    std::erase_if(learned_,
                  [&](Literal each) { return level_of(each) < level() && redundant(each, 0); });
    for (Literal literal : marked_) {
        marks_[literal] = UNSEEN;
        // As in Glucose, what a tighter learned clause forced on this level counts twice.
        const Reference reason = reasons_[variable_of(literal)];
        if (level_of(literal) == level() && reason < BINARY && arena_[reason + LBD] &&
            arena_[reason + LBD] < lbd_)
            heap_.bump(variable_of(literal));
    }
    marked_.clear();
    for (size_t first = 0; first < 2 && first < learned_.size(); ++first)
        std::swap(learned_[first], *std::ranges::max_element(learned_.begin() + first,
                                                             learned_.end(), {}, level_of));
    recent_lbd_ += (lbd_ - recent_lbd_) / 32;
    average_lbd_ += (lbd_ - average_lbd_) / double(std::min<uint64_t>(conflicts_, 8192));
    return !learned_.empty() && level_of(learned_[0]) == level();
}

// Above the floor each level has one decision, so the learned clause asserts its first literal.
void Solver::learn_and_jump(uint32_t floor) {
    analyze();
    bool unit = learned_.size() == 1;
    backtrack(std::max(floor, unit ? 0 : levels_[variable_of(learned_[1])]));
    if (conflicts_ >= next_reduction_) reduce();
    assign(learned_[0], attach(learned_, lbd_));
    if (unit) levels_[variable_of(learned_[0])] = 0;
}

// The caller's own level failed, and will be retracted.
void Solver::learn_from_failure() {
    if (!learning_ || !level() || !analyze()) return;
    if (conflicts_ >= next_reduction_) reduce();
    attach(learned_, lbd_);
}

// Forgets the worse two thirds of the learned clauses, the tight and the lately useful aside.
void Solver::reduce() {
    next_reduction_ = conflicts_ + 2000 + 50 * ++reductions_;
    meter_[Work::learning] += (arena_.size() + watches_.size()) / 4;
    auto is_reason = [&](Reference clause) {
        Literal first = literals(clause)[0];
        return value(first) > 0 && reasons_[variable_of(first)] == clause;
    };
    std::vector<Reference> candidates;
    for (Reference clause = 0; clause < arena_.size(); clause = after(clause)) {
        bool used = std::exchange(arena_[clause + USED], 0);
        if (arena_[clause + LBD] > (used ? 6 : 2) && !is_reason(clause))
            candidates.push_back(clause);
    }
    std::ranges::stable_sort(candidates, std::greater{}, [&](Reference clause) {
        return std::pair(arena_[clause + LBD], arena_[clause + SIZE]);
    });
    candidates.resize(candidates.size() * 2 / 3);
    for (Reference clause : candidates) arena_[clause + LBD] = NONE;

    for (std::vector<Watch>& watches : watches_) watches.clear();
    Reference end = 0;
    for (Reference clause = 0, next; clause < arena_.size(); clause = next) {
        next = after(clause);
        if (arena_[clause + LBD] == NONE) continue;
        Literal first = literals(clause)[0], second = literals(clause)[1];
        if (is_reason(clause)) reasons_[variable_of(first)] = end;
        if (end != clause)
            std::copy(arena_.begin() + clause, arena_.begin() + next, arena_.begin() + end);
        watches_[first].push_back({second, end});
        watches_[second].push_back({first, end});
        end += next - clause;
    }
    arena_.resize(end);
}

}  // namespace search
