#include "shapes/bulk.hpp"

#include <algorithm>

#include "shapes/weights.hpp"

namespace search {
namespace {

struct TooLong {};

// Adds up the bars that have one value, and drops those that cancel.
void merge_bars(Histogram& bars, size_t sorted) {
    auto by_value = [](const auto& a, const auto& b) { return a.first < b.first; };
    const auto middle = bars.begin() + ptrdiff_t(sorted);
    if (!std::is_sorted(middle, bars.end(), by_value)) std::sort(middle, bars.end(), by_value);
    std::inplace_merge(bars.begin(), middle, bars.end(), by_value);
    Histogram merged;
    for (auto& bar : bars) {
        if (merged.empty() || merged.back().first != bar.first) merged.push_back(std::move(bar));
        else merged.back().second = merged.back().second + bar.second;
    }
    std::erase_if(merged, [](const auto& bar) { return bar.second == 0; });
    bars = std::move(merged);
}

// A measure says what a cluster and a branch's fixed literals are worth, and how factors join.
template <class Measure>
class Histograms {
public:
    Histograms(ClusterGraph& graph, Measure measure, size_t most_bars)
        : graph_(graph), measure_(measure), most_bars_(most_bars), known_(graph.trace().size()) {}

    const Histogram& of(NodeId node) {
        if (!known_[node].empty()) return known_[node];
        if (graph_.count(node) == 1) return known_[node] = {{measure_.of(node), 1}};
        Histogram bars;
        for (Side side : {ZERO, ONE}) {
            const size_t sorted = bars.size();
            for (auto& bar : of(graph_.trace()[node].branches[side]))
                bars.push_back(std::move(bar));
            merge_bars(bars, sorted);
        }
        const size_t sorted = bars.size();
        const ClusterGraph::Merges& merges = graph_.merges(node);
        for (Cluster merged : merges.merged) bars.emplace_back(measure_.of(merged), 1);
        for (Side side : {ZERO, ONE})
            for (Cluster each : merges.absorbed[side]) bars.emplace_back(measure_.of(each), -1);
        if (bars.size() > sorted) merge_bars(bars, sorted);
        if (bars.size() > most_bars_) throw TooLong();
        return known_[node] = std::move(bars);
    }

private:
    Histogram of(Trace::Branch branch) {
        if (branch.empty()) return {};
        std::vector<const Histogram*> factors;
        for (NodeId factor : graph_.trace().factors(branch)) factors.push_back(&of(factor));
        std::ranges::sort(factors, {}, &Histogram::size);
        Histogram product{{measure_.of(graph_.trace().fixed(branch)), 1}};
        for (const Histogram* factor : factors) product = convolve(product, *factor);
        return product;
    }

    Histogram convolve(const Histogram& first, const Histogram& second) const {
        if (first.size() > second.size()) return convolve(second, first);
        Histogram bars;
        for (const auto& [value, clusters] : first) {
            const size_t sorted = bars.size();
            for (const auto& [other, more] : second)
                bars.emplace_back(measure_.join(value, other), clusters * more);
            if (sorted) merge_bars(bars, sorted);
            if (bars.size() > most_bars_) throw TooLong();
        }
        return bars;
    }

