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
    size_t kept = 0;
    for (size_t at = 1; at < bars.size(); ++at) {
        if (bars[kept].first == bars[at].first)
            bars[kept].second = bars[kept].second + bars[at].second;
        else if (++kept < at) bars[kept] = std::move(bars[at]);
    }
    bars.resize(std::min(kept + 1, bars.size()));
    std::erase_if(bars, [](const auto& bar) { return bar.second == 0; });
}

using Glued = ClusterGraph::Glued;

// Both are ascending.
Histogram added(Histogram first, Histogram second) {
    if (first.empty()) return second;
    Histogram sum;
    sum.reserve(first.size() + second.size());
    auto other = second.begin();
    for (auto& bar : first) {
        while (other != second.end() && other->first < bar.first)
            sum.push_back(std::move(*other++));
        if (other != second.end() && other->first == bar.first)
            bar.second = bar.second + other++->second;
        sum.push_back(std::move(bar));
    }
    std::move(other, second.end(), std::back_inserter(sum));
    return sum;
}

Histogram convolve(const Histogram& first, const Histogram& second, auto join, size_t most_bars) {
    if (first.size() > second.size()) return convolve(second, first, join, most_bars);
    Histogram bars;
    for (const auto& [value, clusters] : first) {
        Histogram row;
        row.reserve(second.size());
        for (const auto& [other, more] : second)
            row.emplace_back(join(value, other), clusters * more);
        bars = added(std::move(bars), std::move(row));
        if (bars.size() > most_bars) throw TooLong();
    }
    return bars;
}

// Calls `visit` with each block, and each merged cluster that has the first component in all other
// blocks. A figure that adds up over the variables follows from these for all merged clusters.
void for_each_variation(ClusterGraph& graph, const Glued& glued, auto visit) {
    ClusterGraph::Choice choice(glued.blocks.size());
    for (size_t b = 0; b < choice.size(); choice[b++] = 0)
        for (; choice[b] < glued.blocks[b].components(); ++choice[b])
            visit(b, graph.merged(glued, choice));
}

Cluster first_merged(ClusterGraph& graph, const Glued& glued) {
    return graph.merged(glued, ClusterGraph::Choice(glued.blocks.size()));
}

// A measure says what a cluster and a branch's fixed literals are worth, how factors join, and what
// the histogram of a node's merged clusters is.
template <class Measure>
class Histograms {
public:
    Histograms(ClusterGraph& graph, Measure measure)
        : graph_(graph), measure_(measure), known_(graph.families()) {}

    // A product has no fewer bars than a factor, and only an excluded cluster can take one away.
    const Histogram& of(Family family, size_t most_bars) {
        if (!known_[family].empty()) return known_[family];
        const std::span<const Cluster> excluded = graph_.excluded(family);
        Histogram bars;
        if (const Glued* glued = graph_.glued(family)) bars = measure_.of(*glued, most_bars);
        graph_.for_each_product(family, [&](Trace::Branch branch, std::span<const Family> factors) {
            bars = added(std::move(bars), of(branch, factors, most_bars + excluded.size()));
        });
        const size_t sorted = bars.size();
        graph_.for_each_listed(family,
                               [&](Cluster each) { bars.emplace_back(measure_.of(each), 1); });
        for (Cluster each : excluded) bars.emplace_back(measure_.of(each), -1);
        if (bars.size() > sorted) merge_bars(bars, sorted);
        if (bars.size() > most_bars) throw TooLong();
        return known_[family] = std::move(bars);
    }

private:
    // Most factors have one bar, and only shift the others' values.
    Histogram of(Trace::Branch branch, std::span<const Family> factors, size_t most_bars) {
        Integer value = measure_.of(graph_.trace().fixed(branch)), clusters = 1;
        std::vector<const Histogram*> longer;
        for (Family factor : factors) {
            const Histogram& own = of(factor, most_bars);
            if (own.size() > 1) {
                longer.push_back(&own);
                continue;
            }
            value = Measure::join(value, own[0].first);
            clusters = clusters * own[0].second;
        }
        std::ranges::sort(longer, {}, &Histogram::size);
        Histogram bars{{std::move(value), std::move(clusters)}};
        for (const Histogram* factor : longer)
            bars = convolve(bars, *factor, Measure::join, most_bars);
        return bars;
    }

