#include "diagrams/linkage.hpp"

#include <algorithm>
#include <new>

#include "core/union_find.hpp"

namespace diagrams {

// Fills a Linkage, children first.
class Linker {
public:
    Linker(Linkage& linkage, std::span<const uint8_t> costs, size_t memory, Meter& meter)
        : linkage_(linkage),
          bdd_(linkage.bdd_),
          counts_(linkage.counts_),
          nearness_(bdd_, costs, memory / 2, meter),
          known_(memory / 8),
          most_pairs_(std::min<size_t>(memory / 4 / sizeof(Pair), NONE / 2)),
          meter_(meter) {}

    void add(Edge edge, int budget) {
        if (pairs_.size() > most_pairs_ / 2) forget();
        const Node node = bdd_.nodes[edge];
        std::vector<Pair> joins;
        if (budget >= 0) append_joins(node.low, node.high, budget, joins);
        counts_[edge] = counts_[node.low] + counts_[node.high] - Integer(int64_t(joins.size()));
        if (counts_[edge] != 1 && !joins.empty()) {
            Graph graph(joins, counts_[node.low]);
            for (uint32_t vertex = 0; vertex < graph.members.size(); ++vertex)
                if (const uint32_t leader = graph.linked.find(vertex); leader != vertex)
                    linkage_.merges_.emplace_back(graph.members[vertex], graph.members[leader]);
            if (linkage_.merges_.size() > most_pairs_) throw std::bad_alloc();
        }
        linkage_.starts_[edge + 1] = linkage_.merges_.size();
    }

private:
    using Pair = Linkage::Pair;

    // The clusters that some pairs name, with the second of each pair after the `offset` firsts.
    struct Graph {
        // Drops the pairs that close a cycle.
        Graph(std::vector<Pair>& pairs, const Integer& offset) {
            for (const auto& [first, second] : pairs) {
                members.push_back(first);
                members.push_back(offset + second);
            }
            std::ranges::sort(members);
            members.erase(std::unique(members.begin(), members.end()), members.end());
            linked = search::UnionFind(uint32_t(members.size()));
            std::erase_if(pairs, [&](const Pair& pair) {
                return !linked.unite(vertex_of(pair.first), vertex_of(offset + pair.second));
            });
        }
        uint32_t vertex_of(const Integer& member) const {
            return uint32_t(std::ranges::lower_bound(members, member) - members.begin());
        }

        std::vector<Integer> members;
        search::UnionFind linked;  // the least vertex leads
    };

    // A spanning forest of the pairs of a cluster of f and one of g that lie within the budget.
    void append_joins(Edge f, Edge g, int budget, std::vector<Pair>& joins) {
        if (counts_[f] == 1 && counts_[g] == 1) {
            if (nearness_.within(f, g, budget)) joins.emplace_back(0, 0);
            return;
        }
        if (nearness_.is_plainly_apart(f, g, budget)) return;
        uint32_t list = known_.find(f, g, budget);
        if (list == NONE) {
            const std::vector<Pair> found = find_joins(f, g, budget);
            if (found.empty()) return nearness_.note_apart(f, g, budget);
            if (pairs_.size() + found.size() > most_pairs_) throw std::bad_alloc();
            list = known_.store(f, g, budget, uint32_t(list_starts_.size() - 1));
            pairs_.insert(pairs_.end(), found.begin(), found.end());
            list_starts_.push_back(uint32_t(pairs_.size()));
        }
        joins.insert(joins.end(), pairs_.begin() + list_starts_[list],
                     pairs_.begin() + list_starts_[list + 1]);
    }

    std::vector<Pair> find_joins(Edge f, Edge g, int budget) {
        meter_.tick();
        const Level top = std::min(bdd_.nodes[f].level, bdd_.nodes[g].level);
        const Integer spanning = counts_[f] + counts_[g] - 1;
        std::vector<Pair> joins;
        nearness_.any_of_cases(f, g, budget, [&](bool a, bool b, int left) {
            const size_t before = joins.size();
            const Edge below_f = bdd_.cofactor(f, top, a), below_g = bdd_.cofactor(g, top, b);
            append_joins(below_f, below_g, left, joins);
            if (joins.size() == before) return false;
            for (auto& [first, second] : std::span(joins).subspan(before)) {
                if (below_f != f) first = linkage_.lifted(f, a, first);
                if (below_g != g) second = linkage_.lifted(g, b, second);
            }
            if (joins.size() > 1) Graph(joins, counts_[f]);
            meter_[Work::diagrams] += 2 * joins.size();
            return spanning == Integer(int64_t(joins.size()));
        });
        meter_[Work::diagrams] += 2;
        return joins;
    }

    void forget() {
        known_ = Memo(known_.bytes());
        pairs_.clear();
        list_starts_.resize(1);
    }

