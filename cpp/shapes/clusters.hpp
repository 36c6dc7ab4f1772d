// The clusters of a trace that was made for `Goal::shapes`, as values that can be looked into.
//
// A cluster of a node consists of *members*: each is a side, 0 or 1, with one cluster of each
// factor of that side. Most clusters have one member, and exist only once somebody asks for them.
// Those that gluing *merged* from several are listed, with the one-member clusters that they
// *absorbed*. So bulk figures are those of the two sides, less the absorbed clusters, plus the
// merged ones.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "core/integer.hpp"
#include "core/meter.hpp"
#include "trace/trace.hpp"

namespace search {

// Below the size of the trace, the number of a node, which stands for all its solutions together.
using Cluster = uint32_t;

// What a Boolean means to the problem that was encoded.
struct Meaning {
    Role role;
    uint32_t owner;  // the problem's variable
    // Solutions compare by the Boolean of the least place on which they differ. NONE for a helper.
    uint32_t place;
};

class ClusterGraph {
public:
    struct Merges {
        std::vector<Cluster> merged, absorbed[2];
    };

    // Does all the gluing. The meanings are by the trace's own variables.
    ClusterGraph(Trace trace, std::vector<Meaning> meanings, size_t memory, Meter& meter);
    ClusterGraph(const ClusterGraph&) = delete;

    const Trace& trace() const { return trace_; }
    const Meaning& meaning(Variable variable) const { return meanings_[variable]; }
    NodeId root() const { return root_; }
    size_t known_clusters() const { return sizes_.size(); }
    size_t absorbed_in_all() const { return absorbed_in_all_; }

    // The number of clusters.
    const Integer& count(NodeId node);
    Integer count(Trace::Branch branch);
    const Merges& merges(NodeId node) const;

    // The one-member cluster, which may have been absorbed.
    Cluster member(NodeId node, Side side, std::span<const Cluster> factors);
    bool is_absorbed(Cluster cluster) const { return entry(cluster).home != cluster; }
    bool has_one_member(Cluster cluster) const {
        return cluster >= trace_.size() && entry(cluster).side != STAR;
    }
    // A copy, since looking into a factor may make further clusters.
    struct Member {
        Trace::Branch branch;
        std::vector<Cluster> factors;
    };
    size_t members(Cluster cluster) const;
    Member member_at(Cluster cluster, size_t position) const;

    Integer size(Cluster cluster);
    Integer z(Cluster cluster);
    // Appends the literals, other than helpers', that hold in all its solutions.
    void add_frozen(Cluster cluster, std::vector<Literal>& literals);
    // Appends a literal for each variable of its node: those of its first solution.
    void add_some_solution(Cluster cluster, std::vector<Literal>& literals) const;
    void write_solution(Cluster cluster, Integer index, Point& point);
    Cluster locate(NodeId node, const Point& point);

private:
    // With the side STAR it is merged, and its items are its members, not its factors.
    struct Entry {
        NodeId node;
        Side side;
        Cluster home;
        uint32_t items;
        size_t first_item;
    };
    struct SameMember {
        const ClusterGraph* graph;
        size_t operator()(Cluster cluster) const;
        bool operator()(Cluster first, Cluster second) const;
    };

    const Entry& entry(Cluster cluster) const { return entries_[cluster - trace_.size()]; }
    std::span<const Cluster> items(Cluster cluster) const {
        return {items_.data() + entry(cluster).first_item, entry(cluster).items};
    }
    Cluster add_entry(NodeId node, Side side, std::span<const Cluster> items);
    Cluster locate_member(NodeId node, Side side, const Point& point);
    Integer size(const Member& member);
    Integer z(std::span<const Cluster> factors);
    const std::vector<Cluster>& list(NodeId node);
    template <class Visit>
    void for_each_combination(Trace::Branch branch, Visit visit);
    Integer glue(NodeId node, const Integer& zeros, const Integer& ones);

    Trace trace_;
    std::vector<Meaning> meanings_;
    size_t memory_, absorbed_in_all_ = 0;
    Meter* meter_;  // only while gluing
    NodeId root_;
    std::vector<Integer> counts_, sizes_;  // 0 until known
    std::vector<Entry> entries_;
    std::vector<Cluster> items_;
    std::unordered_set<Cluster, SameMember, SameMember> one_member_;
    std::unordered_map<NodeId, Merges> merges_;
    std::unordered_map<NodeId, std::vector<Cluster>> lists_;
    std::unordered_map<Cluster, Integer> z_;
    std::unordered_map<Cluster, std::vector<Literal>> frozen_;
    Point point_;
};

}  // namespace search
