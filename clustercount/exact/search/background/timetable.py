"""When the background may work. `exact/plan.py` fills this in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Timetable:
    """Times are CPU seconds of the count, and shares are parts of that time."""

    bounds_after: float
    bounds_share: float
