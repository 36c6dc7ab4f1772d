// Eliminates a variable x by resolution, keeping the resolvents that are tautologies.
//
// A box over the other variables satisfies all resolvents exactly when it extends to a value of x.
// Its extensions are then one value, or both and *: a point or a segment, so forgetting x keeps
// clusters and Z(-1). That fails only where a bar or a clause (x or not x or C) forbids * between
// two allowed values, so such an x goes only if the other clauses define it. A resolvent
// (y or not y or C) stays, to record that y cannot flip without x; for equal variables it is the
// bar on the survivor.
//
// With a gate for x, the resolvents of two clauses outside the gate follow from the others.
#include <algorithm>
#include <numeric>
#include <utility>

#include "preprocess/gate.hpp"
#include "preprocess/pass.hpp"

namespace search {
namespace {

constexpr size_t MOST_CLAUSES = 2000, LONGEST_RESOLVENT = 24, MOST_NEW_EDGES = 4;

class Eliminator {
public:
    Eliminator(Database& database, Meter& meter)
        : database_(database),
          work_(meter[Work::simplifying]),
          gates_(database.variables()),
          marks_(database.variables()) {}

    // Appends the neighbours to `touched` if x goes.
    void attempt(Variable x, std::vector<Variable>& touched) {
        size_t clauses = database_.count(positive(x)) + database_.count(negate(positive(x)));
        if (!clauses || clauses > MOST_CLAUSES || database_.kept[x]) return;
        bool restrained = database_.barred(x) && !database_.defined[x];
        rests_.clear();
        size_t positives = 0;
        for (Literal literal : {positive(x), negate(positive(x))}) {
            positives = rests_.size();
            for (ClauseId id : database_.clauses_of(literal)) {
                Clause rest = database_[id];
                work_ += 10 + rest.size();
                auto is_x = [&](Literal each) { return variable_of(each) == x; };
                const bool has_both_literals = std::erase_if(rest, is_x) == 2;
                if (has_both_literals) restrained = true;
                else rests_.push_back(std::move(rest));
            }
        }
        bool has_gate = gates_.find(rests_, in_gate_, work_);
        if (restrained && !has_gate) return;
        if (!has_gate) in_gate_.assign(rests_.size(), true);
        if (!resolve(positives, clauses) || adds_too_many_edges(x)) return;

        for (Literal literal : {positive(x), negate(positive(x))})
            for (ClauseId id : database_.clauses_of(literal)) {
                for (Literal each : database_[id]) touched.push_back(variable_of(each));
                database_.remove(id);
            }
        database_.retire(x);
        for (size_t i = 0; i < rests_.size(); ++i)
            database_.way_back.require(i < positives ? positive(x) : negate(positive(x)),
                                       rests_[i]);
        for (Variable v : loosened_) database_.defined[v] = false;
        for (Clause& resolvent : resolvents_) database_.add(std::move(resolvent));
        database_.propagate();
    }

private:
    // False if the formula would grow.
    bool resolve(size_t positives, size_t most) {
        resolvents_.clear();
        loosened_.clear();
        size_t longest = LONGEST_RESOLVENT;
        for (const Clause& rest : rests_) longest = std::max(longest, rest.size() + 1);
        for (size_t up = 0; up < positives; ++up)
            for (size_t down = positives; down < rests_.size(); ++down) {
                if (!in_gate_[up] && !in_gate_[down]) continue;
                resolvent_.clear();
                std::ranges::set_union(rests_[up], rests_[down], std::back_inserter(resolvent_));
                work_ += resolvent_.size();
                if (database_.is_barred_tautology(resolvent_)) {
                    for (size_t i = 1; i < resolvent_.size(); ++i)
                        if (resolvent_[i] == negate(resolvent_[i - 1]))
                            loosened_.push_back(variable_of(resolvent_[i]));
                    continue;
                }
                // Conditions on flips slow the search more than x does.
                bool tautology =
                    std::ranges::adjacent_find(resolvent_, {}, variable_of) != resolvent_.end();
                if (tautology && !is_equivalence()) return false;
                resolvents_.push_back(resolvent_);
                if (resolvents_.size() > most || resolvent_.size() > longest) return false;
            }
        return true;
    }

    // New edges in the formula's graph can widen its tree decomposition, which costs more than x
    // does.
    bool adds_too_many_edges(Variable x) {
        if (is_equivalence()) return false;
        edges_.clear();
        for (const Clause& resolvent : resolvents_)
            for (Literal a : resolvent)
                for (Literal b : resolvent)
                    if (variable_of(a) < variable_of(b))
                        edges_.emplace_back(variable_of(a), variable_of(b));
        work_ += 5 * edges_.size();
        std::ranges::sort(edges_);
        unsigned added = 0;
        Variable marked = x;
        for (auto [a, b] : edges_) {
            if (a != marked) mark_neighbours(a);
            marked = a;
            added += marks_[b] != stamp_;
            marks_[b] = stamp_;
            if (added > MOST_NEW_EDGES) return true;
        }
        return false;
    }
    bool is_equivalence() const {
        size_t gate_literals = 0;
        for (size_t i = 0; i < rests_.size(); ++i) gate_literals += in_gate_[i] * rests_[i].size();
        return gate_literals == 2;
    }
    void mark_neighbours(Variable v) {
        ++stamp_;
        for (Literal literal : {positive(v), negate(positive(v))})
            for (ClauseId id : database_.clauses_of(literal)) {
                for (Literal each : database_[id]) marks_[variable_of(each)] = stamp_;
                work_ += database_[id].size();
            }
    }

    Database& database_;
    uint64_t& work_;
    GateFinder gates_;
    std::vector<Clause> rests_, resolvents_;  // x's clauses less x, the positive ones first
    std::vector<uint8_t> in_gate_;
    Clause resolvent_;
    // Their bars stand in for resolvents, so they are no longer defined.
    std::vector<Variable> loosened_;
    std::vector<std::pair<Variable, Variable>> edges_;
    std::vector<uint64_t> marks_;
    uint64_t stamp_ = 0;
};

bool eliminate(Database& database, uint64_t budget, Meter& meter) {
    const uint64_t limit = meter[Work::simplifying] + budget;
    Eliminator eliminator(database, meter);
    std::vector<Variable> touched(database.variables());
    std::iota(touched.begin(), touched.end(), 0);
    while (!touched.empty()) {
        std::vector<Variable> round = std::exchange(touched, {});
        std::ranges::sort(round, {}, [&](Variable v) {
            return std::pair(
                uint64_t(database.count(positive(v))) * database.count(negate(positive(v))), v);
        });
        round.erase(std::unique(round.begin(), round.end()), round.end());
        for (Variable v : round) {
            if (meter[Work::simplifying] > limit || database.refuted()) return true;
            meter.tick();
            ClauseId first_new = database.end();
            eliminator.attempt(v, touched);
            subsume_from(database, first_new, budget, meter);
        }
    }
    return true;
}

const Registered registered("eliminate", eliminate);

}  // namespace
}  // namespace search
