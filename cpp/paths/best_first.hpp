// A* over single solutions, guided by the number of variables that still differ from the goal.
//
// Expansion is partial (Yoshizumi, Miura and Ishida, 2000): the queue holds a place in a point's
// list of steps, and a neighbour is stored only when its turn has come. With a `haste` of 1 the
// estimate is consistent, so each point is first reached by a shortest path.
#pragma once

#include "paths/points.hpp"
#include "paths/walker.hpp"

namespace paths {

enum class Status { searching, found, exhausted };

class BestFirst {
public:
    // `haste` is how much a step still to go outweighs a step gone.
    BestFirst(const Rules& rules, const Point& start, Point goal, uint32_t haste);

    // Searches on for about so many nanoseconds.
    Status advance(uint64_t work);
    std::vector<Step> path() const;
    size_t bytes() const;
    // With a haste of 1, no path is shorter than this.
    size_t bound() const { return lowest_; }

private:
    struct Node {
        PointSet::Index parent;
        Variable changed;
        uint32_t gone, left;
    };
    // The steps from a node that change the distance left by `rise`, from a place in their list.
    struct Cursor {
        PointSet::Index node;
        uint32_t variables_done;
        Value value;
        int32_t rise;
    };

    void enqueue(Cursor cursor);
    void open(Node node);
    bool is_dead_end(Step step);
    void resume(Cursor cursor);

    const Rules& rules_;
    Point goal_;
    uint32_t haste_;
    bool has_many_values_ = false;
    Walker walker_;
    PointSet points_;
    PointSet::Index walker_at_ = 0;
    std::vector<Node> nodes_;
    std::vector<std::vector<Cursor>> queue_;  // a stack for each estimate of the whole length
    size_t lowest_ = 0, queued_ = 0;
};

}  // namespace paths
