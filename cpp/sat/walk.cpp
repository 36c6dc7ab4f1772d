#include "sat/walk.hpp"

#include <algorithm>
#include <array>

namespace search {
namespace {

// A flip that breaks b clauses has the weight base^-b. Longer clauses call for a greedier walk.
std::array<uint64_t, 16> weights_for(const graphs::Rows& clauses) {
    const size_t length = clauses.items.size() / std::max(clauses.size(), 1);
    const uint64_t base_in_tenths = length < 3 ? 25 : std::min<size_t>(8 * length, 54);
    std::array<uint64_t, 16> weights{uint64_t(1) << 30};
    for (size_t b = 1; b < weights.size(); ++b)
        weights[b] = 1 + weights[b - 1] * 10 / base_in_tenths;
    return weights;
}

class Walker {
public:
    Walker(const graphs::Rows& clauses, std::vector<Literal> phases, Meter& meter)
        : clauses_(clauses),
          clauses_of_(clauses.transposed(int32_t(2 * phases.size()))),
          phases_(std::move(phases)),
          states_(clauses.size()),
          breaks_(phases_.size()),
          work_(meter[Work::walking]) {
        for (int32_t c = 0; c < clauses.size(); ++c) {
            list(c);
            for (Literal literal : clauses[c])
                if (phases_[variable_of(literal)] == literal) gain(c, variable_of(literal));
        }
        work_ += 3 * clauses.items.size();
    }

    size_t broken() const { return broken_.size(); }

    // Flips a variable of a broken clause, and returns the literal that is now true.
    Literal step(std::minstd_rand& random) {
        const auto clause = clauses_[broken_[random() % broken_.size()]];
        auto weight = [&](Literal literal) {
            return weights_[std::min<size_t>(breaks_[variable_of(literal)], weights_.size() - 1)];
        };
        uint64_t total = 0;
        for (Literal literal : clause) total += weight(literal);
        uint64_t drawn = (uint64_t(random()) << 31 | random()) % total;
        size_t at = 0;
        for (; drawn >= weight(clause[at]); ++at) drawn -= weight(clause[at]);

        const Literal chosen = clause[at];
        const Variable v = variable_of(chosen);
        phases_[v] = chosen;
        for (int32_t c : clauses_of_[chosen]) gain(c, v);
        for (int32_t c : clauses_of_[negate(chosen)]) lose(c, v);
        work_ +=
            10 + clause.size() + clauses_of_[chosen].size() + clauses_of_[negate(chosen)].size();
        return chosen;
    }

private:
    struct State {
        uint32_t supports = 0;
        Variable supporters = 0;  // their XOR, which names a sole one
        uint32_t place = 0;       // in `broken_`
    };

    void list(int32_t c) {
        states_[c].place = uint32_t(broken_.size());
        broken_.push_back(c);
    }
    void gain(int32_t c, Variable v) {
        State& state = states_[c];
        if (state.supports == 1) --breaks_[state.supporters];
        if (state.supports == 0) {
            ++breaks_[v];
            states_[broken_.back()].place = state.place;
            broken_[state.place] = broken_.back();
            broken_.pop_back();
        }
        ++state.supports;
        state.supporters ^= v;
    }
    void lose(int32_t c, Variable v) {
        State& state = states_[c];
        --state.supports;
        state.supporters ^= v;
        if (state.supports == 1) ++breaks_[state.supporters];
        if (state.supports == 0) {
            --breaks_[v];
            list(c);
        }
    }

    const graphs::Rows& clauses_;
    const graphs::Rows clauses_of_;
    const std::array<uint64_t, 16> weights_ = weights_for(clauses_);
    std::vector<Literal> phases_;
    std::vector<State> states_;
    std::vector<uint32_t> breaks_;  // for each variable, the clauses that it alone satisfies
    std::vector<int32_t> broken_;
    uint64_t& work_;
};

}  // namespace

void walk(const graphs::Rows& clauses, std::vector<Literal>& phases, uint64_t budget,
          std::minstd_rand& random, Meter& meter) {
    Walker walker(clauses, phases, meter);
    const uint64_t limit = meter[Work::walking] + budget;
    std::vector<Literal> since_best;
    for (size_t fewest = walker.broken(); fewest && meter[Work::walking] < limit;) {
        since_best.push_back(walker.step(random));
        if (since_best.size() % 256 == 0) meter.tick();
        if (walker.broken() > fewest) continue;
        fewest = walker.broken();
        for (Literal literal : since_best) phases[variable_of(literal)] = literal;
        since_best.clear();
    }
}

}  // namespace search
