// The choices that steer one search. None of them changes a figure; strategies.py documents them.
#pragma once

#include <cstdint>

namespace search {

enum class Order { none, dissect, sweep, saturate };
enum class Oracle { none, cdcl, lookahead };

struct Strategy {
    Order order;
    Oracle oracle;
    uint64_t seed;
    bool barred_first, learning, pure_literals, caching, symmetry;
};

// What a search shows of itself to the driver, which reads it while polled.
struct Progress {
    uint64_t nodes = 0, conflicts = 0;
    uint32_t width = 0;
};

}  // namespace search
