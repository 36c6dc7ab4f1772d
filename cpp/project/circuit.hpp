// Reads a formula as a circuit: inputs, gates that are computed from them in turn, and checks.
#pragma once

#include <optional>

#include "core/formula.hpp"
#include "core/meter.hpp"

namespace search {

struct Circuit {
    // The output is true exactly where all the clauses hold.
    struct Gate {
        Literal output;
        std::vector<Clause> clauses;
    };
    std::vector<Variable> inputs;
    std::vector<Gate> gates;
    std::vector<Clause> checks;
};

// The settings of the inputs that pass the checks give the formula's projection on its shown
// variables. What neither those nor a check depends on is left out. No clause may be empty.
// Nothing if it has more inputs than could ever be tried.
std::optional<Circuit> circuit_of(const Formula& formula, std::span<const uint8_t> shown,
                                  Meter& meter);

}  // namespace search
