// Formulas and traces as 32-bit words, to be sent to another machine or kept in a checkpoint.
// Checkpoints hold these words, so a change of their layout needs a new version of that format.
//
//     list     = length, then that many words
//     formula  = list of bars, then a list of literals for each clause
//     branch   = 0 if it is empty; else 1, list of fixed literals, list of factors
//     trace    = list of origins, number of nodes, for each its variable and three branches, root
#pragma once

#include <optional>

#include "trace/trace.hpp"

namespace search {

using Words = std::vector<uint32_t>;

Words words_of(const Formula& formula);
Words words_of(const Trace& trace);
// Throws std::invalid_argument for words that are no formula.
Formula formula_from(std::span<const uint32_t> words);

// Builds one trace from the traces of cubes, and from the splits that made those cubes.
class Joiner {
public:
    // Fixed literals, and factors. An empty branch has none.
    using Product = std::pair<std::vector<Literal>, std::vector<NodeId>>;

    explicit Joiner(uint32_t variables);
    // Copies in a cube's trace, and returns its root. The cube's variable v is our names[v].
    std::optional<Product> graft(std::span<const uint32_t> words, std::span<const Variable> names);
    NodeId split(Variable variable, std::span<const std::optional<Product>, 3> branches);
    Trace finish(const std::optional<Product>& root);

private:
    Trace::Branch add(const std::optional<Product>& product);

    Trace trace_;
};

}  // namespace search
