"""For services that need the user's key, and whose own words we pass on. Those words may echo the key."""

from typing import Any
from urllib.parse import quote

from refkeeper_nb import settings
from refkeeper_nb.errors import UsageError
from refkeeper_nb.text.markup import tidy

_LONGEST_REMARK = 200


def require(service: str, *names: str) -> None:
    if missing := [name for name in names if not settings.get(name)]:
        remedy = " and ".join(f"`config {name}`" for name in missing)
        raise UsageError(f"{service} needs {' and '.join(missing)}: run {remedy}.")


def without_key(reply: Any, setting: str) -> Any:
    """Decoded JSON without the key in any text. Before decoding, JSON's escapes would hide it."""
    key = settings.get(setting)
    spellings = {key, quote(key), quote(key, safe="")} - {""}

    def clean(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: clean(each) for name, each in value.items()}
        if isinstance(value, list):
            return list(map(clean, value))
        if isinstance(value, str):
            for spelling in spellings:
                value = value.replace(spelling, "[redacted]")
            return value.encode(errors="replace").decode()  # JSON may hold half of a character
        return value

    return clean(reply)


def remark(*candidates: Any) -> str:
    """The first text among them, as a short clause in brackets for one of our sentences, or ""."""
    text = next((tidy(each).rstrip(".") for each in candidates if isinstance(each, str) and each.strip()), "")
    return text and f" ({text[:_LONGEST_REMARK]}{'…' if len(text) > _LONGEST_REMARK else ''})"
