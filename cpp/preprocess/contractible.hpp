// Proves that no cluster has a hole. Then each adds 1 to Z(-1), and nothing needs gluing.
//
// Two conditions are each enough:
// - No clause has three unbarred literals. Barred variables are constant on a cluster, so each
//   cluster is one of a 2-SAT formula, where Z(-1) is exact (Theorem 1 of Kroc, Sabharwal and
//   Selman).
// - Each variable has a direction, "down", such that two down flips never block each other. Then
//   any set of possible down flips spans a box, and a cluster collapses to its one lowest point.
#pragma once

#include "core/formula.hpp"
#include "core/meter.hpp"

namespace search {

// False means only that no proof was found within the budget. A proof by directions leaves in
// `high_literals` the value that each variable flips down from.
bool is_contractible(const Formula& formula, uint64_t budget, Meter& meter,
                     std::vector<Literal>* high_literals = nullptr);

}  // namespace search
