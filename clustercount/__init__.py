"""Count the solution clusters of CNF formulas and finite CSPs, exactly."""

# Names load on first use, so that `--help` and fresh workers do not pay for numpy or networkx.
from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "ClusterCountError": "errors",
    "Count": "api.figures",
    "Beliefs": "approx.beliefs",
    "Estimate": "approx.result",
    "FactorGraph": "approx.factor_graph",
    "Sudoku": "api.sudoku",
    "estimate": "api.estimate",
    "propagate": "api.propagate",
    "sudoku": "api.sudoku",
    "sudoku_all": "api.sudoku",
    "InputError": "errors",
    "Interrupted": "errors",
    "LimitReached": "errors",
    "Model": "problem.csp",
    "Problem": "problem",
    "generate": "api.generate",
    "read": "api.read",
    "read_all": "api.read",
    "to_dimacs": "api.generate",
    "WorkerError": "errors",
    "count": "api.count",
    "Census": "api.clusters",
    "Cluster": "api.cluster",
    "clusters": "api.clusters",
    "compile": "api.compile",
    "connected": "api.connected",
    "marginals": "api.marginals",
    "path": "api.path",
    "plot_sizes": "reporting.histogram",
    "sample": "api.sample",
    "compare": "studies.compare",
    "regenerate": "studies.families",
    "report": "reporting.report",
    "sweep": "studies.sweep",
    "Verification": "studies.verification.verify",
    "verify": "studies.verification.verify",
    "count_files": "studies.files",
    "read_results": "studies.results",
    "Record": "studies.records",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'clustercount' has no attribute {name!r}")
    return getattr(import_module(f"clustercount.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
