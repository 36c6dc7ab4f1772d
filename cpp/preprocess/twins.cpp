// Thins out twins: literals that stand in the same clauses, and whose negations do too.
//
// The other variables can only ask that some twin be true, that some be false, or both. The first
// two leave a contractible set. Both leave the cube of k twins less two opposite corners, which is
// connected from k = 3 on, and has Z(-1) = 1 + (-1)^k. So three or four twins can stand for all,
// where the search would take quadratic time over them.
#include <algorithm>
#include <tuple>

#include "preprocess/pass.hpp"

namespace search {
namespace {

constexpr size_t LEAST_SURPLUS = 5;

// One literal of each variable that may have enough twins; of two twins, the same one is chosen.
std::vector<Literal> candidates(Database& database) {
    std::vector<Literal> found;
    std::vector<ClauseId> tautologies;
    for (Variable v = 0; v < database.variables(); ++v) {
        const auto& up = database.clauses_of(positive(v));
        const auto& down = database.clauses_of(negate(positive(v)));
        if (database.barred(v) || up.empty() || down.empty()) continue;
        auto is_wide = [&](ClauseId id) { return database[id].size() >= LEAST_SURPLUS; };
        if (!std::ranges::all_of(up, is_wide) || !std::ranges::all_of(down, is_wide)) continue;
        tautologies.clear();
        std::ranges::set_intersection(up, down, std::back_inserter(tautologies));
        if (tautologies.empty()) found.push_back(positive(v) + (down[0] < up[0]));
    }
    return found;
}

bool thin_twins(Database& database, uint64_t, Meter& meter) {
    meter[Work::simplifying] += 4 * database.variables();
    auto places = [&](Literal each) {
        return std::tie(database.listed(each), database.listed(negate(each)));
    };
    std::vector<Literal> literals = candidates(database);
    std::ranges::sort(literals, {}, places);
    std::vector<uint8_t> surplus(database.variables());
    std::vector<ClauseId> touched;
    for (size_t first = 0, end = 0; first < literals.size(); first = end) {
        while (end < literals.size() && places(literals[end]) == places(literals[first])) ++end;
        if (end - first < LEAST_SURPLUS) continue;
        database.way_back.keep_mixed(std::span(literals).subspan(first, end - first));
        for (size_t at = first + 4 - (end - first) % 2; at < end; ++at) {
            surplus[variable_of(literals[at])] = true;
            database.way_back.copy(literals[at], literals[first]);
        }
        for (Literal literal : {literals[first], negate(literals[first])})
            std::ranges::copy(database.listed(literal), std::back_inserter(touched));
    }
    for (ClauseId id : touched) {
        Clause rest = database[id];
        if (!std::erase_if(rest, [&](Literal each) { return surplus[variable_of(each)]; }))
            continue;
        database.remove(id);
        database.add(std::move(rest));
    }
    return true;
}

const Registered registered("thin_twins", thin_twins);

}  // namespace
}  // namespace search
