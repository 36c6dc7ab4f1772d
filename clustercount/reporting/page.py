"""A report as one HTML page, with no script and nothing fetched."""

import base64
from collections.abc import Iterator, Sequence
from html import escape

from clustercount.reporting.panels import Panel
from clustercount.reporting.pictures import picture
from clustercount.reporting.summary import Table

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
th, td { padding: .25rem .6rem; text-align: left; border-bottom: 1px solid #ddd }
td { white-space: nowrap }
code { user-select: all }
.panels { display: grid; grid-template-columns: repeat(auto-fill, minmax(20rem, 1fr)); gap: 1.5rem }
figure { margin: 0 }
img { width: 100% }
figcaption, .caption { color: #555; font-size: 13px }
</style>
<h1>clustercount report</h1>"""


def _table(table: Table) -> Iterator[str]:
    yield f'<h2>{escape(table.title)}</h2>\n<p class="caption">{escape(table.caption)}</p>'
    if not table.rows:
        yield "<p>None.</p>"
        return
    yield '<div class="wide"><table>'
    yield f"<tr>{''.join(f'<th>{escape(name)}</th>' for name in table.header)}</tr>"
    for row in table.rows:
        cells = (
            f"<code>{escape(cell)}</code>" if name == "command" else escape(cell)
            for name, cell in zip(table.header, row, strict=True)
        )
        yield f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
    yield "</table></div>"


def _figure(panel: Panel) -> str:
    source = f"data:image/png;base64,{base64.b64encode(picture([panel], 'png')).decode()}"
    image = f'<img alt="{escape(panel.title)}" src="{source}">'
    return f"<figure>{image}<figcaption>{escape(panel.caption)}</figcaption></figure>"


def page(overview: str, first: Table, panels: Sequence[Panel], rest: Sequence[Table]) -> str:
    pieces = [HEAD, f"<p>{escape(overview)}</p>", *_table(first)]
    pieces += ['<h2>Pictures</h2>\n<div class="panels">', *map(_figure, panels), "</div>"]
    pieces += [line for table in rest for line in _table(table)]
    return "\n".join([*pieces, "</html>\n"])
