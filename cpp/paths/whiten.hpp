// Whitening for any constraints: a box that holds a solution's whole cluster.
//
// A value joins the box once each row and each diagram, taken alone, allows it beside some values
// that the box already has. The first step of a path out of the box would be such a value.
#pragma once

#include "paths/rules.hpp"

namespace paths {

// The `hidden` variables may take any value from the start.
Box whiten(const Rules& rules, const Point& solution, std::span<const Variable> hidden);

}  // namespace paths
