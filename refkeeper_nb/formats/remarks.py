"""What every format says about an entry in its private note: its standing, then its annotation."""

from refkeeper_nb.records import Annotation, Entry
from refkeeper_nb.text.markup import tidy

LABELS = {"summary": "Summary", "relevance": "Why it matters", "evidence": "Evidence", "caveats": "Caveats"}
ORIGINS = {
    "model": "written by a model",
    "agent": "written by an agent",
    "abstract": "from the abstract",
    "conversation": "from the conversation",
}

_STANDINGS = {
    "manual": "Not verified: entered on the user's word",
    "unverified": "Not verified",
    "quarantined": "QUARANTINED: failed verification",
}
_NO_ANNOTATION = Annotation()
_ALARMS = {"retracted": "RETRACTED", "expression_of_concern": "EXPRESSION OF CONCERN"}


def remarks(entry: Entry) -> str:
    """One text, since Zotero and pandoc keep only one of several notes. Empty for a plain verified entry."""
    parts = [f"{alarm}." for alarm in alarms(entry)]
    if entry.status != "verified":
        parts.append(_STANDINGS[entry.status] + (f" ({entry.reason.rstrip('. ')})." if entry.reason else "."))
    elif entry.rests_on_catalog:
        parts.append(f"Not verified by a registry: matches {entry.work.source}.")
    if entry.cited.text and not (entry.record or entry.cited).title:
        parts.append(f"Cited as: {entry.cited.text}")
    for label, origin, text in annotations(entry):
        parts.append(f"{label} ({origin}): {text}" if origin else f"{label}: {text}")
    return tidy(" // ".join(parts)) if parts else ""


def annotations(entry: Entry) -> list[tuple[str, str, str]]:
    """The label, origin and text of each field that has any. The user's own words have no origin."""
    annotation = entry.annotation
    if annotation == _NO_ANNOTATION:
        return []
    return [
        (label, ORIGINS.get(annotation.origin.get(field, ""), ""), f"“{text}”" if field == "evidence" else text)
        for field, label in LABELS.items()
        if (text := getattr(annotation, field).strip())
    ]


def alarms(entry: Entry) -> list[str]:
    """The publisher's notices against the work, in capitals."""
    if not entry.warnings and not (entry.record and entry.record.updates):
        return []
    kinds = {notice.kind for notice in entry.warnings} | {update.kind for update in entry.work.updates}
    return [alarm for kind, alarm in _ALARMS.items() if kind in kinds]
