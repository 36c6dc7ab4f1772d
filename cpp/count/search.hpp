// The three-way search: Z(F) = Z(F0) + Z(F1) - Z(F*), over independent components, with a cache.
//
// Learned clauses and the oracle speak of the whole formula. Within one component they are right
// only if its siblings have solutions, so when a sibling turns out empty, the cache entries made
// while it was waiting are discarded.
#pragma once

#include <optional>

#include "count/branch.hpp"
#include "count/cache.hpp"
#include "count/lookahead.hpp"
#include "count/symmetry.hpp"
#include "order/order.hpp"

namespace search {

class Search {
public:
    // With `tracing`, the search keeps the trace that gluing needs, for as long as memory allows.
    Search(const Arranged& arranged, const Strategy& strategy, bool tracing, size_t memory,
           Meter& meter);

    // For another goal than the clusters. The trace must then fit the memory.
    void aim_at(Goal goal, std::vector<Role> roles);
    Integer run();
    // Nothing if the trace outgrew the memory.
    std::optional<Trace> take_trace();
    // If no * branch had a solution, each point of the search is a cluster, and Z(-1) counts them.
    bool needs_gluing() const { return needs_gluing_; }

private:
    // `witnessed`: the solver's phases are known to satisfy the component.
    Counted count_product(Component parent, bool witnessed, Trace::Branch& branch);
    Counted count_component(Component component, bool witnessed);
    Counted branch_on(Variable variable, Component component, bool witnessed);
    Answer ask_oracle(std::span<const Component> components);
    const Counted* look_up(Component component);
    Counted reuse(const Counted& known);
    bool is_one_barred_clause(Component component);
    void respect_memory();

    // goals.cpp
    void pursue(Goal goal);
    Counted count_for(Goal goal, Component component, bool witnessed);
    Counted describe_component(Component component, bool witnessed);
    bool is_plainly_connected(NodeId node);
    NodeId first_unconnected(Trace::Branch branch);

    const Formula& formula_;
    const Strategy& strategy_;
    bool tracing_;
    size_t memory_;
    Meter& meter_;
    Incidence incidence_;
    Solver solver_;
    Splitter splitter_;
    Brancher brancher_;
    Lookahead lookahead_;
    Canonizer canonizer_;
    Cache cache_;
    Trace trace_;
    // With renamings in the trace: for each node that is none, the literals in its key's order.
    std::vector<std::vector<Literal>> key_orders_;
    size_t key_order_bytes_ = 0;
    bool needs_gluing_ = false;
    Goal goal_ = Goal::clusters;  // of the component in hand
    std::vector<Role> roles_;     // empty in a count
    std::vector<std::optional<bool>> plainly_connected_;
    // For each magnitude of component: how many more vain questions the oracle is allowed.
    std::vector<float> credits_;

    // Stacks that the recursion shares, and scratch.
    std::vector<Component> components_;
    std::vector<Literal> fixed_;
    std::vector<NodeId> factors_;
    std::vector<Integer> values_;
    std::vector<Variable> scope_;
    Cache::Key key_;
};

}  // namespace search
