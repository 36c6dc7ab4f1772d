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
    for (Region& region : regions_) region.members.resize(incidence.end() + 1);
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

inline Splitter::Growth Splitter::grow(int side) {
    Region& region = regions_[side];
    Region::Member *const members = region.members.data(), *end = members + region.end;
    Region::Member* next = members + region.next;
    while (next != end && !next->unvisited) ++next;
    if (next == end) return Growth::closed;
    const Item item = 64 * next->index + std::countr_zero(next->unvisited);
    next->unvisited &= next->unvisited - 1;
    next += !next->unvisited;
    uint64_t met = 0;
    Cell* const cells = cells_.data();
    const std::span<const Word> neighbours = incidence_.neighbours(item);
    for (Word word : neighbours) {
        Cell& cell = cells[word.index];
        const uint64_t ours = cell.reached[side], theirs = cell.reached[!side];
        const uint64_t fresh = word.bits & cell.alive & ~(ours | theirs);
        met |= word.bits & theirs;
        cell.reached[side] = ours | fresh;
        *end = {fresh, fresh, word.index};
        end += fresh != 0;
    }
    region.next = size_t(next - members);
    region.end = size_t(end - members);
    work_ += 4 + neighbours.size();
    return met ? Growth::met : Growth::open;
}

void Splitter::merge_into(int main) {
    Region &young = regions_[!main], &into = regions_[main];
    for (const Region::Member& member : young.held()) {
        cells_[member.index].reached[!main] = 0;
        cells_[member.index].reached[main] |= member.bits;
        into.members[into.end++] = member;
    }
    young.clear();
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
            const int young = regions_[main].end ? !main : main;
            const uint64_t seed = seeds & -seeds;
            cell.reached[young] |= seed;
            regions_[young].members[regions_[young].end++] = {seed, seed, index};
            for (unsigned step = 0; young != main; ++step) {
                const int side = step % 4 == 3 ? main : young;
                const Growth growth = grow(side);
                if (growth == Growth::open) continue;
                if (growth == Growth::met) {
                    merge_into(main);
                } else {
                    emit(side, components);
                    main = !side;
                }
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
    for (const Region::Member& word : regions_[side].held())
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
