#include "bounds/descent.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace search {
namespace {

constexpr uint64_t ORACLE_CONFLICTS = 2000;
constexpr uint64_t STEPS_FOR_A_GUESS = 500'000;
constexpr int MOST_WALKS = 200;
constexpr int64_t LOTS = 1024, LEAST_LOTS = 64;  // a chance is a whole number of lots

}  // namespace

Descent::Descent(const Formula& formula, std::span<const Variable> order, uint64_t seed,
                 Meter& meter)
    : meter_(meter), solver_(formula, meter), scope_(formula.variables()), random_(seed) {
    std::iota(scope_.begin(), scope_.end(), 0);
    for (Variable v : order)
        if (formula.barred[v]) order_.push_back(v);
}

Descent::Cube Descent::draw(uint32_t choices) {
    Cube cube{.literals = {}, .empty = solver_.refuted()};
    for (size_t position = 0; position < order_.size() && choices && !cube.empty; ++position) {
        if (solver_.assigned(order_[position])) continue;
        Literal literal = solver_.phase(order_[position]);
        if (!may_hold(literal)) {
            literal = negate(literal);
        } else if (may_hold(negate(literal))) {
            const double chance = chance_of(literal, position);
            const bool stays = double(random_() % LOTS) < chance * LOTS;
            cube.log_probability += std::log(stays ? chance : 1 - chance);
            literal = stays ? literal : negate(literal);
            --choices;
        }
        cube.literals.push_back(literal);
        cube.empty = !solver_.assume(literal);
    }
    for (size_t level = cube.literals.size(); level--;) solver_.retract();
    return cube;
}

bool Descent::may_hold(Literal literal) {
    const bool may =
        solver_.assume(literal) && solver_.solve(scope_, ORACLE_CONFLICTS) != Answer::unsatisfiable;
    solver_.retract();
    return may;
}

bool Descent::is_consistent(Literal literal) {
    const bool consistent = solver_.assume(literal);
    solver_.retract();
    return consistent;
}

double Descent::chance_of(Literal literal, size_t position) {
    const double lead = guess_bits(literal, position) - guess_bits(negate(literal), position);
    if (!std::isfinite(lead)) return 0.5;
    const int64_t lots = std::llround(LOTS / (1 + std::exp2(-lead)));
    return double(std::clamp(lots, LEAST_LOTS, LOTS - LEAST_LOTS)) / LOTS;
}

// Knuth's estimate of the cubes that propagation leaves below a literal, as a binary logarithm.
double Descent::guess_bits(Literal literal, size_t position) {
    const uint64_t end = meter_.steps() + STEPS_FOR_A_GUESS;
    std::vector<int> depths;  // the free choices of each walk that reached the bottom
    int walks = 0;
    for (; walks < MOST_WALKS && meter_.steps() < end; ++walks) {
        bool alive = solver_.assume(literal);
        int levels = 1, depth = 0;
        for (size_t next = position; alive && next < order_.size(); ++next) {
            if (solver_.assigned(order_[next])) continue;
            const Literal taken = positive(order_[next]) + random_() % 2;
            const bool has_rival = is_consistent(negate(taken));
            ++levels;
            if (solver_.assume(taken)) {
                depth += has_rival;
                continue;
            }
            solver_.retract();
            alive = solver_.assume(negate(taken));
        }
        if (alive) depths.push_back(depth);
        while (levels--) solver_.retract();
        meter_.tick();
    }
    if (depths.empty()) return -INFINITY;
    const int deepest = std::ranges::max(depths);
    double total = 0;
    for (int depth : depths) total += std::exp2(depth - deepest);
    return deepest + std::log2(total / walks);
}

}  // namespace search
