"""XCSP3, the XML format of the constraint solvers' competitions."""

from clustercount.formats.source import Options, Source
from clustercount.problem import Problem

MARK = r"<instance\b(?![^>]*>\s*<presentation)"


def read(source: Source, options: Options) -> Problem:
    from clustercount.formats.xcsp3 import instance  # other formats need not wait for its imports

    return instance.read(source, options)
