"""The HTML of a reference in the panel. Every text from a notebook or a registry passes through `html_text`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from refkeeper_nb.commands.results.compare import WHOLE, difference, marked, side_by_side
from refkeeper_nb.commands.results.entries import byline, title_of
from refkeeper_nb.records import ALARMS, Citation, Correction, Entry, Mention, Record
from refkeeper_nb.text.markup import plain
from refkeeper_nb.ui.badges import status_badge, tag
from refkeeper_nb.ui.labels import Labels
from refkeeper_nb.view import Cell, Hint, html_link, html_message, html_text, split_alerts

_SHOWN_MENTIONS = 5
_SHOWN_PLACES = 8
_SHOWN_NOTES = 4
# Only a registry's address becomes a link, since a reason may quote the user's text. A DOI may hold brackets.
_ADDRESS = re.compile(
    r"https://(doi\.org|arxiv\.org|dblp\.org|openalex\.org|openlibrary\.org|pubmed\.ncbi\.nlm\.nih\.gov)/"
    r"(?:[^\s()]|\([^\s()]*\))+?(?=[.,;]?(?:[\s)]|$))"
)
# navigator.clipboard is missing on a plain-http server; copying a selection works everywhere.
_COPY = (
    "getSelection().selectAllChildren(this.firstChild); document.execCommand('copy'); getSelection().empty();"
    " this.classList.add('rk-copied'); setTimeout(() => this.classList.remove('rk-copied'), 1500)"
)


def summary(entry: Entry, say: Labels) -> str:
    """A row: the verdict, the work, and what is wrong with it."""
    alarms = "".join(tag("rk-alarm", f"⊘ {say(each.kind)}", "span") for each in entry.warnings if each.kind in ALARMS)
    name = title_of(entry).removeprefix("RETRACTED: ") if alarms else title_of(entry)
    title = html_link(html_text(name), entry.record.link if entry.record else "")
    lines = [f'<div class="rk-title">{alarms}{title}</div>', tag("rk-byline", byline(entry.work))]
    if entry.record is None:
        lines.append(_sentence("rk-remark", entry.reason))
    else:
        errors: dict[str, list[Correction]] = {}
        for each in entry.corrections:
            errors.setdefault(_correction(each, say), []).append(each)
        lines += [error + _places(found, say) for error, found in errors.items()]
    if entry.suggestions and not entry.is_confirmed:
        title, details = _suggested(entry, entry.suggestions[0])
        lines.append(f'<div class="rk-remark"><b>{say("Did you mean")}</b> {title} · {details}</div>')
    lines += [_sentence("rk-remark", each.message) for each in entry.warnings if each.kind not in ALARMS]
    lines.append(_places([each for each in entry.occurrences if each.is_in_doubt], say))
    return f'<div>{status_badge(entry, say)}</div><div class="rk-work">{"".join(lines)}</div>'


def verdict(entry: Entry, say: Labels) -> str:
    """What an open row starts with: the warnings, the reasons, and the cited values beside the found ones."""
    parts = [
        f'<div class="{"rk-siren" if each.kind in ALARMS else "rk-aside"}">{html_text(each.message)} '
        f"{_open(each.link or Record(doi=each.doi).link, say('Read more'))}</div>"
        for each in entry.warnings
    ]
    # The table cannot show which other paper a wrong identifier belongs to, or why a whole citation failed.
    untold = [each.reason for each in entry.corrections if each.field in ("doi", "arxiv", "pmid", "isbn", WHOLE)]
    reasons = [entry.reason, *(reason for reason in dict.fromkeys(untold) if reason not in entry.reason)]
    if entry.edits:
        reasons.append(say("Edited by you: {fields}.", fields=", ".join(map(say, sorted(entry.edits)))))
    return "".join(parts) + _sentence("rk-reason", " ".join(reasons)) + _comparison(entry, say)


def suggestion(entry: Entry, record: Record, say: Labels) -> str:
    title, details = _suggested(entry, record)
    return f'<b>{say("Did you mean")}</b> {title}<div class="rk-byline">{details}</div>'


def whereabouts(entry: Entry, say: Labels) -> str:
    """The reference as written, and the sentences that cite it."""
    cited = entry.cited
    mentions = [each for each in dict.fromkeys(cited.mentions) if each.sentence and each.sentence != cited.text]
    shown = mentions[:_SHOWN_MENTIONS]
    lines = [_quote(_place(each, say), _in_sentence(each)) for each in shown]
    if len(mentions) > _SHOWN_MENTIONS:
        lines.append(tag("rk-byline", say("and {count} more", count=len(mentions) - _SHOWN_MENTIONS)))
    for written in entry.occurrences[:_SHOWN_PLACES]:
        if written.text and not any(written.text in m.sentence and m.source == written.source for m in shown):
            lines.append(_quote(_place(written, say), html_text(written.text)))
    if len(entry.occurrences) > _SHOWN_PLACES:
        lines.append(tag("rk-byline", say("and {count} more", count=len(entry.occurrences) - _SHOWN_PLACES)))
    return tag("rk-heading", say("Where it is cited")) + "".join(lines) if lines else ""


def cite_button(entry: Entry, say: Labels) -> str:
    command = tag("rk-command", f"\\cite{{{entry.key}}}", "code")
    words = tag("rk-copy", say("Copy"), "span") + tag("rk-done", f"✓ {say('Copied')}", "span")
    return f'<button class="rk-cite" onclick="{_COPY}">{command}{words}</button>'


def paper(number: int, cell: Cell) -> str:
    """A work that a search has found."""
    alarms = "".join(tag("rk-alarm", f"⊘ {alert}", "span") for alert in cell.alerts)
    title = tag("rk-number", f"{number}.", "span") + alarms + html_link(html_text(cell.text), cell.link)
    return f'<div class="rk-title">{title}</div>' + "".join(tag("rk-byline", line) for line in cell.details)


def notes(texts: Sequence[str], say: Labels) -> str:
    """Every alert, and then the other notes, of which a long list is folded."""
    alerts, others = split_alerts([text for text in texts if not isinstance(text, Hint)])
    lines = [f'<div class="rk-note">{html_message(text)}</div>' for text in others]
    if len(lines) > _SHOWN_NOTES + 1:
        label = say("{count} more notes", count=len(lines) - _SHOWN_NOTES)
        lines[_SHOWN_NOTES:] = [f"<details><summary>{label}</summary>{''.join(lines[_SHOWN_NOTES:])}</details>"]
    alarms = [f'<div class="rk-error">{html_message(text)}</div>' for text in alerts]
    return f'<div class="rk-notes">{"".join(alarms + lines)}</div>' if alarms or lines else ""


def _sentence(classes: str, text: str) -> str:
    """With each record's address shortened to a link."""
    parts, end = [], 0
    for address in _ADDRESS.finditer(text):
        parts += [html_text(text[end : address.start()]), html_link(address[1], address[0])]
        end = address.end()
    return f'<div class="{classes}">{"".join(parts)}{html_text(text[end:])}</div>' if text else ""


