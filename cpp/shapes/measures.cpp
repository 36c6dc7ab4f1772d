// The measures of single clusters. Each follows from those of the cluster's members.
#include <algorithm>

#include "shapes/clusters.hpp"

namespace search {

Integer ClusterGraph::size(const Member& member) {
    Integer product = 1;
    for (Cluster factor : member.factors) product = product * size(factor);
    return product;
}

Integer ClusterGraph::size(Cluster cluster) {
    if (sizes_[cluster] == 0) {
        Integer sum = 0;
        for (size_t at = 0; at < members(cluster); ++at) sum += size(member_at(cluster, at));
        sizes_[cluster] = std::move(sum);
    }
    return sizes_[cluster];
}

Integer ClusterGraph::z(std::span<const Cluster> factors) {
    Integer product = 1;
    for (Cluster factor : factors) product = product * z(factor);
    return product;
}

Integer ClusterGraph::z(Cluster cluster) {
    if (const auto known = z_.find(cluster); known != z_.end()) return known->second;
    if (is_product(cluster)) return z_[cluster] = z(items(cluster));
    if (cluster >= trace_.size()) {
        // The two sides of a merged cluster are joined by edges, which count against them.
        const auto edges = z_of_edges_.find(cluster);
        Integer sum = edges == z_of_edges_.end() ? 0 : 0 - edges->second;
        for (Cluster item : items(cluster)) sum += z(item);
        return z_[cluster] = std::move(sum);
    }
    const Trace::Node& node = trace_[cluster];
    if (node.goal == Goal::solutions) return trace_.z_of_one_cluster.at(cluster);
    Integer sides[3];
    for (Side side : {ZERO, ONE, STAR})
        if (!node.branches[side].empty()) sides[side] = z(trace_.factors(node.branches[side]));
    return z_[cluster] = sides[ZERO] + sides[ONE] - sides[STAR];
}

void ClusterGraph::add_frozen(Cluster cluster, std::vector<Literal>& literals) {
    auto add_member = [&](size_t position, std::vector<Literal>& to) {
        const Member member = member_at(cluster, position);
        for (Literal literal : trace_.fixed(member.branch))
            if (meanings_[variable_of(literal)].role != Role::helper) to.push_back(literal);
        for (Cluster factor : member.factors) add_frozen(factor, to);
    };
    if (members(cluster) == 1) return add_member(0, literals);
    if (!frozen_.contains(cluster)) {
        std::vector<Literal> common, own;
        add_member(0, common);
        for (size_t at = 1; at < members(cluster) && !common.empty(); ++at) {
            own.clear();
            add_member(at, own);
            std::ranges::sort(own);
            std::erase_if(common, [&](Literal l) { return !std::ranges::binary_search(own, l); });
        }
        common.shrink_to_fit();
        frozen_[cluster] = std::move(common);
    }
    const std::vector<Literal>& frozen = frozen_[cluster];
    literals.insert(literals.end(), frozen.begin(), frozen.end());
}

void ClusterGraph::add_some_solution(Cluster cluster, std::vector<Literal>& literals) const {
    const Member member = member_at(cluster, 0);
    const std::span<const Literal> fixed = trace_.fixed(member.branch);
    literals.insert(literals.end(), fixed.begin(), fixed.end());
    for (Cluster factor : member.factors) add_some_solution(factor, literals);
}

void ClusterGraph::write_solution(Cluster cluster, Integer index, Point& point) {
    Member member = member_at(cluster, 0);
    for (size_t next = 1; next < members(cluster); ++next) {
        const Integer passed = size(member);
        if (index < passed) break;
        index = index - passed;
        member = member_at(cluster, next);
    }
    for (Literal literal : trace_.fixed(member.branch)) make_true(point, literal);
    for (Cluster factor : member.factors) {
        auto [rest, own] = divide(index, size(factor));
        write_solution(factor, std::move(own), point);
        index = std::move(rest);
    }
}

}  // namespace search
