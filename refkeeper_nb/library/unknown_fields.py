"""Carrying the fields that a later release has added through a reading and a writing by this one."""

from typing import Any

import msgspec
from msgspec import inspect

from refkeeper_nb.records import UNKNOWN

_HOLDER = f'"{UNKNOWN}":'.encode()


def set_aside(value: Any, shape: type) -> Any:
    """Move the fields that `shape` lacks, at any depth, into the field that every struct has for them."""
    _set_aside(value, inspect.type_info(shape))
    return value


def put_back(data: bytes) -> bytes:
    return msgspec.json.encode(_put_back(msgspec.json.decode(data))) if _HOLDER in data else data


def _set_aside(value: Any, kind: inspect.Type) -> None:
    if isinstance(kind, inspect.UnionType):
        for each in kind.types:
            _set_aside(value, each)
    elif isinstance(kind, inspect.ListType) and isinstance(value, list):
        for item in value:
            _set_aside(item, kind.item_type)
    elif isinstance(kind, inspect.StructType) and isinstance(value, dict):
        known = {field.encode_name: field.type for field in kind.fields if field.encode_name != UNKNOWN}
        others = {name: value.pop(name) for name in list(value) if name not in known}
        for name, part in value.items():
            _set_aside(part, known[name])
        if others:
            value[UNKNOWN] = msgspec.json.encode(others).decode()


def _put_back(value: Any) -> Any:
    if isinstance(value, list):
        return [_put_back(item) for item in value]
    if isinstance(value, dict):
        others = msgspec.json.decode(value.pop(UNKNOWN, "{}"))
        return {name: _put_back(part) for name, part in value.items()} | others
    return value
