#include "count/search.hpp"

#include <algorithm>

namespace search {
namespace {

// Past this many conflicts the search goes on without the oracle's answer, since splitting and
// caching can refute what resolution cannot.
constexpr uint64_t ORACLE_CONFLICTS = 20'000;

// Where branches are seldom empty, the oracle costs more than it saves. Each question costs a
// credit, and each empty branch, however it was found, earns some.
constexpr float MOST_CREDIT = 200, CREDIT_PER_EMPTY = 8;

// By halves, so that many factors do not cost a long multiplication each.
Integer product_of(std::span<Integer> values) {
    if (values.size() < 2) return values.empty() ? 1 : std::move(values[0]);
    return product_of(values.first(values.size() / 2)) *
           product_of(values.subspan(values.size() / 2));
}

}  // namespace

Search::Search(const Arranged& arranged, const Strategy& strategy, bool tracing, size_t memory,
               Meter& meter)
    : formula_(arranged.formula),
      strategy_(strategy),
      tracing_(tracing && (!strategy.symmetry || strategy.trace_renamings)),
      memory_(memory),
      meter_(meter),
      incidence_(formula_),
      solver_(formula_, meter, strategy.learning),
      splitter_(formula_, incidence_, solver_, strategy.pure_literals, meter),
      brancher_(formula_, arranged.ranking.ranks, strategy, incidence_, solver_, splitter_, meter),
      lookahead_(formula_.variables(), meter),
      canonizer_(formula_, meter),
      credits_(33, MOST_CREDIT) {
    meter[Work::setup] += 2 * formula_.literals();
    meter.progress.width = arranged.ranking.width;
    trace_.origins = formula_.origins;
}

Integer Search::run() {
    Trace::Branch root;
    Counted counted = solver_.refuted() ? Counted{} : count_product(splitter_.whole(), false, root);
    assert(components_.empty() && fixed_.empty() && factors_.empty());
    trace_.root = root;
    return counted.z;
}

std::optional<Trace> Search::take_trace() {
    if (!tracing_) return std::nullopt;
    return std::move(trace_);
}

const Counted* Search::look_up(Component component) {
    if (!strategy_.caching) return nullptr;
    if (strategy_.symmetry) canonizer_.make_key(splitter_, solver_, component, key_);
    else Cache::make_key(splitter_, component, key_);
    if (goal_ != Goal::clusters) key_.push_back(uint32_t(goal_));
    const Counted* known = cache_.find(key_);
    meter_[Work::caching] += 30 + key_.size();
    meter_.progress.cache_hits += known != nullptr;
    return known;
}

// What the look-up just found, under the names of the component that was looked up.
Counted Search::reuse(const Counted& known) {
    if (!tracing_ || !strategy_.symmetry || known.empty()) return known;
    const std::vector<Literal>& theirs = key_orders_[known.node];
    if (theirs == canonizer_.order()) return known;
    return {known.z, trace_.add_renaming({canonizer_.order(), theirs, known.node})};
}

Answer Search::ask_oracle(std::span<const Component> components) {
    if (strategy_.oracle == Oracle::lookahead) {
        auto solves = [&](Component each) { return lookahead_.solve(splitter_, each, solver_); };
        return std::ranges::all_of(components, solves) ? Answer::satisfiable
                                                       : Answer::unsatisfiable;
    }
    scope_.clear();
    for (Component component : components)
        splitter_.for_each_variable(component, [&](Variable v) { scope_.push_back(v); });
    return solver_.solve(scope_, ORACLE_CONFLICTS);
}

Counted Search::count_product(Component parent, bool witnessed, Trace::Branch& branch) {
    const size_t stack_mark = splitter_.mark(), first = components_.size();
    const size_t first_fixed = fixed_.size(), first_factor = factors_.size();
    auto unwind = [&] {
        splitter_.release(stack_mark);
        components_.resize(first);
        fixed_.resize(first_fixed);
        factors_.resize(first_factor);
        values_.resize(first_factor);
    };
    splitter_.split(parent, components_, fixed_);
    const size_t end = components_.size();
    const uint64_t began = cache_.now();
    float& credit = credits_[first == end ? 0 : std::bit_width(components_.back().variables)];
    bool asked = witnessed || strategy_.oracle == Oracle::none || credit < 1;
    bool empty = false;
    for (size_t at = first; at < end && !empty; ++at) {
        const Counted* known = look_up(components_[at]);
        if (!known && !asked) {
            --credit;
            size_t assigned = solver_.trail().size();
            Answer answer = ask_oracle(std::span(components_).subspan(at));
            empty = answer == Answer::unsatisfiable;
            if (empty) break;
            asked = true;
            witnessed = answer == Answer::satisfiable;
            if (solver_.trail().size() > assigned) {
                unwind();
                return count_product(parent, witnessed, branch);
            }
        }
        const uint64_t component_began = cache_.now();
        Counted counted = known ? reuse(*known) : count_component(components_[at], witnessed);
        empty = counted.empty();
        // The last component's own entries are sound, unless symmetry let it reuse its siblings'.
        if (empty && (strategy_.learning || strategy_.oracle == Oracle::cdcl))
            cache_.discard(began,
                           at + 1 < end || strategy_.symmetry ? cache_.now() : component_began);
        factors_.push_back(counted.node);
        values_.push_back(std::move(counted.z));
    }
    Counted result;
    if (empty) {
        credit = std::min(credit + CREDIT_PER_EMPTY, MOST_CREDIT);
    } else {
        result = {product_of(std::span(values_).subspan(first_factor)), 0};
        if (tracing_)
            branch = trace_.add_branch(std::span(fixed_).subspan(first_fixed),
                                       std::span(factors_).subspan(first_factor));
    }
    unwind();
    return result;
}

bool Search::is_one_barred_clause(Component component) {
    const Splitter::Slice& last = splitter_.slices(component).back();
    if (splitter_.holds_variables(last) || !std::has_single_bit(last.bits) ||
        !splitter_.holds_variables(splitter_.slices(component)[component.words - 2]))
        return false;
    const Clause& clause = incidence_.clause(64 * last.index + std::countr_zero(last.bits));
    bool alone = component.variables ==
                 std::ranges::count(clause, 0, [&](Literal each) { return solver_.value(each); });
    if (!alone) return false;
    splitter_.for_each_variable(component,
                                [&](Variable v) { alone = alone && formula_.barred[v]; });
    splitter_.for_each_binary_clause(component, [&](Literal, Literal) { alone = false; });
    return alone;
}

Counted Search::count_component(Component component, bool witnessed) {
    meter_.tick();
    ++meter_.progress.nodes;
    ++meter_[Work::nodes];
    if (splitter_.bytes() > std::max(memory_ / 2, size_t(1) << 24)) throw std::bad_alloc();
    if (!tracing_ && is_one_barred_clause(component))
        return {Integer::power_of_two(component.variables) - 1, 0};

    const Cache::Key key = key_;  // from the look-up that just missed
    std::vector<Literal> key_order;
    if (tracing_ && strategy_.symmetry) key_order = canonizer_.order();
    const Counted result = goal_ == Goal::shapes
                               ? describe_component(component, witnessed)
                               : branch_on(brancher_.choose(component), component, witnessed);
    if (!result.empty() && tracing_ && strategy_.symmetry) {
        key_order_bytes_ += 4 * key_order.size();
        key_orders_.resize(trace_.size());
        key_orders_[result.node] = std::move(key_order);
    }
    meter_[Work::caching] += 4 * result.z.heap_bytes();
    respect_memory();
    if (strategy_.caching) cache_.store(key, result);
    return result;
}

// The recurrence.
Counted Search::branch_on(Variable variable, Component component, bool witnessed) {
    Trace::Node node{variable, goal_, {}};
    assert(!solver_.assigned(node.variable));
    const Literal likely = solver_.phase(node.variable);
    Counted result;
    int sides = 0;
    for (Literal literal : {likely, negate(likely)}) {
        if (solver_.assume(literal)) {
            Trace::Branch& branch = node.branches[literal & 1 ? ZERO : ONE];
            Counted side = count_product(component, witnessed && literal == likely, branch);
            result.z = std::move(side.z += result.z);
            sides += !side.empty();
        }
        solver_.retract();
    }
    if (sides == 2 && !formula_.barred[node.variable] && goal_ != Goal::solutions) {
        // F* only says which clusters join, so their sizes need none of its solutions.
        pursue(node.goal == Goal::shapes ? Goal::clusters : node.goal);
        Counted star = solver_.assume_star(node.variable)
                           ? count_product(component, false, node.branches[STAR])
                           : Counted{};
        pursue(node.goal);
        result.z = result.z - star.z;
        needs_gluing_ |= !star.empty();
        solver_.retract();
    }
    if (sides) result.node = tracing_ ? trace_.add_node(node) : 0;
    return result;
}

// A quarter is left for the solver and the splitter.
void Search::respect_memory() {
    if (tracing_ && trace_.bytes() + key_order_bytes_ > memory_ / 3) {
        if (!roles_.empty()) throw std::bad_alloc();
        tracing_ = false;
        trace_ = {};
        key_orders_.clear();
    }
    size_t share = memory_ / 4 * 3 - trace_.bytes();
    while (cache_.bytes() > share && !cache_.empty()) cache_.evict();
}

}  // namespace search
