// Cache keys under which components that differ only in the names and signs of variables often
// meet.
//
// The key is the component's whole formula, renamed. Equal keys thus mean isomorphic formulas, with
// the same clusters and Z(-1); hashes only choose the renaming. A trace must then record each
// renaming, so it is kept only on request.
#pragma once

#include "count/split.hpp"

namespace search {

class Canonizer {
public:
    Canonizer(const Formula& formula, Meter& meter)
        : formula_(formula), work_(meter[Work::symmetry]), local_(formula.variables()) {}

    void make_key(Splitter& splitter, const Solver& solver, Component component,
                  std::vector<uint32_t>& key);
    // The literals that the last key calls 0, 2, 4, ...
    const std::vector<Literal>& order() const { return order_; }
    // How many kinds of literal the whole formula has, as far as colour refinement can tell.
    size_t count_kinds();

private:
    void clear();
    void add_variable(Variable v);
    void add_literal(Literal literal) { literals_.push_back(rename(literal, local_)); }
    void end_clause() { starts_.push_back(uint32_t(literals_.size())); }
    std::span<Literal> clause(uint32_t c) {
        return {literals_.data() + starts_[c], literals_.data() + starts_[c + 1]};
    }
    size_t refine();

    const Formula& formula_;
    uint64_t& work_;
    std::vector<Variable> local_, global_;
    // The component, its variables numbered from 0.
    std::vector<uint8_t> barred_;
    std::vector<Literal> literals_, renamed_, order_;
    std::vector<uint32_t> starts_;
    std::vector<uint64_t> colours_, sums_;
    std::vector<std::pair<uint64_t, uint32_t>> sorted_;
};

}  // namespace search
