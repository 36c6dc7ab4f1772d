// Draws a cube on the barred variables, with a known probability.
//
// Every cluster lies within one such cube, and every cube with a solution can be drawn. So a cube's
// clusters over its probability are an unbiased estimate of all clusters (Gomes, Hoffmann,
// Sabharwal and Selman, IJCAI 2007). How the odds are set bears only on the variance.
#pragma once

#include <random>

#include "sat/solver.hpp"

namespace search {

class Descent {
public:
    struct Cube {
        std::vector<Literal> literals;
        double log_probability = 0;
        bool empty = false;  // it is proved to have no solution
    };

    // `order` lists the variables to fix, of which the barred ones are taken.
    Descent(const Formula& formula, std::span<const Variable> order, uint64_t seed, Meter& meter);
    // Ends after so many random choices, or when no barred variable is left.
    Cube draw(uint32_t choices);

private:
    bool may_hold(Literal literal);
    bool is_consistent(Literal literal);
    double chance_of(Literal literal, size_t position);
    double guess_bits(Literal literal, size_t position);

    Meter& meter_;
    Solver solver_;
    std::vector<Variable> order_, scope_;
    std::mt19937_64 random_;
};

}  // namespace search
