"""A report as one HTML page that needs no other file."""

import base64
from collections.abc import Iterable
from html import escape

from synie.studies.report.document import Block, Heading, Paragraph, Plot

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1b1b; background: #fff; max-width: 62rem;
       margin: 2rem auto; padding: 0 1rem; }
h1 + p { font-size: 1.2rem; font-weight: 600; }
h2 { margin-top: 2.5rem; }
figure { margin: 1.5rem 0; overflow-x: auto; }
figcaption { font-weight: 600; margin-bottom: .4rem; }
img { max-width: 100%; }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: .25rem .9rem .25rem 0; border-bottom: 1px solid #ddd; }
td { white-space: nowrap; }
th { border-bottom: 2px solid #888; vertical-align: bottom; }
"""


def html_page(title: str, blocks: Iterable[Block]) -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n<h1>{escape(title)}</h1>\n"
        + "".join(f"{_element(block)}\n" for block in blocks)
        + "</html>\n"
    )


def _element(block: Block) -> str:
    if isinstance(block, Heading):
        return f"<h2>{escape(block.text)}</h2>"
    if isinstance(block, Paragraph):
        return f"<p>{escape(block.text)}</p>"
    if isinstance(block, Plot):
        source = base64.b64encode(block.svg.encode()).decode()
        content = f'<img alt="{escape(block.caption)}" src="data:image/svg+xml;base64,{source}">'
    else:
        table = block.without_empty_columns()
        rows = [_row("th", table.header), *(_row("td", row) for row in table.rows)]
        content = f"<table>{''.join(rows)}</table>"
    return f"<figure><figcaption>{escape(block.caption)}</figcaption>{content}</figure>"


def _row(tag: str, cells: list[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"
