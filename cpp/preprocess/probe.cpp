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

constexpr uint64_t FEW_CONFLICTS = 50, CONFLICTS_PER_CALL = 500;
constexpr unsigned MOST_FAILURES_IN_A_ROW = 30;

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
        settle_all(open, 0);
        for (Literal literal : database_.witness) solver_.set_phase(literal);
        for (uint64_t conflicts = 10; !open.empty() && in_budget(); conflicts *= 4) {
            // Until there is a solution, each question would be the whole problem again.
            if (!has_solution_) find_solution(100 * conflicts);
            if (has_solution_ && conflicts > FEW_CONFLICTS) find_backbone();
            settle_all(open, has_solution_ ? conflicts : 0);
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

    void find_solution(uint64_t conflicts) {
        const uint64_t last = solver_.conflicts() + conflicts;
        while (!has_solution_ && solver_.conflicts() < last && in_budget())
            if (solver_.solve(scope_, CONFLICTS_PER_CALL) == Answer::satisfiable)
                note_solution(solver_);
    }

    // Asks for a solution that shows any value not yet seen. When there is none, one refutation
    // has proved the whole backbone. Each such clause implies those before it, so all can stay.
    void find_backbone() {
        Solver seeker = solver_;
        const uint64_t work_before = work_, seeker_before = seeker.work();
        Clause unseen;
        Answer answer = Answer::satisfiable;
        while (answer != Answer::unsatisfiable && in_budget()) {
            if (answer == Answer::satisfiable) {
                unseen.clear();
                for (Variable v : scope_)
                    for (Literal literal : {positive(v), negate(positive(v))})
                        if (!seen_[literal] && !solver_.assigned(v)) unseen.push_back(literal);
                seeker.add(unseen);
            }
            answer = seeker.solve(scope_, CONFLICTS_PER_CALL);
            if (answer == Answer::satisfiable) note_solution(seeker);
            work_ = std::max(work_, work_before + seeker.work() - seeker_before);
        }
        if (answer == Answer::unsatisfiable)
            for (Literal literal : unseen) solver_.add_unit(negate(literal));
    }

    // A run of open questions shows that this many conflicts are too few.
    void settle_all(std::vector<Variable>& open, uint64_t conflicts) {
        unsigned failures = 0;
        std::erase_if(open, [&](Variable v) {
            if (!in_budget() || (conflicts && failures > MOST_FAILURES_IN_A_ROW)) return false;
            const bool settled = settle(v, conflicts);
            failures = settled ? 0 : failures + 1;
            return settled;
        });
    }

    bool settle(Variable v, uint64_t conflicts) {
        for (Literal literal : {positive(v), negate(positive(v))}) {
            if (solver_.assigned(v) || seen_[literal]) continue;
            Answer answer = ask(solver_.assume(literal), conflicts);
            solver_.retract();
            if (answer == Answer::unsatisfiable) solver_.add_unit(negate(literal));
        }
        if (solver_.assigned(v) || flips_[v] || solver_.refuted()) return true;
        if (!database_.defined[v]) {
            Answer answer = ask(solver_.assume_star(v), conflicts);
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
        if (answer == Answer::satisfiable) note_solution(solver_);
        return answer;
    }

    // A variable can flip unless it alone satisfies some clause.
    void note_solution(const Solver& solver) {
        if (!has_solution_) {
            database_.witness.clear();
            for (Variable v : scope_) database_.witness.push_back(solver.phase(v));
        }
        has_solution_ = true;
        std::vector<uint8_t> needed(formula_.variables());
        auto is_true = [&](Literal literal) {
            return solver.phase(variable_of(literal)) == literal;
        };
        for (const Clause& clause : formula_.clauses) {
            auto first = std::ranges::find_if(clause, is_true);
            assert(first != clause.end());
            if (std::none_of(first + 1, clause.end(), is_true)) needed[variable_of(*first)] = true;
        }
        work_ += formula_.clauses.size();
        meter_[Work::simplifying] += 2 * formula_.clauses.size();
        for (Variable v : scope_) {
            seen_[solver.phase(v)] = true;
            if (needed[v]) continue;
            seen_[negate(solver.phase(v))] = true;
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
