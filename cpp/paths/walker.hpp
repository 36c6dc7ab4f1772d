// A solution that is changed one variable at a time.
#pragma once

#include <optional>

#include "paths/rules.hpp"

namespace paths {

class Walker {
public:
    Walker(const Rules& rules, Point point)
        : rules_(rules), point_(std::move(point)), slack_(rules.slack_at(point_)) {}

    const Point& point() const { return point_; }
    int64_t slack(int64_t row) const { return slack_[row]; }

    // Is the point still a solution if this variable takes another value?
    bool allows(Variable v, Value value) {
        if (rules_.overlaps[v]) load(v, -1);
        const bool fits = has_room(v, value);
        if (rules_.overlaps[v]) load(v, 1);
        return fits && diagrams_allow(v, value);
    }

    // Unchecked, so that several calls can jump to a distant solution.
    void set(Variable v, Value value) {
        load(v, -1);
        point_[v] = value;
        load(v, 1);
    }

    uint64_t work = 0;  // in about nanoseconds

private:
    void load(Variable v, int64_t times) {
        const auto loads = rules_.loads(v, point_[v]);
        work += 2 + loads.size();
        for (auto [row, weight] : loads) slack_[row] -= times * weight;
    }

    bool has_room(Variable v, Value value) {
        work += 6;
        for (auto [row, weight] : rules_.loads(v, value)) {
            ++work;
            if (weight > slack_[row]) return false;
        }
        return true;
    }

    bool diagrams_allow(Variable v, Value value) {
        for (Membership each : rules_.memberships[v]) {
            const Diagram& diagram = rules_.diagrams[each.diagram];
            int32_t node = 0;
            for (size_t place = 0; place < diagram.scope.size(); ++place) {
                const Variable other = diagram.scope[place];
                const size_t cell = size_t(node) * rules_.values(other);
                node = diagram.layers[place][cell + (other == v ? value : point_[other])];
                work += 4;
                if (node < 0) return false;
            }
        }
        return true;
    }

    const Rules& rules_;
    Point point_;
    std::vector<int64_t> slack_;
};

// Gives one variable after another its value in `goal`, for as long as one can take it.
std::vector<Step> walk_towards(const Rules& rules, Point start, const Point& goal);

// Gives each variable in turn a random value that its rows have room for, and never goes back.
// Nothing if that ends in no solution.
std::optional<Point> guess(const Rules& rules, uint64_t seed);

// Adds to `box` the atoms that a random walk from a solution meets, until it meets no new ones.
// Returns the work.
uint64_t wander(const Rules& rules, Point start, Box& box, uint64_t seed);

}  // namespace paths
