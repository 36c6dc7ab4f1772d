// A formula with at least as many clusters, which falls into small blocks.
//
// Barring a variable can only cut clusters apart. A clause whose variables are all barred holds or
// fails throughout a cluster, so dropping it only adds clusters. That is done to every clause that
// spans two blocks.
#pragma once

#include "core/formula.hpp"

namespace search {

// Each block has at most `size` variables.
Formula relaxed(const Formula& formula, uint32_t size);

}  // namespace search
