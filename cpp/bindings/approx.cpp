// The message-passing loops, as Python sees them.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "bindings/common.hpp"
#include "bp/colouring.hpp"
#include "bp/sudoku.hpp"
#include "bp/surveys.hpp"
#include "bp/trellis.hpp"
#include "bp/units.hpp"

using namespace approx;

namespace {

using NewRagged = std::tuple<NewArray<int64_t>, NewArray<int32_t>>;

template <class Messages>
nb::class_<Messages> bind_sweeping(nb::module_ module, const char* name) {
    return nb::class_<Messages>(module, name)
        .def("sweep", [](Messages& self, Array<int32_t> order, double damping, bool flooding) {
            return unlocked([&] { return self.sweep({view(order), damping, flooding}); });
        });
}

template <class Ring>
void bind_trellis(nb::module_ module, const char* name) {
    using Self = Trellis<Ring>;
    bind_sweeping<Self>(module, name)
        .def("__init__",
             [](Self* self, Array<int32_t> sizes, Ragged scopes, Ragged widths, Ragged cells,
                Array<int32_t> diagram_of, Array<int64_t> weights_at, Array<double> weights,
                bool is_signed) {
                 nb::gil_scoped_release release;
                 new (self) Self({copy(sizes), rows(scopes), rows(widths), rows(cells),
                                  copy(diagram_of), copy(weights_at), copy(weights), is_signed});
             })
        .def("is_forest", &Self::is_forest)
        .def("pass_twice", &Self::pass_twice, Unlocked())
        .def("start_from_singletons", &Self::start_from_singletons, Unlocked())
        .def("total", &Self::total, Unlocked())
        .def("decode", &Self::decode, Unlocked())
        .def("beliefs",
             [](Self& self) { return to_numpy(unlocked([&] { return self.beliefs(); })); });
}

template <class Number>
void bind_surveys(nb::module_ module, const char* name) {
    using Self = Surveys<Number>;
    bind_sweeping<Self>(module, name)
        .def("__init__",
             [](Self* self, int32_t variables, Ragged clauses, Array<double> warnings,
                bool clusters) {
                 nb::gil_scoped_release release;
                 new (self) Self(variables, rows(clauses), view(warnings), clusters);
             })
        .def("log_total", &Self::log_total, Unlocked())
        .def("strongest_warning", &Self::strongest_warning, Unlocked())
        .def("biases",
             [](Self& self) { return to_numpy(unlocked([&] { return self.biases(); })); });
}

template <class Rule>
void bind_colouring(nb::module_ module, const char* name) {
    using Self = Colouring<Rule>;
    bind_sweeping<Self>(module, name)
        .def("__init__",
             [](Self* self, Ragged neighbours, int32_t colors) {
                 nb::gil_scoped_release release;
                 new (self) Self(rows(neighbours), colors);
             })
        .def("total", [](Self& self) {
            auto [sign, logarithm, by_size] = unlocked([&] { return self.total(); });
            return std::tuple(sign, logarithm, to_numpy(std::move(by_size)));
        });
}

}  // namespace

void bind_approx(nb::module_ module) {
    bind_trellis<SumProduct>(module, "SumProduct");
    bind_trellis<MaxSum>(module, "MaxSum");
    bind_surveys<double>(module, "Surveys");
    bind_surveys<Wide>(module, "WideSurveys");
    bind_colouring<ThreeColours>(module, "ThreeColours");
    bind_colouring<SignedSets>(module, "SignedSets");
    bind_colouring<Blocking>(module, "ColourSurveys");

    module.def("simplify",
               [](int32_t variables,
                  Ragged dimacs) -> std::optional<std::tuple<NewRagged, NewArray<int8_t>>> {
                   auto result = unlocked([&] {
                       const auto& [starts, literals] = dimacs;
                       return propagate_units(
                           variables, without_repeats(variables, view(starts), view(literals)));
                   });
                   if (!result) return std::nullopt;
                   auto clauses = std::tuple(to_numpy(std::move(result->clauses.starts)),
                                             to_numpy(std::move(result->clauses.items)));
                   return std::tuple(clauses, to_numpy(std::move(result->forced)));
               });

    nb::class_<Sudoku>(module, "Sudoku")
        .def(nb::init<int, uint64_t>())
        .def("narrow", &Sudoku::narrow, Unlocked())
        .def("believe", &Sudoku::believe, Unlocked())
        .def("balance", &Sudoku::balance, Unlocked())
        .def("likeliest", &Sudoku::likeliest)
        .def("decimate", &Sudoku::decimate)
        .def("is_solution", &Sudoku::is_solution)
        .def("has_swap", &Sudoku::has_swap);
}