    ClusterGraph& graph_;
    Measure measure_;
    size_t most_bars_;
    std::vector<Histogram> known_;
};

struct BySize {
    ClusterGraph& graph;
    Integer of(Cluster cluster) const { return graph.size(cluster); }
    Integer of(std::span<const Literal>) const { return 1; }
    Integer join(const Integer& a, const Integer& b) const { return a * b; }
};

struct ByFrozenVariables {
    ClusterGraph& graph;
    Integer of(Cluster cluster) const {
        std::vector<Literal> frozen;
        graph.add_frozen(cluster, frozen);
        return of(frozen);
    }
    Integer of(std::span<const Literal> frozen) const {
        return std::ranges::count_if(frozen, [&](Literal literal) {
            const Variable variable = variable_of(literal);
            const Role role = graph.meaning(variable).role;
            return role == Role::plain || (role == Role::value && literal == positive(variable));
        });
    }
    Integer join(const Integer& a, const Integer& b) const { return a + b; }
};

// The value Booleans that are true somewhere in a cluster, for each variable that it leaves a
// choice.
void tally_value_sets(ClusterGraph& graph, Cluster cluster, std::vector<Literal> frozen,
                      const Integer& weight, ClusterTallies& tallies) {
    std::ranges::sort(frozen);
    std::vector<Literal> solution;
    graph.add_some_solution(cluster, solution);
    std::map<uint32_t, std::vector<Variable>> taken;
    for (Literal literal : solution) {
        const Meaning& meaning = graph.meaning(variable_of(literal));
        if (meaning.role == Role::value && !std::ranges::binary_search(frozen, literal))
            taken[meaning.owner].push_back(variable_of(literal));
    }
    for (auto& [owner, values] : taken) {
        std::ranges::sort(values);
        tallies.value_sets[values] = tallies.value_sets[values] + weight;
    }
}

}  // namespace

// Merging takes away no more bars than it absorbs clusters, and all else keeps or adds bars.
std::optional<Histogram> size_histogram(ClusterGraph& graph, size_t most_bars) {
    try {
        const size_t most_on_the_way = most_bars + graph.absorbed_in_all();
        return Histograms(graph, BySize{graph}, most_on_the_way).of(graph.root());
    } catch (TooLong) {
        return std::nullopt;
    }
}

Histogram frozen_histogram(ClusterGraph& graph) {
    return Histograms(graph, ByFrozenVariables{graph}, SIZE_MAX).of(graph.root());
}

Integer size_moment(ClusterGraph& graph, unsigned power) {
    auto raised = [&](Cluster cluster) {
        Integer result = 1;
        for (unsigned k = 0; k < power; ++k) result = result * graph.size(cluster);
        return result;
    };
    std::vector<Integer> known(graph.trace().size());
    auto moment = [&](auto& self, NodeId node) -> const Integer& {
        Integer& sum = known[node];
        if (sum != 0) return sum;
        if (graph.count(node) == 1) return sum = raised(node);
        for (Side side : {ZERO, ONE}) {
            const Trace::Branch branch = graph.trace()[node].branches[side];
            if (branch.empty()) continue;
            Integer product = 1;
            for (NodeId factor : graph.trace().factors(branch))
                product = product * self(self, factor);
            sum = sum + product;
            for (Cluster each : graph.merges(node).absorbed[side]) sum = sum - raised(each);
        }
        for (Cluster merged : graph.merges(node).merged) sum = sum + raised(merged);
        return sum;
    };
    return moment(moment, graph.root());
}

// A node's weight is the number of ways to complete one of its clusters to a cluster of the root.
// It passes down to the sides in bulk; single clusters get weights of their own as corrections.
ClusterTallies tally_clusters(ClusterGraph& graph) {
    const Trace& trace = graph.trace();
    ClusterTallies tallies{std::vector<Integer>(2 * trace.variables()), {}};
    auto add_to = [](Integer& sum, const Integer& term) { sum = sum + term; };
    std::vector<Integer> weights(trace.size()), singly(graph.known_clusters());
    weights[graph.root()] = 1;
    for (NodeId node = graph.root() + 1; node--;) {
        const Integer& weight = weights[node];
        if (weight == 0) continue;
        if (graph.count(node) == 1) {
            add_to(singly[node], weight);
            continue;
        }
        for (Cluster merged : graph.merges(node).merged) add_to(singly[merged], weight);
        for (Side side : {ZERO, ONE}) {
            const Trace::Branch branch = trace[node].branches[side];
            if (branch.empty()) continue;
            const Integer total = pass_down(
                weight, trace.factors(branch), [&](NodeId f) { return graph.count(f); }, weights);
            for (Literal literal : trace.fixed(branch)) add_to(tallies.frozen[literal], total);
            for (Cluster each : graph.merges(node).absorbed[side]) add_to(singly[each], 0 - weight);
        }
    }

    bool has_values = false;
    for (Variable v = 0; v < trace.variables(); ++v)
        has_values |= graph.meaning(v).role == Role::value;
    // A cluster is made after its factors, so its weight is complete before theirs.
    for (Cluster cluster = Cluster(singly.size()); cluster--;) {
        const Integer& weight = singly[cluster];
        if (weight == 0) continue;
        std::vector<Literal> frozen;
        if (graph.has_one_member(cluster)) {
            const ClusterGraph::Member member = graph.member_at(cluster, 0);
            frozen.assign(trace.fixed(member.branch).begin(), trace.fixed(member.branch).end());
            for (Cluster factor : member.factors) add_to(singly[factor], weight);
        } else {
            graph.add_frozen(cluster, frozen);
            if (has_values) tally_value_sets(graph, cluster, frozen, weight, tallies);
        }
        for (Literal literal : frozen) add_to(tallies.frozen[literal], weight);
    }
    return tallies;
}

}  // namespace search
