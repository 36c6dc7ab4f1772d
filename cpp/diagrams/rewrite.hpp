// A diagram's function in other forms.
#pragma once

#include <optional>

#include "diagrams/bdd.hpp"

namespace diagrams {

// Prime clauses of which none is redundant (Minato, 1993); nothing if there are more than `most`.
std::optional<std::vector<search::Clause>> as_clauses(const Bdd& bdd, size_t most, size_t memory,
                                                      Meter& meter);

// Clauses with the same clusters and holes. Node k has the helper variable `levels + k`, which
// implies the node's function. Over a box inside, the helpers' settings are the models of a Horn
// formula, and these are contractible. A variable that is pure in the function is so in the
// clauses.
std::vector<search::Clause> as_implications(const Bdd& bdd, size_t memory, Meter& meter);

// The layers of a `Diagram` in problem/constraints.py, each row after row. Value i of its k-th
// variable is the cube `choices[k][i]`.
std::vector<std::vector<int32_t>> as_layers(const Bdd& bdd,
                                            const std::vector<std::vector<search::Clause>>& choices,
                                            size_t memory, Meter& meter);

}  // namespace diagrams
