// The routines on graphs that the search engine and message passing share.
#include "bindings/common.hpp"
#include "core/fold.hpp"

using namespace nb::literals;

void bind_graphs(nb::module_ module) {
    module.def(
        "components",
        [](int32_t count, Ragged links) {
            return to_numpy(unlocked([&] { return graphs::components(count, rows(links)); }));
        },
        "count"_a, "links"_a);
    module.def(
        "peel_and_fold",
        [](Ragged neighbours, int32_t most_neighbours, bool fold) {
            return to_numpy(unlocked(
                [&] { return graphs::peel_and_fold(rows(neighbours), most_neighbours, fold); }));
        },
        "neighbours"_a, "most_neighbours"_a, "fold"_a);
}
