// Ragged arrays, and the components of the graph that their rows form.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "core/union_find.hpp"

namespace graphs {

// Row r is items[starts[r]:starts[r + 1]]: a clause, a scope, or a vertex's neighbours.
struct Rows {
    std::vector<int64_t> starts{0};
    std::vector<int32_t> items;

    int32_t size() const { return int32_t(starts.size()) - 1; }

    std::span<const int32_t> operator[](int32_t row) const {
        return {items.data() + starts[row], items.data() + starts[row + 1]};
    }

    void end_row() { starts.push_back(int64_t(items.size())); }

    // For each item below `count`, the rows that hold it, ascending.
    Rows transposed(int32_t count) const {
        Rows result{std::vector<int64_t>(size_t(count) + 1), std::vector<int32_t>(items.size())};
        for (int32_t item : items) ++result.starts[item];
        std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
        for (int32_t row = size() - 1; row >= 0; --row)
            for (int32_t item : (*this)[row]) result.items[--result.starts[item]] = row;
        return result;
    }
};

// For each item, the least item that is joined to it through rows.
inline std::vector<int32_t> components(int32_t count, const Rows& rows) {
    search::UnionFind joined(count);
    for (int32_t row = 0; row < rows.size(); ++row)
        for (int32_t item : rows[row]) joined.unite(rows[row][0], item);
    std::vector<int32_t> least(count);
    for (int32_t item = 0; item < count; ++item) least[item] = int32_t(joined.find(item));
    return least;
}

}  // namespace graphs
