// The record of a search: for each component, the variable it was split on and what each branch
// left. Z(-1) needs no record; gluing reads it afterwards.
#pragma once

#include <new>
#include <unordered_map>

#include "core/formula.hpp"
#include "core/goal.hpp"
#include "core/integer.hpp"
#include "core/pile.hpp"

namespace search {

using NodeId = uint32_t;

enum Side { ZERO, ONE, STAR };

class Trace {
public:
    // A product: a point's worth of fixed literals, and the nodes of the independent components.
    struct Branch {
        size_t start = 0;
        uint32_t fixed = NONE, factors = 0;
        bool empty() const { return fixed == NONE; }
        bool operator==(const Branch&) const = default;
    };
    struct Node {
        Variable variable;
        Goal goal;
        Branch branches[3];
    };

    Branch add_branch(std::span<const Literal> fixed, std::span<const NodeId> factors) {
        for ([[maybe_unused]] NodeId factor : factors) assert(factor < nodes_.size());
        Branch branch{items_.size(), uint32_t(fixed.size()), uint32_t(factors.size())};
        items_.append(fixed);
        items_.append(factors);
        return branch;
    }
    NodeId add_node(const Node& node) {
        if (nodes_.size() == NONE) throw std::bad_alloc();
        nodes_.append({&node, 1});
        return NodeId(nodes_.size() - 1);
    }

    // Only a search with `trace_renamings` makes these: a component that is `target` under other
    // names, where the literal own[i] stands for theirs[i].
    struct Renaming {
        std::span<const Literal> own, theirs;
        NodeId target;
    };
    NodeId add_renaming(const Renaming& renaming) {
        assert(renaming.own.size() == renaming.theirs.size());
        std::vector<Literal> both(renaming.own.begin(), renaming.own.end());
        both.insert(both.end(), renaming.theirs.begin(), renaming.theirs.end());
        return add_node({NONE, Goal::clusters, {add_branch(both, {&renaming.target, 1}), {}, {}}});
    }
    bool is_renaming(NodeId node) const { return nodes_[node].variable == NONE; }
    Renaming renaming(NodeId node) const {
        const Branch branch = nodes_[node].branches[ZERO];
        const size_t size = branch.fixed / 2;
        return {fixed(branch).first(size), fixed(branch).last(size), factors(branch)[0]};
    }

    const Node& operator[](NodeId node) const { return nodes_[node]; }
    std::span<const Literal> fixed(Branch branch) const {
        return items_.part(branch.start, branch.fixed);
    }
    std::span<const NodeId> factors(Branch branch) const {
        return items_.part(branch.start + branch.fixed, branch.factors);
    }
    uint32_t variables() const { return uint32_t(origins.size()); }
    size_t size() const { return nodes_.size(); }
    size_t bytes() const { return sizeof(Node) * nodes_.size() + 4 * items_.size(); }

    Branch root;
    std::vector<Variable> origins;  // each variable's number before the search renumbered them
    // For `Goal::shapes`: Z(-1) of the nodes that hold the solutions of one cluster.
    std::unordered_map<NodeId, Integer> z_of_one_cluster;

private:
    Pile<Node> nodes_;
    Pile<uint32_t> items_;
};

}  // namespace search
