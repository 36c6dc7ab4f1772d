// Bounds the clusters of a trace without gluing. Each cluster of F* joins at most two others into
// one, and if there is any, at least one join is made.
#include <algorithm>

#include "trace/glue.hpp"

namespace search {

namespace {

using Range = std::pair<Integer, Integer>;

Range range_of_clusters(const Trace& trace) {
    std::vector<Range> ranges;
    auto range_of = [&](Trace::Branch branch) -> Range {
        if (branch.empty()) return {0, 0};
        Range range{1, 1};
        for (NodeId factor : trace.factors(branch))
            range = {range.first * ranges[factor].first, range.second * ranges[factor].second};
        return range;
    };
    // A node comes after its factors.
    for (NodeId id = 0; id < trace.size(); ++id) {
        if (trace.is_renaming(id)) {
            ranges.push_back(Range(ranges[trace.renaming(id).target]));
            continue;
        }
        const auto& [zero, one, star] = trace[id].branches;
        Range low = range_of(zero), high = range_of(one);
        ranges.emplace_back(std::max(Integer(1), low.first + high.first - range_of(star).second),
                            low.second + high.second - int64_t(!star.empty()));
    }
    return range_of(trace.root);
}

}  // namespace

Integer least_clusters(const Trace& trace) { return range_of_clusters(trace).first; }
Integer most_clusters(const Trace& trace) { return range_of_clusters(trace).second; }

}  // namespace search
