"""A result as an agent gets it: what `--json` prints, cut down to a size that fits a model's context."""

import json
from typing import Any

from refkeeper_nb.commands.entries import ALARMS
from refkeeper_nb.commands.results import Result

LIMIT = 40_000  # characters of JSON
_MOST_ROWS, _INNER_TEXT, _INNER_ITEMS = 200, 400, 8


def reply(result: Result) -> dict[str, Any]:
    """Details of rows go first, then rows and long texts from the end. `truncated` says what is missing."""
    data = result.to_json()
    if len(as_text(data)) <= LIMIT:
        return data
    by_urgency = data | {"entries": sorted(data["entries"], key=_is_sound)} if "entries" in data else data
    kept, length = _MOST_ROWS, LIMIT * 3 // 4
    while True:
        cut = _cut(by_urgency if len(data.get("entries", ())) > kept else data, kept, length)
        if len(as_text(cut)) <= LIMIT or not (kept or length):
            return cut
        kept = kept * 3 // 4
        if kept < _INNER_ITEMS:
            length = length * 3 // 4


def as_text(data: dict[str, Any]) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _is_sound(entry: dict[str, Any]) -> bool:
    alarming = any(notice["kind"] in ALARMS for notice in entry["warnings"])
    return entry["status"] in ("verified", "manual") and not entry["corrections"] and not alarming


def _cut(data: dict[str, Any], rows: int, length: int) -> dict[str, Any]:
    cut: dict[str, Any] = {}
    missing = ["long texts and lists within rows end in …"]
    for name, value in data.items():
        if isinstance(value, list):
            cut[name] = [_brief(row) for row in value[:rows]]
        else:
            cut[name] = value[:length] if isinstance(value, str) else _brief(value)
        if isinstance(value, list | str) and len(cut[name]) < len(value):
            order = ", those with problems first" if name == "entries" else ""
            missing.append(f"{name} has {len(cut[name])} of {len(value)}{order}")
    return cut | {"truncated": f"Too large to show whole: {'; '.join(missing)}. Ask for less at a time to see all."}


def _brief(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _brief(each) for name, each in value.items()}
    if isinstance(value, list):
        return [*map(_brief, value[:_INNER_ITEMS]), *["…"] * (len(value) > _INNER_ITEMS)]
    return value[:_INNER_TEXT] + "…" if isinstance(value, str) and len(value) > _INNER_TEXT else value
