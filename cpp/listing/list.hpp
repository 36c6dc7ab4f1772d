// Lists the solutions of a small problem that is given as rows with capacities (see
// problem/packing.py), and reads its figures off the list.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/integer.hpp"
#include "core/meter.hpp"

namespace listing {

// A solution is a word with a field of bits for each variable, the first variable highest.
using Solutions = std::vector<uint64_t>;  // ascending

struct Field {
    unsigned shift, bits;
    uint32_t values;
    uint64_t of(uint64_t solution) const { return solution >> shift & ((uint64_t(1) << bits) - 1); }
};

// Throws std::invalid_argument if they do not fit one word.
std::vector<Field> fields_for(std::span<const int32_t> sizes);

// `loads` has a weight in each row for each value of each variable. Throws std::bad_alloc at more
// than `most` solutions.
Solutions list_solutions(std::span<const Field> fields, std::span<const int64_t> loads,
                         std::span<const int64_t> capacities, size_t most, search::Meter& meter);

uint64_t count_clusters(std::span<const Field> fields, const Solutions& solutions,
                        search::Meter& meter);
search::Integer z_minus_one(std::span<const Field> fields, const Solutions& solutions,
                            search::Meter& meter);

}  // namespace listing
