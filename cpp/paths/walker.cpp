#include "paths/walker.hpp"

#include <random>
#include <utility>

namespace paths {

std::vector<Step> walk_towards(const Rules& rules, Point start, const Point& goal) {
    Walker walker(rules, std::move(start));
    std::vector<Step> steps;
    Agenda agenda(rules);
    agenda.run([&](Variable v) {
        const Value before = walker.point()[v];
        if (before == goal[v] || !walker.allows(v, goal[v])) return;
        for (Load each : rules.loads(v, before)) agenda.relieved(each.row, walker.slack(each.row));
        agenda.add_diagrams_of(v);
        walker.set(v, goal[v]);
        steps.push_back({v, goal[v]});
    });
    return steps;
}

uint64_t wander(const Rules& rules, Point start, Box& box, uint64_t seed) {
    constexpr int IDLE_SWEEPS = 8;
    Walker walker(rules, std::move(start));
    std::mt19937_64 random(seed);
    std::vector<Value> options;
    for (int idle = 0; idle < IDLE_SWEEPS; ++idle)
        for (Variable v = 0; v < rules.variables(); ++v) {
            options.clear();
            for (Value value = 0; value < rules.values(v); ++value)
                if (value == walker.point()[v] || walker.allows(v, value)) {
                    options.push_back(value);
                    if (!std::exchange(box[rules.atom(v, value)], true)) idle = 0;
                }
            if (options.size() > 1) walker.set(v, options[random() % options.size()]);
        }
    return walker.work;
}

}  // namespace paths
