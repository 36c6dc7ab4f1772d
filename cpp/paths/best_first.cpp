#include "paths/best_first.hpp"

namespace paths {

BestFirst::BestFirst(const Rules& rules, const Point& start, Point goal, uint32_t haste)
    : rules_(rules),
      goal_(std::move(goal)),
      haste_(haste),
      walker_(rules, start),
      points_(rules, start) {
    uint32_t left = 0;
    for (Variable v = 0; v < rules.variables(); ++v) {
        left += start[v] != goal_[v];
        has_many_values_ |= rules.values(v) > 2;
    }
    open({0, 0, 0, left});
}

void BestFirst::enqueue(Cursor cursor) {
    const Node& node = nodes_[cursor.node];
    const size_t estimate = node.gone + 1 + size_t(haste_) * (node.left + cursor.rise);
    if (estimate >= queue_.size()) queue_.resize(estimate + 1);
    queue_[estimate].push_back(cursor);
    lowest_ = std::min(lowest_, estimate);
    ++queued_;
}

void BestFirst::open(Node node) {
    const auto index = PointSet::Index(nodes_.size());
    nodes_.push_back(node);
    if (!node.left) return;
    enqueue({index, 0, 0, 1});
    if (has_many_values_) enqueue({index, 0, 0, 0});
    enqueue({index, 0, 0, -1});
}

// Under a tight sum most steps lead nowhere but back, and those points are not worth storing.
bool BestFirst::is_dead_end(Step step) {
    const Value before = walker_.point()[step.variable];
    walker_.set(step.variable, step.value);
    const bool can_go_on = walker_.can_change_other_than(step.variable);
    walker_.set(step.variable, before);
    return !can_go_on;
}

// Goes down the list until a step leads to a new point. It starts after the variable changed
// last, whose other values are steps of the parent's.
void BestFirst::resume(Cursor cursor) {
    points_.for_each_difference(walker_at_, cursor.node,
                                [&](Step step) { walker_.set(step.variable, step.value); });
    walker_at_ = cursor.node;
    const Node node = nodes_[cursor.node];
    const auto variables = uint32_t(rules_.variables());
    const uint32_t listed = cursor.node ? variables - 1 : variables;
    for (; cursor.variables_done < listed; ++cursor.variables_done, cursor.value = 0) {
        const uint32_t place = node.changed + 1 + cursor.variables_done;
        const auto v = Variable(place < variables ? place : place - variables);
        const Value current = walker_.point()[v];
        walker_.work += 2;
        if ((current == goal_[v]) != (cursor.rise > 0)) continue;
        while (cursor.value < rules_.values(v)) {
            const Value value = cursor.value++;
            if (value == current || (value == goal_[v]) != (cursor.rise < 0)) continue;
            if (!walker_.allows(v, value)) continue;
            if (node.left + cursor.rise && is_dead_end({v, value})) continue;
            walker_.work += 60 + 3 * points_.words();
            if (!points_.add(cursor.node, {v, value})) continue;
            enqueue(cursor);
            return open({cursor.node, v, node.gone + 1, node.left + cursor.rise});
        }
    }
}

Status BestFirst::advance(uint64_t work) {
    for (const uint64_t end = walker_.work + work; nodes_.back().left;) {
        if (!queued_) return Status::exhausted;
        if (walker_.work > end) return Status::searching;
        while (queue_[lowest_].empty()) queue_[lowest_++].shrink_to_fit();
        const Cursor cursor = queue_[lowest_].back();
        queue_[lowest_].pop_back();
        --queued_;
        walker_.work += 30 + points_.words();
        resume(cursor);
    }
    return Status::found;
}

std::vector<Step> BestFirst::path() const {
    std::vector<Step> steps;
    for (PointSet::Index at = points_.size() - 1; at; at = nodes_[at].parent)
        steps.push_back({nodes_[at].changed, points_.value(at, nodes_[at].changed)});
    std::ranges::reverse(steps);
    return steps;
}

size_t BestFirst::bytes() const {
    return points_.bytes() + sizeof(Node) * nodes_.capacity() + 2 * sizeof(Cursor) * queued_;
}

}  // namespace paths
