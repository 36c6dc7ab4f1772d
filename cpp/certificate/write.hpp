// Writes what the engine keeps anyway as lines of a certificate (docs/certificates.md).
//
// `names` gives each variable's literal in the certificate, as in DIMACS.
#pragma once

#include <string>

#include "preprocess/way_back.hpp"
#include "trace/trace.hpp"

namespace search {

using Names = std::span<const int32_t>;

std::string write_literals(std::span<const Literal> literals, Names names);
// The clauses and the bars.
std::string write_clauses(const Formula& formula, Names names);
// An `eliminate` line for each variable that the passes removed.
std::string write_eliminations(const WayBack& way_back, Names names);
// The `split`, `rename` and `root` lines. It recurses as deep as the search did.
std::string write_search(const Trace& trace, Names names);

}  // namespace search