    Linkage& linkage_;
    const Bdd& bdd_;
    std::vector<Integer>& counts_;
    Nearness nearness_;
    Memo known_;  // the number of a list
    std::vector<Pair> pairs_;
    std::vector<uint32_t> list_starts_{0};
    size_t most_pairs_;
    Meter& meter_;
};

Linkage::Linkage(const Bdd& bdd, std::span<const uint8_t> costs, int reach, size_t memory,
                 Meter& meter)
    : bdd_(bdd), counts_(bdd.nodes.size()), starts_(bdd.nodes.size() + 1) {
    counts_[ALWAYS] = 1;
    Linker linker(*this, costs, memory, meter);
    for (Edge edge = ALWAYS + 1; edge < bdd.nodes.size(); ++edge)
        linker.add(edge, reach - costs[bdd.order[bdd.nodes[edge].level]]);
}

Integer Linkage::lifted(Edge parent, bool side, const Integer& cluster) const {
    if (counts_[parent] == 1) return 0;
    Integer member = side ? counts_[bdd_.nodes[parent].low] + cluster : cluster;
    const std::span<const Pair> merged = merges(parent);
    auto found = std::ranges::lower_bound(merged, member, {}, &Pair::first);
    if (found != merged.end() && found->first == member) {
        member = found->second;
        found = std::ranges::lower_bound(merged, member, {}, &Pair::first);
    }
    return member - (found - merged.begin());
}

Integer Linkage::locate(const search::Point& solution) const {
    std::vector<Edge> path;
    auto value_at = [&](Edge edge) { return solution[bdd_.order[bdd_.nodes[edge].level]]; };
    for (Edge edge = bdd_.root(); counts_[edge] > 1; edge = bdd_.nodes[edge].child(value_at(edge)))
        path.push_back(edge);
    Integer cluster = 0;
    for (auto edge = path.rbegin(); edge != path.rend(); ++edge)
        cluster = lifted(*edge, value_at(*edge), cluster);
    return cluster;
}

Integer Linkage::leader_of(Edge edge, const Integer& cluster) const {
    const std::span<const Pair> merged = merges(edge);
    const auto after = std::ranges::partition_point(
        merged, [&](const Pair& each) { return each.first - (&each - merged.data()) <= cluster; });
    return cluster + (after - merged.begin());
}

void Linkage::move_into(Integer cluster, search::Point& point) const {
    for (Edge edge = bdd_.root(); edge != ALWAYS;) {
        const Node node = bdd_.nodes[edge];
        uint8_t& value = point[bdd_.order[node.level]];
        if (counts_[edge] == 1) {
            if (node.child(value) == NEVER) value = !value;
        } else {
            cluster = leader_of(edge, cluster);
            value = cluster >= counts_[node.low];
            if (value) cluster = cluster - counts_[node.low];
        }
        edge = node.child(value);
    }
}

std::vector<std::vector<int>> Linkage::distances(std::span<const Integer> clusters,
                                                 std::span<const uint8_t> costs, size_t memory,
                                                 Meter& meter) const {
    Algebra algebra(bdd_, memory / 2, meter);
    Known known;
    std::vector<Edge> roots;
    for (const Integer& each : clusters)
        roots.push_back(solutions_of(bdd_.root(), each, algebra, known));
    const Bdd apart = extracted(algebra.bdd(), roots);
    Nearness nearness(apart, costs, memory / 2, meter);
    std::vector<std::vector<int>> least(roots.size(), std::vector<int>(roots.size()));
    for (size_t i = 0; i < roots.size(); ++i)
        for (size_t j = 0; j < i; ++j) {
            while (!nearness.within(apart.roots[i], apart.roots[j], least[i][j])) ++least[i][j];
            least[j][i] = least[i][j];
        }
    return least;
}

Edge Linkage::solutions_of(Edge edge, const Integer& cluster, Algebra& algebra,
                           Known& known) const {
    if (counts_[edge] == 1) return edge;
    if (const auto found = known.find({edge, cluster}); found != known.end()) return found->second;
    const Node node = bdd_.nodes[edge];
    Edge sides[2] = {NEVER, NEVER};
    auto add = [&](const Integer& member) {
        const bool side = member >= counts_[node.low];
        const Integer own = side ? member - counts_[node.low] : member;
        const Edge solutions = solutions_of(node.child(side), own, algebra, known);
        sides[side] = algebra.either(sides[side], solutions);
    };
    const Integer leader = leader_of(edge, cluster);
    add(leader);
    for (const auto& [member, its_leader] : merges(edge))
        if (its_leader == leader) add(member);
    return known[{edge, cluster}] = algebra.make(node.level, sides[0], sides[1]);
}

}  // namespace diagrams
