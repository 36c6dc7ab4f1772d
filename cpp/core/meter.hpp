// Counts the work of a computation in *steps*, so that nothing in the engine depends on a clock.
//
// Each kind of work has its own counter and a weight, fitted so that a step takes about a
// nanosecond (scripts/calibrate.py). Long loops call `tick`, which calls `poll` about every million
// steps, and so at the same places in every run. Python overrides `poll` to pause the computation,
// or to end it by throwing.
#pragma once

#include <array>
#include <cstdint>

namespace search {

// KIND(name, steps for each unit)
#define KINDS_OF_WORK(KIND) \
    KIND(setup, 8)          \
    KIND(diagrams, 60)      \
    KIND(simplifying, 1.4)  \
    KIND(dissecting, 2.7)   \
    KIND(sweeping, 17)      \
    KIND(propagation, 1.4)  \
    KIND(assignments, 29)   \
    KIND(learning, 32)      \
    KIND(walking, 3)        \
    KIND(lookahead, 3.2)    \
    KIND(splitting, 2.9)    \
    KIND(branching, 1.7)    \
    KIND(nodes, 550)        \
    KIND(caching, 0.5)      \
    KIND(listing, 1)        \
    KIND(pairing, 1.2)      \
    KIND(tables, 1)         \
    KIND(python, 1)         \
    KIND(symmetry, 3.1)     \
    KIND(gluing, 2.4)

enum class Work {
#define KIND(name, weight) name,
    KINDS_OF_WORK(KIND)
#undef KIND
};

// What a search shows of itself, for statistics and to set its share of the time.
struct Progress {
    uint64_t nodes = 0, conflicts = 0, cache_hits = 0;
    uint32_t width = 0;     // of the branching order; 0 if unknown
    double share_done = 0;  // a guess, which only some searches make
};

class Meter {
public:
    virtual ~Meter() = default;
    virtual void poll() {}

    uint64_t& operator[](Work kind) { return units_[unsigned(kind)]; }
    uint64_t steps() const {
        uint64_t total = 0;
        for (unsigned kind = 0; kind < WEIGHTS.size(); ++kind)
            total += WEIGHTS[kind] * units_[kind];
        return total / TENTHS;
    }
    void tick() {
        const uint64_t now = steps();
        if (now < next_poll_) return;
        next_poll_ = now + STEPS_BETWEEN_POLLS;
        poll();
    }

    Progress progress;

private:
    static constexpr uint64_t TENTHS = 10;
#define KIND(name, weight) uint64_t(TENTHS* weight + 0.5),
    static constexpr std::array WEIGHTS{KINDS_OF_WORK(KIND)};
#undef KIND
    static constexpr uint64_t STEPS_BETWEEN_POLLS = 1'000'000;

    std::array<uint64_t, WEIGHTS.size()> units_{};
    uint64_t next_poll_ = STEPS_BETWEEN_POLLS;
};

}  // namespace search
