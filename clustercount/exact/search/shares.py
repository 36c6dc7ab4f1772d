"""A racer's share of the time: its weight in `tuning.SHARES`, and two rules for all methods.

1. A racer that can tell how much work is left gets the more, the less that is. It can tell from its
   rate of progress, or from the width of its order.
2. Most methods win early or not at all, so a share fades with the steps that it has been given,
   unless the racer lives on its cache.
"""

from collections import deque

from clustercount.exact.search import tuning
from clustercount.exact.search.schedule import Racer
from clustercount.exact.search.settings import Settings


class Share:
    def __init__(self, name: str, settings: Settings) -> None:
        self.row = settings.shares.get(name) or tuning.Weights()
        self.marks = deque([(0, 0.0)])  # steps, and the share of the work that was done by then

    def __call__(self, racer: Racer) -> float:
        if self.row.last_call and racer.root.seconds_to_last_call() < 0:
            return self.row.last_call
        if racer.share_done and racer.round:
            return self._by_progress(racer)
        if 0 < racer.width <= self.row.sure_width:
            return tuning.MOST_SHARE
        lives_on_cache = racer.cache_hits > racer.nodes
        fading = 1 if lives_on_cache else 1 / (1 + racer.steps / self.row.half_life)
        return self._weight(racer) * max(fading, tuning.MOST_FADING)

    def _weight(self, racer: Racer) -> float:
        """The width says little of a search that mostly waits on its oracle."""
        row, conflicts = self.row, racer.conflicts - tuning.FEW_CONFLICTS
        if conflicts > racer.nodes and row.pruning:
            is_stuck = conflicts > row.stuck_from * racer.nodes
            return row.stuck if is_stuck else row.pruning
        if not (racer.width and row.usual_width):
            return row.usual
        promise = float(2 ** ((row.usual_width - racer.width) / tuning.WIDTH_TO_HALVE_A_SHARE))
        return row.usual * min(max(promise, tuning.LEAST_PROMISE), tuning.MOST_PROMISE)

    def _by_progress(self, racer: Racer) -> float:
        steps, done = racer.steps, racer.share_done
        if steps > tuning.GROWTH_BETWEEN_MARKS * self.marks[-1][0]:
            self.marks.append((steps, done))
        while len(self.marks) > 1 and self.marks[1][0] < tuning.RECENT_STEPS_BEGIN * steps:
            self.marks.popleft()
        steps_then, done_then = self.marks[0]
        done_per_step = (done - done_then) / (steps - steps_then + 1)
        turns_left = max(1 - done, tuning.LEAST_WORK_LEFT) / (done_per_step * tuning.TURN + 1e-30)
        share = tuning.EAGERNESS * racer.round / turns_left
        return min(max(share, tuning.LEAST_SHARE), tuning.MOST_SHARE)
