"""The JSON files of refs/: their shapes, their version, and what to say when one cannot be read."""

import codecs
import re
from pathlib import Path
from typing import TypeVar

import msgspec

from refkeeper_nb.errors import LibraryError
from refkeeper_nb.records import Entry

VERSION = 1


class Document(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    version: int = VERSION


class Table(Document, kw_only=True):
    """quarantine.json, and each backup."""

    entries: list[Entry]


class MainTable(Table, kw_only=True):
    """refs.json."""

    retired: dict[str, list[str]] = {}  # keys no longer in use, each with the identities of the work that had it


class LastCapture(Document, kw_only=True):
    keys: list[str] = []


class Settings(Document, kw_only=True):
    """Paths are relative to the folder that holds refs/."""

    export_folder: str = ""
    catalogs: list[str] = []


class Exported(Document, kw_only=True):
    """For each exported file, the digests of what we wrote there."""

    files: dict[str, list[str]] = {}


class _Header(msgspec.Struct):
    version: int


_D = TypeVar("_D", bound=Document)


def encode(document: Document) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document, order="deterministic"), indent=2) + b"\n"


def decode(data: bytes, shape: type[_D], path: Path) -> _D:
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        version = msgspec.json.decode(data, type=_Header).version
        if version > VERSION:
            raise LibraryError(
                f"{path} has the newer format version {version} and was left untouched: upgrade refkeeper_nb"
            )
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        if marker := re.search(rb"(?m)^(?:<{7}|={7}|>{7})", data):
            line = data.count(b"\n", 0, marker.start()) + 1
            message = f"{path} has merge markers at line {line} and was left untouched: resolve the conflict"
        else:
            message = f"{path} is damaged ({error}) and was left untouched: repair it, or restore it from git"
        raise LibraryError(message) from None
