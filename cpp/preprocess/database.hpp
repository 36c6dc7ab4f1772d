// A formula open for editing, with the clauses of each literal at hand. The passes work on it.
#pragma once

#include "core/formula.hpp"
#include "core/meter.hpp"
#include "preprocess/way_back.hpp"

namespace search {

using ClauseId = uint32_t;

class Database {
public:
    explicit Database(Formula formula);
    Formula formula() const;
    struct Size {
        uint32_t variables = 0, barred = 0, clauses = 0;
    };
    // Only the variables that are in a clause count.
    Size size() const;

    uint32_t variables() const { return uint32_t(barred_.size()); }
    ClauseId end() const { return ClauseId(clauses_.size()); }
    // A removed clause is empty.
    const Clause& operator[](ClauseId id) const { return clauses_[id]; }
    // May still list removed clauses, which `clauses_of` clears out.
    const std::vector<ClauseId>& listed(Literal literal) const { return occurrences_[literal]; }
    const std::vector<ClauseId>& clauses_of(Literal literal);
    uint32_t count(Literal literal) const { return counts_[literal]; }
    bool occurs(Variable v) const { return count(positive(v)) || count(negate(positive(v))); }
    bool barred(Variable v) const { return barred_[v]; }
    bool fixed(Variable v) const { return true_[positive(v)] || true_[negate(positive(v))]; }
    bool refuted() const { return refuted_; }
    // Does a barred variable's pair of literals make this ascending clause say nothing new?
    bool is_barred_tautology(const Clause& clause) const;

    // These leave new units to `propagate`.
    void add(Clause clause);
    void remove(ClauseId id);
    void bar(Variable v);
    void retire(Variable v) { barred_[v] = false; }
    void propagate();

    // Barred variables that the clauses alone would keep from flipping.
    std::vector<uint8_t> defined;
    // No pass may remove these, or change the values that they take in a cluster.
    std::vector<uint8_t> kept;
    // The literals of a solution that probing found, as a hint for its next run.
    std::vector<Literal> witness;
    // A pass that changes the solutions records here how they move. `propagate` records its units.
    WayBack way_back;

private:
    std::vector<Clause> clauses_;
    std::vector<std::vector<ClauseId>> occurrences_;
    std::vector<uint32_t> counts_;
    std::vector<uint8_t> barred_, true_;
    std::vector<Literal> units_;
    bool refuted_ = false;
};

}  // namespace search
