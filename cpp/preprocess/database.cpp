#include "preprocess/database.hpp"

#include <algorithm>
#include <utility>

namespace search {

Database::Database(Formula formula)
    : defined(formula.variables()),
      kept(formula.variables()),
      way_back(formula.variables()),
      occurrences_(2 * formula.variables()),
      counts_(2 * formula.variables()),
      barred_(std::move(formula.barred)),
      true_(2 * barred_.size()) {
    for (Clause& clause : formula.clauses) add(std::move(clause));
    propagate();
}

Formula Database::formula() const {
    Formula result{{}, barred_};
    if (refuted_) result.make_empty();
    else std::ranges::copy_if(clauses_, std::back_inserter(result.clauses), &Clause::size);
    return result;
}

Database::Size Database::size() const {
    Size size;
    if (refuted_) return size;
    for (Variable v = 0; v < variables(); ++v) {
        size.variables += occurs(v);
        size.barred += occurs(v) && barred(v);
    }
    for (const Clause& clause : clauses_) size.clauses += !clause.empty();
    return size;
}

const std::vector<ClauseId>& Database::clauses_of(Literal literal) {
    std::vector<ClauseId>& list = occurrences_[literal];
    if (list.size() != counts_[literal])
        std::erase_if(list, [&](ClauseId id) { return clauses_[id].empty(); });
    assert(list.size() == counts_[literal]);
    return list;
}

bool Database::is_barred_tautology(const Clause& clause) const {
    for (size_t i = 1; i < clause.size(); ++i)
        if (clause[i] == negate(clause[i - 1]) && barred(variable_of(clause[i]))) return true;
    return false;
}

void Database::add(Clause clause) {
    assert(std::ranges::adjacent_find(clause, std::greater_equal{}) == clause.end());
    if (is_barred_tautology(clause)) {
        for (size_t i = 1; i < clause.size(); ++i)
            if (clause[i] == negate(clause[i - 1])) defined[variable_of(clause[i])] = false;
    } else if (clause.empty()) {
        refuted_ = true;
    } else if (clause.size() == 1) {
        refuted_ = refuted_ || true_[negate(clause[0])];
        if (!true_[clause[0]]) units_.push_back(clause[0]);
        true_[clause[0]] = true;
    } else if (clause.size() == 2 && clause[0] == negate(clause[1])) {
        bar(variable_of(clause[0]));
    } else {
        for (Literal literal : clause) {
            occurrences_[literal].push_back(end());
            ++counts_[literal];
        }
        clauses_.push_back(std::move(clause));
    }
}

void Database::remove(ClauseId id) {
    for (Literal literal : clauses_[id]) --counts_[literal];
    Clause().swap(clauses_[id]);
}

void Database::bar(Variable v) {
    barred_[v] = true;
    for (ClauseId id : clauses_of(positive(v)))
        if (is_barred_tautology(clauses_[id])) remove(id);
}

// In waves, so that a long clause is rewritten once for all the units of a wave.
void Database::propagate() {
    while (!units_.empty() && !refuted_) {
        std::vector<Literal> wave = std::exchange(units_, {});
        for (Literal unit : wave)
            for (ClauseId id : std::exchange(occurrences_[unit], {})) remove(id);
        for (Literal unit : wave) {
            for (ClauseId id : std::exchange(occurrences_[negate(unit)], {})) {
                if (clauses_[id].empty()) continue;
                Clause rest = clauses_[id];
                remove(id);
                if (std::ranges::any_of(rest, [&](Literal each) { return true_[each]; })) continue;
                std::erase_if(rest, [&](Literal each) { return true_[negate(each)]; });
                add(std::move(rest));
            }
            retire(variable_of(unit));
            way_back.require(unit);
        }
    }
}

}  // namespace search
