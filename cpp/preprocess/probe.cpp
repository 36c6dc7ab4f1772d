// Asks the solver which variables are fixed (the backbone) and which can never flip (the rigid
// ones).
//
// A backbone literal is an implied unit, and a rigid x has the implied clause (x or not x), so
// neither changes the boxes inside. A rigid variable is barred: it needs no * branch and no gluing.
#include "preprocess/probe.hpp"

#include <algorithm>

#include "preprocess/pass.hpp"
#include "sat/solver.hpp"

namespace search {
namespace {

std::vector<uint8_t> in_tautologies(const Formula& formula) {
    std::vector<uint8_t> found(formula.variables());
    for (const Clause& clause : formula.clauses)
        for (size_t i = 1; i < clause.size(); ++i)
            found[variable_of(clause[i])] |= clause[i] == negate(clause[i - 1]);
    return found;
}

class Prober {
public:
    Prober(Database& database, uint64_t budget, Meter& meter)
        : database_(database),
          formula_(database.formula()),
          solver_(formula_, meter),
          meter_(meter),
          budget_(budget),
          seen_(2 * database.variables()),
          flips_(database.variables()) {
        for (Variable v = 0; v < database.variables(); ++v)
            if (database.occurs(v)) scope_.push_back(v);
    }

    bool saw_flip() const { return saw_flip_; }

    bool run(bool until_flip) {
        until_flip_ = until_flip;
        // Cheap questions first: one hard variable must not use up the budget of all the others.
        std::vector<Variable> open = scope_;
        std::erase_if(open, [&](Variable v) { return in_budget() && settle(v, 0); });
        for (uint64_t conflicts = 10; !open.empty() && in_budget(); conflicts *= 4) {
            if (!has_solution_) ask(true, 10 * conflicts);
            std::erase_if(open, [&](Variable v) { return in_budget() && settle(v, conflicts); });
        }
        if (solver_.refuted()) database_.add({});
        for (Literal literal : solver_.trail()) database_.add({negate(literal)});
        database_.propagate();
        return open.empty() || solver_.refuted();
    }

private:
    bool in_budget() const {
        return solver_.work() + work_ < budget_ && !solver_.refuted() &&
               !(until_flip_ && saw_flip_);
    }

    bool settle(Variable v, uint64_t conflicts) {
        for (Literal literal : {positive(v), negate(positive(v))}) {
            if (solver_.assigned(v) || seen_[literal]) continue;
            // Until there is a solution, each question would be the whole problem again.
            Answer answer = ask(solver_.assume(literal), has_solution_ ? conflicts : 0);
            solver_.retract();
            if (answer == Answer::unsatisfiable) solver_.add_unit(negate(literal));
        }
        if (solver_.assigned(v) || flips_[v] || solver_.refuted()) return true;
        if (!database_.defined[v]) {
            Answer answer = ask(solver_.assume_star(v), has_solution_ ? conflicts : 0);
            solver_.retract();
            if (answer != Answer::unsatisfiable) return answer == Answer::satisfiable;
            // The proof may rest on clauses (x or not x or C), which barring removes.
            database_.bar(v);
            database_.defined[v] = !had_tautology_[v];
        }
        return seen_[positive(v)] && seen_[negate(positive(v))];
    }

    Answer ask(bool consistent, uint64_t conflicts) {
        if (!consistent) return Answer::unsatisfiable;
        if (!conflicts) return Answer::unknown;
        // Aim at the values that no solution has shown yet.
        for (Variable v : scope_)
            if (seen_[solver_.phase(v)] && !seen_[negate(solver_.phase(v))] && conflicts <= 10)
                solver_.set_phase(negate(solver_.phase(v)));
        Answer answer = solver_.solve(scope_, conflicts);
        if (answer == Answer::satisfiable) note_solution();
        return answer;
    }

    // A variable can flip unless it alone satisfies some clause.
    void note_solution() {
        has_solution_ = true;
        std::vector<uint8_t> needed(formula_.variables());
        auto is_true = [&](Literal literal) {
            return solver_.phase(variable_of(literal)) == literal;
        };
        for (const Clause& clause : formula_.clauses) {
            auto first = std::ranges::find_if(clause, is_true);
            assert(first != clause.end());
            if (std::none_of(first + 1, clause.end(), is_true)) needed[variable_of(*first)] = true;
        }
        work_ += formula_.clauses.size();
        meter_[Work::simplifying] += 2 * formula_.clauses.size();
        for (Variable v : scope_) {
            seen_[solver_.phase(v)] = true;
            if (needed[v]) continue;
            seen_[negate(solver_.phase(v))] = true;
            flips_[v] = true;
            saw_flip_ = true;
        }
    }

    Database& database_;
    const Formula formula_;
    Solver solver_;
    Meter& meter_;
    uint64_t budget_, work_ = 0;
    std::vector<Variable> scope_;
    std::vector<uint8_t> seen_, flips_;
    std::vector<uint8_t> had_tautology_ = in_tautologies(formula_);
    bool has_solution_ = false, saw_flip_ = false, until_flip_ = false;
};

bool probe(Database& database, uint64_t budget, Meter& meter) {
    return Prober(database, budget, meter).run(false);
}

const Registered registered("probe", probe);

}  // namespace

bool prove_rigid(Database& database, uint64_t budget, Meter& meter) {
    for (Variable v = 0; v < database.variables(); ++v)
        if (!database.occurs(v) && !database.fixed(v)) return false;
    Prober prober(database, budget, meter);
    return prober.run(true) && !prober.saw_flip() && !database.refuted();
}

}  // namespace search
