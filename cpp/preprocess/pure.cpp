// Sets pure literals. That keeps clusters and Z(-1), since every box can slide to the pure value
// without leaving the formula. A barred variable cannot slide, so it is never pure.
#include "preprocess/pass.hpp"

namespace search {
namespace {

bool set_pure_literals(Database& database, uint64_t, Meter& meter) {
    std::vector<Literal> absent;
    for (Literal literal = 0; literal < 2 * database.variables(); ++literal)
        if (!database.count(literal)) absent.push_back(literal);
    meter[Work::simplifying] += 4 * database.variables();
    while (!absent.empty()) {
        Literal pure = negate(absent.back());
        absent.pop_back();
        const Variable x = variable_of(pure);
        if (database.barred(x) || database.kept[x] || !database.count(pure)) continue;
        for (ClauseId id : database.clauses_of(pure)) {
            database.way_back.require(pure, database[id]);
            for (Literal literal : database[id])
                if (database.count(literal) == 1) absent.push_back(literal);
            database.remove(id);
        }
    }
    return true;
}

const Registered registered("set_pure_literals", set_pure_literals);

}  // namespace
}  // namespace search
