// The resolvents on x say exactly that some value of x satisfies its clauses, so they can take
// their place (Een and Biere, 2005). With a gate for x, those of two clauses outside it are
// implied.
//
// A clause is *blocked* on x if all its resolvents on x are tautologies. Whatever falsifies it
// alone can be mended by flipping x, so it can go if x is hidden (Lagniez, Marquis and Biere,
// 2024). That leaves each gate with only the direction in which it is used.
#include "project/forget.hpp"

#include <algorithm>
#include <utility>

#include "preprocess/gate.hpp"
#include "preprocess/pass.hpp"

namespace search {
namespace {

constexpr size_t MOST_CLAUSES = 2000, LONGEST_RESOLVENT = 40;

class Forgetter {
public:
    Forgetter(Database& database, std::span<const uint8_t> hidden, size_t growth, uint64_t budget,
              Meter& meter)
        : database_(database),
          hidden_(hidden),
          growth_(growth),
          meter_(meter),
          work_(meter[Work::simplifying]),
          limit_(work_ + budget),
          gates_(database.variables()),
          marks_(2 * database.variables()) {}

    // Gates make elimination cheaper, so blocked clauses go only after it.
    void run() {
        until_stable(&Forgetter::eliminate);
        until_stable(&Forgetter::drop_blocked);
    }

private:
    void until_stable(void (Forgetter::*attempt)(Variable)) {
        for (Variable v = 0; v < database_.variables(); ++v)
            if (database_.occurs(v)) touched_.push_back(v);
        while (!touched_.empty()) {
            std::vector<std::pair<uint64_t, Variable>> round;
            for (Variable v : std::exchange(touched_, {}))
                if (hidden_[v]) round.emplace_back(pairs_on(v), v);
            std::ranges::sort(round);
            round.erase(std::unique(round.begin(), round.end()), round.end());
            for (const auto& [pairs, v] : round) {
                if (work_ > limit_ || database_.refuted()) return;
                meter_.tick();
                if (database_.occurs(v)) (this->*attempt)(v);
            }
        }
    }

    uint64_t pairs_on(Variable v) const {
        return uint64_t(database_.count(positive(v))) * database_.count(negate(positive(v)));
    }

    void remove(ClauseId id) {
        for (Literal each : database_[id]) touched_.push_back(variable_of(each));
        work_ += 10 * database_[id].size();
        database_.remove(id);
    }

    void drop_blocked(Variable x) {
        for (Literal literal : {positive(x), negate(positive(x))})
            for (ClauseId id : database_.clauses_of(literal))
                if (is_blocked(database_[id], literal)) remove(id);
    }

    bool is_blocked(const Clause& clause, Literal pivot) {
        for (Literal each : clause) marks_[negate(each)] = each != pivot;
        const bool blocked =
            std::ranges::all_of(database_.clauses_of(negate(pivot)), [&](ClauseId other) {
                work_ += 4 + database_[other].size();
                return std::ranges::any_of(database_[other], [&](Literal l) { return marks_[l]; });
            });
        for (Literal each : clause) marks_[negate(each)] = false;
        return blocked;
    }

    void eliminate(Variable x) {
        const Literal up = positive(x), down = negate(up);
        resolvents_.clear();
        if (pairs_on(x)) {
            if (database_.count(up) + database_.count(down) > MOST_CLAUSES) return;
            rests_.clear();
            for (Literal literal : {up, down})
                for (ClauseId id : database_.clauses_of(literal)) {
                    std::erase(rests_.emplace_back(database_[id]), literal);
                    work_ += 10 + rests_.back().size();
                }
            if (!gates_.find(rests_, in_gate_, work_)) in_gate_.assign(rests_.size(), true);
            if (!resolve(database_.count(up))) return;
        }
        for (Literal literal : {up, down})
            for (ClauseId id : database_.clauses_of(literal)) remove(id);
        const ClauseId first_new = database_.end();
        for (Clause& resolvent : resolvents_) database_.add(std::move(resolvent));
        database_.propagate();
        subsume_from(database_, first_new, limit_ - std::min(limit_, work_), meter_);
    }

    // False if the formula would grow too much.
    bool resolve(size_t positives) {
        for (size_t up = 0; up < positives; ++up)
            for (size_t down = positives; down < rests_.size(); ++down) {
                if (!in_gate_[up] && !in_gate_[down]) continue;
                resolvent_.clear();
                std::ranges::set_union(rests_[up], rests_[down], std::back_inserter(resolvent_));
                work_ += 2 * resolvent_.size();
                if (std::ranges::adjacent_find(resolvent_, {}, variable_of) != resolvent_.end())
                    continue;
                const size_t longest =
                    std::max({LONGEST_RESOLVENT, rests_[up].size() + 1, rests_[down].size() + 1});
                if (resolvents_.size() == rests_.size() + growth_ || resolvent_.size() > longest)
                    return false;
                resolvents_.push_back(resolvent_);
            }
        return true;
    }

    Database& database_;
    std::span<const uint8_t> hidden_;
    size_t growth_;
    Meter& meter_;
    uint64_t& work_;
    uint64_t limit_;
    GateFinder gates_;
    std::vector<uint8_t> marks_, in_gate_;
    std::vector<Variable> touched_;
    std::vector<Clause> rests_, resolvents_;  // x's clauses less x, the positive ones first
    Clause resolvent_;
};

}  // namespace

void forget(Database& database, std::span<const uint8_t> hidden, size_t growth, uint64_t budget,
            Meter& meter) {
    Forgetter(database, hidden, growth, budget, meter).run();
    // Spares the probe its questions on which variables can flip.
    std::ranges::fill(database.defined, true);
}

}  // namespace search
