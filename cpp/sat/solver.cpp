#include "sat/solver.hpp"

#include <algorithm>
#include <new>

namespace search {

Solver::Solver(const Formula& formula, Meter& meter, bool learning)
    : meter_(meter),
      learning_(learning),
      watches_(2 * formula.variables()),
      partners_(2 * formula.variables()),
      values_(2 * formula.variables()),
      phases_(formula.variables()),
      levels_(formula.variables()),
      reasons_(formula.variables()),
      heap_(formula.variables()),
      decidable_(formula.variables()),
      marks_(2 * formula.variables()) {
    for (Variable v = 0; v < formula.variables(); ++v) phases_[v] = negate(positive(v));
    for (const Clause& clause : formula.clauses) {
        if (clause.empty()) refuted_ = true;
        else attach(clause, 0);
    }
    meter[Work::setup] += formula.variables() + formula.literals();
    refuted_ = refuted_ || !settle();
    units_.clear();
}

// Watches the first two literals. Returns the reason to give if the first is asserted.
Solver::Reference Solver::attach(std::span<const Literal> clause, uint32_t lbd) {
    if (clause.size() == 1) {
        units_.push_back(clause[0]);
        return NONE;
    }
    if (clause.size() == 2) {
        partners_[clause[0]].push_back(clause[1]);
        partners_[clause[1]].push_back(clause[0]);
        return BINARY + clause[1];
    }
    if (arena_.size() + clause.size() + LITERALS >= BINARY) throw std::bad_alloc();
    Reference reference = Reference(arena_.size());
    arena_.insert(arena_.end(), {uint32_t(clause.size()), lbd, 1, 2});
    arena_.insert(arena_.end(), clause.begin(), clause.end());
    watches_[clause[0]].push_back({clause[1], reference});
    watches_[clause[1]].push_back({clause[0], reference});
    return reference;
}

bool Solver::assume(Literal literal) {
    open_level();
    if (!value(literal)) assign(literal, NONE);
    return value(literal) > 0 && settle();
}

bool Solver::assume_star(Variable variable) {
    open_level();
    if (assigned(variable)) return false;
    assign(positive(variable), NONE);
    values_[positive(variable)] = -1;
    trail_.push_back(positive(variable));
    return settle();
}

void Solver::add(Clause clause) {
    assert(level() == 0);
    if (std::ranges::any_of(clause, [&](Literal each) { return value(each) > 0; })) return;
    std::erase_if(clause, [&](Literal each) { return value(each) < 0; });
    if (clause.empty()) refuted_ = true;
    else attach(clause, 0);
    refuted_ = refuted_ || !settle();
    units_.clear();
}

// Asserts the learned units and propagates; a conflict fails the caller's level.
bool Solver::settle() {
    for (Literal unit : units_) {
        if (value(unit) < 0) return false;
        if (value(unit)) continue;
        assign(unit, NONE);
        levels_[variable_of(unit)] = 0;
    }
    if (propagate()) return true;
    learn_from_failure();
    return false;
}

// Binary clauses go first: they are cheaper, and make shorter reasons.
bool Solver::propagate() {
    const uint64_t work_before = work_;
    const size_t first = propagated_;
    size_t ahead = first;
    bool consistent = true;
    while (consistent && propagated_ < trail_.size())
        consistent = ahead < trail_.size() ? propagate_binary(trail_[ahead++])
                                           : propagate_long(trail_[propagated_++]);
    meter_[Work::propagation] += work_ - work_before;
    meter_[Work::assignments] += ahead - first;
    return consistent;
}

inline bool Solver::propagate_binary(Literal falsified) {
    const int8_t* values = values_.data();
    work_ += 2 + partners_[falsified].size();
    for (Literal other : partners_[falsified]) {
        if (values[other] > 0) continue;
        if (values[other]) {
            conflict_.assign({falsified, other});
            return false;
        }
        assign(other, BINARY + falsified);
    }
    return true;
}

inline bool Solver::propagate_long(Literal falsified) {
    const int8_t* values = values_.data();
    std::vector<Watch>& watches = watches_[falsified];
    Watch *kept = watches.data(), *next = kept, *end = kept + watches.size();
    uint64_t work = watches.size();
    bool failed = false;
    while (next != end && !failed) {
        const Watch watch = *next++;
        *kept++ = watch;
        if (values[watch.blocker] > 0) continue;
        std::span<Literal> clause = literals(watch.clause);
        Literal other = clause[0] ^ clause[1] ^ falsified;
        kept[-1].blocker = other;
        if (values[other] > 0) continue;
        uint32_t k = arena_[watch.clause + RESUME];
        size_t left = clause.size() - 2;
        for (; left && values[clause[k]] < 0; --left) k = k + 1 < clause.size() ? k + 1 : 2;
        arena_[watch.clause + RESUME] = k;
        work += clause.size() - left;
        if (left && values[clause[k]] > 0) {
            kept[-1].blocker = clause[k];
            continue;
        }
        clause[0] = other;
        if (left) {
            clause[1] = clause[k];
            clause[k] = falsified;
            watches_[clause[1]].push_back(*--kept);
            continue;
        }
        clause[1] = falsified;
        failed = values[other] < 0;
        if (failed) conflict_.assign(clause.begin(), clause.end());
        else assign(other, watch.clause);
    }
    watches.erase(watches.begin() + (kept - watches.data()),
                  watches.begin() + (next - watches.data()));
    work_ += work;
    return !failed;
}

void Solver::backtrack(uint32_t to_level) {
    if (to_level >= level()) return;
    for (size_t start = level_starts_[to_level]; trail_.size() > start; trail_.pop_back()) {
        Literal literal = trail_.back();
        values_[literal] = values_[negate(literal)] = 0;
        if (decidable_[variable_of(literal)]) {
            set_phase(negate(literal));
            heap_.insert(variable_of(literal));
        }
    }
    level_starts_.resize(to_level);
    propagated_ = trail_.size();
}

Answer Solver::solve(std::span<const Variable> scope, uint64_t conflict_budget) {
    if (refuted_) return Answer::unsatisfiable;
    meter_.tick();
    uint32_t floor = level();
    // The saved phases nearly always work, and then the heap is never built.
    bool smooth = true;
    for (size_t i = 0; smooth && i < scope.size(); ++i) {
        if (assigned(scope[i])) continue;
        open_level();
        assign(phases_[scope[i]], NONE);
        smooth = propagate();
    }
    work_ += scope.size();
    meter_[Work::propagation] += scope.size();
    Answer answer = Answer::satisfiable;
    if (!smooth) answer = decide_by_activity(scope, floor, conflicts_ + conflict_budget);
    if (answer == Answer::satisfiable) {
        for (Variable v : scope) set_phase(positive(v) + (value(positive(v)) < 0));
        turn_ = drought_ = 0;
        turn_began_ = work_;
    }
    backtrack(floor);
    if (!floor) {
        refuted_ = answer == Answer::unsatisfiable || !settle();
        units_.clear();
    }
    return refuted_ ? Answer::unsatisfiable : answer;
}

}  // namespace search
