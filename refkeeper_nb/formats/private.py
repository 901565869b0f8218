"""The user's entries without their local paths and credentials: refs/ and exports are shared."""

import re
from typing import Any

from refkeeper_nb.records import Item
from refkeeper_nb.text.private import without_private

_ATTACHMENT = re.compile(r"(?i)(?:local-?)?(?:file|pdf|path)s?|local-url|L[124]")
_ENCODED_PATH = "bdsk-file"  # BibDesk's
_ABSOLUTE = re.compile(r"""(?i)(?:^|[{":;])\s*(?:/(?!/)|~|file:|[a-z](?:\$\\backslash\$|\\)?:[\\/])""")
_NAMING = {"title", "ti", "t1"}


def withhold(item: Item, text: str) -> str:
    """Take them out of the item, which then names the fields that had any. Gives its text likewise, line for line."""
    public = without_private(text)
    fields = []
    for name, value in item.fields:
        if _is_local_file(name, value):
            kept = None
            text = text.replace(str(value), "{…}" + "\n" * str(value).count("\n"), 1)
            public = without_private(text)
        else:
            kept = value if public == text or name.lower() in _NAMING else _public(value)
        if kept != value:
            item.withheld.append(name)
        if kept is not None or value is None:
            fields.append((name, kept))
    item.fields = fields
    item.macros = {name: _public(value) or "{}" for name, value in item.macros.items()}
    item.inherited = [
        (name, _public(value) or "{}") for name, value in item.inherited if not _is_local_file(name, value)
    ]
    return public


def _is_local_file(name: str, value: Any) -> bool:
    """A path that starts from the bibliography's own folder tells nothing about the machine."""
    if _ATTACHMENT.fullmatch(name) and isinstance(value, str):
        return bool(_ABSOLUTE.search(value)) or ("http" not in value and without_private(value) != value)
    return name.lower().startswith(_ENCODED_PATH)


def _public(value: Any) -> Any:
    """None where nothing usable is left."""
    if isinstance(value, list):
        return [*map(_public, value)]
    if isinstance(value, dict):
        return {name: _public(each) for name, each in value.items()}
    if not isinstance(value, str) or (public := without_private(value)) == value:
        return value
    is_whole = public.count("{") - public.count("}") == value.count("{") - value.count("}")
    return public if is_whole and public.strip('{}"… ') else None
