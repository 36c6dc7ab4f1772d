"""Counts by cubes alone, cut down to small sizes and finished in a random order."""

from dataclasses import replace

import pytest

from clustercount.exact.plan import TIMETABLE
from clustercount.exact.search.background.background import Background
from clustercount.exact.search.cubes import campaign, tree
from clustercount.exact.search.cubes.campaign import Campaign
from clustercount.exact.search.cubes.jobs import CubeJob
from clustercount.exact.search.techniques import CLUSTERS
from clustercount.results.events import AtLeast, AtMost, figures_in
from tests.exact.search.mixes import DEFAULT, events_of


class Killed(Exception):
    pass


class CubesAlone(Background):
    """It is killed after `jobs` jobs, if that is given."""

    def __init__(self, settings, rng, checkpoint=None, jobs=None):
        super().__init__(settings, TIMETABLE, checkpoint=checkpoint)
        self.rng, self.jobs_allowed, self.jobs = rng, jobs, 0

    def _race(self, portfolio, part):
        if not part.component.variables:
            yield from portfolio.run()
            return
        wants_clusters = CLUSTERS in part.wanted
        cubes = Campaign(self.settings, part.component, wants_clusters, self.checkpoint)
        part.campaign, under_way = cubes, []
        while True:
            yield portfolio.figures
            while len(under_way) < 3 and (found := cubes.next_job(1)):
                under_way.append(found)
            if self.jobs == self.jobs_allowed:
                raise Killed
            self.jobs += 1
            cube, job = under_way.pop(self.rng.randrange(len(under_way)))
            if isinstance(job, CubeJob):
                favourite = self.rng.choice(["sweep", "dissect", "activity", "symmetric", None])
                is_cut = self.rng.random() < 0.6 ** (len(cube.path) / 2)
                pieces = self.rng.randint(2, 4)
                job = replace(job, seconds=0 if is_cut else 100, pieces=pieces, favourite=favourite)
            cubes.take(cube, job, job(DEFAULT.memory))


def events_by_cubes(problem, settings, background, wanted):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tree, "MOST_VARIABLES_OF_A_CRUMB", 2)
        patch.setattr(campaign, "LEAST_SECONDS", 100)
        return events_of(problem, replace(settings, background=background), wanted)


def check_cubes(problem, known, settings, rng):
    """Returns the number of jobs."""
    settings = replace(DEFAULT, techniques=settings.techniques, budget=settings.budget)
    wanted = ["clusters", *rng.sample(["z_minus_one", "solutions"], rng.randint(0, 2))]
    background = CubesAlone(settings, rng)
    events = events_by_cubes(problem, settings, background, wanted)
    assert figures_in(events) == {name: known[name] for name in wanted}
    assert all(each.clusters <= known["clusters"] for each in events if isinstance(each, AtLeast))
    assert all(each.clusters >= known["clusters"] for each in events if isinstance(each, AtMost))
    return background.jobs
