// The Betti numbers, modulo 2, of the boxes inside a function.
#pragma once

#include "core/integer.hpp"
#include "diagrams/bdd.hpp"

namespace diagrams {

// With no zeros at the end. Each of `choices` lists the Booleans of one many-valued variable, of
// which exactly one is true. Its values are all adjacent, and any set of them is a side of a box.
std::vector<search::Integer> betti_numbers(const Bdd& bdd,
                                           const std::vector<std::vector<Variable>>& choices,
                                           size_t memory, Meter& meter);

}  // namespace diagrams
