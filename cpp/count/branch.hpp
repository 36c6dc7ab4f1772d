// Chooses the variable to split a component on. Any choice gives the same figures.
#pragma once

#include "core/strategy.hpp"
#include "count/split.hpp"

namespace search {

class Brancher {
public:
    // `ranks` ascends with the variables' numbers.
    Brancher(const Formula& formula, const std::vector<uint32_t>& ranks, const Strategy& strategy,
             const Incidence& incidence, const Solver& solver, Splitter& splitter, Meter& meter);
    Variable choose(Component component);

private:
    float weigh(Literal literal) const;
    void reweigh(Component component);

    const std::vector<uint32_t>& ranks_;
    const Strategy& strategy_;
    const Incidence& incidence_;
    const Solver& solver_;
    Splitter& splitter_;
    uint64_t& work_;
    std::vector<uint64_t> ternary_;
    std::vector<Variable> candidates_;
    // For each literal: how much its turning false tightens the formula.
    std::vector<float> weights_, next_weights_;
};

}  // namespace search
