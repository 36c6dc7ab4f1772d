#pragma once

#include "preprocess/database.hpp"

namespace search {

// Probes only until some variable is seen to flip. True if there is a solution, and none can.
bool prove_rigid(Database& database, uint64_t budget, Meter& meter);

}  // namespace search
