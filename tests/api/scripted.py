"""An engine that emits what a test tells it to."""

import time

from clustercount.results.events import AtLeast, Counted, Figure, Note


def count_job(script, emit, attempt, packed, wanted):
    emit(Note(f"theorems={attempt.theorems}"))
    for name, value in script[attempt.engine].items():
        if name == "sleep":
            time.sleep(value)
        elif name == "raise":
            raise value
        else:
            emit(AtLeast(value) if name == "clusters_at_least" else Counted(Figure(name), value))
