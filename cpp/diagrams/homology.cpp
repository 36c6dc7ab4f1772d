// Split and glue, in every dimension at once (the Mayer-Vietoris sequence).
//
// F is F0 and F1, joined by a cylinder over F*. Each generator of the homology of F* has an image
// in that of F0 beside F1. Gaussian elimination sorts them in two kinds. One with a new image
// removes a generator there, as when a point of F* glues two clusters. One whose image vanishes
// closes a hole of one dimension more, as when a second point joins the same two clusters.
//
// Generators are numbered as in `Linkage`: those of F0, then those of F1, less the removed ones,
// and then the new holes. Only the generators of F* are ever listed.
#include "diagrams/homology.hpp"

#include <algorithm>
#include <map>

#include "diagrams/algebra.hpp"
#include "diagrams/chains.hpp"

namespace diagrams {
namespace {

using search::Integer;
using Vector = std::vector<Integer>;  // the generators in a sum, ascending

constexpr size_t BYTES_PER_ENTRY = 200;

void add_to(Vector& sum, const Vector& more) {
    Vector result;
    std::ranges::set_symmetric_difference(sum, more, std::back_inserter(result));
    sum = std::move(result);
}

class Homology {
public:
    Homology(Algebra& algebra, size_t memory, Meter& meter)
        : algebra_(algebra), chains_(memory / 2, meter), room_(memory / 2), meter_(meter) {
        groups_[ALWAYS] = {.rank = 1, .betti = {1}};
    }

    std::vector<Integer> betti(Edge f) { return f == NEVER ? Vector{} : group_of(f).betti; }

private:
    // A cycle is the sum of some generators and the boundary of `filling`.
    struct Reduced {
        Vector generators;
        Chain filling = NO_BOX;
    };
    // A cylinder over the sum of some generators of F*, with fillings at its ends. Its boundary is
    // the sum of the generators of F0 and F1 in `image`.
    struct Cylinder {
        Vector over, image;
        Chain chain;
    };
    struct Group {
        Integer rank = 0;
        std::vector<Integer> betti = {};
        // If one child holds the other, the side of the larger, onto which everything slides.
        int larger = -1;
        Edge star = NEVER;
        Integer low_rank = 0, kept = 0;
        std::vector<Cylinder> relations = {};  // ascending by the last generator of `image`
        std::vector<Cylinder> holes = {};      // likewise by `over`; they have no image
    };

    void use_room(size_t entries) {
        meter_[Work::diagrams] += 4 * entries;
        meter_.tick();
        if (BYTES_PER_ENTRY * entries > room_) throw std::bad_alloc();
        room_ -= BYTES_PER_ENTRY * entries;
    }

    const Group& group_of(Edge f) {
        if (const auto known = groups_.find(f); known != groups_.end()) return known->second;
        use_room(1);
        const Node node = algebra_[f];
        const Edge star = algebra_.both(node.low, node.high);
        if (star != node.low && star != node.high) return groups_[f] = glued(node, star);
        const Group& larger = group_of(node.child(star == node.low));
        return groups_[f] = {
                   .rank = larger.rank, .betti = larger.betti, .larger = star == node.low};
    }

    Group glued(Node node, Edge star) {
        const Group &low = group_of(node.low), &high = group_of(node.high);
        Group group{.betti = low.betti, .star = star, .low_rank = low.rank};
        auto adjust = [&](size_t dimension, const Integer& change) {
            group.betti.resize(std::max(group.betti.size(), dimension + 1));
            group.betti[dimension] = group.betti[dimension] + change;
        };
        for (size_t k = 0; k < high.betti.size(); ++k) adjust(k, high.betti[k]);
        std::map<Integer, Cylinder> relations;
        const Integer joins = star == NEVER ? 0 : group_of(star).rank;
        for (Integer generator = 0; generator < joins; generator = generator + 1) {
            const Chain base = cycle_of(star, generator);
            const Reduced ends = at_both_ends(node, low.rank, base, base, base);
            Cylinder own{{generator}, ends.generators, ends.filling};
            while (!own.image.empty() && relations.contains(own.image.back())) {
                const Cylinder& earlier = relations[own.image.back()];
                add_to(own.over, earlier.over);
                add_to(own.image, earlier.image);
                own.chain = chains_.sum(own.chain, earlier.chain);
                meter_[Work::diagrams] += own.over.size() + own.image.size();
            }
            use_room(1 + (own.over.size() + own.image.size()) / 8);
            const bool is_hole = own.image.empty();
            adjust(chains_.dimension(base) + is_hole, is_hole ? 1 : -1);
            if (is_hole) group.holes.push_back(own);
            else relations[own.image.back()] = own;
        }
        for (auto& [last, relation] : relations) group.relations.push_back(std::move(relation));
        group.kept = low.rank + high.rank - Integer(int64_t(group.relations.size()));
        group.rank = group.kept + Integer(int64_t(group.holes.size()));
        while (group.betti.back() == 0) group.betti.pop_back();
        return group;
    }

    // Two cycles, of F0 and of F1. `between` is put on the * side of their fillings.
    Reduced at_both_ends(Node node, const Integer& low_rank, Chain zero, Chain one, Chain between) {
        Reduced both = reduced(node.low, zero);
        const Reduced high = reduced(node.high, one);
        for (const Integer& each : high.generators) both.generators.push_back(low_rank + each);
        both.filling = chains_.make(node.level, {both.filling, high.filling, between});
        return both;
    }

    Chain on_side(Level level, bool side, Chain chain, Chain between = NO_BOX) {
        return chains_.make(level, {side ? NO_BOX : chain, side ? chain : NO_BOX, between});
    }

