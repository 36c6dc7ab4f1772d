// Splits what is left of a component into independent components, after setting its pure literals.
//
// Setting a pure literal keeps clusters and Z(-1): every box slides to that value without leaving
// the formula. A barred variable is never pure, nor is one with both literals in a clause. Pure
// literals stay off the solver's trail, since they can force nothing; they only drop out of the
// component.
//
// The work is local. The parent was connected and had no pure literal, so only the *seeds*, the
// items next to one that has just gone, can have become pure or been cut apart.
#pragma once

#include "count/incidence.hpp"
#include "sat/solver.hpp"

namespace search {

struct Component {
    size_t start;  // on the splitter's stack
    uint32_t words, variables;
    // The length of the solver's trail when it was split off; NONE for the whole formula.
    uint32_t assigned;
    bool kept_solutions = false;  // so it may have pure literals
};

class Splitter {
public:
    // 64 items of a component, and which of them are clauses that have lost a literal.
    struct Slice {
        uint64_t bits, shortened;
        uint32_t index;
    };

    Splitter(const Formula& formula, const Incidence& incidence, const Solver& solver,
             bool pure_literals, Meter& meter);

    Component whole() const { return whole_; }
    // Ascending, so the variables come first. Invalid after the next split.
    std::span<const Slice> slices(Component c) const { return {stack_.data() + c.start, c.words}; }
    bool holds_variables(const Slice& slice) const {
        return slice.index < incidence_.variable_words();
    }
    template <class Visit>
    void for_each_variable(Component component, Visit visit) const {
        for (const Slice& slice : slices(component))
            if (holds_variables(slice)) for_each_bit(slice.index, slice.bits, visit);
    }
    template <class Visit>
    void for_each_long_clause(Component component, Visit visit) const {
        for (const Slice& slice : slices(component))
            if (!holds_variables(slice))
                for_each_bit(slice.index, slice.bits,
                             [&](Item item) { visit(incidence_.clause(item)); });
    }

    // Appends the components, smallest first, and a literal for each variable that is in none of
    // them.
    void split(Component parent, std::vector<Component>& components, std::vector<Literal>& fixed);
    // While solutions are kept, only a slack variable is set when it is pure, and only to false.
    void keep_solutions(bool keeping) { keeping_ = keeping; }
    void make_slack(Variable v) { cells_[v / 64].may_be_pure[true] |= bit_of(v); }
    size_t mark() const { return stack_.size(); }
    void release(size_t mark) { stack_.resize(mark); }
    size_t bytes() const { return sizeof(Slice) * stack_.size(); }

    // Between `enter` and `leave`, the functions below see this component.
    void enter(Component component);
    void leave(Component component);
    uint64_t alive(uint32_t index) const { return cells_[index].alive; }
    uint64_t shortened(uint32_t index) const { return cells_[index].shortened; }
    template <class Visit>
    void for_each_partner(Literal literal, Visit visit) const {
        for (Literal other : incidence_.partners(literal))
            if (is_alive(variable_of(other))) visit(other);
    }
    // Enters and leaves the component itself.
    template <class Visit>
    void for_each_binary_clause(Component component, Visit visit) {
        enter(component);
        for_each_variable(component, [&](Variable v) {
            for (Literal literal : {positive(v), negate(positive(v))})
                for_each_partner(literal, [&](Literal other) {
                    if (other > literal) visit(literal, other);
                });
        });
        leave(component);
    }

private:
    // The state of 64 items during a split; all but `may_be_pure` is clear between splits.
    struct Cell {
        uint64_t alive = 0, shortened = 0, seeds = 0, suspects = 0;
        std::array<uint64_t, 2> may_be_pure = {0, 0};  // by whether solutions are kept
        uint64_t reached[2] = {0, 0};
    };
    // A connected set of items, grown breadth first.
    struct Region {
        struct Member {
            uint64_t bits, unvisited;
            uint32_t index;
        };
        // With room for each item and one more, so that adding needs no branch.
        std::vector<Member> members;
        size_t next = 0, end = 0;
        std::span<const Member> held() const { return {members.data(), end}; }
        void clear() { next = end = 0; }
    };
    enum class Growth { open, closed, met };

    bool is_alive(Item item) const { return cells_[item / 64].alive & bit_of(item); }
    void remove_assigned(Component parent, std::vector<Literal>& fixed);
    void satisfy(Literal literal);
    void add_seeds(Word word);
    void add_suspects(Word word);
    bool occurs(Literal literal) const;
    void set_pure_literals(std::vector<Literal>& fixed);
    void separate(Component parent, std::vector<Component>& components);
    void merge_into(int main);
    Growth grow(int side);
    void emit(int side, std::vector<Component>& components);
    void finish(size_t start, std::vector<Component>& components);

    const Incidence& incidence_;
    const Solver& solver_;
    uint64_t& work_;
    std::vector<Slice> stack_;
    Component whole_;
    std::vector<Cell> cells_;
    std::vector<Variable> suspects_;  // of having become pure
    Region regions_[2];
    bool keeping_ = false;
};

}  // namespace search
