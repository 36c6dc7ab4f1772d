// Cuts a formula into cubes. The choice of the variable cannot change a figure.
#pragma once

#include "core/formula.hpp"
#include "core/meter.hpp"
#include "core/strategy.hpp"

namespace search {

// With these literals as units.
Formula restricted(Formula formula, std::span<const Literal> literals);
// F*: both literals of an unbarred variable are false.
Formula starred(Formula formula, Variable variable);

// The variable that a search by this strategy would split first. The formula is connected, and has
// no unit.
Variable first_split(const Formula& formula, const Strategy& strategy, Meter& meter);

// A search along an order caches what lies below a variable by the values of its *context*: the
// earlier variables that share a clause with what is left. Cubes share no cache, so each repeats
// the work below every context that lacks the cube's variables. The variable to cut is therefore
// the one in most of the large contexts, as in the slicing of tensor networks.
struct Slice {
    Variable variable;
    uint32_t width;  // the size of the largest context
};
Slice best_slice(const Formula& formula, const Strategy& strategy, Meter& meter);

}  // namespace search
