// Deletes from a graph, until none is left, the vertices with few neighbours (peeling), and on
// request those whose neighbours all neighbour one other vertex (folding). problem/graphs.py says
// what that keeps of the graph's colourings.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "core/rows.hpp"

namespace graphs {

// The deleted vertices, in order. Each row of `neighbours` is ascending.
inline std::vector<int32_t> peel_and_fold(const Rows& neighbours, int32_t most_neighbours,
                                          bool fold) {
    const int32_t count = neighbours.size();
    std::vector<int32_t> degree(count), deleted, to_peel, to_fold, live;
    std::vector<bool> gone(count), waiting(count, true);
    for (int32_t v = count - 1; v >= 0; --v) {
        degree[v] = int32_t(neighbours[v].size());
        if (degree[v] <= most_neighbours) to_peel.push_back(v);
        if (fold) to_fold.push_back(v);
    }
    auto remove = [&](int32_t v) {
        gone[v] = true;
        deleted.push_back(v);
        for (int32_t u : neighbours[v]) {
            if (gone[u]) continue;
            if (--degree[u] == most_neighbours) to_peel.push_back(u);
            if (!waiting[u]) to_fold.push_back(u);
            waiting[u] = true;
        }
    };
    // Folding is optional, so it stops where hubs would make it quadratic.
    int64_t budget = 10'000'000 + 200 * int64_t(neighbours.items.size());
    auto is_dominated = [&](int32_t v) {
        live.clear();
        for (int32_t u : neighbours[v])
            if (!gone[u]) live.push_back(u);
        budget -= int64_t(neighbours[v].size());
        if (live.empty()) return true;
        std::swap(live.back(),
                  *std::ranges::min_element(live, {}, [&](int32_t u) { return degree[u]; }));
        return std::ranges::any_of(neighbours[live.back()], [&](int32_t twin) {
            --budget;
            if (twin == v || gone[twin] || degree[twin] < degree[v]) return false;
            return std::ranges::all_of(live, [&](int32_t u) {
                --budget;
                return std::ranges::binary_search(neighbours[u], twin);
            });
        });
    };
    for (size_t head = 0;; ++head) {
        while (!to_peel.empty()) {
            const int32_t v = to_peel.back();
            to_peel.pop_back();
            remove(v);
        }
        if (head == to_fold.size() || budget < 0) return deleted;
        const int32_t v = to_fold[head];
        waiting[v] = false;
        if (!gone[v] && is_dominated(v)) remove(v);
    }
}

// Puts the deleted vertices back, the last first. Of the colours that its neighbours leave,
// deleted[i] gets the one whose rank is choices[i], modulo their number.
inline void colour_deleted(const Rows& neighbours, std::span<const int32_t> deleted,
                           std::span<const int64_t> choices, int32_t colors,
                           std::vector<int32_t>& colouring) {
    constexpr int32_t UNCOLOURED = -1;
    for (int32_t v : deleted) colouring[v] = UNCOLOURED;
    std::vector<int32_t> taken;
    for (size_t at = deleted.size(); at--;) {
        taken.clear();
        for (int32_t u : neighbours[deleted[at]])
            if (colouring[u] != UNCOLOURED) taken.push_back(colouring[u]);
        std::ranges::sort(taken);
        taken.erase(std::unique(taken.begin(), taken.end()), taken.end());
        if (std::ssize(taken) >= colors) throw std::invalid_argument("no colour is left");
        int32_t colour = int32_t(choices[at] % (colors - std::ssize(taken)));
        for (int32_t each : taken) colour += each <= colour;
        colouring[deleted[at]] = colour;
    }
}

}  // namespace graphs