    ClusterGraph& graph_;
    Measure measure_;
    std::vector<Histogram> known_;
};

using Sizes = std::pair<Integer, Integer>;  // on the two sides

Sizes sizes_of(ClusterGraph& graph, const ClusterGraph::Block& block, uint32_t component) {
    return {graph.size(block.halves[ZERO].unions[component]),
            graph.size(block.halves[ONE].unions[component])};
}

Sizes sizes_of_rest(ClusterGraph& graph, const Glued& glued) {
    return {graph.size({{}, glued.rest[ZERO]}), graph.size({{}, glued.rest[ONE]})};
}

struct BySize {
    ClusterGraph& graph;
    static constexpr std::multiplies<Integer> join{};
    Integer of(Cluster cluster) const { return graph.size(cluster); }
    Integer of(std::span<const Literal>) const { return 1; }

    // The blocks to come stand at their first components, so every pair is that of a real cluster.
    Histogram of(const Glued& glued, size_t most_bars) const {
        const Cluster first = first_merged(graph, glued);
        std::map<Sizes, Integer> pairs{
            {{graph.size(graph.member_at(first, ZERO)), graph.size(graph.member_at(first, ONE))},
             1}};
        for (const ClusterGraph::Block& block : glued.blocks) {
            std::map<Sizes, Integer> own, longer;
            for (uint32_t component = 0; component < block.components(); ++component) {
                Integer& times = own[sizes_of(graph, block, component)];
                times = times + 1;
            }
            const auto [old_zero, old_one] = sizes_of(graph, block, 0);
            size_t next_look = most_bars;
            for (const auto& [sizes, clusters] : pairs) {
                const Integer zero = divide(sizes.first, old_zero).first;
                const Integer one = divide(sizes.second, old_one).first;
                for (const auto& [new_sizes, times] : own) {
                    Integer& sum = longer[{zero * new_sizes.first, one * new_sizes.second}];
                    sum += clusters * times;
                }
                if (longer.size() <= next_look) continue;
                if (sums_of(longer).size() > most_bars) throw TooLong();
                next_look = 2 * longer.size();
            }
            pairs = std::move(longer);
        }
        return sums_of(pairs);
    }

    static Histogram sums_of(const std::map<Sizes, Integer>& pairs) {
        Histogram bars;
        for (const auto& [sizes, clusters] : pairs)
            bars.emplace_back(sizes.first + sizes.second, clusters);
        merge_bars(bars, 0);
        return bars;
    }
};

struct ByFrozenVariables {
    ClusterGraph& graph;
    static constexpr std::plus<Integer> join{};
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
    Histogram of(const Glued& glued, size_t most_bars) const {
        const Integer first = of(first_merged(graph, glued));
        std::vector<Histogram> changes(glued.blocks.size());
        for_each_variation(graph, glued, [&](size_t block, Cluster cluster) {
            changes[block].emplace_back(of(cluster) - first, 1);
        });
        Histogram bars{{first, 1}};
        for (Histogram& each : changes) {
            merge_bars(each, 0);
            bars = convolve(bars, each, join, most_bars);
        }
        return bars;
    }
};

Integer raised(const Integer& base, unsigned power) {
    return power ? base * raised(base, power - 1) : 1;
}

// By the binomial theorem, each term of which is a product over the blocks.
Integer merged_moment(ClusterGraph& graph, const Glued& glued, unsigned power) {
    Integer moment = 0;
    int64_t binomial = 1;
    for (unsigned k = 0; k <= power; ++k) {
        auto term_of = [&](const Sizes& sizes) {
            return raised(sizes.first, k) * raised(sizes.second, power - k);
        };
        Integer term = term_of(sizes_of_rest(graph, glued)) * binomial;
        for (const ClusterGraph::Block& block : glued.blocks) {
            Integer sum = 0;
            for (uint32_t component = 0; component < block.components(); ++component)
                sum += term_of(sizes_of(graph, block, component));
            term = term * sum;
        }
        moment += term;
        binomial = binomial * (power - k) / (k + 1);
    }
    return moment;
}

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

