"""Reading the one-hot choices of a Boolean formula as many-valued variables.

A group is a set of variables of which at most one is true. It becomes one variable, named g7 after
its least member, whose value is the member that is true, or "none". Three steps lead there:

1. `helpers` replaces each at-most-one encoding that has variables of its own by a plain one.
2. `find` picks disjoint groups.
3. `translate` writes the constraints on the new variables.

The solutions stay the same, one for one, apart from the helpers. Only adjacency changes.
"""

from collections.abc import Mapping
from typing import Any

from clustercount.errors import InputError
from clustercount.problem.groups.find import disjoint_groups
from clustercount.problem.groups.helpers import without_helpers
from clustercount.problem.groups.translate import translated
from clustercount.problem.model import Problem


def grouped(problem: Problem, assumed: Mapping[Any, Any] | None = None) -> Problem:
    """The problem, whose variables are Boolean, with a variable for each group.

    `assumed` fixes some of its variables, and has no bearing on which groups are found.
    """
    plain = without_helpers(problem)
    for variable in problem.indexed(assumed or {}):
        if (name := problem.names[variable]) not in plain.names:
            raise InputError(f"variable {name} is an encoding's helper, which --groups hides")
    groups, left_out = disjoint_groups(plain)
    plain = plain.assuming(assumed or {})
    open_groups = sum(group.has_none for group in groups)
    counts = {
        "exactly-one groups": len(groups) - open_groups,
        "at-most-one groups": open_groups,
        "variables in them": sum(len(group.members) for group in groups),
        "helper variables hidden": problem.variables - plain.variables,
        "groups left out, as they overlap these or are partly shown": left_out,
    }
    note = "; ".join(f"{what}: {count:,}" for what, count in counts.items() if count)
    if not groups:
        return plain.noting(f"--groups found no group to use{'; ' * bool(note)}{note}")
    return translated(plain, groups).noting(note)
