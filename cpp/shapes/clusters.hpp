// The clusters of a trace that was made for `Goal::shapes`, as values that can be looked into.
//
// A cluster consists of *members*: each has fixed literals, and a cluster for each of its factors.
// Clusters exist only once somebody asks for them. Bulk figures come from *families* instead: the
// clusters of a node, or of one block's *half*, which is its share of F0 or F1
// (`trace/blocks.hpp`).
//
// A glued node has the merged clusters, which have a member on each side, and on each side those
// that are untouched in some block. The latter are told apart by their first such block.
#pragma once

#include <unordered_map>

#include "core/index.hpp"
#include "core/integer.hpp"
#include "core/meter.hpp"
#include "trace/blocks.hpp"

namespace search {

// Below the size of the trace, the number of a node, which stands for all its solutions together.
using Cluster = uint32_t;
// Below the size of the trace, the number of a node, which stands for each of its clusters.
using Family = uint32_t;

// What a Boolean means to the problem that was encoded.
struct Meaning {
    Role role;
    uint32_t owner;  // the problem's variable
    // Solutions compare by the Boolean of the least place on which they differ. NONE for a helper.
    uint32_t place;
};

class ClusterGraph {
public:
    // A copy, since looking into a factor may make further clusters.
    struct Member {
        Trace::Branch branch;
        std::vector<Cluster> factors;
    };

    enum Kind { ALL, TOUCHED, UNTOUCHED, KINDS };
    struct Half {
        std::vector<NodeId> factors;
        Integer clusters;
        Family first_family;               // it has one of each kind
        std::vector<Cluster> touched;      // ascending: the clusters that an edge touches
        std::vector<uint32_t> components;  // the component of each
        std::vector<Cluster> unions;       // for each component, its touched clusters together
    };
    struct Block {
        Half halves[2];
        std::vector<Integer> z_of_edges;  // for each component
        uint32_t components() const { return uint32_t(z_of_edges.size()); }
    };
    struct Glued {
        NodeId node;
        std::vector<Block> blocks;
        FactorsBySide rest;
    };
    using Choice = std::vector<uint32_t>;  // a component in each block

    // Does all the gluing. The meanings are by the trace's own variables.
    ClusterGraph(Trace trace, std::vector<Meaning> meanings, size_t memory, Meter& meter);
    ClusterGraph(const ClusterGraph&) = delete;

    const Trace& trace() const { return trace_; }
    const Meaning& meaning(Variable variable) const { return meanings_[variable]; }
    NodeId root() const { return root_; }
    size_t known_clusters() const { return sizes_.size(); }
    size_t families() const { return trace_.size() + KINDS * halves_.size(); }

    // A family is its products, less the excluded clusters, plus the listed and the merged ones.
    Integer count(Family family);
    // A product has the fixed literals of a branch, and a cluster of each of some families.
    template <class Visit>
    void for_each_product(Family family, Visit visit);
    std::span<const Cluster> excluded(Family family) const;  // ascending
    template <class Visit>
    void for_each_listed(Family family, Visit visit);
    const Glued* glued(Family family) const;  // null if it has no merged cluster

    Cluster product(Trace::Branch branch, std::span<const Cluster> factors) {
        return unique(branch, factors);
    }
    Cluster merged(const Glued& glued, const Choice& choice);
    // Like a merged cluster, but with a choice for each side.
    Cluster both_sides(const Glued& glued, const Choice& for_zero, const Choice& for_one);
    Cluster locate(NodeId node, const Point& point);

    bool is_product(Cluster cluster) const {
        return cluster >= trace_.size() && !entry(cluster).branch.empty();
    }
    size_t members(Cluster cluster) const;
    Member member_at(Cluster cluster, size_t position) const;

