// Ragged arrays, and the graph routines that every kind of message passing needs.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace approx {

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

// One pass over the factors, or over the vertices of a graph.
struct Sweep {
    std::span<const int32_t> order;
    double damping;  // the share of the old message that is kept
    bool flooding;   // every update reads the messages of the sweep before
};

// For each item, the least item that is joined to it through rows.
inline std::vector<int32_t> components(int32_t count, const Rows& rows) {
    std::vector<int32_t> parent(count);
    std::iota(parent.begin(), parent.end(), 0);
    auto root = [&](int32_t item) {
        while (parent[item] != item) item = parent[item] = parent[parent[item]];
        return item;
    };
    for (int32_t row = 0; row < rows.size(); ++row)
        for (int32_t item : rows[row]) {
            const int32_t a = root(rows[row][0]), b = root(item);
            parent[a < b ? b : a] = a < b ? a : b;
        }
    for (int32_t item = 0; item < count; ++item) parent[item] = root(item);
    return parent;
}

}  // namespace approx
