"""A formatted reference as runs of text, and those as plain text, Markdown or HTML. All text stays text."""

import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import quote

_SYNTAX = re.compile(r"(^\d+(?=[.)] )|^(?=[-+] )|(?=[`*_\[\]#~|]))")  # each is followed by a sign to escape


class Run(NamedTuple):
    text: str
    italic: bool = False
    bold: bool = False
    link: str = ""


def as_text(runs: Sequence[Run]) -> str:
    return "".join(run.text for run in runs)


def as_html(runs: Sequence[Run]) -> str:
    html = ""
    for run in runs:
        text = _tagged(escape(run.text), run)
        html += f'<a href="{escape(link)}" target="_blank" rel="noopener">{text}</a>' if (link := _link(run)) else text
    return html


def as_markdown(runs: Sequence[Run]) -> str:
    markdown = ""
    for run in runs:
        text = _SYNTAX.sub(r"\1\\", re.sub(r"&(?=#?\w+;)", "&amp;", run.text).replace("\\", "\0"))
        # Jupyter takes any two dollar signs or doubled backslashes for a formula.
        text = text.replace("\0", "&#92;").replace("<", "&lt;").replace("$", "<span>$</span>")
        if run.text[:1].isalnum() and run.text[-1].isalnum() and not markdown.endswith("*"):
            stars = "*" * (run.italic + 2 * run.bold)
            text = f"{stars}{text}{stars}"
        else:  # beside a mark or a space, stars may not count
            text = _tagged(text, run)
        markdown += f"[{text}]({link})" if (link := _link(run)) else text
    return markdown


def _tagged(text: str, run: Run) -> str:
    text = f"<i>{text}</i>" if run.italic else text
    return f"<b>{text}</b>" if run.bold else text


def _link(run: Run) -> str:
    return quote(run.link, safe="/:?#@!&+,;=%~") if run.link.lower().startswith(("https://", "http://")) else ""