std::optional<Histogram> size_histogram(ClusterGraph& graph, size_t most_bars) {
    try {
        return Histograms(graph, BySize{graph}).of(graph.root(), most_bars);
    } catch (TooLong) {
        return std::nullopt;
    }
}

Histogram frozen_histogram(ClusterGraph& graph) {
    return Histograms(graph, ByFrozenVariables{graph}).of(graph.root(), SIZE_MAX / 2);
}

Moments size_moments(ClusterGraph& graph) {
    std::vector<Moments> known(graph.families());
    auto moments_of = [&](auto& self, Family family) -> const Moments& {
        Moments& sums = known[family];
        if (sums[0] != 0) return sums;
        auto add = [&](auto term_at) {
            for (unsigned k = 0; k < MOMENTS; ++k) sums[k] += term_at(k);
        };
        graph.for_each_product(family, [&](Trace::Branch, std::span<const Family> factors) {
            Moments terms;
            terms.fill(1);
            for (Family factor : factors) {
                const Moments& own = self(self, factor);
                for (unsigned k = 0; k < MOMENTS; ++k) terms[k] = terms[k] * own[k];
            }
            add([&](unsigned k) { return terms[k]; });
        });
        graph.for_each_listed(family, [&](Cluster each) {
            add([&](unsigned k) { return raised(graph.size(each), k); });
        });
        for (Cluster each : graph.excluded(family))
            add([&](unsigned k) { return 0 - raised(graph.size(each), k); });
        if (const Glued* glued = graph.glued(family))
            add([&](unsigned k) { return merged_moment(graph, *glued, k); });
        return sums;
    };
    return moments_of(moments_of, graph.root());
}

// A family's weight is the number of ways to complete one of its clusters to a cluster of the root.
// It passes down to the products in bulk; single clusters get weights of their own.
ClusterTallies tally_clusters(ClusterGraph& graph) {
    const Trace& trace = graph.trace();
    ClusterTallies tallies{std::vector<Integer>(2 * trace.variables()), {}};
    auto add_to = [](Integer& sum, const Integer& term) { sum += term; };
    std::vector<Integer> weights(graph.families()), singly;
    auto weigh = [&](Cluster cluster, const Integer& weight) {
        singly.resize(graph.known_clusters());
        add_to(singly[cluster], weight);
    };
    auto pass_on = [&](Family family) {
        const Integer& weight = weights[family];
        if (weight == 0) return;
        graph.for_each_product(family, [&](Trace::Branch branch, std::span<const Family> factors) {
            const Integer total =
                pass_down(weight, factors, [&](Family each) { return graph.count(each); }, weights);
            for (Literal literal : trace.fixed(branch)) add_to(tallies.frozen[literal], total);
        });
        graph.for_each_listed(family, [&](Cluster each) { weigh(each, weight); });
        for (Cluster each : graph.excluded(family)) weigh(each, 0 - weight);
    };
    weights[graph.root()] = 1;
    for (NodeId node = graph.root() + 1; node--;) {
        pass_on(node);
        const Glued* glued = weights[node] == 0 ? nullptr : graph.glued(node);
        if (!glued) continue;
        Integer all = weights[node];
        for (const ClusterGraph::Block& block : glued->blocks) {
            all = all * int64_t(block.components());
            for (const ClusterGraph::Half& half : block.halves)
                for (Family kind = 0; kind < ClusterGraph::KINDS; ++kind)
                    pass_on(half.first_family + kind);
        }
        // The variations of each block stand for all, and bring in the other blocks' first parts.
        for_each_variation(graph, *glued, [&](size_t block, Cluster cluster) {
            weigh(cluster, divide(all, int64_t(glued->blocks[block].components())).first);
        });
        weigh(first_merged(graph, *glued), all * (1 - int64_t(glued->blocks.size())));
    }

    bool has_values = false;
    for (Variable v = 0; v < trace.variables(); ++v)
        has_values |= graph.meaning(v).role == Role::value;
    // A cluster is made after its factors, so its weight is complete before theirs.
    for (Cluster cluster = Cluster(singly.size()); cluster--;) {
        const Integer& weight = singly[cluster];
        if (weight == 0) continue;
        std::vector<Literal> frozen;
        if (graph.is_product(cluster)) {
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
