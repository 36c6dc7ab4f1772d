#include "cubes/words.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace search {
namespace {

void require(bool condition) {
    if (!condition) throw std::invalid_argument("a formula or a trace is damaged");
}

void append_list(Words& words, const auto& list) {
    words.push_back(uint32_t(list.size()));
    words.insert(words.end(), list.begin(), list.end());
}

class Reader {
public:
    explicit Reader(std::span<const uint32_t> words) : rest_(words) {}
    bool at_end() const { return rest_.empty(); }
    uint32_t word() { return take(1)[0]; }
    // Each of its words is less than `end`.
    Words list(size_t end) {
        const auto words = take(word());
        require(std::ranges::all_of(words, [&](uint32_t each) { return each < end; }));
        return {words.begin(), words.end()};
    }

private:
    std::span<const uint32_t> take(size_t size) {
        require(size <= rest_.size());
        return std::exchange(rest_, rest_.subspan(size)).first(size);
    }

    std::span<const uint32_t> rest_;
};

}  // namespace

Words words_of(const Formula& formula) {
    Words words;
    append_list(words, formula.barred);
    for (const Clause& clause : formula.clauses) append_list(words, clause);
    return words;
}

Formula formula_from(std::span<const uint32_t> words) {
    Reader reader(words);
    const Words bars = reader.list(2);
    Formula formula{{}, {bars.begin(), bars.end()}};
    while (!reader.at_end()) {
        const Clause& clause = formula.clauses.emplace_back(reader.list(2 * bars.size()));
        require(std::ranges::adjacent_find(clause, std::greater_equal{}) == clause.end());
    }
    return formula;
}

Words words_of(const Trace& trace) {
    Words words;
    auto append_branch = [&](Trace::Branch branch) {
        words.push_back(!branch.empty());
        if (branch.empty()) return;
        append_list(words, trace.fixed(branch));
        append_list(words, trace.factors(branch));
    };
    append_list(words, trace.origins);
    words.push_back(uint32_t(trace.size()));
    for (NodeId id = 0; id < trace.size(); ++id) {
        words.push_back(trace[id].variable);
        for (Trace::Branch branch : trace[id].branches) append_branch(branch);
    }
    append_branch(trace.root);
    return words;
}

Joiner::Joiner(uint32_t variables) {
    trace_.origins.resize(variables);
    std::iota(trace_.origins.begin(), trace_.origins.end(), 0);
}

std::optional<Joiner::Product> Joiner::graft(std::span<const uint32_t> words,
                                             std::span<const Variable> names) {
    Reader reader(words);
    std::vector<Variable> ours = reader.list(names.size());
    for (Variable& v : ours) v = names[v];
    const NodeId first = NodeId(trace_.size());
    auto read_branch = [&]() -> std::optional<Product> {
        if (!reader.word()) return std::nullopt;
        Product product;
        for (Literal literal : reader.list(2 * ours.size()))
            product.first.push_back(rename(literal, ours));
        for (NodeId factor : reader.list(trace_.size() - first))
            product.second.push_back(first + factor);
        return product;
    };
    for (uint32_t nodes = reader.word(); nodes--;) {
        const Variable variable = reader.word();  // NONE in a renaming
        require(variable == NONE || variable < ours.size());
        const std::optional<Product> branches[] = {read_branch(), read_branch(), read_branch()};
        split(variable == NONE ? NONE : ours[variable], branches);
    }
    return read_branch();
}

NodeId Joiner::split(Variable variable, std::span<const std::optional<Product>, 3> branches) {
    return trace_.add_node(
        {variable, Goal::clusters, {add(branches[ZERO]), add(branches[ONE]), add(branches[STAR])}});
}

Trace Joiner::finish(const std::optional<Product>& root) {
    trace_.root = add(root);
    return std::exchange(trace_, {});
}

Trace::Branch Joiner::add(const std::optional<Product>& product) {
    return product ? trace_.add_branch(product->first, product->second) : Trace::Branch{};
}

}  // namespace search
