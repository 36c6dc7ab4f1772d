// How clusters and families are put together. Equal clusters of one node have one number.
#include "shapes/clusters.hpp"

#include <algorithm>

namespace search {
namespace {

// For each Boolean, the first one that speaks of the same variable of the problem.
std::vector<Variable> groups_of(const std::vector<Meaning>& meanings) {
    std::unordered_map<uint32_t, Variable> firsts;
    std::vector<Variable> groups;
    for (Variable v = 0; v < meanings.size(); ++v) {
        const bool is_value = meanings[v].role == Role::value;
        groups.push_back(is_value ? firsts.try_emplace(meanings[v].owner, v).first->second : v);
    }
    return groups;
}

uint64_t hash_of(Trace::Branch branch, std::span<const Cluster> items) {
    uint64_t hash = mixed(0, branch.start);
    for (Cluster item : items) hash = mixed(hash, item);
    return hash;
}

}  // namespace

ClusterGraph::ClusterGraph(Trace trace, std::vector<Meaning> meanings, size_t memory, Meter& meter)
    : trace_(std::move(trace)),
      meanings_(std::move(meanings)),
      memory_(memory),
      meter_(&meter),
      root_(trace_.add_node({0, Goal::shapes, {trace_.root, {}, {}}})),
      finder_(trace_, groups_of(meanings_)),
      counts_(trace_.size()),
      sizes_(trace_.size()),
      point_(trace_.variables()) {
    assert(!trace_.root.empty());
    count(root_);
    lists_.clear();
    meter_ = nullptr;
}

Cluster ClusterGraph::unique(Trace::Branch branch, std::span<const Cluster> own) {
    if (own.size() == 1 && (branch == UNION || branch == NOTHING_FIXED)) return own[0];
    if (entries_.size() >= unique_.room()) {
        unique_.reset(entries_.size());
        for (Cluster each = Cluster(trace_.size()); each < known_clusters(); ++each)
            unique_.empty_slot(hash_of(entry(each).branch, items(each))) = each;
    }
    Cluster& found = unique_.slot(hash_of(branch, own), [&](Cluster each) {
        return entry(each).branch == branch && std::ranges::equal(items(each), own);
    });
    if (found != HashIndex::EMPTY) return found;
    if (known_clusters() >= NONE) throw std::bad_alloc();
    entries_.push_back({branch, uint32_t(own.size()), items_.size()});
    items_.insert(items_.end(), own.begin(), own.end());
    sizes_.emplace_back();
    return found = Cluster(known_clusters() - 1);
}

Cluster ClusterGraph::take_product(Trace::Branch branch, size_t first) {
    const Cluster cluster = product(branch, std::span(located_).subspan(first));
    located_.resize(first);
    return cluster;
}

Cluster ClusterGraph::take_side(const Glued& glued, Side side, size_t first) {
    located_.insert(located_.end(), glued.rest[side].begin(), glued.rest[side].end());
    return take_product(trace_[glued.node].branches[side], first);
}

Cluster ClusterGraph::both_sides(const Glued& glued, const Choice& for_zero,
                                 const Choice& for_one) {
    Cluster sides[2];
    for (Side side : {ZERO, ONE}) {
        const Choice& choice = side == ZERO ? for_zero : for_one;
        for (size_t b = 0; b < choice.size(); ++b)
            located_.push_back(glued.blocks[b].halves[side].unions[choice[b]]);
        sides[side] = take_side(glued, side, located_.size() - choice.size());
    }
    return unique(UNION, sides);
}

Cluster ClusterGraph::merged(const Glued& glued, const Choice& choice) {
    const Cluster cluster = both_sides(glued, choice, choice);
    if (!z_of_edges_.contains(cluster)) {
        Integer edges = z(glued.rest[STAR]);
        for (size_t b = 0; b < choice.size(); ++b)
            edges = edges * glued.blocks[b].z_of_edges[choice[b]];
        z_of_edges_[cluster] = std::move(edges);
    }
    return cluster;
}

size_t ClusterGraph::members(Cluster cluster) const {
    if (cluster >= trace_.size()) return is_product(cluster) ? 1 : entry(cluster).items;
    return !trace_[cluster].branches[ZERO].empty() + !trace_[cluster].branches[ONE].empty();
}

ClusterGraph::Member ClusterGraph::member_at(Cluster cluster, size_t position) const {
    if (cluster < trace_.size()) {
        const auto& branches = trace_[cluster].branches;
        const Trace::Branch branch = branches[branches[ZERO].empty() || position ? ONE : ZERO];
        return {branch, {trace_.factors(branch).begin(), trace_.factors(branch).end()}};
    }
    if (!is_product(cluster)) cluster = items(cluster)[position];
    if (!is_product(cluster)) return {NOTHING_FIXED, {cluster}};
    return {entry(cluster).branch, {items(cluster).begin(), items(cluster).end()}};
}

std::pair<const ClusterGraph::Half&, ClusterGraph::Kind> ClusterGraph::half_of(
    Family family) const {
    const size_t number = family - trace_.size();
    return {*halves_[number / KINDS], Kind(number % KINDS)};
}

Integer ClusterGraph::count(Family family) {
    if (family < trace_.size()) {
        if (counts_[family] == 0) counts_[family] = count_node(family);
        return counts_[family];
    }
    const auto [half, kind] = half_of(family);
    const Integer touched = int64_t(half.touched.size());
    return kind == ALL ? half.clusters : kind == TOUCHED ? touched : half.clusters - touched;
}

std::span<const Cluster> ClusterGraph::excluded(Family family) const {
    if (family < trace_.size()) return {};
    const auto [half, kind] = half_of(family);
    return kind == UNTOUCHED ? half.touched : std::span<const Cluster>();
}

const ClusterGraph::Glued* ClusterGraph::glued(Family family) const {
    if (family >= trace_.size() || trace_[family].branches[STAR].empty()) return nullptr;
    const auto found = glued_.find(family);
    return found == glued_.end() ? nullptr : &found->second;
}

Cluster ClusterGraph::locate(Trace::Branch branch, std::span<const NodeId> factors,
                             const Point& point) {
    for (NodeId factor : factors) located_.push_back(locate(factor, point));
    if (meter_) (*meter_)[Work::gluing] += 40;
    return take_product(branch, located_.size() - factors.size());
}

Cluster ClusterGraph::locate(NodeId id, const Point& point) {
    if (count(id) == 1) return id;
    const Trace::Node& node = trace_[id];
    Side side = point[node.variable] ? ONE : ZERO;
    if (node.branches[side].empty()) side = side == ONE ? ZERO : ONE;
    if (node.branches[STAR].empty())
        return locate(node.branches[side], trace_.factors(node.branches[side]), point);
    const Glued& own = glued_.at(id);
    const size_t first = located_.size();
    Choice choice;
    for (const Block& block : own.blocks) {
        const Half& half = block.halves[side];
        const Cluster cluster = locate(NOTHING_FIXED, half.factors, point);
        located_.push_back(cluster);
        const auto found = std::ranges::lower_bound(half.touched, cluster);
        if (found != half.touched.end() && *found == cluster)
            choice.push_back(half.components[size_t(found - half.touched.begin())]);
    }
    if (choice.size() < own.blocks.size()) return take_side(own, side, first);
    located_.resize(first);
    return merged(own, choice);
}

}  // namespace search
