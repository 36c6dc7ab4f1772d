// The solver's decisions, restarts and phases.
//
// While no solution turns up, two modes take ever longer turns, as in CaDiCaL (Biere and Fleury,
// "Chasing Target Phases", POS 2020). The *focused* mode restarts often, which suits refutation.
// The *stable* mode seldom does, and steers to the longest assignment that had no conflict.
#include <algorithm>

#include "sat/solver.hpp"
#include "sat/walk.hpp"

namespace search {
namespace {

constexpr uint64_t FIRST_TURN = 500;  // conflicts
constexpr uint64_t FOCUSED_RESTART = 50, STABLE_RESTART = 500;
constexpr uint64_t SEARCH_PER_WALK = 5;

}  // namespace

// The CDCL loop proper, entered at a conflict.
Answer Solver::decide_by_activity(std::span<const Variable> scope, uint32_t floor,
                                  uint64_t last_conflict) {
    for (Variable v : scope) {
        decidable_[v] = true;
        if (!assigned(v)) heap_.insert(v);
    }
    Answer answer = Answer::unknown;
    uint64_t restarted = conflicts_;
    longest_ = 0;
    for (bool consistent = false;; consistent = propagate()) {
        if (!consistent) {
            ++meter_.progress.conflicts;
            meter_.tick();
            if (level() > floor) {
                if (is_stable()) keep_target(floor);
                learn_and_jump(floor);
                ++drought_;
                continue;
            }
            learn_from_failure();
            answer = Answer::unsatisfiable;
            break;
        }
        if (conflicts_ > last_conflict) break;
        const bool turn_is_over = drought_ >= FIRST_TURN * (1 + turn_ / 2);
        if (turn_is_over || wants_restart(conflicts_ - restarted)) {
            backtrack(floor);
            restarted = conflicts_;
            if (turn_is_over) begin_turn(scope);
        }
        Variable next = NONE;
        while (next == NONE && !heap_.empty())
            if (Variable v = heap_.pop(); !assigned(v)) next = v;
        if (next == NONE) {
            answer = Answer::satisfiable;
            break;
        }
        open_level();
        assign(is_stable() ? targets_[next] : phases_[next], NONE);
    }
    heap_.clear();
    for (Variable v : scope) decidable_[v] = false;
    return answer;
}

bool Solver::wants_restart(uint64_t conflicts_since) const {
    if (is_stable()) return conflicts_since >= STABLE_RESTART;
    return conflicts_since >= FOCUSED_RESTART && recent_lbd_ > 1.1 * average_lbd_;
}

void Solver::keep_target(uint32_t floor) {
    const size_t without_conflict = level_starts_.back();
    if (without_conflict <= longest_) return;
    longest_ = without_conflict;
    for (size_t at = level_starts_[floor]; at < longest_; ++at)
        targets_[variable_of(trail_[at])] = negate(trail_[at]);
}

// A stable turn starts from where a walk leads, and every other walk from a random point.
void Solver::begin_turn(std::span<const Variable> scope) {
    ++turn_;
    drought_ = longest_ = 0;
    if (!is_stable()) {
        turn_began_ = work_;
        return;
    }
    if (turn_ % 4 == 3)
        for (Variable v : scope) phases_[v] = positive(v) + (random_() >> 8 & 1);
    const uint64_t budget = (work_ - turn_began_) / SEARCH_PER_WALK;
    if (budget > arena_.size()) walk(open_clauses(scope), phases_, budget, random_, meter_);
    targets_ = phases_;
}

// What is left of the original and the binary clauses that lie within the scope.
graphs::Rows Solver::open_clauses(std::span<const Variable> scope) {
    graphs::Rows rows;
    auto add = [&](std::span<const Literal> clause) {
        auto is_out = [&](Literal each) {
            return value(each) > 0 || (!value(each) && !decidable_[variable_of(each)]);
        };
        if (std::ranges::any_of(clause, is_out)) return;
        const size_t start = rows.items.size();
        for (Literal each : clause)
            if (!value(each)) rows.items.push_back(int32_t(each));
        if (rows.items.size() > start) rows.end_row();
    };
    for (Reference clause = 0; clause < arena_.size(); clause = after(clause))
        if (!arena_[clause + LBD]) add(literals(clause));
    for (Variable v : scope)
        for (Literal literal : {positive(v), negate(positive(v))})
            for (Literal other : partners_[literal])
                if (literal < other) add(std::array{literal, other});
    meter_[Work::walking] += arena_.size() / 4 + rows.items.size();
    return rows;
}

}  // namespace search
