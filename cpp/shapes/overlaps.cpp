#include "shapes/overlaps.hpp"

#include <algorithm>
#include <bit>
#include <new>

#include "core/index.hpp"
#include "core/union_find.hpp"

namespace search {
namespace {

using Pairs = Overlaps::Pairs;

constexpr double WORK_TO_LIST_A_CUBE = 20;  // in pairs of cubes
constexpr double MOST_PAIRS_IN_A_WORD = 0x1p62;
constexpr size_t WORD_BITS = 64;
constexpr size_t MOST_DEPTH = 6000;  // that any stack has room for
constexpr size_t BYTES_PER_ENTRY = 120;

Pairs convolved(const Pairs& first, const Pairs& second) {
    Pairs pairs(first.size() + second.size() - 1);
    for (size_t i = 0; i < first.size(); ++i)
        for (size_t j = 0; j < second.size() && first[i] != 0; ++j)
            pairs[i + j] = pairs[i + j] + first[i] * second[j];
    return pairs;
}

// Adds a variable that is as often equal as different.
template <class Number>
void toss(std::vector<Number>& pairs) {
    pairs.push_back(0);
    for (size_t distance = pairs.size() - 1; distance; --distance)
        pairs[distance] += pairs[distance - 1];
}

}  // namespace

Overlaps::Overlaps(Variable variables, size_t memory, double most_cube_pairs)
    : marks_(variables), most_cache_bytes_(memory), most_cube_pairs_(most_cube_pairs) {
    for (auto& values : values_) values.assign(variables, OPEN);
}

Overlaps::Region Overlaps::add(std::vector<Piece> pieces) {
    for (auto& [values, factors] : pieces) {
        // A factor of one piece is dissolved.
        for (Region factor : std::exchange(factors, {})) {
            const std::vector<Piece>& own = regions_.at(factor).pieces;
            if (own.size() > 1) {
                factors.push_back(factor);
            } else {
                values.insert(values.end(), own[0].first.begin(), own[0].first.end());
                factors.insert(factors.end(), own[0].second.begin(), own[0].second.end());
            }
        }
        std::ranges::sort(values);
        std::ranges::sort(factors);
    }
    // Two pieces that differ in just one Boolean are one.
    if (pieces.size() == 2 && pieces[0].second == pieces[1].second) {
        auto &first = pieces[0].first, &second = pieces[1].first;
        const auto [one, other] = std::ranges::mismatch(first, second);
        assert(one != first.end() && first.size() == second.size());
        if (one->second <= 1 && other->second <= 1 && std::equal(one + 1, first.end(), other + 1)) {
            one->second = EITHER;
            pieces.pop_back();
        }
    }
    Union region;
    for (const auto& [values, factors] : pieces) {
        double cubes = 1, solutions = 1;
        for (auto [variable, value] : values) {
            if (value == EITHER) solutions *= 2;
            else region.is_boolean &= value <= 1;
        }
        for (Region factor : factors) {
            cubes *= regions_[factor].cubes;
            solutions *= regions_[factor].solutions;
            region.is_boolean &= regions_[factor].is_boolean;
        }
        region.cubes += cubes;
        region.solutions += solutions;
    }
    for (auto [variable, value] : pieces.at(0).first) region.scope.push_back(variable);
    for (Region factor : pieces[0].second)
        std::ranges::copy(regions_[factor].scope, std::back_inserter(region.scope));
    region.pieces = std::move(pieces);
    regions_.push_back(std::move(region));
    return Region(regions_.size() - 1);
}

Pairs Overlaps::pairs_in(Region region) {
    for (Variable variable : regions_.at(region).scope)
        values_[0].at(variable) = values_[1][variable] = OPEN;
    depth_ = 0;
    return of_group({{{region}, {region}}});
}

size_t Overlaps::Hash::operator()(const Key& key) const {
    uint64_t hash = 0;
    for (uint32_t word : key) hash = mixed(hash, word);
    return hash;
}

// The two copies may trade places.
Overlaps::Key Overlaps::key_of(const Group& group) const {
    Key halves[2];
    for (int copy : {0, 1}) {
        halves[copy] = group[copy];
        halves[copy].push_back(NONE);
        for (Region region : group[copy])
            for (Variable variable : regions_[region].scope)
                if (const Value value = values_[!copy][variable]; value != OPEN)
                    halves[copy].push_back(value);
        halves[copy].push_back(NONE);
    }
    if (halves[1] < halves[0]) std::swap(halves[0], halves[1]);
    halves[0].insert(halves[0].end(), halves[1].begin(), halves[1].end());
    return halves[0];
}

Pairs Overlaps::of_group(Group group) {
    for (auto& regions : group) std::ranges::sort(regions);
    Key key = key_of(group);
    if (const auto known = cache_.find(key); known != cache_.end()) return known->second;
    if (++depth_ > MOST_DEPTH) throw std::bad_alloc();
    Pairs pairs = by_cubes(group);
    if (pairs.empty()) {
        // The widest region goes first, whichever copy has it, so that mirrored groups meet.
        std::tuple<size_t, Region, int> widest{};
        for (int copy : {0, 1})
            for (Region region : group[copy])
                widest = std::max(widest, {regions_[region].scope.size() + 1, region, copy});
        const auto [width, region, copy] = widest;
        std::erase(group[copy], region);
        for (const Piece& piece : regions_[region].pieces) {
            const Pairs own = of_piece(piece, copy, group);
            pairs.resize(std::max(pairs.size(), own.size()));
            for (size_t at = 0; at < own.size(); ++at) pairs[at] += own[at];
        }
    }
    --depth_;
    if (cache_bytes_ > most_cache_bytes_) {
        cache_.clear();
        cache_bytes_ = 0;
    }
    cache_bytes_ += BYTES_PER_ENTRY + sizeof(uint32_t) * key.size();
    for (const Integer& each : pairs) cache_bytes_ += sizeof(Integer) + each.heap_bytes();
    cache_.emplace(std::move(key), pairs);
    return pairs;
}

Pairs Overlaps::of_piece(const Piece& piece, int copy, Group rest) {
    Pairs pairs{1};
    size_t differences = 0, doublings = 0;
    for (auto [variable, value] : piece.first) {
        values_[copy][variable] = value;
        const auto [low, high] = std::minmax(value, values_[!copy][variable]);
        if (high == OPEN) continue;
        if (high != EITHER) {
            differences += low != high;
            continue;
        }
        doublings += low > 1;
        if (low <= 1 || low == EITHER) toss(pairs);
        else ++differences;
    }
    if (doublings) pairs = convolved(pairs, {Integer::power_of_two(doublings)});
    rest[copy].insert(rest[copy].end(), piece.second.begin(), piece.second.end());
    for (Group& group : independent(rest)) pairs = convolved(pairs, of_group(std::move(group)));
    for (auto [variable, value] : piece.first) values_[copy][variable] = OPEN;
    pairs.insert(pairs.begin(), differences, 0);
    return pairs;
}

std::vector<Overlaps::Group> Overlaps::independent(const Group& whole) {
    const uint32_t firsts = uint32_t(whole[0].size());
    UnionFind linked(firsts + whole[1].size());
    for (uint32_t at = 0; at < firsts; ++at)
        for (Variable variable : regions_[whole[0][at]].scope) marks_[variable] = at;
    for (uint32_t at = 0; at < whole[1].size(); ++at)
        for (Variable variable : regions_[whole[1][at]].scope)
            if (values_[0][variable] == OPEN) linked.unite(marks_[variable], firsts + at);
    std::vector<Group> groups(firsts + whole[1].size());
    for (int copy : {0, 1})
        for (uint32_t at = 0; at < whole[copy].size(); ++at)
            groups[linked.find(copy * firsts + at)][copy].push_back(whole[copy][at]);
    std::erase(groups, Group{});
    return groups;
}

void Overlaps::put(Cube& cube, Variable variable, Value value) const {
    cube.ones |= uint64_t(value == 1) << marks_[variable];
    cube.stars |= uint64_t(value == EITHER) << marks_[variable];
}

void Overlaps::list(Cube cube, std::vector<Region>& open, std::vector<Cube>& cubes) const {
    if (open.empty()) return cubes.push_back(cube);
    const Region region = open.back();
    open.pop_back();
    for (const auto& [values, factors] : regions_[region].pieces) {
        Cube own = cube;
        for (auto [variable, value] : values) put(own, variable, value);
        open.insert(open.end(), factors.begin(), factors.end());
        list(own, open, cubes);
        open.resize(open.size() - factors.size());
    }
    open.push_back(region);
}

Pairs Overlaps::by_cubes(const Group& group) {
    double cubes[2] = {1, 1}, all_pairs = 1;
    for (int copy : {0, 1})
        for (Region region : group[copy]) {
            if (!regions_[region].is_boolean) return {};
            cubes[copy] *= regions_[region].cubes;
            all_pairs *= regions_[region].solutions;
        }
    if (cubes[0] * cubes[1] + WORK_TO_LIST_A_CUBE * (cubes[0] + cubes[1]) > most_cube_pairs_)
        return {};
    // Each variable gets a bit, as its mark.
    size_t bits = 0;
    Cube fixed[2];
    for (int copy : {0, 1})
        for (Region region : group[copy])
            for (Variable variable : regions_[region].scope) {
                const Value other = values_[!copy][variable];
                if (copy && other == OPEN) continue;
                if (bits == WORD_BITS || (other > 1 && other < EITHER)) return {};
                marks_[variable] = uint32_t(bits++);
                put(fixed[!copy], variable, other);
                if (other == EITHER) all_pairs *= 2;
            }
    if (all_pairs > MOST_PAIRS_IN_A_WORD) return {};
    std::vector<Cube> listed[2];
    for (int copy : {0, 1}) {
        std::vector<Region> open = group[copy];
        list(fixed[copy], open, listed[copy]);
    }

    // By the variables that either cube leaves free, and then by those on which they clash.
    const size_t side = bits + 1;
    std::vector<int64_t> table(side * side);
    for (const Cube first : listed[0])
        for (const Cube second : listed[1]) {
            const uint64_t free = first.stars | second.stars;
            const int clashes = std::popcount((first.ones ^ second.ones) & ~free);
            const int64_t weight = int64_t(1) << std::popcount(first.stars & second.stars);
            table[std::popcount(free) * side + clashes] += weight;
        }
    std::vector<int64_t> pairs;
    for (size_t free = side; free--;) {
        toss(pairs);
        for (size_t at = 0; at < pairs.size(); ++at) pairs[at] += table[free * side + at];
    }
    while (!pairs.back()) pairs.pop_back();
    return {pairs.begin(), pairs.end()};
}

}  // namespace search