    // measures.cpp
    Integer size(Cluster cluster);
    Integer size(const Member& member);
    Integer z(Cluster cluster);
    // Appends the literals, other than helpers', that hold in all its solutions.
    void add_frozen(Cluster cluster, std::vector<Literal>& literals);
    // Appends a literal for each variable of its node: those of its first solution.
    void add_some_solution(Cluster cluster, std::vector<Literal>& literals) const;
    void write_solution(Cluster cluster, Integer index, Point& point);

private:
    static constexpr Trace::Branch NOTHING_FIXED{0, 0, 0}, UNION{};

    // A product of its items, or with the branch UNION their union.
    struct Entry {
        Trace::Branch branch;
        uint32_t items;
        size_t first_item;
    };

    const Entry& entry(Cluster cluster) const { return entries_[cluster - trace_.size()]; }
    std::span<const Cluster> items(Cluster cluster) const {
        return {items_.data() + entry(cluster).first_item, entry(cluster).items};
    }
    Cluster unique(Trace::Branch branch, std::span<const Cluster> items);
    // The product of the clusters from `first` on in `located_`, which it takes off.
    Cluster take_product(Trace::Branch branch, size_t first);
    Cluster take_side(const Glued& glued, Side side, size_t first);
    std::pair<const Half&, Kind> half_of(Family family) const;
    Integer z(std::span<const Cluster> factors);
    Cluster locate(Trace::Branch branch, std::span<const NodeId> factors, const Point& point);

    // glue.cpp
    Integer count(std::span<const NodeId> factors);
    Integer count_node(NodeId node);
    Integer glue(NodeId node, const Integer& on_sides);
    Block connect(const FactorsBySide& factors, Trace::Branch star);
    const std::vector<Cluster>& list(Family family);
    template <class Visit>
    void for_each_combination(std::span<const Family> factors, Visit visit);

    Trace trace_;
    std::vector<Meaning> meanings_;
    size_t memory_, glued_bytes_ = 0;
    Meter* meter_;  // only while gluing
    NodeId root_;
    BlockFinder finder_;
    std::vector<Integer> counts_, sizes_;  // 0 until known
    std::vector<Entry> entries_;
    std::vector<Cluster> items_;
    HashIndex unique_;
    std::vector<Cluster> located_;  // a stack: the factors that each `locate` under way has found
    std::unordered_map<NodeId, Glued> glued_;
    std::vector<const Half*> halves_;
    std::unordered_map<Family, std::vector<Cluster>> lists_;
    std::unordered_map<Cluster, Integer> z_, z_of_edges_;
    std::unordered_map<Cluster, std::vector<Literal>> frozen_;
    Point point_;
};

template <class Visit>
void ClusterGraph::for_each_product(Family family, Visit visit) {
    using Factors = std::span<const Family>;
    if (family >= trace_.size()) {
        const auto [half, kind] = half_of(family);
        if (kind != TOUCHED) visit(NOTHING_FIXED, Factors(half.factors));
        return;
    }
    if (count(family) == 1) return;
    const Glued* const node = glued(family);
    for (Side side : {ZERO, ONE}) {
        const Trace::Branch branch = trace_[family].branches[side];
        if (!node) {
            if (!branch.empty()) visit(branch, trace_.factors(branch));
            continue;
        }
        std::vector<Family> factors;
        for (const Block& block : node->blocks)
            factors.push_back(block.halves[side].first_family + ALL);
        factors.insert(factors.end(), node->rest[side].begin(), node->rest[side].end());
        for (size_t b = 0; b < node->blocks.size(); ++b) {
            const Family first = node->blocks[b].halves[side].first_family;
            factors[b] = first + UNTOUCHED;
            if (count(factors[b]) != 0) visit(branch, Factors(factors));
            factors[b] = first + TOUCHED;
        }
    }
}

template <class Visit>
void ClusterGraph::for_each_listed(Family family, Visit visit) {
    if (family < trace_.size()) {
        if (count(family) == 1) visit(Cluster(family));
    } else if (const auto [half, kind] = half_of(family); kind == TOUCHED) {
        for (Cluster cluster : half.touched) visit(cluster);
    }
}

}  // namespace search
