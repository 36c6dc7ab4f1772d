// A problem as rows with capacities, and diagrams: see problem/packing.py.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace paths {

using Variable = int32_t;
using Value = int32_t;
using Atom = int64_t;  // a variable with one of its values
using Point = std::vector<Value>;
using Box = std::vector<uint8_t>;  // for each atom, whether it is in the box

struct Step {
    Variable variable;
    Value value;
};

struct Load {
    int64_t row, weight;
};

struct Diagram {
    std::vector<Variable> scope;
    std::vector<std::vector<int32_t>> layers;  // the child of (node, value), or -1
};

struct Membership {
    int32_t diagram, place;
};

class Rules {
public:
    Rules(std::span<const int64_t> first, std::span<const int64_t> widths,
          std::span<const int64_t> atoms, std::span<const int64_t> weights,
          std::span<const int64_t> bounds);
    void add_diagram(Diagram diagram);

    Variable variables() const { return Variable(first_.size()) - 1; }
    Atom atoms() const { return first_.back(); }
    Value values(Variable v) const { return Value(first_[v + 1] - first_[v]); }
    Atom atom(Variable v, Value value) const { return first_[v] + value; }
    // By ascending row, and no row twice.
    std::span<const Load> loads(Variable v, Value value) const {
        const Atom at = atom(v, value);
        return {loads_.data() + load_starts_[at], loads_.data() + load_ends_[at]};
    }
    std::span<const Variable> members(int64_t row) const {
        return {members_.data() + row_starts_[row], members_.data() + row_starts_[row + 1]};
    }
    // Each row's capacity less its load.
    std::vector<int64_t> slack_at(const Point& point) const;

    std::vector<int64_t> capacities;
    std::vector<int64_t> heaviest;  // for each row, the largest weight in it
    std::vector<uint8_t> overlaps;  // for each variable, whether two of its atoms share a row
    std::vector<Diagram> diagrams;
    std::vector<std::vector<Membership>> memberships;  // for each variable

private:
    std::vector<int64_t> first_, row_starts_, load_starts_, load_ends_;
    std::vector<Load> loads_;
    std::vector<Variable> members_;
};

// The variables that wait for another look, because something around them has changed.
class Agenda {
public:
    explicit Agenda(const Rules& rules);

    void add(Variable v);
    // A row has gained slack. It can only have held a variable back if it had little before.
    void relieved(int64_t row, int64_t slack_before);
    void add_diagrams_of(Variable v);
    // Calls `visit` until nothing waits. Rows and diagrams are read once a round, however often
    // they changed.
    void run(auto visit) {
        while (begin_round())
            for (Variable v : round_) {
                is_waiting_[v] = false;
                visit(v);
            }
    }

private:
    bool begin_round();

    const Rules& rules_;
    std::vector<Variable> waiting_, round_;
    std::vector<int64_t> rows_, diagrams_;
    std::vector<uint8_t> is_waiting_, row_changed_, diagram_changed_;
};

}  // namespace paths
