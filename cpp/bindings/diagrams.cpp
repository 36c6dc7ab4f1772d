// Decision diagrams, and the projection of a formula into one, as Python sees them.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "bindings/common.hpp"
#include "diagrams/homology.hpp"
#include "diagrams/linkage.hpp"
#include "diagrams/rewrite.hpp"
#include "diagrams/solutions.hpp"
#include "project/boxes.hpp"
#include "project/circuit.hpp"
#include "project/compile.hpp"
#include "project/forget.hpp"

using namespace nb::literals;
using namespace diagrams;
using search::Clause;
using search::Formula;
using search::Literal;

namespace {

std::tuple<NewArray<int32_t>, NewArray<int64_t>> as_dimacs(const std::vector<Clause>& clauses) {
    std::vector<int32_t> literals;
    std::vector<int64_t> starts{0};
    for (const Clause& clause : clauses) {
        for (Literal each : clause)
            literals.push_back(int32_t(search::variable_of(each) + 1) * (each & 1 ? -1 : 1));
        starts.push_back(int64_t(literals.size()));
    }
    return {to_numpy(std::move(literals)), to_numpy(std::move(starts))};
}

std::span<const uint8_t> one_for_each(const Array<uint8_t>& values, size_t variables) {
    if (values.size() != variables) throw nb::value_error("it needs a value for each variable");
    return view(values);
}

void bind_bdd(nb::module_ module) {
    nb::class_<Bdd>(module, "Bdd", "Node 0 is false, 1 true, and k + 2 is `nodes[k]`.")
        .def(
            "__init__",
            [](Bdd* self, std::vector<Variable> order, Table<uint32_t> nodes, Edge root) {
                Bdd bdd(std::move(order));
                std::vector<Level> levels(bdd.levels());
                for (Level level = 0; level < bdd.levels(); ++level)
                    levels.at(bdd.order[level]) = level;
                for (size_t row = 0; row < nodes.shape(0); ++row) {
                    const Node node{levels.at(nodes(row, 0)), nodes(row, 1), nodes(row, 2)};
                    for (Edge child : {node.low, node.high})
                        if (bdd.nodes.at(child).level <= node.level)
                            throw nb::value_error("the diagram is not ordered");
                    bdd.nodes.push_back(node);
                }
                if (root >= bdd.nodes.size()) throw nb::index_error("no such root");
                new (self) Bdd(extracted(bdd, {&root, 1}));
            },
            "order"_a, "nodes"_a, "root"_a)
        .def_ro("order", &Bdd::order, "The variables from the top down.")
        .def_prop_ro("root", &Bdd::root)
        .def_prop_ro("size", [](const Bdd& self) { return self.nodes.size(); })
        .def(
            "nodes",
            [](const Bdd& self) {
                return table_of<uint32_t>(self.nodes.size() - 2, 3, [&](size_t row) {
                    const Node node = self.nodes[row + 2];
                    return std::array{self.order[node.level], node.low, node.high};
                });
            },
            "In each row a variable, the low child and the high child.")
        .def("sifted", sifted, "steps"_a, "meter"_a, Unlocked())
        .def(
            "as_clauses",
            [](const Bdd& self, size_t most, size_t memory, Meter& meter) {
                const auto clauses =
                    unlocked([&] { return as_clauses(self, most, memory, meter); });
                return clauses ? std::optional(as_dimacs(*clauses)) : std::nullopt;
            },
            "most"_a, "memory"_a, "meter"_a, "Literals and starts; None if there are too many.")
        .def(
            "as_implications",
            [](const Bdd& self, size_t memory, Meter& meter) {
                return as_dimacs(as_implications(self, memory, meter));
            },
            "memory"_a, "meter"_a, "Literals and starts, with a helper variable for each node.")
        .def("betti_numbers", betti_numbers, "choices"_a, "memory"_a, "meter"_a, Unlocked())
        .def("count_solutions", [](const Bdd& self) { return Solutions(self).count(); })
        .def(
            "solutions_at",
            [](const Bdd& self, std::vector<Integer> numbers) {
                const Solutions solutions(self);
                return points_at(numbers, solutions.count(), self.levels(),
                                 [&](const Integer& number) { return solutions.at(number); });
            },
            "numbers"_a)
        .def(
            "as_layers",
            [](const Bdd& self, const std::vector<std::vector<Clause>>& choices, size_t memory,
               Meter& meter) {
                std::vector<NewArray<int32_t>> layers;
                for (auto& each : unlocked([&] { return as_layers(self, choices, memory, meter); }))
                    layers.push_back(to_numpy(std::move(each)));
                return layers;
            },
            "choices"_a, "memory"_a, "meter"_a, "Literal 2v is true, and 2v + 1 false.");
}

void bind_linkage(nb::module_ module) {
    auto checked = [](const Linkage& self, const Integer& cluster) {
        if (cluster < 0 || cluster >= self.clusters(self.bdd().root()))
            throw nb::index_error("no such cluster");
        return cluster;
    };
    nb::class_<Linkage>(module, "Linkage", "The clusters under moves that cost at most `reach`.")
        .def(
            "__init__",
            [](Linkage* self, const Bdd& bdd, Array<uint8_t> costs, int reach, size_t memory,
               Meter& meter) {
                const std::span<const uint8_t> own = one_for_each(costs, bdd.levels());
                nb::gil_scoped_release released;
                new (self) Linkage(bdd, own, reach, memory, meter);
            },
            "bdd"_a, "costs"_a, "reach"_a, "memory"_a, "meter"_a, nb::keep_alive<1, 2>())
        .def_prop_ro("clusters",
                     [](const Linkage& self) { return self.clusters(self.bdd().root()); })
        .def(
            "locate",
            [](const Linkage& self, Array<uint8_t> solution) {
                return self.locate(point_of(view(solution), self.bdd().levels()));
            },
            "solution"_a)
        .def(
            "pick",
            [=](const Linkage& self, std::vector<Integer> clusters, Table<uint8_t> hints) {
                if (hints.shape(0) != clusters.size()) throw nb::value_error("a hint for each");
                return table_of<uint8_t>(clusters.size(), self.bdd().levels(), [&](size_t row) {
                    search::Point point = point_of(row_of(hints, row), self.bdd().levels());
                    self.move_into(checked(self, clusters[row]), point);
                    return point;
                });
            },
            "clusters"_a, "hints"_a, "A solution in each. Free choices follow its row of hints.")
        .def(
            "distances",
            [=](const Linkage& self, std::vector<Integer> clusters, Array<uint8_t> costs,
                size_t memory, Meter& meter) {
                for (const Integer& each : clusters) checked(self, each);
                return self.distances(clusters, one_for_each(costs, self.bdd().levels()), memory,
                                      meter);
            },
            "clusters"_a, "costs"_a, "memory"_a, "meter"_a,
            "The least cost of a move between each two.");
}

void bind_projection(nb::module_ module) {
    module.def(
        "forget",
        [](search::Database& database, Array<uint8_t> hidden, size_t growth, uint64_t budget,
           Meter& meter) {
            search::forget(database, one_for_each(hidden, database.variables()), growth, budget,
                           meter);
        },
        "database"_a, "hidden"_a, "growth"_a, "budget"_a, "meter"_a, Unlocked());
    module.def(
        "clauses_of", [](const Formula& formula) { return as_dimacs(formula.clauses); },
        "formula"_a, "Literals and starts. The bars are left out.");
    module.def(
        "project",
        [](const Formula& formula, Array<uint8_t> shown, const search::Strategy& strategy,
           bool top_down, size_t memory, Meter& meter) {
            const auto method = top_down ? search::project_top_down : search::project_bottom_up;
            return method(formula, one_for_each(shown, formula.variables()), strategy, memory,
                          meter);
        },
        "formula"_a, "shown"_a, "strategy"_a, "top_down"_a, "memory"_a, "meter"_a, Unlocked(),
        "The formula must have variables and no empty clause.");
    module.def(
        "simulate",
        [](const Formula& formula, Array<uint8_t> shown, size_t memory, Meter& meter) {
            return search::project_by_simulation(formula, one_for_each(shown, formula.variables()),
                                                 memory, meter);
        },
        "formula"_a, "shown"_a, "memory"_a, "meter"_a, Unlocked(),
        "Like `project`, but None unless it is a circuit with few inputs.");
    module.def(
        "inputs_of",
        [](const Formula& formula, Meter& meter) {
            const std::vector<uint8_t> none(formula.variables());
            const auto circuit = search::circuit_of(formula, none, meter);
            return circuit ? std::optional(circuit->inputs) : std::nullopt;
        },
        "formula"_a, "meter"_a, Unlocked(),
        "Those on which the checks of its circuit depend; None if they are too many.");
    module.def("z_of", search::z_of, "bdd"_a, "memory"_a, "meter"_a, Unlocked());
    module.def("trace_of", search::trace_of, "bdd"_a, "goal"_a, "memory"_a, "meter"_a, Unlocked());
}

}  // namespace

void bind_diagrams(nb::module_ module) {
    bind_bdd(module);
    bind_linkage(module);
    bind_projection(module);
}
