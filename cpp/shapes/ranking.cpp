#include "shapes/ranking.hpp"

#include <algorithm>

namespace search {

ClusterGraph::Member LeastSolutions::holder(Cluster cluster) {
    if (graph_.members(cluster) == 1) return graph_.member_at(cluster, 0);
    if (cluster >= holders_.size()) holders_.resize(graph_.known_clusters(), NONE);
    if (holders_[cluster] == NONE) {
        uint32_t best = 0;
        for (uint32_t at = 1; at < graph_.members(cluster); ++at)
            if (compare(graph_.member_at(cluster, at), graph_.member_at(cluster, best))
                    .first_is_less)
                best = at;
        holders_[cluster] = best;
    }
    return graph_.member_at(cluster, holders_[cluster]);
}

void LeastSolutions::add(const ClusterGraph::Member& member, std::vector<Literal>& literals) {
    const std::span<const Literal> fixed = graph_.trace().fixed(member.branch);
    literals.insert(literals.end(), fixed.begin(), fixed.end());
    for (Cluster factor : member.factors) add(factor, literals);
}

LeastSolutions::Difference LeastSolutions::compare(Cluster first, Cluster second) {
    return first == second ? Difference{} : compare(holder(first), holder(second));
}

LeastSolutions::Difference LeastSolutions::compare(const ClusterGraph::Member& first,
                                                   const ClusterGraph::Member& second) {
    Difference earliest;
    if (first.branch.start == second.branch.start) {
        for (size_t at = 0; at < first.factors.size(); ++at) {
            const Difference own = compare(first.factors[at], second.factors[at]);
            if (own.place < earliest.place) earliest = own;
        }
        return earliest;
    }
    // A factor that both have cannot tell them apart.
    auto literals_of = [&](ClusterGraph::Member member, std::vector<Cluster> others) {
        std::ranges::sort(others);
        std::erase_if(member.factors,
                      [&](Cluster factor) { return std::ranges::binary_search(others, factor); });
        std::vector<Literal> literals;
        add(member, literals);
        return literals;
    };
    const std::vector<Literal> firsts = literals_of(first, second.factors);
    const std::vector<Literal> seconds = literals_of(second, first.factors);
    for (Literal literal : seconds) make_true(point_, literal);
    for (Literal literal : firsts) {
        const Meaning& meaning = graph_.meaning(variable_of(literal));
        if (holds(point_, literal) || meaning.place >= earliest.place) continue;
        const bool is_true = literal == positive(variable_of(literal));
        earliest = {meaning.place, is_true == (meaning.role == Role::value)};
    }
    return earliest;
}

bool SizeRanking::comes_before(Cluster first, Cluster second) {
    const auto order = graph_.size(first) <=> graph_.size(second);
    if (!ties_) return order < 0;
    return order == 0 ? ties_->is_less(first, second) : order > 0;
}

void SizeRanking::offer(NodeId node, Queue& queue, Candidate candidate) {
    if (candidate.side != STAR) {
        const Trace::Branch branch = graph_.trace()[node].branches[candidate.side];
        std::vector<Cluster> factors;
        for (NodeId factor : graph_.trace().factors(branch))
            factors.push_back(at(factor, candidate.ranks[factors.size()]));
        candidate.cluster = graph_.member(node, candidate.side, factors);
    }
    queue.heap.push_back(std::move(candidate));
    std::ranges::push_heap(queue.heap, heap_order());
}

void SizeRanking::replace_top(NodeId node, Queue& queue) {
    std::ranges::pop_heap(queue.heap, heap_order());
    const Candidate taken = std::move(queue.heap.back());
    queue.heap.pop_back();
    for (uint32_t moved = taken.first_movable; moved < taken.ranks.size(); ++moved) {
        const Trace& trace = graph_.trace();
        const NodeId factor = trace.factors(trace[node].branches[taken.side])[moved];
        if (graph_.count(factor) == taken.ranks[moved] + 1) continue;
        Candidate next = taken;
        next.first_movable = moved;
        ++next.ranks[moved];
        offer(node, queue, std::move(next));
    }
}

Cluster SizeRanking::at(NodeId node, size_t rank) {
    assert(Integer(int64_t(rank)) < graph_.count(node));
    if (graph_.count(node) == 1) return node;
    Queue& queue = queues_[node];
    while (queue.ranked.size() <= rank) {
        if (queue.ranked.empty()) {
            const ClusterGraph::Merges& merges = graph_.merges(node);
            for (Cluster merged : merges.merged) offer(node, queue, {merged, STAR, 0, {}});
            for (Side side : {ZERO, ONE}) {
                const Trace::Branch branch = graph_.trace()[node].branches[side];
                if (graph_.count(branch) > Integer(int64_t(merges.absorbed[side].size())))
                    offer(node, queue, {NONE, side, 0, std::vector<uint32_t>(branch.factors)});
            }
        } else {
            replace_top(node, queue);
        }
        while (graph_.is_absorbed(queue.heap.front().cluster)) replace_top(node, queue);
        queue.ranked.push_back(queue.heap.front().cluster);
    }
    return queue.ranked[rank];
}

}  // namespace search
