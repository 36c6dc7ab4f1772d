#include "shapes/clusters.hpp"

#include <algorithm>
#include <bit>

#include "core/union_find.hpp"

namespace search {
namespace {

constexpr size_t BYTES_PER_CLUSTER = 120;

}  // namespace

ClusterGraph::ClusterGraph(Trace trace, std::vector<Meaning> meanings, size_t memory, Meter& meter)
    : trace_(std::move(trace)),
      meanings_(std::move(meanings)),
      memory_(memory),
      meter_(&meter),
      root_(trace_.add_node({0, Goal::shapes, {trace_.root, {}, {}}})),
      counts_(trace_.size()),
      sizes_(trace_.size()),
      one_member_(0, SameMember{this}, SameMember{this}),
      point_(trace_.variables()) {
    assert(!trace_.root.empty());
    count(root_);
    lists_.clear();
    meter_ = nullptr;
}

size_t ClusterGraph::SameMember::operator()(Cluster cluster) const {
    uint64_t hash = 2 * uint64_t(graph->entry(cluster).node) + graph->entry(cluster).side;
    for (Cluster factor : graph->items(cluster))
        hash = (std::rotl(hash, 29) ^ factor) * 0x9E3779B97F4A7C15;
    return hash;
}

bool ClusterGraph::SameMember::operator()(Cluster first, Cluster second) const {
    const Entry &one = graph->entry(first), &other = graph->entry(second);
    return one.node == other.node && one.side == other.side &&
           std::ranges::equal(graph->items(first), graph->items(second));
}

Cluster ClusterGraph::add_entry(NodeId node, Side side, std::span<const Cluster> items) {
    const size_t cluster = trace_.size() + entries_.size();
    const size_t bytes = BYTES_PER_CLUSTER * entries_.size() + 8 * items_.size();
    if (cluster >= NONE || (meter_ && bytes > memory_)) throw std::bad_alloc();
    entries_.push_back({node, side, Cluster(cluster), uint32_t(items.size()), items_.size()});
    items_.insert(items_.end(), items.begin(), items.end());
    sizes_.emplace_back();
    return Cluster(cluster);
}

Cluster ClusterGraph::member(NodeId node, Side side, std::span<const Cluster> factors) {
    const auto [found, is_new] = one_member_.insert(add_entry(node, side, factors));
    if (!is_new) {
        items_.resize(entries_.back().first_item);
        entries_.pop_back();
        sizes_.pop_back();
    }
    return *found;
}

size_t ClusterGraph::members(Cluster cluster) const {
    if (cluster >= trace_.size()) return has_one_member(cluster) ? 1 : entry(cluster).items;
    return !trace_[cluster].branches[ZERO].empty() + !trace_[cluster].branches[ONE].empty();
}

ClusterGraph::Member ClusterGraph::member_at(Cluster cluster, size_t position) const {
    if (cluster < trace_.size()) {
        const auto& branches = trace_[cluster].branches;
        const Trace::Branch branch = branches[branches[ZERO].empty() || position ? ONE : ZERO];
        return {branch, {trace_.factors(branch).begin(), trace_.factors(branch).end()}};
    }
    if (!has_one_member(cluster)) cluster = items(cluster)[position];
    return {trace_[entry(cluster).node].branches[entry(cluster).side],
            {items(cluster).begin(), items(cluster).end()}};
}

const ClusterGraph::Merges& ClusterGraph::merges(NodeId node) const {
    static const Merges none;
    const auto found = merges_.find(node);
    return found == merges_.end() ? none : found->second;
}

Integer ClusterGraph::count(Trace::Branch branch) {
    if (branch.empty()) return 0;
    Integer product = 1;
    for (NodeId factor : trace_.factors(branch)) product = product * count(factor);
    return product;
}

const Integer& ClusterGraph::count(NodeId id) {
    if (counts_[id] != 0) return counts_[id];
    const Trace::Node& node = trace_[id];
    if (node.goal == Goal::solutions) return counts_[id] = 1;
    (*meter_)[Work::gluing] += 20;
    meter_->tick();
    const Integer zeros = count(node.branches[ZERO]), ones = count(node.branches[ONE]);
    if (node.branches[STAR].empty()) return counts_[id] = zeros + ones;
    if (zeros == 1 && ones == 1) return counts_[id] = 1;
    return counts_[id] = glue(id, zeros, ones);
}

// Calls `visit` with each choice of one cluster for each factor, until it returns false.
template <class Visit>
void ClusterGraph::for_each_combination(Trace::Branch branch, Visit visit) {
    if (branch.empty()) return;
    std::vector<const std::vector<Cluster>*> lists;
    std::vector<Cluster> chosen;
    for (NodeId factor : trace_.factors(branch)) {
        lists.push_back(&list(factor));
        chosen.push_back(lists.back()->front());
    }
    std::vector<size_t> positions(lists.size());
    while (visit(chosen)) {
        (*meter_)[Work::gluing] += 30 + 2 * chosen.size();
        meter_->tick();
        size_t at = 0;
        for (; at < lists.size(); ++at) {
            positions[at] = (positions[at] + 1) % lists[at]->size();
            chosen[at] = (*lists[at])[positions[at]];
            if (positions[at]) break;
        }
        if (at == lists.size()) return;
    }
}

const std::vector<Cluster>& ClusterGraph::list(NodeId node) {
    if (const auto known = lists_.find(node); known != lists_.end()) return known->second;
    if (count(node) == 1) return lists_[node] = {node};
    if (count(node) > Integer(int64_t(memory_ / BYTES_PER_CLUSTER))) throw std::bad_alloc();
    std::vector<Cluster> clusters = merges(node).merged;
    for (Side side : {ZERO, ONE})
        for_each_combination(trace_[node].branches[side], [&](std::span<const Cluster> factors) {
            const Cluster cluster = member(node, side, factors);
            if (!is_absorbed(cluster)) clusters.push_back(cluster);
            return true;
        });
    assert(count(node) == Integer(int64_t(clusters.size())));
    return lists_[node] = std::move(clusters);
}

// One point of each cluster of F* shows which cluster of F0 and which of F1 it joins. A merged
// cluster's Z(-1) is that of its members, less that of the clusters of F* that join them.
Integer ClusterGraph::glue(NodeId node, const Integer& zeros, const Integer& ones) {
    const Trace::Branch star = trace_[node].branches[STAR];
    Merges merges;
    std::unordered_map<Cluster, uint32_t> vertex_of;
    std::vector<Cluster> vertices;
    std::vector<Integer> z_of_joins;  // by the vertex in F0
    UnionFind joined;
    int64_t joins = 0;
    std::vector<Literal> literals;
    for_each_combination(star, [&](std::span<const Cluster> factors) {
        literals.assign(trace_.fixed(star).begin(), trace_.fixed(star).end());
        for (Cluster factor : factors) add_some_solution(factor, literals);
        for (Literal literal : literals) make_true(point_, literal);
        (*meter_)[Work::gluing] += 12 * literals.size();
        uint32_t ends[2];
        for (Side side : {ZERO, ONE}) {
            const Cluster end = locate_member(node, side, point_);
            const auto [vertex, is_new] = vertex_of.try_emplace(end, uint32_t(vertices.size()));
            if (is_new) {
                joined.add();
                vertices.push_back(end);
                z_of_joins.emplace_back();
                merges.absorbed[side].push_back(end);
            }
            ends[side] = vertex->second;
        }
        joins += joined.unite(ends[ZERO], ends[ONE]);
        z_of_joins[ends[ZERO]] = z_of_joins[ends[ZERO]] + z(factors);
        return zeros + ones - joins != 1;
    });
    if (zeros + ones - joins == 1) return 1;

    std::vector<std::vector<Cluster>> groups(vertices.size());
    std::vector<Integer> z_of_groups(vertices.size());
    for (uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
        const uint32_t leader = joined.find(vertex);
        groups[leader].push_back(vertices[vertex]);
        z_of_groups[leader] = z_of_groups[leader] + z(vertices[vertex]) - z_of_joins[vertex];
    }
    for (size_t leader = 0; leader < groups.size(); ++leader) {
        if (groups[leader].empty()) continue;
        const Cluster merged = add_entry(node, STAR, groups[leader]);
        for (Cluster absorbed : groups[leader]) entries_[absorbed - trace_.size()].home = merged;
        z_[merged] = z_of_groups[leader];
        merges.merged.push_back(merged);
    }
    absorbed_in_all_ += vertices.size();
    merges_[node] = std::move(merges);
    return zeros + ones - joins;
}

Cluster ClusterGraph::locate_member(NodeId node, Side side, const Point& point) {
    std::vector<Cluster> factors;
    for (NodeId factor : trace_.factors(trace_[node].branches[side]))
        factors.push_back(locate(factor, point));
    if (meter_) (*meter_)[Work::gluing] += 40;
    return member(node, side, factors);
}

Cluster ClusterGraph::locate(NodeId node, const Point& point) {
    if (count(node) == 1) return node;
    Side side = point[trace_[node].variable] ? ONE : ZERO;
    if (trace_[node].branches[side].empty()) side = side == ONE ? ZERO : ONE;
    const Cluster found = locate_member(node, side, point);
    return entry(found).home;
}

}  // namespace search
