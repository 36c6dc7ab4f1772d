// A glued trace, kept to pick and locate clusters. Its points are in the variables of the formula
// that was given to the search, which renumbers them.
#pragma once

#include "trace/glue.hpp"

namespace search {

class Numbering {
public:
    Numbering(Trace trace, bool by_blocks, size_t memory, Meter& meter)
        : trace_(std::move(trace)), gluer_(trace_, meter, by_blocks, memory) {
        clusters_ = gluer_.clusters();
        gluer_.set_meter(unmetered_);
    }
    Numbering(const Numbering&) = delete;

    const Integer& clusters() const { return clusters_; }
    uint32_t variables() const { return trace_.variables(); }

    Point pick(const Integer& number) {
        assert(0 <= number && number < clusters_);
        const Point& picked = gluer_.pick_solution(number);
        Point solution(variables());
        for (Variable v = 0; v < variables(); ++v) solution[trace_.origins[v]] = picked[v];
        return solution;
    }
    Integer locate(const Point& solution) {
        Point renumbered(variables());
        for (Variable v = 0; v < variables(); ++v) renumbered[v] = solution[trace_.origins[v]];
        return gluer_.locate_solution(std::move(renumbered));
    }

private:
    Trace trace_;
    Meter unmetered_;
    Gluer gluer_;
    Integer clusters_;
};

}  // namespace search
