"""Writes instances/warehouse.cnf: the shortest routes of a robot, encoded as planners do.

The robot goes from the top left to the bottom right, by steps east and south, around the shelves.
"""

from itertools import combinations

FLOOR = """\
....#####
.#..#####
....#####
.........
###......
###.#....
###...##.
###...##.
###......
""".splitlines()

cells = [(y, x) for y, row in enumerate(FLOOR) for x, sign in enumerate(row) if sign == "."]
steps = max(y + x for y, x in cells)
labels = [f"at_{y + x}_{'abcdefghi'[x]}{y + 1}" for y, x in sorted(cells, key=sum)]
at = {cell: number for number, cell in enumerate(sorted(cells, key=sum), 1)}
east = {time: len(at) + 1 + time for time in range(steps)}
labels += [f"east_{time}" for time in east]

clauses = []
for time in range(steps + 1):  # the robot is in exactly one place
    places = [number for cell, number in at.items() if sum(cell) == time]
    clauses += [places, *([-a, -b] for a, b in combinations(places, 2))]
for (y, x), here in at.items():  # an action leads to the next place, if there is one
    for action, there in ((1, (y, x + 1)), (-1, (y + 1, x))) if y + x < steps else ():
        clauses.append([-here, -action * east[y + x], *([at[there]] if there in at else [])])

for number, label in enumerate(labels, 1):
    print("c", number, label)
print("p cnf", len(labels), len(clauses))
for clause in clauses:
    print(*clause, 0)
