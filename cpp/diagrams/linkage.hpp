// The clusters of every node of a diagram, when a move may flip variables up to a total cost.
//
// A move stays on one side of a node, or flips its variable and spends the rest of its reach below.
// So a node's clusters are those of its children, united wherever two come that near. Which do is
// found by walking both children at once. Of the pairs of clusters that a pair of nodes joins, a
// spanning forest is enough, since further up clusters only merge.
//
// Clusters are numbered: first the low child's, then the high child's, less those that were merged
// into an earlier one. Only the merges are stored, so clusters that touch nothing cost nothing.
#pragma once

#include <map>

#include "core/integer.hpp"
#include "diagrams/algebra.hpp"
#include "diagrams/nearness.hpp"

namespace diagrams {

using search::Integer;

class Linkage {
public:
    // No variable that a solution leaves free may cost more than `reach`.
    Linkage(const Bdd& bdd, std::span<const uint8_t> costs, int reach, size_t memory, Meter& meter);

    const Bdd& bdd() const { return bdd_; }
    const Integer& clusters(Edge edge) const { return counts_[edge]; }
    Integer locate(const search::Point& solution) const;
    // Sets those variables of `point` that it must, to make it a solution in this cluster.
    void move_into(Integer cluster, search::Point& point) const;
    // The least cost of a move between each two of some clusters.
    std::vector<std::vector<int>> distances(std::span<const Integer> clusters,
                                            std::span<const uint8_t> costs, size_t memory,
                                            Meter& meter) const;

private:
    friend class Linker;
    using Pair = std::pair<Integer, Integer>;
    using Known = std::map<std::pair<Edge, Integer>, Edge>;

    // A cluster of a child, as a cluster of its parent.
    Integer lifted(Edge parent, bool side, const Integer& cluster) const;
    // The first of a cluster's members, which are numbered through both children.
    Integer leader_of(Edge edge, const Integer& cluster) const;
    Edge solutions_of(Edge edge, const Integer& cluster, Algebra& algebra, Known& known) const;
    std::span<const Pair> merges(Edge edge) const {
        return std::span(merges_).subspan(starts_[edge], starts_[edge + 1] - starts_[edge]);
    }

    const Bdd& bdd_;
    std::vector<Integer> counts_;
    // For each node with several clusters, ascending: a member that is no leader, and its leader.
    std::vector<Pair> merges_;
    std::vector<size_t> starts_;
};

}  // namespace diagrams
