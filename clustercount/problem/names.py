"""Finding variables and values by what a user calls them, and listing them in messages."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property

from clustercount.errors import InputError

_AMBIGUOUS = -1
_MOST_LISTED = 12


class Finder:
    """Finds an item by itself, else by its text, its label or its label's first word."""

    def __init__(self, items: Sequence[Hashable], labels: Mapping[int, str]) -> None:
        self._items = items
        self._labels = labels

    @cached_property
    def _by_item(self) -> dict[Hashable, int]:
        return {item: index for index, item in enumerate(self._items)}

    @cached_property
    def _by_text(self) -> dict[str, int]:
        words = ((index, label.partition(" ")[0]) for index, label in self._labels.items())
        texts = () if isinstance(self._items, range) else enumerate(map(str, self._items))
        return _inverted(words) | _inverted(self._labels.items()) | _inverted(texts)

    def find(self, wanted: Hashable) -> int | None:
        if not isinstance(wanted, Hashable):
            return None
        text = str(wanted)
        if isinstance(self._items, range):  # millions of numbers need no table
            is_number = text.removeprefix("-").isdecimal() and len(text) < 20
            number = int(text) if is_number else wanted
            if isinstance(number, int) and number in self._items:
                return self._items.index(number)
        elif wanted in self._by_item:
            return self._by_item[wanted]
        index = self._by_text.get(text)
        if index == _AMBIGUOUS:
            raise InputError(f"{text} is ambiguous: more than one goes by that name")
        return index


def _inverted(texts: Iterable[tuple[int, str]]) -> dict[str, int]:
    indexes: dict[str, int] = {}
    for index, text in texts:
        indexes[text] = _AMBIGUOUS if text in indexes else index
    return indexes


def listing(items: Sequence[object], separator: str = ", ") -> str:
    """The first few items, as text."""
    text = separator.join(map(str, items[:_MOST_LISTED]))
    return text if len(items) <= _MOST_LISTED else f"{text} and {len(items) - _MOST_LISTED:,} more"
