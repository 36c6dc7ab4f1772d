// Takes hidden variables out of a formula, with its projection on the others left as it is.
#pragma once

#include "preprocess/database.hpp"

namespace search {

// Every variable must be barred, so that the clauses are read as usual. A variable goes if that
// adds at most `growth` clauses. Hidden variables are not recorded on the way back.
void forget(Database& database, std::span<const uint8_t> hidden, size_t growth, uint64_t budget,
            Meter& meter);

}  // namespace search
