import sys

import pytest

from clustercount.api.output import writing
from clustercount.errors import InputError
from clustercount.results.digits import digits, from_digits


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    target = tmp_path / "out.txt"
    target.write_text("old")
    with pytest.raises(InputError, match="No space"), writing(target) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("out.txt", "old")]


def test_an_input_is_never_replaced_under_any_name(tmp_path):
    source = tmp_path / "in.cnf"
    source.write_text("kept")
    (tmp_path / "soft").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    for name in ("in.cnf", "soft", "hard"):
        with pytest.raises(InputError, match="is an input"), writing(tmp_path / name, [source]):
            pass
    assert source.read_text() == "kept"


def test_a_link_and_the_mode_survive(tmp_path):
    target = tmp_path / "real"
    target.touch(0o600)
    (tmp_path / "link").symlink_to(target)
    with writing(tmp_path / "link") as draft:
        draft.write_text("new")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


def test_digits_agree_with_python_without_its_limit():
    numbers = [sign * n for sign in (1, -1) for n in (0, 7, 2**2000, 10**5000, 3**40_000 - 1)]
    texts = list(map(digits, numbers))
    assert list(map(from_digits, texts)) == numbers
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        assert texts == list(map(str, numbers))
    finally:
        sys.set_int_max_str_digits(limit)
