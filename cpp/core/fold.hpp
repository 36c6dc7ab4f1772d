// Deletes from a graph, until none is left, the vertices with few neighbours (peeling), and on
// request those whose neighbours all neighbour one other vertex (folding). problem/graphs.py says
// what that keeps of the graph's colourings.
#pragma once

#include <algorithm>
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

}  // namespace graphs
