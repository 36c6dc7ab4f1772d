// Z(-1), or the number, of a graph's colourings, by a search that knows the colours to be alike.
//
// What is left of the problem is a set of vertices for each colour: those that may still take it.
// Renaming colours keeps both figures, so these sets are kept sorted and serve as the cache's key.
// A vertex is given a whole set of colours at once, and of colours with equal sets only the number
// that it takes matters.
//
// A vertex that may take a colour which no neighbour may take is dropped. Every box slides to that
// colour, as with a pure literal, so Z(-1) stays.
#pragma once

#include <memory>

#include "core/integer.hpp"
#include "order/order.hpp"

namespace search {

class ListColouring {
public:
    static constexpr uint32_t MOST_VERTICES = 256, MOST_COLORS = 32;

    // With `exact`, it counts solutions.
    static std::unique_ptr<ListColouring> of(Graph graph, uint32_t colors, bool exact,
                                             size_t memory);
    virtual ~ListColouring() = default;

    // Branches on the vertices in ascending order. If the meter ends a call, the cache lets the
    // next one go on from about there.
    virtual Integer count(Meter& meter) = 0;
};

}  // namespace search
