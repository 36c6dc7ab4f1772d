// Local search for a solution, by probSAT (Balint and Schoening, SAT 2012). It only proposes the
// solver's phases, so it cannot change an answer.
#pragma once

#include <random>

#include "core/formula.hpp"
#include "core/meter.hpp"
#include "core/rows.hpp"

namespace search {

// `clauses` has a row of literals for each clause, and `phases` the true literal of each variable.
// They are left at the best point met in about `budget` units of work.
void walk(const graphs::Rows& clauses, std::vector<Literal>& phases, uint64_t budget,
          std::minstd_rand& random, Meter& meter);

}  // namespace search
