// A formula, read as a set of boxes.
//
// A box gives each variable 0, 1 or *, and * makes both of the variable's literals false. The box
// is inside when every clause has a true literal. So (x or not x or C) is no empty statement here:
// it says that x may flip only where C holds. Resolution is sound under this reading, since x and
// not x are never both true. A *barred* variable stands for the clause (x or not x); with every
// variable barred, clusters and Z(-1) are the number of solutions.
#pragma once

#include <cassert>
#include <cstdint>
#include <span>
#include <vector>

namespace search {

using Variable = uint32_t;
using Literal = uint32_t;  // 2v says that v is 1, and 2v + 1 that it is 0
using Clause = std::vector<Literal>;
using Point = std::vector<uint8_t>;  // 0 or 1 for each variable

constexpr uint32_t NONE = UINT32_MAX;
constexpr Literal positive(Variable variable) { return 2 * variable; }
constexpr Literal negate(Literal literal) { return literal ^ 1; }
constexpr Variable variable_of(Literal literal) { return literal >> 1; }
inline Literal rename(Literal literal, const std::vector<Variable>& names) {
    return positive(names[variable_of(literal)]) | (literal & 1);
}

inline bool holds(const Point& point, Literal literal) {
    return point[variable_of(literal)] != (literal & 1);
}
inline void make_true(Point& point, Literal literal) {
    point[variable_of(literal)] = !(literal & 1);
}
inline Literal true_literal(const Point& point, Variable v) { return positive(v) + !point[v]; }

struct Formula {
    std::vector<Clause> clauses;  // each ascending, with no literal twice
    std::vector<uint8_t> barred;  // one for each variable
    // Of a component: each variable's number in the formula that it was cut from.
    std::vector<Variable> origins = {};

    uint32_t variables() const { return uint32_t(barred.size()); }
    size_t literals() const;
    void make_empty() { clauses.assign(1, {}); }
    bool is_empty() const { return clauses.size() == 1 && clauses[0].empty(); }
    // Leaves the variable out of the count: unbarred and in no clause, it multiplies by 1.
    void retire(Variable variable) { barred[variable] = false; }
};

// From DIMACS literals. The input's own tautologies forbid nothing, so they are dropped here.
Formula from_dimacs(std::span<const int32_t> literals, std::span<const int64_t> starts,
                    uint32_t variables, bool all_barred);

// The connected components, renumbered, smallest first. Retired variables are in none.
std::vector<Formula> components_of(Formula formula);

}  // namespace search
