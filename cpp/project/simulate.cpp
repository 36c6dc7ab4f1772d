// Runs a circuit on every setting of its inputs, a thousand at a time, each in one bit of a block.
//
// The *outer* inputs are shown ones, and form the top of the diagram. For each setting of them the
// circuit is simplified, and run on all settings of the *inner* inputs. The values that the other
// shown variables take are ticked off in a table, which becomes the diagram below that setting.
// So the work is known beforehand, and is the same for a multiplier as for any other circuit.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "project/circuit.hpp"
#include "project/compile.hpp"

// The processor's widest vectors are chosen when the module loads.
#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__) && defined(__GLIBC__) && \
    !defined(__SANITIZE_THREAD__)
#define WIDE [[gnu::target_clones("avx2", "default")]]
#define IN_ANY_ORDER _Pragma("GCC ivdep")
#else
#define WIDE
#define IN_ANY_ORDER
#endif

namespace search {
namespace {

using diagrams::ALWAYS;
using diagrams::Edge;
using diagrams::Level;
using diagrams::NEVER;

using Word = uint32_t;
constexpr unsigned WORD_BITS = 32, INPUTS_IN_A_BLOCK = 10, SETTINGS = 1 << INPUTS_IN_A_BLOCK;
struct alignas(64) Block : std::array<Word, SETTINGS / WORD_BITS> {};

constexpr size_t MOST_IN_TABLE = 24;  // variables
constexpr double MOST_STEPS = 1e11;
constexpr uint64_t STEPS_TO_SIMPLIFY_A_LITERAL = 5, STEPS_TO_RUN_A_LITERAL = 2;
constexpr uint64_t STEPS_TO_TICK_OFF_A_BLOCK = 1000, CELLS_PER_STEP = 16;

// Conjunctions of two literals, so that running them needs no branch. Block 0 is all true, the
// inner inputs follow, then one for scratch, and then the gates.
class Program {
public:
    static constexpr Literal ONE = 0, ZERO = 1;

    void clear(size_t inputs) {
        scratch_ = Variable(1 + inputs);
        next_ = scratch_ + 1;
        operations_.clear();
    }
    size_t size() const { return operations_.size(); }

    // A literal that is true where the clauses are, once their variables have these meanings.
    Literal conjoin(const std::vector<Clause>& clauses, const std::vector<Literal>& meanings) {
        Literal all = ONE;
        for (const Clause& clause : clauses) {
            const size_t before = operations_.size();
            Literal none = ONE;
            for (Literal each : clause) {
                const Literal meaning = meanings[variable_of(each)] ^ (each & 1);
                none = both(none, negate(meaning), all == ONE ? next_ : scratch_);
            }
            if (none == ZERO) operations_.resize(before);
            all = both(all, negate(none), next_);
        }
        next_ += variable_of(all) == next_;
        return all;
    }

    WIDE void run(std::vector<Block>& values) const {
        for (const auto& [first, second, output] : operations_) {
            const Block &a = values[variable_of(first)], &b = values[variable_of(second)];
            const Word sign_a = -(first & 1), sign_b = -(second & 1);
            Block& result = values[output];
            IN_ANY_ORDER
            for (size_t i = 0; i < a.size(); ++i) result[i] = (a[i] ^ sign_a) & (b[i] ^ sign_b);
        }
    }

private:
    struct Operation {
        Literal first, second;
        Variable output;
    };

    Literal both(Literal first, Literal second, Variable output) {
        if (first == ZERO || second == ONE) return first;
        if (second == ZERO || first == ONE) return second;
        operations_.push_back({first, second, output});
        return positive(output);
    }

    std::vector<Operation> operations_;
    Variable scratch_ = 0, next_ = 0;
};

// Afterwards each word holds one setting of the inputs, with its bit of row k as bit k.
WIDE void transpose(std::array<Block, WORD_BITS>& rows) {
    Word mask = 0xFFFF;
    for (unsigned shift = WORD_BITS / 2; shift; shift /= 2, mask ^= mask << shift)
        for (unsigned row = 0; row < WORD_BITS; row = (row + shift + 1) & ~shift) {
            Block &low = rows[row], &high = rows[row + shift];
            IN_ANY_ORDER
            for (size_t i = 0; i < low.size(); ++i) {
                const Word swapped = ((low[i] >> shift) ^ high[i]) & mask;
                low[i] ^= swapped << shift;
                high[i] ^= swapped;
            }
        }
}

struct Plan {
    Circuit circuit;
    std::vector<Variable> outer, inner, in_table;
    size_t literals = 0;

    Plan(Circuit read, Shown shown) : circuit(std::move(read)) {
        for (Variable v : circuit.inputs) {
            if (shown[v]) outer.push_back(v);
            else inner.push_back(v);
        }
        for (const auto& [output, clauses] : circuit.gates) {
            if (shown[variable_of(output)]) in_table.push_back(variable_of(output));
            for (const Clause& clause : clauses) literals += 1 + clause.size();
        }
        for (const Clause& clause : circuit.checks) literals += 1 + clause.size();
        while (inner.size() < INPUTS_IN_A_BLOCK && !outer.empty() &&
               in_table.size() < MOST_IN_TABLE) {
            inner.push_back(outer.back());
            in_table.push_back(outer.back());
            outer.pop_back();
        }
    }

