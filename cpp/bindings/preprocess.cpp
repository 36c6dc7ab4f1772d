// The database and its passes, as Python sees them.
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "bindings/common.hpp"
#include "preprocess/contractible.hpp"
#include "preprocess/pass.hpp"
#include "preprocess/probe.hpp"

using namespace nb::literals;
using namespace search;

void bind_preprocess(nb::module_ module, nb::module_ passes) {
    nb::class_<Database::Size>(module, "Size", "Only the variables that are in a clause count.")
        .def_ro("variables", &Database::Size::variables)
        .def_ro("barred", &Database::Size::barred)
        .def_ro("clauses", &Database::Size::clauses);
    nb::class_<Database>(module, "Database")
        .def(nb::init<Formula>())
        .def_prop_ro("size", &Database::size)
        .def("formula", &Database::formula)
        .def("components", [](const Database& self) { return components_of(self.formula()); });

    std::ranges::sort(Registered::all(), {},
                      [](auto each) { return std::string_view(each->name); });
    for (const Registered* each : Registered::all())
        passes.def(each->name, Pass(each->pass), "database"_a, "budget"_a, "meter"_a, Unlocked());
    module.def("prove_rigid", prove_rigid, "database"_a, "budget"_a, "meter"_a, Unlocked());
    module.def("is_contractible", is_contractible, "formula"_a, "budget"_a, "meter"_a, Unlocked());
}
