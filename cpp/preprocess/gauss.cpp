// Finds XORs among the clauses, and eliminates the variables that occur in XORs only.
//
// No variable of an XOR can flip, so all are barred. A pivot is then a function of barred
// variables, and solving for it maps the solutions one to one, neighbours to neighbours. The
// helpers that cut the remaining rows into pieces are such functions too. Clusters and Z(-1) stay.
#include <algorithm>
#include <bit>
#include <map>
#include <queue>
#include <set>
#include <utility>

#include "preprocess/pass.hpp"

namespace search {
namespace {

constexpr size_t WIDEST_FOUND = 8, PIECE = 4;

struct Row {
    std::vector<Variable> variables;  // ascending
    bool parity;
};

// The short clauses that may have enough fellows on the same variables. Hashes are quick to sort.
std::vector<ClauseId> crowded_clauses(const Database& database) {
    std::vector<std::pair<uint64_t, ClauseId>> hashed;
    for (ClauseId id = 0; id < database.end(); ++id) {
        const Clause& clause = database[id];
        if (clause.size() < 2 || clause.size() > WIDEST_FOUND) continue;
        auto frequent = [&](Literal each) {
            return database.count(negate(each)) >= 1u << (clause.size() - 2);
        };
        if (!std::ranges::all_of(clause, frequent) ||
            std::ranges::adjacent_find(clause, {}, variable_of) != clause.end())
            continue;
        uint64_t hash = 0, parity = 0;
        for (Literal literal : clause) {
            hash = (hash + variable_of(literal) + 1) * 0x9E3779B97F4A7C15;
            parity ^= literal & 1;
        }
        hashed.emplace_back(hash ^ parity, id);
    }
    std::ranges::sort(hashed);
    std::vector<ClauseId> crowded;
    for (size_t first = 0, end = 0; first < hashed.size(); first = end) {
        while (end < hashed.size() && hashed[end].first == hashed[first].first) ++end;
        for (size_t at = first; at < end; ++at)
            if (end - first >= size_t(1) << (database[hashed[at].second].size() - 1))
                crowded.push_back(hashed[at].second);
    }
    std::ranges::sort(crowded);  // what follows is far quicker in the order of memory
    return crowded;
}

// A clause forbids the one assignment in which just its negated variables are 1.
std::vector<Row> find_xors(Database& database, std::vector<ClauseId>& clauses) {
    std::map<std::pair<std::vector<Variable>, bool>, std::map<unsigned, ClauseId>> groups;
    for (ClauseId id : crowded_clauses(database)) {
        const Clause& clause = database[id];
        std::vector<Variable> variables;
        unsigned ones = 0;
        for (Literal literal : clause) {
            variables.push_back(variable_of(literal));
            ones = 2 * ones + (literal & 1);
        }
        groups[{std::move(variables), std::popcount(ones) % 2 == 0}][ones] = id;
    }
    std::vector<Row> rows;
    for (auto& [row, members] : groups) {
        if (members.size() < size_t(1) << (row.first.size() - 1)) continue;
        rows.push_back({row.first, row.second});
        for (auto [ones, id] : members) clauses.push_back(id);
    }
    return rows;
}

size_t total_length(const std::vector<Row>& rows) {
    size_t total = 0;
    for (const Row& row : rows) total += row.variables.size();
    return total;
}

// Pivots on the inner variables, rarest first. False if the budget runs out.
bool pivot(std::vector<Row>& rows, const std::vector<uint8_t>& inner, std::vector<Variable>& pivots,
           std::vector<Row>& solved_rows, uint64_t budget, Meter& meter) {
    std::vector<std::set<uint32_t>> rows_of(inner.size());
    for (uint32_t r = 0; r < rows.size(); ++r)
        for (Variable v : rows[r].variables) rows_of[v].insert(r);
    using Entry = std::pair<size_t, Variable>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> rarest;
    for (Variable v = 0; v < inner.size(); ++v)
        if (inner[v]) rarest.emplace(rows_of[v].size(), v);
    const uint64_t limit = meter[Work::simplifying] + budget;
    while (!rarest.empty()) {
        auto [count, x] = rarest.top();
        rarest.pop();
        if (!count || count != rows_of[x].size()) continue;
        meter.tick();
        uint32_t shortest =
            std::ranges::min(rows_of[x], {}, [&](uint32_t r) { return rows[r].variables.size(); });
        const Row solved = rows[shortest];
        for (uint32_t r : std::set(rows_of[x])) {
            std::vector<Variable> sum;
            std::ranges::set_symmetric_difference(rows[r].variables, solved.variables,
                                                  std::back_inserter(sum));
            meter[Work::simplifying] += sum.size() + 10 * solved.variables.size();
            if (meter[Work::simplifying] > limit) return false;
            rows[r] = {std::move(sum), rows[r].parity != solved.parity};
            for (Variable v : solved.variables)
                if (!rows_of[v].erase(r)) rows_of[v].insert(r);
        }
        for (Variable v : solved.variables)
            if (inner[v]) rarest.emplace(rows_of[v].size(), v);
        pivots.push_back(x);
        solved_rows.push_back(solved);
    }
    return true;
}

void add_xor(Database& database, std::vector<Variable> variables, bool parity) {
    std::ranges::sort(variables);
    for (unsigned ones = 0; ones < 1u << variables.size(); ++ones) {
        if (std::popcount(ones) % 2 == parity) continue;
        Clause clause;
        for (size_t i = 0; i < variables.size(); ++i)
            clause.push_back(positive(variables[i]) + ((ones >> i) & 1));
        database.add(std::move(clause));
    }
}

bool eliminate_from_xors(Database& database, uint64_t budget, Meter& meter) {
    std::vector<ClauseId> clauses;
    std::vector<Row> rows = find_xors(database, clauses);
    meter[Work::setup] += database.end() + 2 * clauses.size();
    std::vector<uint32_t> in_xors(database.variables());
    for (ClauseId id : clauses)
        for (Literal literal : database[id]) ++in_xors[variable_of(literal)];
    std::vector<uint8_t> inner(database.variables());
    for (Variable v = 0; v < database.variables(); ++v)
        if (in_xors[v]) database.bar(v);
    for (Variable v = 0; v < database.variables(); ++v)
        inner[v] = in_xors[v] && !database.kept[v] &&
                   in_xors[v] == database.count(positive(v)) + database.count(negate(positive(v)));

    // Long rows would tie distant variables together, so the system must come out much smaller.
    const size_t before = total_length(rows);
    std::vector<Variable> pivots;
    std::vector<Row> solved;
    if (!pivot(rows, inner, pivots, solved, budget, meter)) return true;
    if (size_t after = total_length(rows); 3 * after >= before || after > 2 * pivots.size())
        return true;

    for (ClauseId id : clauses) database.remove(id);
    std::ranges::fill(database.defined, false);
    for (size_t i = 0; i < pivots.size(); ++i)
        database.way_back.solve_for(pivots[i], solved[i].variables, solved[i].parity);
    for (auto& [variables, parity] : rows) {
        for (; variables.size() > PIECE + 1; pivots.pop_back()) {
            std::vector<Variable> piece(variables.end() - (PIECE - 1), variables.end());
            variables.resize(variables.size() - (PIECE - 1));
            assert(!pivots.empty());
            piece.push_back(pivots.back());
            variables.push_back(pivots.back());
            add_xor(database, piece, false);
            database.way_back.define(pivots.back(), piece);
        }
        add_xor(database, variables, parity);
    }
    for (Variable v : pivots) database.retire(v);
    database.propagate();
    return true;
}

const Registered registered("eliminate_from_xors", eliminate_from_xors);

}  // namespace
}  // namespace search
