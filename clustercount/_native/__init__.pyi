"""Types of the compiled module."""

from . import approx as approx
from . import graphs as graphs
from . import passes as passes
from . import paths as paths
from . import search as search
