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
        return _inverted(enumerate(map(str, self._items)))

    @cached_property
    def _by_label(self) -> dict[str, int]:
        words = ((index, label.partition(" ")[0]) for index, label in self._labels.items())
        return _inverted(words) | _inverted(self._labels.items())

    def find(self, wanted: Hashable, strict: bool = False) -> int | None:
        """If `strict`, a text that is one item's name and another's label is refused."""
        if not isinstance(wanted, Hashable):
            return None
        index, text = self._named(wanted), str(wanted)
        labelled = self._by_label.get(text)
        if (
            strict
            and isinstance(wanted, str)
            and index is not None
            and labelled not in (None, index)
        ):
            other = "others" if labelled == _AMBIGUOUS else self._items[labelled or 0]
            cause = f"{text} is both a variable and the label of {other}"
            raise InputError(f"{cause}: write #{text} for the variable {text}")
        if index is None:
            index = labelled
        if index is None and text.startswith("#"):
            index = self._named(text[1:])
        if index == _AMBIGUOUS:
            raise InputError(f"{text} is ambiguous: more than one goes by that name")
        return index

    def label_of(self, index: int | None) -> str | None:
        """An item's label, if that finds this item again."""
        if index is None or (label := self._labels.get(index)) is None:
            return None
        named = self._named(label)
        return label if (self._by_label[label] if named is None else named) == index else None

    def _named(self, wanted: Hashable) -> int | None:
        text = str(wanted)
        if not isinstance(self._items, range):
            return self._by_item[wanted] if wanted in self._by_item else self._by_text.get(text)
        # Millions of numbers need no table.
        is_number = text.removeprefix("-").isdecimal() and len(text) < 20
        number = int(text) if is_number else wanted
        is_item = isinstance(number, int) and number in self._items
        return self._items.index(number) if is_item else None  # type: ignore[arg-type]


def _inverted(texts: Iterable[tuple[int, str]]) -> dict[str, int]:
    indexes: dict[str, int] = {}
    for index, text in texts:
        indexes[text] = _AMBIGUOUS if text in indexes else index
    return indexes


def listing(items: Sequence[object], separator: str = ", ") -> str:
    """The first few items, as text."""
    text = separator.join(map(str, items[:_MOST_LISTED]))
    return text if len(items) <= _MOST_LISTED else f"{text} and {len(items) - _MOST_LISTED:,} more"