    Chain cycle_of(Edge f, Integer generator) {
        if (f == ALWAYS) return ORIGIN;
        const Group& group = groups_.at(f);
        const Node node = algebra_[f];
        bool side = group.larger == 1;
        if (group.larger < 0) {
            if (generator >= group.kept) return group.holes[(generator - group.kept).index()].chain;
            const auto after =
                std::ranges::partition_point(group.relations, [&](const Cylinder& r) {
                    return r.image.back() - (&r - group.relations.data()) <= generator;
                });
            generator = generator + (after - group.relations.begin());
            side = generator >= group.low_rank;
            if (side) generator = generator - group.low_rank;
        }
        return on_side(node.level, side, cycle_of(node.child(side), generator));
    }

    // The cycle lies in f, whose group is known.
    Reduced reduced(Edge f, Chain cycle) {
        if (cycle == NO_BOX) return {};
        if (f == ALWAYS && cycle == ORIGIN) return {{0}};
        const uint64_t key = uint64_t(f) << 32 | cycle;
        if (const auto known = reductions_.find(key); known != reductions_.end())
            return known->second;
        const Node node = algebra_[f];
        const Level top = std::min(node.level, chains_.level(cycle));
        const Chains::Sides sides = chains_.sides(cycle, top);
        const int larger = top < node.level ? 0 : groups_.at(f).larger;
        Reduced result;
        if (larger >= 0) {
            const Edge child = algebra_.bdd().cofactor(f, top, larger);
            result = reduced(child, chains_.sum(sides.zero, sides.one));
            result.filling = on_side(top, larger, result.filling, larger ? sides.zero : sides.one);
        } else {
            result = reduced_across(node, groups_.at(f), sides);
        }
        use_room(1 + result.generators.size() / 8);
        return reductions_[key] = result;
    }

    Reduced reduced_across(Node node, const Group& group, Chains::Sides sides) {
        auto find = [](const std::vector<Cylinder>& rows, Vector Cylinder::* part, Integer last) {
            auto last_of = [&](const Cylinder& row) { return (row.*part).back(); };
            return size_t(std::ranges::lower_bound(rows, last, {}, last_of) - rows.begin());
        };
        // First the part that crosses from F0 to F1, which is a sum of holes.
        auto [crossing, between] = reduced(group.star, sides.star);
        Chain zero = chains_.sum(sides.zero, between), one = chains_.sum(sides.one, between);
        Vector descending;
        while (!crossing.empty()) {
            const size_t place = find(group.holes, &Cylinder::over, crossing.back());
            const Cylinder& hole = group.holes.at(place);
            add_to(crossing, hole.over);
            zero = chains_.sum(zero, chains_.sides(hole.chain, node.level).zero);
            one = chains_.sum(one, chains_.sides(hole.chain, node.level).one);
            descending.push_back(group.kept + Integer(int64_t(place)));
        }
        auto [rest, filling] = at_both_ends(node, group.low_rank, zero, one, between);
        while (!rest.empty()) {
            const size_t place = find(group.relations, &Cylinder::image, rest.back());
            if (place < group.relations.size() &&
                group.relations[place].image.back() == rest.back()) {
                add_to(rest, group.relations[place].image);
                filling = chains_.sum(filling, group.relations[place].chain);
            } else {
                descending.push_back(rest.back() - Integer(int64_t(place)));
                rest.pop_back();
            }
        }
        return {{descending.rbegin(), descending.rend()}, filling};
    }

    Algebra& algebra_;
    Chains chains_;
    size_t room_;
    Meter& meter_;
    std::unordered_map<Edge, Group> groups_;
    std::unordered_map<uint64_t, Reduced> reductions_;
};

// The function whose solutions are the boxes: each variable has some values, and no choice among
// them is forbidden. Its own boxes have the same homology.
Edge of_value_sets(Algebra& algebra, const std::vector<std::vector<Variable>>& choices) {
    std::vector<uint8_t> is_value(algebra.bdd().levels());
    Edge one_of_each = ALWAYS, some_of_each = ALWAYS;
    for (const std::vector<Variable>& values : choices) {
        Edge none = ALWAYS, one = NEVER;
        std::vector<Level> levels;
        for (Variable v : values) levels.push_back(algebra.level_of(v));
        std::ranges::sort(levels, std::greater{});
        for (Level level : levels) {
            is_value[level] = true;
            one = algebra.make(level, one, none);
            none = algebra.make(level, none, NEVER);
        }
        one_of_each = algebra.both(one_of_each, one);
        some_of_each = algebra.unless(some_of_each, none);
    }
    const Bdd forbidden = algebra.extract(algebra.unless(one_of_each, algebra.bdd().root()));
    std::vector<Edge> supersets{NEVER, ALWAYS};
    for (const auto [level, low, high] : std::span(forbidden.nodes).subspan(ALWAYS + 1)) {
        const Edge also = is_value[level] ? supersets[low] : NEVER;
        supersets.push_back(
            algebra.make(level, supersets[low], algebra.either(supersets[high], also)));
    }
    return algebra.unless(some_of_each, supersets[forbidden.root()]);
}

}  // namespace

std::vector<Integer> betti_numbers(const Bdd& bdd,
                                   const std::vector<std::vector<Variable>>& choices, size_t memory,
                                   Meter& meter) {
    Algebra algebra(bdd, memory / 3, meter);
    const Edge boxes = choices.empty() ? bdd.root() : of_value_sets(algebra, choices);
    return Homology(algebra, memory / 3 * 2, meter).betti(boxes);
}

}  // namespace diagrams
