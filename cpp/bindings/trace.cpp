// Traces and their gluing, as Python sees them.
#include "bindings/common.hpp"
#include "trace/glue.hpp"

using namespace nb::literals;
using namespace search;

void bind_trace(nb::module_ module) {
    nb::class_<Trace>(module, "Trace").def("__len__", &Trace::size);
    module.def("least_clusters", least_clusters, "trace"_a, Unlocked());
    module.def(
        "glue",
        [](const Trace& trace, bool by_blocks, size_t memory, Meter& meter) {
            return Gluer(trace, meter, by_blocks, memory).clusters();
        },
        "trace"_a, "by_blocks"_a, "memory"_a, "meter"_a, Unlocked());
}
