import io

import numpy as np
import pytest

import clustercount as cc
from clustercount.formats import sudoku
from clustercount.formats.source import Source, load
from tests.formats.texts import refusal

ROWS = ["003020600", "900305001", "001806400", "008102900", "700000008"] + ["000000000"] * 4
LINE = "".join(ROWS)
GRID = [[int(cell) for cell in row] for row in ROWS]


def grids(text):
    return [puzzle.grid.tolist() for puzzle in sudoku.puzzles(Source("file", text.encode()))]


def solved(side):
    box = int(side**0.5)
    return [[(box * r + r // box + c) % side + 1 for c in range(side)] for r in range(side)]


def boxed(row):
    return " | ".join(" ".join(row[start : start + 3]) for start in (0, 3, 6))


@pytest.mark.parametrize(
    "text",
    [
        LINE,
        "\n".join(ROWS).replace("0", "x"),
        LINE.replace("0", ".") + "  # easy\r\n",
        f'quizzes\n"{LINE}"\n',
        "\ufeffA collection of 49,151 puzzles, 2006-01-31\n2006-01-31\n\n" + LINE,
        "Grid 01\n" + "\n".join(ROWS),
        "No. 1234\n7\n" + "\n\n".join(",".join(row) for row in ROWS),
        "\n------+-------+------\n".join("\n".join(map(boxed, ROWS[r : r + 3])) for r in (0, 3, 6)),
        "\n".join(f"{row}," for row in GRID),
    ],
)
def test_layouts(text):
    assert grids(text) == [GRID]
    assert grids(f"{text}\n{text.removeprefix(chr(0xFEFF))}") == [GRID, GRID]
    assert cc.read(io.StringIO(text)).variables == 81


@pytest.mark.parametrize("side", [4, 16])
def test_other_sizes(side):
    grid = solved(side)
    letters = ["".join(sudoku.SYMBOLS[value] for value in row) for row in grid]
    numbers = [" ".join(map(str, row)) for row in grid]
    for text in (
        "".join(letters),
        "\n".join(letters).lower(),
        "\n".join(numbers),
        " ".join(numbers),
    ):
        assert grids(text) == [grid]


def test_sixteen_small_puzzles_are_not_one_large_grid():
    assert len(grids("1234............\n" * 16)) == 16


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"{LINE}\n{LINE[:-1]}\n", 2),
        (f"{LINE}\n{LINE[:40]}o{LINE[41:]}\n", 2),
        (f"{LINE}\n{LINE[:40]}A{LINE[41:]}\n", 2),
        (f"{LINE}\n003\n", 2),
        (f"{LINE}\n{LINE.replace('0', '-')[1:]}\n", 2),
        ("Grid 1\n" + "\n".join(ROWS[:8]) + "\nGrid 2\n" + "\n".join(ROWS), 2),
        ("\n".join(["00302o600", *ROWS[1:]]), 1),
        ("1234\n0000\n0050\n0000", 3),
        ("Just a title", None),
    ],
)
def test_damage_is_refused(text, line):
    assert refusal(text, format="sudoku").line == line


@pytest.mark.parametrize("side", [4, 9, 16])
def test_the_problem_has_the_rules(side):
    grid = np.array(solved(side), np.uint8)
    blank = sudoku.problem(grid * 0)
    assert blank.violation(grid.ravel() - 1) is None
    assert sudoku.problem(grid).violation(grid.ravel() % side) == "the table on r1c1"
    latin = (np.add.outer(range(side), range(side)) % side).ravel()
    in_rows_only = np.tile(grid[0] - 1, side)
    assert all(blank.violation(point) for point in (latin, in_rows_only))


def test_each_puzzle_is_an_instance(tmp_path):
    path = tmp_path / "two.txt"
    path.write_text(f"Title\n{LINE}\n{LINE}\n")
    assert [each.source for each in cc.read_all(path)] == [f"{path}:2", f"{path}:3"]
    with pytest.raises(cc.InputError, match="several"):
        cc.read(path)


def test_public_collections(corpus):
    for name, count in (("sudoku17.txt", 49151), ("top95.txt", 95), ("sudoku.txt", 50)):
        assert len(sudoku.puzzles(load(corpus / "sudoku" / name))) == count


def framed(rows, box, rule):
    cut = [[row[start : start + box] for start in range(0, 9, box)] for row in rows]
    lines = ["|" + "|".join(f" {' '.join(part)} " for part in row) + "|" for row in cut]
    return f"\n{rule}\n".join(["", *lines, ""]).replace("0", " ")


@pytest.mark.parametrize(
    "text",
    [
        LINE.replace("0", "-"),
        "\n".join(ROWS).replace("0", "-"),
        f"{LINE}  3.4",
        f"id,puzzle,rating\n17,{LINE},2.5",
        framed(ROWS, 1, "+---" * 9 + "+"),
        framed(ROWS, 3, "+-------" * 3 + "+"),
    ],
)
def test_other_blanks_and_further_columns(text):
    assert grids(text) == [GRID]
    assert cc.read(io.StringIO(text)).variables == 81


def test_a_puzzle_beside_its_solution():
    solution = "".join(str(value) for row in solved(9) for value in row)
    puzzle = "0" * 40 + solution[40:]
    assert grids(f"{puzzle},{solution}") == grids(f"{solution};{puzzle}") == grids(puzzle)
    assert refusal(f"{puzzle},{LINE}", format="sudoku").line == 1


def test_zero_is_a_clue_of_a_hexadecimal_puzzle():
    cells = "".join(f"{value - 1:X}" for row in solved(16) for value in row)
    problem = cc.read(io.StringIO(cells[:-1] + "."))
    assert (problem.domains[0], problem.constraint_count) == (range(16), 255 + 48)
    assert (
        problem.violation(
            problem.point(dict(zip(problem.names, (int(x, 16) for x in cells), strict=True)))
        )
        is None
    )
    assert grids("00" + cells[2:])[0][0][:3] == [0, 0, 2]
    assert "hexadecimal" in refusal("00." + cells[3:], format="sudoku").cause
