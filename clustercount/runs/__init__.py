"""Jobs in worker processes, under limits."""

from clustercount.runs.budget import Budget
from clustercount.runs.jobs import Job, Limits, Outcome
from clustercount.runs.supervise import announce, finished, race, run, watching

__all__ = ["Budget", "Job", "Limits", "Outcome", "announce", "finished", "race", "run", "watching"]
