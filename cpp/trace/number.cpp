// The numbering of a glued node's clusters: `pick` and `locate`, each the other's inverse.
//
// Products are numbered in mixed radix, the first factor least. A tuple of one side's blocks is
// untouched when some block's digit is. Those whose first digit is untouched come first; the rest
// have a touched first digit and are numbered by the untouched tuple that follows it.
#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "trace/glue.hpp"

namespace search {
namespace {

Integer take_digit(Integer& number, const Integer& radix) {
    Integer digit;
    std::tie(number, digit) = divide(number, radix);
    return digit;
}

// The rank-th natural number that is not in `taken`.
Integer select_outside(const std::vector<Integer>& taken, const Integer& rank) {
    auto is_passed = [&](const Integer& each) { return each - (&each - taken.data()) <= rank; };
    return rank + (std::ranges::partition_point(taken, is_passed) - taken.begin());
}

}  // namespace

void Gluer::write(Trace::Branch branch) {
    spend(branch.fixed / 4);
    for (Literal literal : trace_.fixed(branch)) make_true(point_, literal);
}

Point Gluer::read(std::span<const Literal> literals) const {
    spend(literals.size());
    Point truths;
    for (Literal literal : literals) truths.push_back(holds(point_, literal));
    return truths;
}

void Gluer::write(std::span<const Literal> literals, const Point& truths) {
    for (size_t i = 0; i < literals.size(); ++i)
        make_true(point_, truths[i] ? literals[i] : negate(literals[i]));
}

const Point& Gluer::pick_solution(const Integer& number) {
    write(trace_.root);
    pick(trace_.factors(trace_.root), number);
    return point_;
}

Integer Gluer::locate_solution(Point solution) {
    point_ = std::move(solution);
    return locate(trace_.factors(trace_.root));
}

void Gluer::pick(Factors factors, Integer number) {
    for (NodeId factor : factors) pick(factor, take_digit(number, numbers_[factor].clusters));
}

void Gluer::pick(NodeId id, Integer number) {
    const Numbers& numbers = numbers_[id];
    assert(0 <= number && number < numbers.clusters);
    spend(6);
    if (trace_.is_renaming(id)) {
        // The target's variables may be in use elsewhere, so their values are put back.
        const auto [own, theirs, target] = trace_.renaming(id);
        const Point saved = read(theirs);
        pick(target, std::move(number));
        const Point picked = read(theirs);
        write(theirs, saved);
        return write(own, picked);
    }
    int side = number >= numbers.first[ONE];
    Trace::Branch branch = trace_[id].branches[side];
    write(branch);
    if (!numbers.blocks) return pick(trace_.factors(branch), number - numbers.first[side]);
    for (NodeId factor : trace_.factors(branch))
        if (numbers_[factor].clusters == 1) pick(factor, 0);
    if (number >= numbers.first[ZERO])
        return pick_untouched(*numbers.blocks, side, number - numbers.first[side]);
    for (const Block& block : *numbers.blocks) {
        const Half& half = block.halves[ZERO];
        Integer component = take_digit(number, block.components());
        pick(half.factors,
             block.common ? component : half.touched[block.leaders[component.index()]]);
    }
}

void Gluer::pick_untouched(const std::vector<Block>& blocks, int side, Integer number) {
    Integer later = 1;
    for (const Block& block : blocks) later = later * block.halves[side].clusters;
    bool left_touched = false;
    for (const Block& block : blocks) {
        const Half& half = block.halves[side];
        if (left_touched) {
            pick(half.factors, take_digit(number, half.clusters));
            continue;
        }
        later = divide(later, half.clusters).first;
        Integer untouched = half.clusters - block.touched(side);
        left_touched = number < untouched * later;
        if (left_touched) {
            pick(half.factors, select_outside(half.touched, take_digit(number, untouched)));
        } else {
            number = number - untouched * later;
            Integer rank = take_digit(number, block.touched(side));
            pick(half.factors, block.common ? rank : half.touched[rank.index()]);
        }
    }
}

Integer Gluer::locate(Factors factors) {
    Integer number = 0;
    for (size_t at = factors.size(); at--;)
        number = number * numbers_[factors[at]].clusters + locate(factors[at]);
    return number;
}

Integer Gluer::locate(NodeId id) {
    const Numbers& numbers = numbers_[id];
    if (numbers.clusters == 1) return 0;
    spend(6);
    if (trace_.is_renaming(id)) {
        const auto [own, theirs, target] = trace_.renaming(id);
        const Point saved = read(theirs);
        write(theirs, read(own));
        Integer number = locate(target);
        write(theirs, saved);
        return number;
    }
    int side = point_[trace_[id].variable];
    if (trace_[id].branches[side].empty()) throw std::invalid_argument("not a solution");
    if (!numbers.blocks)
        return numbers.first[side] + locate(trace_.factors(trace_[id].branches[side]));

    // Of the later blocks: how many tuples, and this one's number among all, the glued, the
    // untouched.
    Integer later = 1, among_all = 0, among_glued = 0, among_untouched = 0;
    bool glued = true;
    for (size_t at = numbers.blocks->size(); at--;) {
        const Block& block = (*numbers.blocks)[at];
        const Half& half = block.halves[side];
        Integer digit = locate(half.factors), untouched = half.clusters - block.touched(side);
        auto found = std::ranges::lower_bound(half.touched, digit);
        int64_t position = found - half.touched.begin();
        if (!block.common && (found == half.touched.end() || *found != digit)) {
            glued = false;
            among_untouched = among_all * untouched + (digit - position);
        } else if (glued) {
            among_glued = among_glued * block.components() +
                          (block.common ? digit : half.components[position]);
        } else {
            among_untouched = untouched * later + among_untouched * block.touched(side) +
                              (block.common ? digit : position);
        }
        among_all = among_all * half.clusters + digit;
        later = later * half.clusters;
    }
    return glued ? among_glued : numbers.first[side] + among_untouched;
}

}  // namespace search
