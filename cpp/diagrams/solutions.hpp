// The solutions of a diagram, counted and numbered.
#pragma once

#include "core/integer.hpp"
#include "diagrams/bdd.hpp"

namespace diagrams {

class Solutions {
public:
    explicit Solutions(const Bdd& bdd) : bdd_(bdd) {
        for (const auto [level, low, high] : std::span(bdd.nodes).subspan(ALWAYS + 1))
            below_.push_back(from(level + 1, low) + from(level + 1, high));
    }

    search::Integer count() const { return from(0, bdd_.root()); }
    search::Point at(search::Integer number) const {
        search::Point point(bdd_.levels());
        Edge edge = bdd_.root();
        for (Level level = 0; level < bdd_.levels(); ++level) {
            const search::Integer zeros = from(level + 1, bdd_.cofactor(edge, level, false));
            const bool value = number >= zeros;
            point[bdd_.order[level]] = value;
            if (value) number = number - zeros;
            edge = bdd_.cofactor(edge, level, value);
        }
        return point;
    }

private:
    // Over the levels from `first` on.
    search::Integer from(Level first, Edge edge) const {
        return below_[edge] * search::Integer::power_of_two(bdd_.nodes[edge].level - first);
    }

    const Bdd& bdd_;
    std::vector<search::Integer> below_{0, 1};
};

}  // namespace diagrams
