// The three-way recurrence on a diagram, where F* is the conjunction of a node's two children.
//
// A projection is a set of points like any other, so this is right for it. On clauses it would not
// be, since a * would there demand one witness for both values.
#pragma once

#include "diagrams/bdd.hpp"
#include "trace/trace.hpp"

namespace search {

Integer z_of(const diagrams::Bdd& bdd, size_t memory, Meter& meter);
// The trace that a search for this goal could have left. There must be a solution.
Trace trace_of(const diagrams::Bdd& bdd, Goal goal, size_t memory, Meter& meter);

}  // namespace search
