#include "trace/glue.hpp"

#include <algorithm>
#include <map>

#include "core/union_find.hpp"

namespace search {

Gluer::Gluer(const Trace& trace, Meter& meter, bool by_blocks, size_t memory)
    : trace_(trace),
      meter_(&meter),
      by_blocks_(by_blocks),
      memory_(memory),
      numbers_(trace.size()),
      point_(trace.variables()),
      owners_(trace.variables(), NONE) {}

Integer Gluer::count(Factors factors) {
    Integer product = 1;
    for (NodeId factor : factors) product = product * count(factor);
    return product;
}

const Integer& Gluer::count(NodeId id) {
    Numbers& numbers = numbers_[id];
    if (numbers.clusters >= 0) return numbers.clusters;
    spend(20);
    meter_->tick();
    if (trace_.is_renaming(id)) {
        numbers.clusters = count(trace_.renaming(id).target);
        return numbers.clusters;
    }
    const Trace::Node& node = trace_[id];
    Integer untouched[2] = {count(node.branches[ZERO]), count(node.branches[ONE])}, glued = 0;
    if (!node.branches[STAR].empty()) {
        std::vector<std::vector<NodeId>> stars;
        std::vector<Block> blocks = form_blocks(node, stars);
        Integer touched[2] = {1, 1};
        glued = 1;
        for (size_t b = 0; b < blocks.size(); ++b) {
            if (!blocks[b].common) {
                count(stars[b]);
                write(node.branches[STAR]);
                connect(blocks[b], stars[b]);
            }
            glued = glued * blocks[b].components();
            for (int side : {ZERO, ONE}) touched[side] = touched[side] * blocks[b].touched(side);
        }
        for (int side : {ZERO, ONE}) untouched[side] = untouched[side] - touched[side];
        bytes_ += 2 * sizeof(Block) * blocks.size();
        numbers.blocks = std::make_unique<std::vector<Block>>(std::move(blocks));
    }
    numbers.first[ZERO] = glued;
    numbers.first[ONE] = glued + untouched[ZERO];
    numbers.clusters = numbers.first[ONE] + untouched[ONE];
    assert(untouched[ZERO] >= 0 && untouched[ONE] >= 0 && numbers.clusters > 0);
    return numbers.clusters;
}

template <class Visit>
void Gluer::for_each_variable(NodeId id, Visit& visit) const {
    if (trace_.is_renaming(id)) {
        for (Literal literal : trace_.renaming(id).own) visit(variable_of(literal));
        return;
    }
    const Trace::Node& node = trace_[id];
    Trace::Branch branch = node.branches[node.branches[ZERO].empty() ? ONE : ZERO];
    for (Literal literal : trace_.fixed(branch)) visit(variable_of(literal));
    for (NodeId factor : trace_.factors(branch)) for_each_variable(factor, visit);
}

// Factors of F0 and F1 with one cluster are left out: every point has the same number in them.
std::vector<Gluer::Block> Gluer::form_blocks(const Trace::Node& node,
                                             std::vector<std::vector<NodeId>>& stars) {
    std::vector<std::pair<NodeId, int>> members;
    for (int side : {ZERO, ONE})
        for (NodeId factor : trace_.factors(node.branches[side]))
            if (count(factor) != 1) members.emplace_back(factor, side);
    if (members.empty()) return {};
    size_t halves = members.size();
    for (NodeId factor : trace_.factors(node.branches[STAR])) members.emplace_back(factor, STAR);

    // A factor of F* links the factors that it meets; F0's and F1's are not linked by a fixed
    // variable.
    UnionFind linked(members.size());
    std::vector<Variable> owned;
    for (uint32_t m = uint32_t(members.size()); m--;) {
        auto visit = [&](Variable v) {
            spend(1);
            if (m >= halves) {
                owners_[v] = m;
                owned.push_back(v);
            } else if (owners_[v] != NONE) {
                linked.unite(m, owners_[v]);
            }
        };
        for_each_variable(members[m].first, visit);
        if (!by_blocks_) linked.unite(0, m);
    }
    for (Variable v : owned) owners_[v] = NONE;

    std::vector<Block> blocks;
    std::vector<size_t> block_of(members.size());
    for (uint32_t m = 0; m < members.size(); ++m) {
        uint32_t root = linked.find(m);
        if (root >= halves) continue;
        if (root == m) {
            block_of[m] = blocks.size();
            blocks.emplace_back();
            stars.emplace_back();
        }
        auto [factor, side] = members[m];
        if (side == STAR) stars[block_of[root]].push_back(factor);
        else blocks[block_of[root]].halves[side].factors.push_back(factor);
    }
    for (size_t b = 0; b < blocks.size(); ++b) {
        for (Half& half : blocks[b].halves) half.clusters = count(half.factors);
        blocks[b].common =
            blocks[b].halves[ZERO].factors == stars[b] && blocks[b].halves[ONE].factors == stars[b];
    }
    return blocks;
}

// Walks the block's clusters of F*, and finds the components of the graph that they form.
void Gluer::connect(Block& block, Factors stars) {
    std::map<Integer, uint32_t> vertices[2];
    UnionFind joined;
    size_t components = 0;
    for (Integer edge = 0, edges = count(stars); edge < edges; edge = edge + 1) {
        spend(40);
        meter_->tick();
        pick(stars, edge);
        uint32_t ends[2];
        bool all_touched = true;
        for (int side : {ZERO, ONE}) {
            auto [vertex, is_new] = vertices[side].try_emplace(locate(block.halves[side].factors));
            if (is_new) {
                vertex->second = joined.add();
                ++components;
            }
            ends[side] = vertex->second;
            all_touched =
                all_touched && block.halves[side].clusters == Integer(vertices[side].size());
        }
        components -= joined.unite(ends[ZERO], ends[ONE]);
        if (all_touched && components == 1) break;
        size_t held = vertices[ZERO].size() + vertices[ONE].size();
        if (bytes_ + 100 * held > memory_ || held > NONE / 2) throw std::bad_alloc();
    }
    std::vector<uint32_t> component_of(vertices[ZERO].size() + vertices[ONE].size(), NONE);
    for (int side : {ZERO, ONE}) {
        Half& half = block.halves[side];
        for (auto& [cluster, vertex] : vertices[side]) {
            uint32_t& component = component_of[joined.find(vertex)];
            if (component == NONE) {
                component = uint32_t(block.leaders.size());
                block.leaders.push_back(uint32_t(half.touched.size()));
            }
            half.touched.push_back(cluster);
            half.components.push_back(component);
            bytes_ += 40 + cluster.heap_bytes();
        }
    }
}

}  // namespace search