    int inputs_across_blocks() const {
        return std::max(0, int(inner.size()) - int(INPUTS_IN_A_BLOCK));
    }
    uint64_t steps_for_each_table() const {
        return STEPS_TO_SIMPLIFY_A_LITERAL * literals + (1 << in_table.size()) / CELLS_PER_STEP;
    }
    bool is_feasible(size_t memory) const {
        if (in_table.size() > MOST_IN_TABLE) return false;
        const double block = double(STEPS_TO_RUN_A_LITERAL * literals + STEPS_TO_TICK_OFF_A_BLOCK);
        const double table =
            double(steps_for_each_table()) + std::ldexp(block, inputs_across_blocks());
        return std::ldexp(table, int(outer.size())) <= MOST_STEPS &&
               (size_t(2) << in_table.size()) + sizeof(Block) * circuit.gates.size() <= memory;
    }
};

class Simulation {
public:
    Simulation(const Plan& plan, Variable variables, diagrams::Algebra& algebra, Meter& meter)
        : plan_(plan),
          algebra_(algebra),
          meter_(meter),
          meanings_(variables),
          values_(3 + plan.inner.size() + plan.circuit.gates.size()),
          table_(size_t(2) << plan.in_table.size()) {
        values_[0].fill(~Word(0));
        for (Variable k = 0; k < plan.inner.size(); ++k) {
            meanings_[plan.inner[k]] = positive(1 + k);
            for (unsigned setting = 0; setting < SETTINGS && k < INPUTS_IN_A_BLOCK; ++setting) {
                const Word value = (setting >> k) & 1;
                values_[1 + k][setting / WORD_BITS] |= value << (setting % WORD_BITS);
            }
        }
    }

    // The outer inputs above this level are set.
    Edge diagram(Level level) {
        if (level == plan_.outer.size()) return diagram_of_table(level, table_.data(), tabulate());
        meanings_[plan_.outer[level]] = Program::ZERO;
        const Edge low = diagram(level + 1);
        meanings_[plan_.outer[level]] = Program::ONE;
        return algebra_.make(level, low, diagram(level + 1));
    }

private:
    // Returns the number of cells. Settings that fail a check tick off cells beyond those.
    size_t tabulate() {
        meter_[Work::listing] += plan_.steps_for_each_table();
        meter_.tick();
        program_.clear(plan_.inner.size());
        for (const auto& [output, clauses] : plan_.circuit.gates)
            meanings_[variable_of(output)] = program_.conjoin(clauses, meanings_) ^ (output & 1);
        const Literal passes = program_.conjoin(plan_.circuit.checks, meanings_);
        Clause index;  // of a cell, from its lowest bit
        for (size_t k = plan_.in_table.size(); k--;) index.push_back(meanings_[plan_.in_table[k]]);
        index.push_back(negate(passes));

        const size_t cells = table_.size() / 2;
        std::fill_n(table_.begin(), cells, false);
        const uint64_t blocks = uint64_t(passes != Program::ZERO) << plan_.inputs_across_blocks();
        for (uint64_t block = 0; block < blocks; ++block) {
            for (int k = 0; k < plan_.inputs_across_blocks(); ++k)
                values_[1 + INPUTS_IN_A_BLOCK + k].fill(-Word((block >> k) & 1));
            program_.run(values_);
            tick_off(index);
            meter_[Work::listing] +=
                STEPS_TO_RUN_A_LITERAL * program_.size() + STEPS_TO_TICK_OFF_A_BLOCK;
            meter_.tick();
        }
        return cells;
    }

    void tick_off(const Clause& index) {
        std::array<Block, WORD_BITS> rows{};
        for (size_t k = 0; k < index.size(); ++k) {
            rows[k] = values_[variable_of(index[k])];
            const Word sign = -(index[k] & 1);
            for (Word& word : rows[k]) word ^= sign;
        }
        transpose(rows);
        uint8_t* const table = table_.data();
        for (const Block& row : rows)
            for (Word cell : row) table[cell] = true;
    }

    Edge diagram_of_table(Level level, const uint8_t* first, size_t cells) {
        if (cells == 1) return *first ? ALWAYS : NEVER;
        const size_t half = cells / 2;
        const Edge low = diagram_of_table(level + 1, first, half);
        if (!std::memcmp(first, first + half, half)) return low;
        return algebra_.make(level, low, diagram_of_table(level + 1, first + half, half));
    }

    const Plan& plan_;
    diagrams::Algebra& algebra_;
    Meter& meter_;
    Program program_;
    std::vector<Literal> meanings_;  // of the formula's variables, in the program
    std::vector<Block> values_;
    std::vector<uint8_t> table_;
};

}  // namespace

std::optional<diagrams::Bdd> project_by_simulation(const Formula& formula, Shown shown,
                                                   size_t memory, Meter& meter) {
    std::optional<Circuit> circuit = circuit_of(formula, shown, meter);
    if (!circuit) return std::nullopt;
    const Plan plan(std::move(*circuit), shown);
    if (!plan.is_feasible(memory / 2)) return std::nullopt;
    const std::vector<Variable> places = places_among_shown(shown);
    std::vector<Variable> order;
    for (Variable v : plan.outer) order.push_back(places[v]);
    for (Variable v : plan.in_table) order.push_back(places[v]);
    diagrams::Algebra algebra(diagrams::Bdd(order), memory / 2, meter);
    return algebra.extract(Simulation(plan, formula.variables(), algebra, meter).diagram(0));
}

}  // namespace search
