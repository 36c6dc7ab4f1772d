// Sets a literal that is pure once the barred variables are known.
//
// Let the clauses of (not x) be (not x or C1) ... (not x or Ck), where the Ci hold barred variables
// only. Those keep their values throughout a cluster. So in each cluster either some Ci fails and x
// is 0, or none does and x is pure, and every box slides to x = 1. The clauses
// (x or not C1 or ... or not Ck) say so, and keep clusters, Z(-1) and holes.
//
// Then x is defined, and barred in its turn. In this way the free inputs of a circuit become gates,
// which need no * branch and let elimination go on.
#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "preprocess/pass.hpp"

namespace search {
namespace {

constexpr size_t MOST_NEW_CLAUSES = 32;

// The clauses of `literal` less that literal, if all the rest is barred.
std::optional<std::vector<Clause>> barred_rests(Database& database, Literal literal, Meter& meter) {
    auto is_other_unbarred = [&](Literal each) {
        ++meter[Work::simplifying];
        return each != literal && !database.barred(variable_of(each));
    };
    for (ClauseId id : database.clauses_of(literal))
        if (std::ranges::any_of(database[id], is_other_unbarred)) return std::nullopt;
    std::vector<Clause> rests;
    for (ClauseId id : database.clauses_of(literal))
        std::erase(rests.emplace_back(database[id]), literal);
    std::ranges::stable_sort(rests, {}, &Clause::size);
    return rests;
}

// (`literal` or not C1 or ... or not Ck), multiplied out, unless that takes too many clauses.
std::optional<std::vector<Clause>> definition(Literal literal, const std::vector<Clause>& rests,
                                              Meter& meter) {
    std::vector<Clause> clauses{{literal}};
    for (const Clause& rest : rests) {
        std::vector<Clause> longer;
        for (Clause& clause : clauses) {
            auto has = [&](Literal each) { return std::ranges::binary_search(clause, each); };
            meter[Work::simplifying] += 10 * rest.size();
            if (std::ranges::any_of(rest, has, negate)) {
                longer.push_back(std::move(clause));
                continue;
            }
            for (Literal each : rest) {
                if (has(each)) continue;
                Clause& extended = longer.emplace_back(clause);
                extended.insert(std::ranges::lower_bound(extended, negate(each)), negate(each));
                meter[Work::simplifying] += extended.size();
                if (longer.size() > MOST_NEW_CLAUSES) return std::nullopt;
            }
        }
        clauses = std::move(longer);
    }
    return clauses;
}

bool set_conditionally_pure(Database& database, uint64_t budget, Meter& meter) {
    const uint64_t limit = meter[Work::simplifying] + budget;
    std::vector<Variable> queue(database.variables());
    std::iota(queue.begin(), queue.end(), 0);
    std::vector<uint8_t> queued(database.variables(), true);
    for (size_t next = 0; next < queue.size() && !database.refuted(); ++next) {
        const Variable x = queue[next];
        queued[x] = false;
        if (database.barred(x) || database.kept[x] || !database.occurs(x)) continue;
        if (meter[Work::simplifying] > limit) return false;
        meter.tick();

        Literal chosen = NONE;
        std::vector<Clause> conditions, added;
        for (Literal literal : {positive(x), negate(positive(x))}) {
            auto rests = barred_rests(database, negate(literal), meter);
            auto clauses = rests ? definition(literal, *rests, meter) : std::nullopt;
            if (!clauses || (chosen != NONE && clauses->size() >= added.size())) continue;
            chosen = literal;
            conditions = std::move(*rests);
            added = std::move(*clauses);
        }
        if (chosen == NONE) continue;

        for (ClauseId id : database.clauses_of(chosen))
            for (Literal each : database[id]) {
                ++meter[Work::simplifying];
                if (!std::exchange(queued[variable_of(each)], true))
                    queue.push_back(variable_of(each));
            }
        database.way_back.prefer(chosen, conditions);
        database.bar(x);
        database.defined[x] = true;
        for (Clause& clause : added) database.add(std::move(clause));
        database.propagate();
    }
    return true;
}

const Registered registered("set_conditionally_pure", set_conditionally_pure);

}  // namespace
}  // namespace search
