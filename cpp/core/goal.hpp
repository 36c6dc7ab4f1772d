// What a search must keep in its trace. `count/goals.cpp` says how each goal changes the search.
#pragma once

#include <cstdint>

namespace search {

enum class Goal : uint8_t {
    clusters,   // the clusters and Z(-1), so pure literals may be set
    boxes,      // every box: three branches, and no pure literal is set
    solutions,  // every solution: two branches
    shapes,     // every solution, and which of them lie in one cluster
};

// What a Boolean stands for in the box encoding of a CSP. In a CNF all are plain.
enum class Role : uint8_t {
    plain,
    value,   // its variable may take this value; in a solution, exactly one such Boolean is true
    helper,  // the other Booleans force it to be true, or else it is false in a solution
};

}  // namespace search
