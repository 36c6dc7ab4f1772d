// Formulas, strategies and meters, as Python sees them.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <nanobind/trampoline.h>

#include <algorithm>
#include <optional>

#include "bindings/common.hpp"
#include "core/formula.hpp"
#include "core/meter.hpp"
#include "core/strategy.hpp"

using namespace nb::literals;
using namespace search;

namespace {

void bind_formula(nb::module_ module) {
    nb::class_<Formula>(module, "Formula")
        .def(
            "__init__",
            [](Formula* self, Array<int32_t> literals, Array<int64_t> starts, uint32_t variables,
               bool all_barred) {
                new (self)
                    Formula(from_dimacs(view(literals), view(starts), variables, all_barred));
            },
            "literals"_a, "starts"_a, "variables"_a, "all_barred"_a)
        .def_prop_ro("variables", &Formula::variables)
        .def(
            "origins", [](const Formula& self) { return to_numpy(self.origins); },
            "Of a component: its variables' numbers in the formula that it was cut from.")
        .def(
            "bars", [](const Formula& self) { return to_numpy(self.barred); },
            "1 for each barred variable, and 0 for the others.")
        .def(
            "literal_lists", [](const Formula& self) { return self.clauses; },
            "The clauses. The literal 2v says that variable v is 1, and 2v + 1 that it is 0.")
        .def_prop_ro("literals", &Formula::literals)
        .def_prop_ro("clauses", [](const Formula& formula) { return formula.clauses.size(); })
        .def_prop_ro("barred",
                     [](const Formula& formula) { return std::ranges::count(formula.barred, 1); });
}

void bind_strategy(nb::module_ module) {
    nb::enum_<Order>(module, "Order")
        .value("NONE", Order::none)
        .value("DISSECT", Order::dissect)
        .value("SWEEP", Order::sweep)
        .value("SATURATE", Order::saturate);
    nb::enum_<Oracle>(module, "Oracle")
        .value("NONE", Oracle::none)
        .value("CDCL", Oracle::cdcl)
        .value("LOOKAHEAD", Oracle::lookahead);

#define PARAMETER(type, name, initial, description) , std::optional<type> name
#define KEYWORD(type, name, initial, description) , nb::arg(#name) = nb::none()
#define ASSIGN(type, name, initial, description) changed.name = name.value_or(changed.name);
#define PROPERTY(type, name, initial, description) .def_ro(#name, &Strategy::name, description)
#define SHOW(type, name, initial, description) shown[#name] = self.name;
    // clang-format off
    nb::class_<Strategy>(module, "Strategy")
        .def(nb::init<>())
        STRATEGY_OPTIONS(PROPERTY)
        .def("replace",
             [](const Strategy& self STRATEGY_OPTIONS(PARAMETER)) {
                 Strategy changed = self;
                 STRATEGY_OPTIONS(ASSIGN)
                 return changed;
             },
             nb::kw_only() STRATEGY_OPTIONS(KEYWORD), "A copy with some options changed.")
        .def("__repr__", [](const Strategy& self) {
            nb::dict shown;
            STRATEGY_OPTIONS(SHOW)
            return nb::str("Strategy({})").format(shown);
        });
    // clang-format on
}

struct PythonMeter : Meter {
    NB_TRAMPOLINE(Meter, 1);
    void poll() override { NB_OVERRIDE(poll); }
};

void bind_meter(nb::module_ module) {
    nb::enum_<Work> kinds(module, "Work");
#define KIND(name, weight) kinds.value(#name, Work::name);
    KINDS_OF_WORK(KIND)
    nb::class_<Meter, PythonMeter>(module, "Meter", "Counts the work done by one thread.")
        .def(nb::init<>())
        .def("poll", &Meter::poll, "Called about every million steps. It may block, or raise.")
        .def("units", [](Meter& self, Work kind) { return self[kind]; })
        .def(
            "spend",
            [](Meter& self, uint64_t steps) {
                self[Work::python] += steps;
                self.tick();
            },
            "steps"_a, "Counts work that is done in Python or in a library.")
        .def(
            "add_progress",
            [](Meter& self, uint64_t nodes, uint64_t conflicts) {
                self.progress.nodes += nodes;
                self.progress.conflicts += conflicts;
            },
            "nodes"_a = 0, "conflicts"_a = 0)
        .def_prop_ro("steps", &Meter::steps)
        .def_prop_ro("nodes", [](const Meter& self) { return self.progress.nodes; })
        .def_prop_ro("conflicts", [](const Meter& self) { return self.progress.conflicts; })
        .def_prop_ro("cache_hits", [](const Meter& self) { return self.progress.cache_hits; })
        .def_prop_ro("width", [](const Meter& self) { return self.progress.width; })
        .def_prop_ro("share_done", [](const Meter& self) { return self.progress.share_done; });
}

}  // namespace

void bind_core(nb::module_ module) {
    bind_formula(module);
    bind_strategy(module);
    bind_meter(module);
    module.def(
        "_arithmetic",
        [](const Integer& a, const Integer& b) {
            nb::dict results;
            results["+"] = a + b;
            results["-"] = a - b;
            results["*"] = a * b;
            results["<"] = a < b;
            results["=="] = a == b;
            if (a >= 0 && b > 0) results["divmod"] = divide(a, b);
            return nb::typed<nb::dict, nb::str, nb::object>(results);
        },
        "Each operation of Integer, for its test.");
}
