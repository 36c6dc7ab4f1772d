"""Integers of any size to and from decimal text, past Python's limit of 4,300 digits."""

from functools import cache

SMALL_BITS = 2000  # some 600 digits, which is below the least limit that Python can be given
SMALL_DIGITS = 600


def digits(number: int) -> str:
    """Like `str(number)`, in time close to linear."""
    if number.bit_length() <= SMALL_BITS:
        return str(number)
    import decimal

    @cache
    def power(bits: int) -> decimal.Decimal:
        return decimal.Decimal(2) ** bits

    def convert(part: int, bits: int) -> decimal.Decimal:
        if bits <= SMALL_BITS:
            return decimal.Decimal(part)
        low = bits // 2
        return convert(part >> low, bits - low) * power(low) + convert(part & ~(-1 << low), low)

    with decimal.localcontext(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX):
        return str(convert(number, number.bit_length()))


def optional_digits(number: int | None) -> str | None:
    """A count as JSON holds it: a decimal string, or null where it is unknown."""
    return None if number is None else digits(number)


def from_digits(text: str) -> int:
    """The inverse of `digits`."""
    if len(text) <= SMALL_DIGITS:
        return int(text)
    if text.startswith("-"):
        return -from_digits(text[1:])
    low = len(text) // 2
    scale: int = 10**low
    return from_digits(text[:-low]) * scale + from_digits(text[-low:])
