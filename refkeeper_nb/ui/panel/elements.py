"""Pieces of HTML that rows and notices share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from refkeeper_nb.records import Placed
from refkeeper_nb.ui.badges import tag
from refkeeper_nb.ui.labels import Labels
from refkeeper_nb.view import html_text

if TYPE_CHECKING:
    from refkeeper_nb.commands.results.fix import Fix, Unmended

SHOWN_PLACES = 8
# navigator.clipboard is missing on a plain-http server; copying a selection works everywhere.
_COPY = (
    "getSelection().selectAllChildren(this.%s); document.execCommand('copy'); getSelection().empty();"
    " this.classList.add('rk-copied'); setTimeout(() => this.classList.remove('rk-copied'), 1500)"
)


def place_link(found: Placed | Fix | Unmended, say: Labels) -> str:
    """A link, where `conversation.live.Wiring` can follow it."""
    is_word = found.source.lower().endswith((".docx", ".docm"))
    parts = (
        ("Cell {number}", found.cell),
        ("Page {number}", getattr(found, "page", None)),
        ("Paragraph {number}" if is_word else "Line {number}", found.line),
    )
    within = next((say(label, number=number) for label, number in parts if number), "")
    text, file = html_text(" · ".join(filter(None, (found.source, within)))) or "–", PurePath(found.source)
    if not file.suffix or file.is_absolute():
        return text
    data = {"source": found.source, "cell-id": getattr(found, "cell_id", ""), "cell": found.cell, "line": found.line}
    attributes = " ".join(f'data-{name}="{html_text(str(value))}"' for name, value in data.items() if value)
    return f'<span role="link" tabindex="0" {attributes}>{text}</span>'


def place_list(faults: Iterable[Placed], say: Labels) -> str:
    distinct = {(each.source, each.cell or each.page or each.line): each for each in faults if each.source or each.line}
    places = [place_link(each, say) for each in list(distinct.values())[:SHOWN_PLACES]]
    if len(distinct) > SHOWN_PLACES:
        places.append(say("and {count} more", count=len(distinct) - SHOWN_PLACES))
    return f'<div class="rk-byline rk-places">{"; ".join(places)}</div>' if places else ""


def quote(place: str, html: str) -> str:
    return f'<div class="rk-quote"><div class="rk-place">{place}</div><div>{html}</div></div>'


def folded(lines: Sequence[str], shown: int, say: Labels) -> str:
    if len(lines) <= shown + 1:
        return "".join(lines)
    label = say("{count} more", count=len(lines) - shown)
    return f"{''.join(lines[:shown])}<details><summary>{label}</summary>{''.join(lines[shown:])}</details>"


def copy_button(label: str, copies: str, say: Labels) -> str:
    words = tag("rk-copy", say("Copy"), "span") + tag("rk-done", f"✓ {say('Copied')}", "span")
    return f'<button class="rk-cite" onclick="{_COPY % copies}">{label}{words}</button>'
