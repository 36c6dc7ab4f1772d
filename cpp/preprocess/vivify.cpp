// Shortens or removes a clause when propagation from its negated literals shows that the other
// clauses imply it. The boxes inside stay the very same, so clusters and Z(-1) do too. Fewer
// clauses mean a sparser graph, more pure literals and more cache hits.
#include <algorithm>
#include <numeric>
#include <utility>

#include "preprocess/database.hpp"

namespace search {
namespace {

class Vivifier {
public:
    explicit Vivifier(Database& database) : database_(database), false_(2 * database.variables()) {}

    void visit(ClauseId id) {
        const Clause clause = database_[id];
        if (std::ranges::adjacent_find(clause, {}, variable_of) != clause.end()) return;
        Clause kept;
        bool implied = false;
        for (Literal literal : clause) {
            if (false_[literal]) continue;
            kept.push_back(literal);
            if ((implied = false_[negate(literal)] || !falsify(literal, id))) break;
        }
        for (Literal literal : trail_) false_[literal] = false;
        trail_.clear();
        if (!implied && kept.size() == clause.size()) return;
        database_.remove(id);
        if (!implied || (kept.size() < clause.size() && kept.size() <= 2))
            database_.add(std::move(kept));
        database_.propagate();
    }

private:
    // False on a conflict.
    bool falsify(Literal literal, ClauseId ignored) {
        size_t next = trail_.size();
        for (false_[trail_.emplace_back(literal)] = true; next < trail_.size(); ++next) {
            for (ClauseId id : database_.clauses_of(trail_[next])) {
                if (id == ignored) continue;
                Literal open = NONE;
                bool forcing = std::ranges::all_of(database_[id], [&](Literal each) {
                    ++database_.work;
                    return false_[each] ||
                           (!false_[negate(each)] && std::exchange(open, each) == NONE);
                });
                if (!forcing) continue;
                if (open == NONE) return false;
                false_[trail_.emplace_back(negate(open))] = true;
            }
        }
        return true;
    }

    Database& database_;
    std::vector<uint8_t> false_;
    std::vector<Literal> trail_;
};

}  // namespace

void vivify(Database& database, uint64_t budget, Meter& meter) {
    const uint64_t limit = database.work + budget;
    std::vector<ClauseId> longest_first(database.end());
    std::iota(longest_first.begin(), longest_first.end(), 0);
    std::ranges::stable_sort(longest_first, std::greater{},
                             [&](ClauseId id) { return database[id].size(); });
    Vivifier vivifier(database);
    for (ClauseId id : longest_first) {
        if (database.work > limit || database.refuted()) break;
        meter.tick();
        if (!database[id].empty()) vivifier.visit(id);
    }
}

}  // namespace search
