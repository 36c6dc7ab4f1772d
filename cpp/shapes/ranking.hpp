// The clusters in the order of their sizes, found lazily (after Huang and Chiang's k-best parsing).
//
// The next best cluster of a node is a merged one, or follows from one that came before by taking
// the next best cluster in one factor. Absorbed ones are passed over.
#pragma once

#include "shapes/clusters.hpp"

namespace search {

// The least solutions of clusters, which break ties between equal sizes.
class LeastSolutions {
public:
    explicit LeastSolutions(ClusterGraph& graph)
        : graph_(graph), point_(graph.trace().variables()) {}
    void add(Cluster cluster, std::vector<Literal>& literals) { add(holder(cluster), literals); }
    // Both are of one node.
    bool is_less(Cluster first, Cluster second) { return compare(first, second).first_is_less; }

private:
    struct Difference {
        uint32_t place = NONE;
        bool first_is_less = false;
    };

    ClusterGraph::Member holder(Cluster cluster);
    void add(const ClusterGraph::Member& member, std::vector<Literal>& literals);
    Difference compare(Cluster first, Cluster second);
    Difference compare(const ClusterGraph::Member& first, const ClusterGraph::Member& second);

    ClusterGraph& graph_;
    std::vector<uint32_t> holders_;  // for each cluster, which member has its least solution
    Point point_;
};

class SizeRanking {
public:
    // With `ties`, the largest first and then by the least solution; without, the smallest first.
    SizeRanking(ClusterGraph& graph, LeastSolutions* ties) : graph_(graph), ties_(ties) {}
    Cluster at(NodeId node, size_t rank);

private:
    struct Candidate {
        Cluster cluster;
        Side side;                    // STAR for a merged cluster
        uint32_t first_movable = 0;   // so that each list of ranks is reached in one way only
        std::vector<uint32_t> ranks;  // in each factor
    };
    struct Queue {
        std::vector<Cluster> ranked;
        std::vector<Candidate> heap;  // the last one taken stays at its top
    };

    bool comes_before(Cluster first, Cluster second);
    void offer(NodeId node, Queue& queue, Candidate candidate);
    void replace_top(NodeId node, Queue& queue);
    auto heap_order() {
        return [this](const Candidate& a, const Candidate& b) {
            return comes_before(b.cluster, a.cluster);
        };
    }

    ClusterGraph& graph_;
    LeastSolutions* ties_;
    std::unordered_map<NodeId, Queue> queues_;
};

}  // namespace search
