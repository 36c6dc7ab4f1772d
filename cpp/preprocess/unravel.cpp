// Removes a variable, with its clauses, if each resolvent on it has both literals of two variables.
//
// Such a resolvent only says that those two cannot flip at once, which joins and parts no clusters.
// So this is elimination that keeps the clusters but not Z(-1), as peeling is on a graph. It takes
// a chain of not-all-equal constraints apart from its ends.
#include <algorithm>
#include <numeric>

#include "preprocess/pass.hpp"

namespace search {
namespace {

constexpr uint64_t MOST_PAIRS = 64;

bool can_go(Database& database, Variable x, Meter& meter) {
    const Literal up = positive(x), down = negate(up);
    if (database.barred(x) || uint64_t(database.count(up)) * database.count(down) > MOST_PAIRS)
        return false;
    for (ClauseId first : database.clauses_of(up))
        for (ClauseId second : database.clauses_of(down)) {
            meter[Work::simplifying] += 10 + 4 * database[first].size();
            auto clashes = [&](Literal each) {
                return variable_of(each) != x &&
                       !std::ranges::binary_search(database[first], negate(each)) &&
                       std::ranges::binary_search(database[second], negate(each));
            };
            if (first == second || std::ranges::count_if(database[first], clashes) < 2)
                return false;
        }
    return true;
}

bool unravel(Database& database, uint64_t budget, Meter& meter) {
    const uint64_t limit = meter[Work::simplifying] + budget;
    std::vector<Variable> waiting(database.variables());
    std::iota(waiting.begin(), waiting.end(), 0);
    while (!waiting.empty()) {
        if (meter[Work::simplifying] > limit) return false;
        const Variable x = waiting.back();
        waiting.pop_back();
        if (!can_go(database, x, meter)) continue;
        meter.tick();
        for (Literal literal : {positive(x), negate(positive(x))})
            for (ClauseId id : database.clauses_of(literal)) {
                for (Literal each : database[id]) waiting.push_back(variable_of(each));
                database.remove(id);
            }
    }
    return true;
}

const Registered registered("unravel", unravel);

}  // namespace
}  // namespace search