def _comparison(entry: Entry, say: Labels) -> str:
    record = entry.record or next(iter(entry.suggestions), None)
    rows = side_by_side(entry.cited, record, entry.corrections, is_suggestion=entry.record is None)
    if not rows:
        return ""
    found = say("Found" if entry.record or not record else "Nearest record")
    source = f" · {html_link(html_text(record.source or say('record')), record.link)}" if record else ""
    body = "".join(
        f'<tr><th scope="row">{html_text(say(field))}</th><td>{old or "–"}</td><td>{new or "–"}</td></tr>'
        for field, old, new in rows
    )
    head = f'<tr><td></td><th scope="col">{say("As cited")}</th><th scope="col">{found}{source}</th></tr>'
    return f'<table class="rk-compare"><thead>{head}</thead><tbody>{body}</tbody></table>'


def _correction(correction: Correction, say: Labels) -> str:
    if correction.field == WHOLE:
        return _sentence("rk-remark", correction.reason)
    return f'<div class="rk-remark"><b>{html_text(say(correction.field))}</b> {difference(correction)}</div>'


def _suggested(entry: Entry, record: Record) -> tuple[str, str]:
    """The title and the byline, with what accepting them would change marked."""
    cited = entry.cited
    title = marked(plain(cited.title or record.title), plain(record.title))[1]
    details = html_text(byline(record))
    if cited.year and record.year and cited.year != record.year:
        details = details.replace(str(record.year), f"<ins>{record.year}</ins>", 1)
    return html_link(title, record.link), f'<span class="rk-soft">{details}</span>'


def _open(address: str, label: str) -> str:
    link = html_link(label, address)
    return "" if link == label else link


def _quote(place: str, html: str) -> str:
    return f'<div class="rk-quote">{tag("rk-place", place)}<div>{html}</div></div>'


def _in_sentence(mention: Mention) -> str:
    before, marker, after = mention.sentence.partition(mention.text or "\0")
    return html_text(before) + tag("rk-marker", marker, "b") + html_text(after)


def _places(faults: Sequence[Citation | Correction], say: Labels) -> str:
    places = [_place(each, say) for each in faults if each.source or each.line]
    more = [say("and {count} more", count=len(places) - _SHOWN_PLACES)] if len(places) > _SHOWN_PLACES else []
    return tag("rk-byline", "; ".join(places[:_SHOWN_PLACES] + more))


def _place(found: Citation | Mention | Correction, say: Labels) -> str:
    parts = (("Cell {number}", found.cell), ("Page {number}", found.page), ("Line {number}", found.line))
    within = next((say(label, number=number) for label, number in parts if number), "")
    return " · ".join(filter(None, (found.source, within))) or "–"
