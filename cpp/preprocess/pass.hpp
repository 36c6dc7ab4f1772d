// A pass is one simplification of a Database, in a file that opens with why it is sound. It ends
// with a `Registered`, which makes it a function of Python's `_native.passes`. The table in
// exact/search/reduce/passes.py then says what it keeps, and when it runs.
//
// A pass that changes the set of solutions also tells `database.way_back` how they move, and
// leaves alone the variables in `database.kept`.
#pragma once

#include "preprocess/database.hpp"

namespace search {

// Stops after about `budget` units of work. False if a larger budget is worth a try.
using Pass = bool (*)(Database& database, uint64_t budget, Meter& meter);

struct Registered {
    const char* name;
    Pass pass;

    Registered(const char* python_name, Pass function) : name(python_name), pass(function) {
        all().push_back(this);
    }
    static std::vector<const Registered*>& all() {
        static std::vector<const Registered*> passes;
        return passes;
    }
};

// Subsumption by the clauses from `first` on, which elimination runs on its resolvents.
void subsume_from(Database& database, ClauseId first, uint64_t budget, Meter& meter);

}  // namespace search
