// The variables are put in an order, and each clause goes to its last variable. If a variable's
// clauses contradict each other without it, they force its value: those of one sign compute it, and
// those of the other are checks. Any order is sound, and a good one leaves few inputs.
#include "project/circuit.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/occurrences.hpp"
#include "preprocess/gate.hpp"

namespace search {
namespace {

constexpr size_t MOST_CLAUSES_OF_A_GATE = 100, MOST_INPUTS = 40;

size_t literals_in(const std::vector<Clause>& clauses) {
    size_t total = 0;
    for (const Clause& clause : clauses) total += clause.size();
    return total;
}

bool clash(const Clause& first, const Clause& second) {
    return std::ranges::any_of(
        first, [&](Literal each) { return std::ranges::binary_search(second, negate(each)); });
}

class Reader {
public:
    Reader(const Formula& formula, std::span<const uint8_t> shown, Meter& meter)
        : formula_(formula),
          meter_(meter),
          finder_(formula.variables()),
          occurrences_(clauses_by_variable(formula)),
          is_placed_(formula.variables()),
          is_taken_(formula.clauses.size()),
          is_needed_(shown.begin(), shown.end()) {
        for (Variable v = 0; v < formula.variables(); ++v) left_.push_back(occurrences_[v].size());
        meter[Work::setup] += formula.literals();
    }

    // From the outputs back. Where no variable is plainly an output, the numbering decides, since
    // encoders number a gate after its inputs.
    std::optional<Circuit> run() {
        for (Variable v = 0; v < formula_.variables(); ++v) candidates_.push_back(v);
        for (Variable last = formula_.variables(); last--;) {
            while (!candidates_.empty()) {
                const Variable v = candidates_.back();
                candidates_.pop_back();
                if (!is_placed_[v] && is_output(v)) place(v);
            }
            if (!is_placed_[last]) place(last);
            if (circuit_.inputs.size() > MOST_INPUTS) return std::nullopt;
        }
        std::ranges::reverse(circuit_.inputs);
        std::ranges::reverse(circuit_.gates);
        return std::move(circuit_);
    }

private:
    using Sides = std::array<std::vector<Clause>, 2>;  // a variable's clauses less it, by its sign

    Sides sides_of(Variable v) {
        meter_.tick();
        Sides sides;
        for (uint32_t id : occurrences_[v]) {
            if (is_taken_[id]) continue;
            Clause rest = formula_.clauses[id];
            const bool is_negative = !std::erase(rest, positive(v));
            std::erase(rest, negate(positive(v)));
            meter_[Work::setup] += 4 + rest.size();
            sides[is_negative].push_back(std::move(rest));
        }
        return sides;
    }

    bool is_forced(const Sides& sides) {
        std::vector<Clause> rests = sides[0];
        rests.insert(rests.end(), sides[1].begin(), sides[1].end());
        return finder_.find(rests, used_, meter_[Work::simplifying]);
    }

    // Whatever the other variables are, some value satisfies these clauses.
    bool always_has_value(const Sides& sides) {
        if (sides[0].size() * sides[1].size() > MOST_CLAUSES_OF_A_GATE * MOST_CLAUSES_OF_A_GATE)
            return false;
        for (const Clause& up : sides[0])
            for (const Clause& down : sides[1]) {
                meter_[Work::simplifying] += 4 * up.size();
                if (!clash(up, down)) return false;
            }
        return true;
    }

    bool is_output(Variable v) {
        if (left_[v] > MOST_CLAUSES_OF_A_GATE) return false;
        Sides sides = sides_of(v);
        for (auto& side : sides) std::erase(side, Clause{});  // an output may be asserted
        return always_has_value(sides) && is_forced(sides);
    }

    void place(Variable v) {
        Sides sides = sides_of(v);
        is_placed_[v] = true;
        for (uint32_t id : occurrences_[v]) {
            if (is_taken_[id]) continue;
            is_taken_[id] = true;
            for (Literal each : formula_.clauses[id]) {
                --left_[variable_of(each)];
                candidates_.push_back(variable_of(each));
            }
        }
        const bool has_value = always_has_value(sides);
        if (has_value && !is_needed_[v]) return;
        for (const auto& side : sides)
            for (const Clause& rest : side)
                for (Literal each : rest) is_needed_[variable_of(each)] = true;
        if (is_forced(sides)) {
            const bool cheaper = literals_in(sides[1]) < literals_in(sides[0]);
            circuit_.gates.push_back({positive(v) + !cheaper, std::exchange(sides[cheaper], {})});
            if (has_value) return;
        } else {
            circuit_.inputs.push_back(v);
        }
        for (bool is_negative : {false, true})
            for (Clause& rest : sides[is_negative]) {
                rest.push_back(positive(v) + is_negative);
                circuit_.checks.push_back(std::move(rest));
            }
    }

    const Formula& formula_;
    Meter& meter_;
    GateFinder finder_;
    Occurrences occurrences_;   // the clauses of each variable
    std::vector<size_t> left_;  // how many of those are not taken
    std::vector<uint8_t> is_placed_, is_taken_, is_needed_, used_;
    std::vector<Variable> candidates_;
    Circuit circuit_;
};

}  // namespace

std::optional<Circuit> circuit_of(const Formula& formula, std::span<const uint8_t> shown,
                                  Meter& meter) {
    return Reader(formula, shown, meter).run();
}

}  // namespace search
