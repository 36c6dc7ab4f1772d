#pragma once

#include <cstdint>
#include <span>

namespace approx {

// One pass over the factors, or over the vertices of a graph.
struct Sweep {
    std::span<const int32_t> order;
    double damping;  // the share of the old message that is kept
    bool flooding;   // every update reads the messages of the sweep before
};

}  // namespace approx
