// The database and its passes, as Python sees them.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "bindings/common.hpp"
#include "preprocess/contractible.hpp"
#include "preprocess/islands.hpp"
#include "preprocess/pass.hpp"
#include "preprocess/probe.hpp"
#include "sat/complete.hpp"

using namespace nb::literals;
using namespace search;

void bind_preprocess(nb::module_ module, nb::module_ passes) {
    nb::class_<Database::Size>(module, "Size", "Only the variables that are in a clause count.")
        .def_ro("variables", &Database::Size::variables)
        .def_ro("barred", &Database::Size::barred)
        .def_ro("clauses", &Database::Size::clauses);
    nb::class_<WayBack>(module, "WayBack",
                        "How solutions move between a formula and its simplified form.")
        .def_prop_ro("variables", &WayBack::variables)
        .def(
            "up",
            [](const WayBack& self, Table<uint8_t> solutions) {
                return table_of<uint8_t>(solutions.shape(0), self.variables(), [&](size_t row) {
                    Point point = point_of(row_of(solutions, row), self.variables());
                    self.up(point);
                    return point;
                });
            },
            "solutions"_a, "A solution in each row.")
        .def(
            "down",
            [](const WayBack& self, Array<uint8_t> solution) {
                Point point = point_of(view(solution), self.variables());
                self.down(point);
                return to_numpy(std::move(point));
            },
            "solution"_a);
    nb::class_<Database>(module, "Database")
        .def(nb::init<Formula>())
        .def_prop_ro("size", &Database::size)
        .def(
            "way_back", [](const Database& self) { return self.way_back; }, "A copy, as of now.")
        .def(
            "keep",
            [](Database& self, const std::vector<Variable>& variables) {
                for (Variable v : variables) self.kept.at(v) = true;
            },
            "variables"_a, "In each cluster, the passes leave these the values that they take.")
        .def("formula", &Database::formula)
        .def("components", [](const Database& self) { return components_of(self.formula()); });

    std::ranges::sort(Registered::all(), {},
                      [](auto each) { return std::string_view(each->name); });
    for (const Registered* each : Registered::all())
        passes.def(each->name, Pass(each->pass), "database"_a, "budget"_a, "meter"_a, Unlocked());
    module.def(
        "complete",
        [](const Formula& formula, Array<uint8_t> start,
           Meter& meter) -> std::optional<NewArray<uint8_t>> {
            const Point given =
                point_of(view(start), std::min<size_t>(start.size(), formula.variables()));
            std::optional<Point> solution =
                unlocked([&] { return complete(formula, given, meter); });
            if (!solution) return std::nullopt;
            return to_numpy(std::move(*solution));
        },
        "formula"_a, "start"_a, "meter"_a,
        "A solution whose first values are `start`, if there is one.");
    module.def("prove_rigid", prove_rigid, "database"_a, "budget"_a, "meter"_a, Unlocked());
    module.def(
        "is_contractible",
        [](const Formula& formula, uint64_t budget, Meter& meter) {
            return is_contractible(formula, budget, meter);
        },
        "formula"_a, "budget"_a, "meter"_a, Unlocked());
    module.def("has_contractible_islands", has_contractible_islands, "formula"_a, "meter"_a,
               Unlocked());
}
