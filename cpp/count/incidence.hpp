// The formula as a graph of *items*, its variables and its long clauses, in sparse rows of bits.
// A binary clause is no item: it is an edge between its variables, and is left exactly when both
// are.
#pragma once

#include <bit>

#include "core/formula.hpp"

namespace search {

using Item = uint32_t;

struct Word {
    uint64_t bits;
    uint32_t index;
};

constexpr uint64_t bit_of(Item item) { return uint64_t(1) << item % 64; }

template <class Visit>
void for_each_bit(uint32_t index, uint64_t bits, Visit visit) {
    for (; bits; bits &= bits - 1) visit(Item(64 * index + std::countr_zero(bits)));
}

class Incidence {
public:
    explicit Incidence(const Formula& formula);

    // Clauses begin at a word of their own.
    uint32_t variable_words() const { return first_clause_ / 64; }
    uint32_t words() const { return uint32_t((first_clause_ + clauses_.size()) / 64 + 1); }
    bool is_variable(Item item) const { return item < first_clause_; }
    Item first_clause() const { return first_clause_; }
    Item end() const { return first_clause_ + Item(clauses_.size()); }

    const Clause& clause(Item item) const { return *clauses_[item - first_clause_]; }
    // The other literals of this literal's binary clauses.
    const std::vector<Literal>& partners(Literal literal) const { return partners_[literal]; }
    // The variables of this literal's binary clauses, then its long clauses.
    std::span<const Word> row(Literal literal) const { return rows(literal, literal + 1); }
    // Both rows of a variable, or the variables of a clause.
    std::span<const Word> neighbours(Item item) const { return rows(2 * item, 2 * item + 2); }

private:
    std::span<const Word> rows(size_t from, size_t to) const {
        return {words_.data() + starts_[from], words_.data() + starts_[to]};
    }

    Item first_clause_;
    std::vector<const Clause*> clauses_;
    std::vector<std::vector<Literal>> partners_;
    std::vector<size_t> starts_;
    std::vector<Word> words_;
};

}  // namespace search
