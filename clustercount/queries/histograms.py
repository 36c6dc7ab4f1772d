"""The histogram of a product of independent parts, from theirs: values add, or multiply."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction

from clustercount.exact.compiled import product

Bars = tuple[tuple[int, int], ...]  # (value, count), ascending

# Convolving in one part after another takes time quadratic in their number. That is avoided for a
# histogram which stands this often.
OFTEN = 8
LARGEST_ROOT_SOUGHT = 1 << 50


def added(histograms: Iterable[Counter[int]], most_bars: int) -> Counter[int] | None:
    """The histogram of the sum of one value from each. None past so many bars."""
    kinds = Counter(tuple(sorted(histogram.items())) for histogram in histograms)
    frequent = {bars: times for bars, times in kinds.items() if times >= OFTEN}
    rare = [
        Counter(dict(bars))
        for bars, times in kinds.items()
        if bars not in frequent
        for _ in range(times)
    ]
    powers = _product_of_powers(frequent, most_bars)
    return powers and _convolved([powers, *rare], operator.add, most_bars)


def multiplied(histograms: Iterable[Counter[int]], most_bars: int) -> Counter[int] | None:
    """The histogram of the product of one positive value from each. None past so many bars.

    Where the values of several histograms grow by powers of one ratio, the exponents add.
    """
    scales, weights, irregular = [], [], []
    by_ratio: dict[Fraction, list[tuple[int, Counter[int]]]] = defaultdict(list)
    for histogram in histograms:
        if len(histogram) == 1:
            [(value, count)] = histogram.items()
            scales.append(value)
            weights.append(count)
        elif found := _as_powers(histogram):
            by_ratio[found[0]].append((min(histogram), found[1]))
        else:
            irregular.append(histogram)
    factors = [Counter({product(scales): product(weights)}), *irregular]
    for ratio, members in by_ratio.items():
        exponents = added((own for _, own in members), most_bars)
        if exponents is None:
            return None
        value, reached = product(least for least, _ in members), 0
        factors.append(Counter())
        for exponent in sorted(exponents):
            step = ratio ** (exponent - reached)
            value, reached = value * step.numerator // step.denominator, exponent
            factors[-1][value] = exponents[exponent]
    return _convolved(factors, operator.mul, most_bars)


def _convolved(
    histograms: list[Counter[int]], join: Callable[[int, int], int], most_bars: int
) -> Counter[int] | None:
    total, *others = sorted(histograms, key=len)
    for histogram in others:
        before, total = total, Counter()
        for first, many in histogram.items():
            for second, more in before.items():
                total[join(first, second)] += many * more
            if len(total) > most_bars:
                return None
    return total if len(total) <= most_bars else None


def _product_of_powers(kinds: dict[Bars, int], most_bars: int) -> Counter[int] | None:
    """Histograms as polynomials p, each to its power k, multiplied one coefficient at a time.

    The product P has x P' = sum of k q, where q = x p' P / p. So the n-th coefficient of each q
    follows from earlier ones of q and P, and that of P from those of the q.
    """
    offset = sum(bars[0][0] * times for bars, times in kinds.items())
    degree = sum(bars[-1][0] * times for bars, times in kinds.items()) - offset
    total = [product(bars[0][1] ** times for bars, times in kinds.items())]
    quotients = {bars: [0] for bars in kinds if len(bars) > 1}
    found = Counter({offset: total[0]})
    for n in range(1, degree + 1):
        for bars, quotient in quotients.items():
            least, constant = bars[0]
            terms = ((value - least, count) for value, count in bars[1:] if value - least <= n)
            rest = sum(count * (j * total[n - j] - quotient[n - j]) for j, count in terms)
            quotient.append(rest // constant)
        total.append(sum(kinds[bars] * quotient[n] for bars, quotient in quotients.items()) // n)
        if total[n]:
            found[offset + n] = total[n]
            if len(found) > most_bars:
                return None
    return found


def _as_powers(histogram: Counter[int]) -> tuple[Fraction, Counter[int]] | None:
    """A ratio r, and the histogram of e, if each value is the least one times r to the power e."""
    least, second, *_ = values = sorted(histogram)
    ratio = _root(Fraction(second, least))
    exponents: Counter[int] = Counter()
    power, exponent = Fraction(least), 0
    for value in values:
        while power < value and power.denominator == 1:
            power, exponent = power * ratio, exponent + 1
        if power != value:
            return None
        exponents[exponent] = histogram[value]
    return ratio, exponents


def _root(ratio: Fraction) -> Fraction:
    """The least number of which a small ratio above 1 is a whole power."""
    if ratio.numerator <= LARGEST_ROOT_SOUGHT:
        for degree in range(ratio.numerator.bit_length(), 1, -1):
            root = Fraction(*(round(each ** (1 / degree)) for each in ratio.as_integer_ratio()))
            if root**degree == ratio:
                return root
    return ratio
