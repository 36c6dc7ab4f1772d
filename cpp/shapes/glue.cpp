// Glues the nodes of a `ClusterGraph` by blocks, as `trace/glue.cpp` does for a count.
#include <algorithm>
#include <map>

#include "core/union_find.hpp"
#include "shapes/clusters.hpp"

namespace search {
namespace {

constexpr size_t BYTES_PER_CLUSTER = 120, BYTES_PER_BLOCK = 800, BYTES_PER_TOUCHED = 30;

// Steps to the next tuple of digits below their radixes. False after the last.
bool advance(std::vector<uint32_t>& digits, auto radix_at) {
    for (size_t at = 0; at < digits.size(); ++at) {
        if (++digits[at] < radix_at(at)) return true;
        digits[at] = 0;
    }
    return false;
}

}  // namespace

Integer ClusterGraph::count(std::span<const NodeId> factors) {
    Integer product = 1;
    for (NodeId factor : factors) product = product * count(factor);
    return product;
}

Integer ClusterGraph::count_node(NodeId id) {
    const Trace::Node& node = trace_[id];
    if (node.goal == Goal::solutions) return 1;
    (*meter_)[Work::gluing] += 20;
    meter_->tick();
    Integer on_sides = 0;
    for (Side side : {ZERO, ONE})
        if (!node.branches[side].empty()) on_sides += count(trace_.factors(node.branches[side]));
    if (node.branches[STAR].empty()) return on_sides;
    return on_sides == 2 ? 1 : glue(id, on_sides);
}

// Calls `visit` with each choice of one cluster for each factor, until it returns false.
template <class Visit>
void ClusterGraph::for_each_combination(std::span<const Family> factors, Visit visit) {
    std::vector<const std::vector<Cluster>*> lists;
    for (Family factor : factors) lists.push_back(&list(factor));
    std::vector<uint32_t> positions(lists.size());
    std::vector<Cluster> chosen(lists.size());
    do {
        (*meter_)[Work::gluing] += 30 + 2 * chosen.size();
        meter_->tick();
        if (BYTES_PER_CLUSTER * entries_.size() + 8 * items_.size() + glued_bytes_ > memory_)
            throw std::bad_alloc();
        for (size_t at = 0; at < lists.size(); ++at) chosen[at] = (*lists[at])[positions[at]];
    } while (visit(chosen) && advance(positions, [&](size_t at) { return lists[at]->size(); }));
}

const std::vector<Cluster>& ClusterGraph::list(Family family) {
    if (const auto known = lists_.find(family); known != lists_.end()) return known->second;
    if (count(family) > Integer(int64_t(memory_ / BYTES_PER_CLUSTER))) throw std::bad_alloc();
    std::vector<Cluster> clusters;
    for_each_listed(family, [&](Cluster cluster) { clusters.push_back(cluster); });
    if (const Glued* node = glued(family)) {
        Choice choice(node->blocks.size());
        do {
            (*meter_)[Work::gluing] += 120;
            meter_->tick();
            clusters.push_back(merged(*node, choice));
        } while (advance(choice, [&](size_t b) { return node->blocks[b].components(); }));
    }
    for_each_product(family, [&](Trace::Branch branch, std::span<const Family> families) {
        for_each_combination(families, [&](std::span<const Cluster> factors) {
            const Cluster cluster = product(branch, factors);
            if (!std::ranges::binary_search(excluded(family), cluster)) clusters.push_back(cluster);
            return true;
        });
    });
    assert(count(family) == Integer(int64_t(clusters.size())));
    return lists_[family] = std::move(clusters);
}

Integer ClusterGraph::glue(NodeId id, const Integer& on_sides) {
    const Trace::Node& node = trace_[id];
    auto has_several = [&](NodeId factor) { return count(factor) != 1; };
    Blocks found = finder_.find(node, has_several, (*meter_)[Work::gluing]);
    std::vector<Block> blocks;
    Integer merged = 1, touched[2] = {1, 1};
    for (const FactorsBySide& factors : found.blocks) {
        const Block& block = blocks.emplace_back(connect(factors, node.branches[STAR]));
        merged = merged * int64_t(block.components());
        for (Side side : {ZERO, ONE})
            touched[side] = touched[side] * int64_t(block.halves[side].touched.size());
    }
    const Integer clusters = on_sides - touched[ZERO] - touched[ONE] + merged;
    if (clusters == 1) return 1;
    Glued& kept = glued_[id] = {id, std::move(blocks), std::move(found.rest)};
    for (Block& block : kept.blocks)
        for (Half& half : block.halves) {
            if (families() >= NONE - KINDS) throw std::bad_alloc();
            half.first_family = Family(families());
            halves_.push_back(&half);
            glued_bytes_ += BYTES_PER_BLOCK / 2 + BYTES_PER_TOUCHED * half.touched.size();
        }
    return clusters;
}

// One point of each of the block's clusters of F* shows which cluster of F0 and of F1 it joins.
ClusterGraph::Block ClusterGraph::connect(const FactorsBySide& factors, Trace::Branch star) {
    Block block;
    for (Side side : {ZERO, ONE}) {
        block.halves[side].factors = factors[side];
        block.halves[side].clusters = count(factors[side]);
    }
    const Integer all_vertices = block.halves[ZERO].clusters + block.halves[ONE].clusters;
    count(factors[STAR]);  // which glues too, and so uses the point
    for (Literal literal : trace_.fixed(star)) make_true(point_, literal);
    (*meter_)[Work::gluing] += star.fixed / 4;

    std::map<Cluster, uint32_t> vertices[2];
    std::vector<Integer> z_of_edges;  // by the vertex in F0
    UnionFind joined;
    int64_t joins = 0;
    std::vector<Literal> literals;
    for_each_combination(factors[STAR], [&](std::span<const Cluster> edge) {
        literals.clear();
        for (Cluster factor : edge) add_some_solution(factor, literals);
        for (Literal literal : literals) make_true(point_, literal);
        (*meter_)[Work::gluing] += 12 * literals.size();
        uint32_t ends[2];
        for (Side side : {ZERO, ONE}) {
            const Cluster end = locate(NOTHING_FIXED, factors[side], point_);
            const auto [vertex, is_new] = vertices[side].try_emplace(end);
            if (is_new) {
                vertex->second = joined.add();
                z_of_edges.emplace_back();
            }
            ends[side] = vertex->second;
        }
        joins += joined.unite(ends[ZERO], ends[ONE]);
        z_of_edges[ends[ZERO]] = z_of_edges[ends[ZERO]] + z(edge);
        return all_vertices - joins != 1;
    });

    std::vector<uint32_t> component_of(z_of_edges.size(), NONE);
    for (Side side : {ZERO, ONE}) {
        Half& half = block.halves[side];
        std::vector<std::vector<Cluster>> unions(block.components());
        for (const auto& [cluster, vertex] : vertices[side]) {
            uint32_t& component = component_of[joined.find(vertex)];
            if (component == NONE) {
                component = block.components();
                block.z_of_edges.emplace_back();
                unions.emplace_back();
            }
            block.z_of_edges[component] = block.z_of_edges[component] + z_of_edges[vertex];
            half.touched.push_back(cluster);
            half.components.push_back(component);
            unions[component].push_back(cluster);
        }
        for (const std::vector<Cluster>& each : unions) half.unions.push_back(unique(UNION, each));
    }
    // The walk has ended early if all is one, and so has not met every edge.
    if (all_vertices - joins == 1) block.z_of_edges = {z(factors[STAR])};
    return block;
}

}  // namespace search
