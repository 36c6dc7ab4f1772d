#include "count/split.hpp"

#include <algorithm>
#include <utility>

namespace search {

Splitter::Splitter(const Formula& formula, const Incidence& incidence, const Solver& solver,
                   bool pure_literals, Meter& meter)
    : incidence_(incidence),
      solver_(solver),
      work_(meter[Work::splitting]),
      cells_(incidence.words()) {
    for (uint32_t index = 0; index < incidence.words(); ++index) stack_.push_back({0, 0, index});
    for (Variable v = 0; v < formula.variables(); ++v) {
        stack_[v / 64].bits |= bit_of(v);
        if (pure_literals && !formula.barred[v]) cells_[v / 64].may_be_pure[false] |= bit_of(v);
    }
    for (Item item = incidence.first_clause(); item < incidence.end(); ++item)
        stack_[item / 64].bits |= bit_of(item);
    whole_ = {0, incidence.words(), formula.variables(), NONE};
}

void Splitter::enter(Component component) {
    for (const Slice& slice : slices(component)) {
        cells_[slice.index].alive = slice.bits;
        cells_[slice.index].shortened = slice.shortened;
    }
}

void Splitter::leave(Component component) {
    for (const Slice& slice : slices(component))
        cells_[slice.index] = {.may_be_pure = cells_[slice.index].may_be_pure};
}

void Splitter::split(Component parent, std::vector<Component>& components,
                     std::vector<Literal>& fixed) {
    work_ += 4 * parent.words;
    enter(parent);
    if (parent.assigned == NONE)
        for (const Slice& slice : slices(parent)) add_seeds({slice.bits, slice.index});
    if (parent.kept_solutions && !keeping_)
        for (const Slice& slice : slices(parent)) add_suspects({slice.bits, slice.index});
    remove_assigned(parent, fixed);
    set_pure_literals(fixed);
    size_t first = components.size();
    separate(parent, components);
    std::ranges::sort(std::span(components).subspan(first), {}, &Component::variables);
    leave(parent);
}

void Splitter::add_seeds(Word word) {
    cells_[word.index].seeds |= word.bits & cells_[word.index].alive;
    add_suspects(word);
}

inline void Splitter::add_suspects(Word word) {
    Cell& cell = cells_[word.index];
    uint64_t suspects = word.bits & cell.alive & cell.may_be_pure[keeping_] & ~cell.suspects;
    cell.suspects |= suspects;
    for_each_bit(word.index, suspects, [&](Variable v) { suspects_.push_back(v); });
}

void Splitter::satisfy(Literal literal) {
    work_ += 2 + incidence_.row(literal).size();
    for (Word word : incidence_.row(literal)) {
        if (word.index < incidence_.variable_words()) {
            add_seeds(word);
            continue;
        }
        uint64_t satisfied = word.bits & cells_[word.index].alive;
        cells_[word.index].alive ^= satisfied;
        for_each_bit(word.index, satisfied, [&](Item clause) {
            work_ += 2 * incidence_.neighbours(clause).size();
            for (Word variables : incidence_.neighbours(clause)) add_seeds(variables);
        });
    }
}

void Splitter::remove_assigned(Component parent, std::vector<Literal>& fixed) {
    size_t first = fixed.size();
    for (Literal falsified :
         std::span(solver_.trail()).subspan(parent.assigned == NONE ? 0 : parent.assigned)) {
        Variable v = variable_of(falsified);
        if (!is_alive(v)) continue;
        cells_[v / 64].alive ^= bit_of(v);
        fixed.push_back(negate(falsified));
    }
    // A false literal's binary partners were all propagated, so only its long clauses are left.
    auto shorten = [&](Literal falsified) {
        for (Word word : incidence_.row(falsified)) {
            Cell& cell = cells_[word.index];
            cell.shortened |= word.bits & cell.alive;
            cell.seeds |= word.bits & cell.alive;
        }
    };
    for (Literal literal : std::span(fixed).subspan(first)) {
        shorten(negate(literal));
        if (solver_.value(literal) > 0) satisfy(literal);
        else shorten(literal);
    }
}

bool Splitter::occurs(Literal literal) const {
    for (Word word : incidence_.row(literal))
        if (word.bits & cells_[word.index].alive) return true;
    return false;
}

void Splitter::set_pure_literals(std::vector<Literal>& fixed) {
    for (size_t next = 0; next < suspects_.size(); ++next) {
        Variable v = suspects_[next];
        cells_[v / 64].suspects ^= bit_of(v);
        if (!is_alive(v)) continue;
        const bool occurs_negated = keeping_ || occurs(negate(positive(v)));
        if (occurs_negated && occurs(positive(v))) continue;
        const Literal pure = occurs_negated ? negate(positive(v)) : positive(v);
        cells_[v / 64].alive ^= bit_of(v);
        fixed.push_back(pure);
        satisfy(pure);
    }
    work_ += 6 * suspects_.size();
    suspects_.clear();
}

void Splitter::reach(int side, Word word) {
    Region& region = regions_[side];
    cells_[word.index].reached[side] |= word.bits;
    region.members.push_back(word);
    for_each_bit(word.index, word.bits, [&](Item item) { region.queue.push_back(item); });
}

Splitter::Growth Splitter::grow(int side) {
    Region& region = regions_[side];
    if (region.next == region.queue.size()) return Growth::closed;
    uint64_t met = 0;
    const std::span<const Word> neighbours = incidence_.neighbours(region.queue[region.next++]);
    work_ += 4 + neighbours.size();
    for (Word word : neighbours) {
        const Cell& cell = cells_[word.index];
        met |= word.bits & cell.reached[!side];
        if (uint64_t fresh = word.bits & cell.alive & ~(cell.reached[0] | cell.reached[1]))
            reach(side, {fresh, word.index});
    }
    return met ? Growth::met : Growth::open;
}

// Each seed starts a region, which grows by turns with the main one until they meet or one is
// closed. Every component holds a seed, so whatever is left at the end is connected to the main
// region.
void Splitter::separate(Component parent, std::vector<Component>& components) {
    int main = 0;
    for (uint32_t at = 0; at < parent.words; ++at) {
        const uint32_t index = stack_[parent.start + at].index;
        Cell& cell = cells_[index];
        while (uint64_t seeds = cell.seeds & cell.alive & ~cell.reached[main]) {
            const int young = regions_[main].queue.empty() ? main : !main;
            reach(young, {seeds & -seeds, index});
            for (unsigned step = 0; young != main; ++step) {
                int side = step % 4 == 3 ? main : young;
                Growth growth = grow(side);
                if (growth == Growth::open) continue;
                if (growth == Growth::closed) {
                    emit(side, components);
                    main = !side;
                    break;
                }
                Region &from = regions_[young], &into = regions_[main];
                for (Word word : from.members) {
                    cells_[word.index].reached[young] = 0;
                    cells_[word.index].reached[main] |= word.bits;
                    into.members.push_back(word);
                }
                into.queue.insert(into.queue.end(), from.queue.begin() + from.next,
                                  from.queue.end());
                from.clear();
                break;
            }
        }
    }
    regions_[main].clear();
    size_t start = stack_.size();
    for (uint32_t at = 0; at < parent.words; ++at) {
        const uint32_t index = stack_[parent.start + at].index;
        if (cells_[index].alive) stack_.push_back({cells_[index].alive, 0, index});
    }
    if (stack_.size() > start) finish(start, components);
}

void Splitter::emit(int side, std::vector<Component>& components) {
    size_t start = stack_.size();
    for (Word word : regions_[side].members)
        if (uint64_t bits = std::exchange(cells_[word.index].reached[side], 0)) {
            cells_[word.index].alive ^= bits;
            stack_.push_back({bits, 0, word.index});
        }
    std::ranges::sort(std::span(stack_).subspan(start), {}, &Slice::index);
    regions_[side].clear();
    finish(start, components);
}

void Splitter::finish(size_t start, std::vector<Component>& components) {
    uint32_t variables = 0;
    for (Slice& slice : std::span(stack_).subspan(start)) {
        if (holds_variables(slice)) variables += std::popcount(slice.bits);
        else slice.shortened = slice.bits & cells_[slice.index].shortened;
    }
    assert(variables > 0);
    components.push_back({start, uint32_t(stack_.size() - start), variables,
                          uint32_t(solver_.trail().size()), keeping_});
}

}  // namespace search
