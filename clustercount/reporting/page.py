"""A report as one HTML page, with no script and nothing fetched."""

import base64
from collections.abc import Iterable, Mapping

from clustercount.reporting.pictures import Panel
from clustercount.reporting.tables import Table, as_html, html_text

HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>clustercount report</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; max-width: 78rem; margin: 2rem auto; padding: 0 1rem;
       color: #1b1b1b; background: white }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 14px }
th, td { padding: .25rem .6rem; text-align: right; border-bottom: 1px solid #ddd }
th { vertical-align: bottom }
td { white-space: nowrap }
sup { line-height: 0 }
.text { text-align: left }
td.command { font-family: monospace; user-select: all }
.panels { display: grid; gap: 2rem;
          grid-template-columns: repeat(auto-fill, minmax(min(22rem, 100%), 1fr)) }
figure { margin: 0 }
h3 { font-size: 15px; margin: 0 0 .3rem; overflow-wrap: anywhere }
img { width: 100% }
figcaption, .caption { color: #555; font-size: 13px; max-width: 50rem }
</style>
<h1>clustercount report</h1>"""


def _figure(panel: Panel, svg: bytes) -> str:
    title, source = html_text(panel.title), base64.b64encode(svg).decode()
    image = f'<img alt="{title}" src="data:image/svg+xml;base64,{source}">'
    caption = f"<figcaption>{html_text(panel.caption)}</figcaption>"
    return f"<figure><h3>{title}</h3>{image}{caption}</figure>"


def page(overview: str, first: Table, drawn: Mapping[Panel, bytes], rest: Iterable[Table]) -> str:
    pieces = [HEAD, f"<p>{html_text(overview)}</p>", as_html(first)]
    if drawn:
        figures = (_figure(panel, svg) for panel, svg in drawn.items())
        pieces += ['<h2>Pictures</h2>\n<div class="panels">', *figures, "</div>"]
    return "\n".join([*pieces, *map(as_html, rest), "</html>\n"])
