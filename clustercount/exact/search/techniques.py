"""A switch for each technique, so that tests can try every mix. None may change a figure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Techniques:
    # Before the search.
    pure_literals: bool = True
    twins: bool = True
    subsume: bool = True
    gauss: bool = True
    probe: bool = True
    vivify: bool = True
    equate: bool = True
    eliminate: bool = True
    # In the search.
    caching: bool = True
    learning: bool = True
    glue_by_blocks: bool = True
    # On graphs.
    decode: bool = True
    fold: bool = True
    peel: bool = True
    pin: bool = True
    # Wherever it is proved that clusters equal Z(-1), skip the gluing.
    theorems: bool = True
    # Seconds that a small component may take before the portfolio runs on it.
    quick_try: float = 0.003
