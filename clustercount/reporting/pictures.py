"""Panels as PNG or PDF."""

import io
import math
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

from clustercount.errors import InputError
from clustercount.reporting.panels import Panel

PANEL_INCHES = 4.4, 3.8
MOST_COLUMNS = 3
SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a name with dollar signs stays text
    "text.usetex": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "legend.fontsize": 8,
    "legend.framealpha": 0.7,
    "pdf.fonttype": 42,
}


def _draw(panel: Panel, axes: Any) -> None:
    panel.draw(axes)
    axes.set_title(textwrap.fill(panel.title, 48, max_lines=3))
    # matplotlib leaves out labels that start with an underscore, so ours start with a space.
    if axes.get_legend_handles_labels()[0]:
        axes.legend()


def picture(panels: Sequence[Panel], kind: str, heading: str = "") -> bytes:
    """The panels on one sheet; `kind` is "png" or "pdf"."""
    try:
        import matplotlib
        from matplotlib.figure import Figure
    except ImportError:
        cause = 'pictures need matplotlib: run pip install ".[plot]" in the clone'
        raise InputError(cause) from None

    columns = 2 if len(panels) == 4 else max(min(len(panels), MOST_COLUMNS), 1)
    rows = max(math.ceil(len(panels) / columns), 1)
    with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        size = PANEL_INCHES[0] * columns, PANEL_INCHES[1] * rows + 0.4 * bool(heading)
        figure = Figure(size, layout="constrained")
        for position, panel in enumerate(panels, 1):
            _draw(panel, figure.add_subplot(rows, columns, position))
        if heading:
            figure.suptitle(textwrap.fill(heading, 50 * columns))
        content = io.BytesIO()
        figure.savefig(content, format=kind, dpi=130)
    return content.getvalue()
