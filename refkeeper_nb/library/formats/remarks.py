"""What every format says about an entry in its private note: its standing, then its annotation."""

from refkeeper_nb.records import Entry

LABELS = {"summary": "Summary", "relevance": "Why it matters", "evidence": "Evidence", "caveats": "Caveats"}
ORIGINS = {"model": "written by a model", "abstract": "from the abstract", "conversation": "from the conversation"}

_STANDINGS = {
    "manual": "Not verified: entered on the user's word",
    "unverified": "Not verified",
    "quarantined": "QUARANTINED: failed verification",
}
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
    annotation = entry.annotation
    for field, label in LABELS.items():
        if text := getattr(annotation, field).strip():
            origin = annotation.origin.get(field)
            parts.append(f"{label} ({ORIGINS[origin]}): {text}" if origin else f"{label}: {text}")
    return " // ".join(parts)


def alarms(entry: Entry) -> list[str]:
    """The publisher's notices against the work, in capitals."""
    if not entry.warnings and not (entry.record and entry.record.updates):
        return []
    kinds = {notice.kind for notice in entry.warnings} | {update.kind for update in entry.work.updates}
    return [alarm for kind, alarm in _ALARMS.items() if kind in kinds]
