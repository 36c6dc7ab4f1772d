// The three-way search, as Python sees it.
#include "count/search.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>

#include "bindings/common.hpp"

using namespace nb::literals;
using namespace search;

void bind_search(nb::module_ module) {
    module.def(
        "search",
        [](const Formula& formula, const Strategy& strategy, bool tracing, size_t memory,
           Meter& meter) {
            Arranged arranged = arrange(formula, strategy, meter);
            Search search(arranged, strategy, tracing, memory, meter);
            Integer z = search.run();
            return std::tuple(std::move(z), search.needs_gluing(), search.take_trace());
        },
        "formula"_a, "strategy"_a, "tracing"_a, "memory"_a, "meter"_a, Unlocked(),
        "Z(-1), whether the clusters may differ from it, and the trace if asked for and it "
        "fitted.\n\n"
        "The recurrence is Search::branch_on, in cpp/count/search.cpp.");
    module.def(
        "count_kinds",
        [](const Formula& formula) {
            Meter unmetered;
            return Canonizer(formula, unmetered).count_kinds();
        },
        "formula"_a, Unlocked(), "How many kinds of literal colour refinement can tell apart.");
}
