// The two semirings of the general message passing. Every other one that we offer is max-sum
// after a change of scale (see semirings.py).
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "bp/wide.hpp"

namespace approx {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct SumProduct {
    using Value = Wide;
    static Wide zero() { return 0.0; }
    static Wide one() { return 1.0; }
    static bool is_zero(Wide x) { return x.is_zero(); }
    static Wide plus(Wide a, Wide b) { return a + b; }
    static Wide times(Wide a, Wide b) { return a * b; }
    static Wide over(Wide a, Wide b) { return a / b; }
    static Wide magnitude(Wide x) { return abs(x); }
    static int sign(Wide x) { return x.sign(); }
    static double logarithm(Wide x) { return log(abs(x)); }
    static Wide bounded(Wide x) { return x.floored(); }
    static bool rests_on_bound(Wide x) { return x.rests_on_floor(); }
    static Wide mix(Wide fresh, Wide old, double kept) { return fresh * (1 - kept) + old * kept; }
    static double distance(Wide a, Wide b) { return std::abs(double(a) - double(b)); }
};

struct MaxSum {
    using Value = double;
    static double zero() { return -infinity; }
    static double one() { return 0; }
    static bool is_zero(double x) { return x == -infinity; }
    static double plus(double a, double b) { return std::max(a, b); }
    static double times(double a, double b) { return a + b; }
    static double over(double a, double b) { return a - b; }
    static double magnitude(double x) { return x; }
    static int sign(double x) { return !is_zero(x); }
    static double logarithm(double x) { return x; }
    static double bounded(double x) { return is_zero(x) ? x : std::max(x, runaway); }
    static bool rests_on_bound(double x) { return !is_zero(x) && x <= runaway; }
    static double mix(double fresh, double old, double kept) {
        return fresh + kept * (old - fresh);
    }

    static double distance(double a, double b) {
        if (a == runaway) return infinity;
        return a == b ? 0 : std::abs(a - b);
    }

private:
    // An entry that diverges stops here, short of "impossible", and never counts as settled.
    static constexpr double runaway = -1e200;
};

}  // namespace approx
