// The search for the sizes of clusters.
//
// Pure literals keep clusters but lose solutions, so the 0 and 1 branches do without them. F* only
// says which clusters join, and is searched as for a count. Each component is first searched that
// way too. If it turns out to be one cluster, a model count of it is enough. If not, splitting on
// the variable that this search split on finds its branches in the cache.
//
// In a CSP's box encoding, a solution is a box with one value for each variable. So the Booleans of
// values and the helpers are *slack*: one is set to false as soon as no clause needs it true.
#include "count/search.hpp"

namespace search {

void Search::aim_at(Goal goal, std::vector<Role> roles) {
    roles_ = std::move(roles);
    for (Variable v = 0; v < formula_.variables(); ++v)
        if (roles_[v] != Role::plain) splitter_.make_slack(v);
    pursue(goal);
}

void Search::pursue(Goal goal) {
    goal_ = goal;
    splitter_.keep_solutions(goal != Goal::clusters);
}

// True if the trace shows one cluster without any gluing: both sides of each split are connected,
// and they touch.
bool Search::is_plainly_connected(NodeId id) {
    if (id >= plainly_connected_.size()) plainly_connected_.resize(trace_.size());
    if (!plainly_connected_[id].has_value()) {
        const auto& [zero, one, star] = trace_[id].branches;
        const bool touch = zero.empty() || one.empty() || !star.empty();
        const bool connected =
            touch && first_unconnected(zero) == NONE && first_unconnected(one) == NONE;
        plainly_connected_[id] = connected;
    }
    return *plainly_connected_[id];
}

NodeId Search::first_unconnected(Trace::Branch branch) {
    if (branch.empty()) return NONE;
    for (NodeId factor : trace_.factors(branch))
        if (!is_plainly_connected(factor)) return factor;
    return NONE;
}

Counted Search::count_for(Goal goal, Component component, bool witnessed) {
    pursue(goal);
    const Counted* known = look_up(component);
    const Counted counted = known ? *known : count_component(component, witnessed);
    pursue(Goal::shapes);
    return counted;
}

Counted Search::describe_component(Component component, bool witnessed) {
    uint32_t barred = 0;
    splitter_.for_each_variable(component, [&](Variable v) { barred += formula_.barred[v]; });
    meter_[Work::branching] += component.variables;
    if (barred == component.variables) return count_for(Goal::clusters, component, witnessed);
    if (barred) return branch_on(brancher_.choose(component), component, witnessed);

    Trace::Branch simplified;
    Counted clusters;
    pursue(Goal::clusters);
    // On a level of its own, so that what the oracle finds out leaves the component as it is.
    if (solver_.assume_nothing()) clusters = count_product(component, witnessed, simplified);
    pursue(Goal::shapes);
    solver_.retract();
    if (clusters.empty()) return {};
    if (const NodeId several = first_unconnected(simplified); several != NONE) {
        const Variable parting = trace_[several].variable;
        const bool may_split = roles_[parting] != Role::helper;
        return branch_on(may_split ? parting : brancher_.choose(component), component, false);
    }
    // If a sibling has no solution, learned clauses may empty this search although not the first.
    const Counted solutions = count_for(Goal::solutions, component, false);
    if (solutions.empty()) return {};
    trace_.z_of_one_cluster[solutions.node] = clusters.z;
    return {clusters.z, solutions.node};
}

}  // namespace search
