#include "diagrams/rewrite.hpp"

#include <algorithm>
#include <unordered_map>

#include "diagrams/algebra.hpp"

namespace diagrams {
namespace {

struct Coverer {
    // Covers all of `least` by cubes within `most`, and returns their union. Each cube's negation
    // is appended to `path` to make a clause.
    Edge cover(Edge least, Edge most) {
        if (least == NEVER || clauses.size() > limit) return NEVER;
        if (most == ALWAYS) {
            clauses.push_back(path);
            return ALWAYS;
        }
        const Bdd& bdd = algebra.bdd();
        const Level top = std::min(algebra[least].level, algebra[most].level);
        Edge covered[2], left[2], room[2];
        for (bool value : {false, true}) room[value] = bdd.cofactor(most, top, value);
        for (bool value : {false, true}) {
            const Edge own = bdd.cofactor(least, top, value);
            path.push_back(search::positive(bdd.order[top]) + value);
            covered[value] = cover(algebra.unless(own, room[!value]), room[value]);
            path.pop_back();
            if (clauses.size() > limit) return NEVER;
            left[value] = algebra.unless(own, covered[value]);
        }
        const Edge rest = cover(algebra.either(left[0], left[1]), algebra.both(room[0], room[1]));
        return algebra.either(algebra.make(top, covered[0], covered[1]), rest);
    }

    Algebra algebra;
    size_t limit;
    search::Clause path = {};
    std::vector<search::Clause> clauses = {};
};

}  // namespace

std::optional<std::vector<search::Clause>> as_clauses(const Bdd& bdd, size_t most, size_t memory,
                                                      Meter& meter) {
    Coverer coverer{Algebra(bdd, memory, meter), most};
    const Edge forbidden = coverer.algebra.unless(ALWAYS, bdd.root());
    coverer.cover(forbidden, forbidden);
    if (coverer.clauses.size() > most) return std::nullopt;
    return std::move(coverer.clauses);
}

std::vector<search::Clause> as_implications(const Bdd& bdd, size_t memory, Meter& meter) {
    using search::negate;
    Algebra algebra(bdd, memory, meter);
    auto helper = [&](Edge edge) { return search::positive(bdd.levels() + edge); };
    std::vector<search::Clause> clauses{
        {negate(helper(NEVER))}, {helper(ALWAYS)}, {helper(bdd.root())}};
    for (Edge edge = ALWAYS + 1; edge < bdd.nodes.size(); ++edge) {
        const Node node = bdd.nodes[edge];
        for (bool value : {false, true}) {
            clauses.push_back({negate(helper(edge)), helper(node.child(value))});
            if (!algebra.implies(node.child(!value), node.child(value)))
                clauses.back().push_back(search::positive(bdd.order[node.level]) + value);
        }
    }
    return clauses;
}

std::vector<std::vector<int32_t>> as_layers(const Bdd& bdd,
                                            const std::vector<std::vector<search::Clause>>& choices,
                                            size_t memory, Meter& meter) {
    Algebra algebra(bdd, memory / 2, meter);
    std::vector<std::vector<int32_t>> layers;
    std::vector<Edge> row{bdd.root()};
    size_t cells = 0;
    for (const std::vector<search::Clause>& values : choices) {
        cells += row.size() * values.size();
        if (cells > memory / 32) throw std::bad_alloc();
        std::vector<Edge> cubes, next;
        for (const search::Clause& literals : values) cubes.push_back(algebra.cube(literals));
        std::unordered_map<Edge, int32_t> places{{NEVER, -1}};
        std::vector<int32_t>& layer = layers.emplace_back();
        for (Edge edge : row)
            for (Edge cube : cubes) {
                const Edge child = algebra.restricted(edge, cube);
                const auto [place, is_new] = places.try_emplace(child, int32_t(next.size()));
                if (is_new) next.push_back(child);
                layer.push_back(place->second);
            }
        row = std::move(next);
    }
    return layers;
}

}  // namespace diagrams
