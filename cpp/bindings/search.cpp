// The search engine's hot loops, as Python sees them. Every long call lets go of the GIL.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "count/search.hpp"
#include "preprocess/contractible.hpp"
#include "preprocess/database.hpp"
#include "trace/glue.hpp"

namespace nb = nanobind;
using namespace search;

namespace {

template <class Number>
using Array = nb::ndarray<const Number, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

nb::object to_python(const Integer& number) {
    return nb::steal(PyLong_FromString(number.hexadecimal().c_str(), nullptr, 16));
}

template <class Work>
auto without_gil(nb::handle poll, Work work) {
    Meter meter([poll] {
        nb::gil_scoped_acquire acquired;
        poll();
    });
    nb::gil_scoped_release released;
    return work(meter);
}

template <class Value>
Value option(nb::handle strategy, const char* name) {
    return nb::cast<Value>(strategy.attr(name));
}

Strategy read_strategy(nb::handle from) {
    return {Order(option<int>(from, "order")), Oracle(option<int>(from, "oracle")),
            option<uint64_t>(from, "seed"),    option<bool>(from, "barred_first"),
            option<bool>(from, "learning"),    option<bool>(from, "pure_literals"),
            option<bool>(from, "caching"),     option<bool>(from, "symmetry")};
}

void bind_formula(nb::module_ module) {
    nb::class_<Formula>(module, "Formula")
        .def("__init__",
             [](Formula* self, Array<int32_t> literals, Array<int64_t> starts, uint32_t variables,
                bool all_barred) {
                 new (self)
                     Formula(from_dimacs({literals.data(), literals.size()},
                                         {starts.data(), starts.size()}, variables, all_barred));
             })
        .def_prop_ro("variables", &Formula::variables)
        .def_prop_ro("literals", &Formula::literals)
        .def_prop_ro("clauses", [](const Formula& formula) { return formula.clauses.size(); })
        .def_prop_ro("barred",
                     [](const Formula& formula) { return std::ranges::count(formula.barred, 1); })
        .def("count_kinds", [](const Formula& formula) { return Canonizer(formula).count_kinds(); })
        .def("is_contractible", [](const Formula& formula, uint64_t budget, nb::handle poll) {
            return without_gil(
                poll, [&](Meter& meter) { return is_contractible(formula, budget, meter); });
        });
}

void bind_database(nb::module_ module) {
    auto paced = [](auto step) {
        return [step](Database& database, uint64_t budget, nb::handle poll) {
            return without_gil(poll, [&](Meter& meter) { return step(database, budget, meter); });
        };
    };
    nb::class_<Database>(module, "Database")
        .def(nb::init<Formula>())
        .def("formula", &Database::formula)
        .def("components",
             [](const Database& database) { return components_of(database.formula()); })
        .def_prop_ro("open_variables",
                     [](const Database& database) {
                         uint32_t open = 0;
                         for (Variable v = 0; v < database.variables(); ++v)
                             open += database.occurs(v);
                         return database.refuted() ? 0 : open;
                     })
        .def("set_pure_literals", [](Database& database) { set_pure_literals(database); })
        .def("thin_twins", [](Database& database) { thin_twins(database); })
        .def("subsume", paced([](Database& database, uint64_t budget, Meter& meter) {
                 subsume(database, 0, budget, meter);
             }))
        .def("vivify", paced(vivify))
        .def("probe", paced(probe))
        .def("prove_rigid", paced(prove_rigid))
        .def("eliminate_from_xors", paced(eliminate_from_xors))
        .def("add_equivalences", paced(add_equivalences))
        .def("eliminate",
             [](Database& database, unsigned most_new_edges, uint64_t budget, nb::handle poll) {
                 without_gil(poll, [&](Meter& meter) {
                     eliminate(database, most_new_edges, budget, meter);
                 });
             });
}

}  // namespace

void bind_search(nb::module_ module) {
    bind_formula(module);
    bind_database(module);
    nb::class_<Trace>(module, "Trace");
    nb::class_<Progress>(module, "Progress")
        .def(nb::init<>())
        .def_ro("nodes", &Progress::nodes)
        .def_ro("conflicts", &Progress::conflicts)
        .def_ro("width", &Progress::width);
    module.def("search", [](const Formula& formula, nb::handle options, bool tracing, size_t memory,
                            Progress& progress, nb::handle poll) {
        Strategy strategy = read_strategy(options);
        auto [z, needs_gluing, trace] = without_gil(poll, [&](Meter& meter) {
            Arranged arranged = arrange(formula, strategy, meter);
            Search search(arranged, strategy, tracing, memory, progress, meter);
            Integer counted = search.run();
            return std::tuple(std::move(counted), search.needs_gluing(), search.take_trace());
        });
        return std::tuple(to_python(z), needs_gluing, std::move(trace));
    });
    module.def("least_clusters",
               [](const Trace& trace) { return to_python(least_clusters(trace)); });
    module.def("glue", [](const Trace& trace, bool by_blocks, size_t memory, nb::handle poll) {
        return to_python(without_gil(
            poll, [&](Meter& meter) { return Gluer(trace, meter, by_blocks, memory).clusters(); }));
    });
}
