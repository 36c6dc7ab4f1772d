// Arc consistency on diagrams, in time linear in their edges, as in AC-4 (Mohr and Henderson,
// 1986).
//
// An edge belongs to some *groups*: the edges that leave one node, those that enter one node, and
// those of one layer with one value. Each group feeds an *owner*, a node or a variable's value. An
// owner dies when one of its groups has no edge left, and all its groups' edges die with it.
#pragma once

#include "core/rows.hpp"

namespace graphs {

// `edges` has a row of groups for each edge, and `alive` says which owners are at the start.
inline std::vector<uint8_t> starve(const Rows& edges, std::span<const int32_t> owner_of,
                                   std::vector<uint8_t> alive) {
    const Rows members = edges.transposed(int32_t(owner_of.size()));
    Rows owners;
    std::vector<size_t> left;
    for (int32_t group = 0; group < members.size(); ++group) {
        owners.items.push_back(owner_of[group]);
        owners.end_row();
        left.push_back(members[group].size());
        if (!left.back()) alive[owner_of[group]] = false;
    }
    const Rows groups_of = owners.transposed(int32_t(alive.size()));
    std::vector<int32_t> dying;
    for (int32_t owner = 0; owner < groups_of.size(); ++owner)
        if (!alive[owner]) dying.push_back(owner);

    std::vector<uint8_t> gone(edges.size());
    auto remove = [&](int32_t edge) {
        gone[edge] = true;
        for (int32_t group : edges[edge]) {
            if (--left[group] || !alive[owner_of[group]]) continue;
            alive[owner_of[group]] = false;
            dying.push_back(owner_of[group]);
        }
    };
    for (size_t next = 0; next < dying.size(); ++next)
        for (int32_t group : groups_of[dying[next]])
            for (int32_t edge : members[group])
                if (!gone[edge]) remove(edge);
    return alive;
}

}  // namespace graphs
