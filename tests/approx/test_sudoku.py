import io
import random
from math import isqrt

import pytest

import clustercount as cc
from clustercount.approx.sudoku import METHODS, Solving, board_of, solve, values_of
from clustercount.formats import source, sudoku

SEVENTEEN = "000000010400000000020000000000050407008000300001090000300400200050100000000806000"


def units(side):
    box, cells = isqrt(side), range(side**2)
    kinds = [
        lambda c: c // side,
        lambda c: c % side,
        lambda c: c // side // box * box + c % side // box,
    ]
    return [[c for c in cells if kind(c) == k] for kind in kinds for k in range(side)]


def is_solution(values, clues):
    side = isqrt(len(values))
    return all(clue in (0, value) for clue, value in zip(clues, values, strict=True)) and all(
        sorted(values[c] for c in unit) == list(range(1, side + 1)) for unit in units(side)
    )


def all_small_grids():
    grids = [[]]
    for cell in range(16):
        peers = {other for unit in units(4) if cell in unit for other in unit if other < cell}
        grids = [[*g, v] for g in grids for v in range(1, 5) if all(g[p] != v for p in peers)]
    return grids


@pytest.mark.parametrize("method", METHODS)
def test_every_verdict_on_small_puzzles_is_true(method):
    grids, rng, seen = all_small_grids(), random.Random(0), set()
    assert len(grids) == 288
    for seed in range(400):
        clues = [value * (rng.random() < 0.3) for value in rng.choice(grids)]
        clues[rng.randrange(16)] = rng.randint(0, 4)
        solutions = [g for g in grids if all(c in (0, v) for c, v in zip(clues, g, strict=True))]
        attempt = solve(board_of(clues), Solving(method, ["random", "flooding"][seed % 2], 2))
        shown = values_of(attempt.board)
        seen.add(attempt.status)
        if attempt.status == "no-solution":
            assert not solutions
        elif attempt.status == "unsolved":
            assert all(is_solution(grid, shown) for grid in solutions)
        else:
            assert shown in solutions
            assert attempt.status != ("several" if len(solutions) == 1 else "unique")
    assert seen >= {"unique", "no-solution", "unsolved" if method == "max-product" else "several"}


@pytest.mark.parametrize("method", METHODS)
def test_boxes_of_four(method):
    rng = random.Random(1)
    full = [(4 * (r % 4) + r // 4 + c) % 16 + 1 for r in range(16) for c in range(16)]
    clues = [value * (rng.random() < 0.7) for value in full]
    result = cc.sudoku([clues[row : row + 16] for row in range(0, 256, 16)], method)
    assert result.solved
    assert is_solution([int(symbol, 17) for symbol in result.grid], clues)


@pytest.mark.parametrize("schedule", ["flooding", "random"])
def test_sum_product_alone_solves_a_seventeen(schedule):
    clues = list(map(int, SEVENTEEN))
    attempt = solve(board_of(clues), Solving("sum-product", schedule))
    assert is_solution(values_of(attempt.board), clues)


@pytest.mark.parametrize("side", [4, 9])
def test_an_empty_grid_has_several_solutions(side):
    result = cc.sudoku("." * side**2, restarts=20)
    assert result.status == "several"
    assert is_solution(list(map(int, result.grid)), [0] * side**2)


def test_every_form_of_a_puzzle_gives_the_same(tmp_path):
    file = tmp_path / "puzzle-0123456789.0123456789.txt"
    file.write_text(SEVENTEEN)
    rows = [list(map(int, SEVENTEEN[k : k + 9])) for k in range(0, 81, 9)]
    forms = [SEVENTEEN, file, str(file), io.StringIO(SEVENTEEN), rows, cc.read(file)]
    (grid,) = {cc.sudoku(form).grid for form in forms}
    assert is_solution(list(map(int, grid)), list(map(int, SEVENTEEN)))
    assert cc.sudoku(file, assume={"r1c1": 1}).status == "no-solution"
    assert [each.line for each in cc.sudoku_all(f"{SEVENTEEN}\n\n{SEVENTEEN}")] == [1, 3]
    for bad, cause in [
        (f"{SEVENTEEN}\n{SEVENTEEN}", "several"),
        (SEVENTEEN[1:], "damaged"),
        (str(file) + "x", "cannot be read"),
        (cc.Problem.from_cnf([[1]]), "not read from a Sudoku"),
    ]:
        with pytest.raises(cc.InputError, match=cause):
            cc.sudoku(bad)


@pytest.mark.parametrize(
    ("solving", "least"),
    [(Solving("sum-product"), 0.8), (Solving(), 0.9), (Solving(restarts=100), 0.99)],
)
def test_seventeen_clues(corpus, solving, least):
    puzzles = sudoku.puzzles(source.load(corpus / "sudoku" / "sudoku17.txt"))
    solved = 0
    for puzzle in random.Random(0).sample(puzzles, 300):
        clues = puzzle.grid.ravel().tolist()
        attempt = solve(board_of(clues), solving)
        assert attempt.status in ("unique", "solved", "unsolved")
        assert (attempt.status != "unsolved") == is_solution(values_of(attempt.board), clues)
        solved += attempt.status != "unsolved"
    assert solved >= least * 300


def test_a_hexadecimal_puzzle_is_answered_in_its_own_symbols():
    solved = "".join(f"{(4 * r + r // 4 + c) % 16:X}" for r in range(16) for c in range(16))
    assert cc.sudoku(".." + solved[2:]).grid == solved
