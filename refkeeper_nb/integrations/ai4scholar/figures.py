"""Ordering a figure, and keeping what was paid for. Whatever can fail is tried before the order goes out."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from refkeeper_nb.errors import InputError, LibraryError, ServiceError, UsageError
from refkeeper_nb.integrations.ai4scholar import svg
from refkeeper_nb.library.downloads import safe_name, write_new
from refkeeper_nb.services import fields
from refkeeper_nb.services.http import web
from refkeeper_nb.services.http.client import Client

LARGEST_UPLOAD = 20 * web.MEGABYTE
LARGEST_DOWNLOAD = 100 * web.MEGABYTE
LARGEST_PREVIEW = 15 * web.MEGABYTE

_IMAGES_NEEDED = {"smart": 0, "generate": 0, "svg": 0, "compose": 2} | dict.fromkeys(
    ("edit", "style", "iterate", "critique", "vectorize"), 1
)
_SIGNATURES = {
    ".png": rb"\x89PNG",
    ".jpg": rb"\xff\xd8\xff",
    ".gif": rb"GIF8[79]a",
    ".webp": rb"(?s)RIFF....WEBP",
    ".pdf": rb"%PDF-",
    ".pptx": rb"PK\x03\x04",
}
_PICTURES = {".png": "image/png", ".jpg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp"}
_ENDINGS = (*_SIGNATURES, ".jpeg", ".svg")


def request(
    action: str | None, prompt: str, images: Sequence[str], path_of: Callable[[str], Path]
) -> dict[str, object]:
    action = action or ("compose" if images[1:] else "edit" if images else "smart")
    if len(images) < (needed := _IMAGES_NEEDED[action]):
        raise UsageError(f"--action={action} needs {'--image=FILE' if needed == 1 else 'two or more --image=FILE'}")
    if not prompt.strip() and action not in ("critique", "vectorize"):
        raise UsageError("draw needs a prompt, as in: draw the water cycle, with labels")
    sent = [name if re.match(r"(?i)https?://", name) else _upload(name, path_of(name)) for name in images]
    return {"action": "critic" if action == "critique" else action, "prompt": prompt.strip(), "images": sent}


def place(out: Path, words: str) -> Path:
    """Where the files will go, but for their endings."""
    if out.suffix.lower() not in _ENDINGS or out.is_dir():
        name = "-".join(re.findall(r"[a-z0-9]+", words.lower())[:6])
        out /= f"{safe_name(name or 'figure')}.png"
    try:
        nearest = next(folder for folder in out.parents if folder.exists())
        TemporaryFile(dir=nearest).close()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", "no file can have that name")
        raise LibraryError(f"Cannot write {out} ({cause}), so nothing was ordered: choose another --out") from None
    return out


async def keep(client: Client, reply: dict[str, Any], place: Path) -> tuple[list[Path], list[str]]:
    """The files that were saved, and notes. The link to one that was not is passed on, since it is paid for."""
    code = fields.raw(reply.get("svgCode"))
    files: list[Path] = []
    notes: list[str] = []
    if code:
        try:
            files.append(_save(code.encode(), place, notes))
        except (ServiceError, LibraryError) as error:
            notes.append(f"The SVG was not saved: {error}. This is what arrived:\n{code}")
    names = ("imageUrl", "pdfUrl", "pptxUrl") if files else ("imageUrl", "svgUrl", "pdfUrl", "pptxUrl")
    links = list(dict.fromkeys(filter(None, (fields.raw(reply.get(name)) for name in names))))
    for link in links:
        try:
            files.append(_save(await _fetch(client, link), place, notes))
        except (ServiceError, LibraryError) as error:
            where = "" if link.startswith("data:") else f" Its link is {link}"
            notes.append(f"A file was not saved: {str(error).rstrip('.')}.{where}")
    if not (code or links or reply.get("critique")):
        notes.append("AI4Scholar reported success, but sent no figure.")
    return list(dict.fromkeys(files)), list(dict.fromkeys(notes))


def preview(file: Path) -> str:
    """The picture as a data address, or "" if it is none, or too much for a notebook to carry."""
    kind = (_PICTURES | {".jpeg": "image/jpeg", ".svg": "image/svg+xml"}).get(file.suffix.lower())
    with suppress(OSError):
        if kind and file.stat().st_size <= LARGEST_PREVIEW:
            return _data_address(kind, file.read_bytes())
    return ""


def _upload(name: str, path: Path) -> str:
    """Only what is a picture by its content is sent, whatever file was named."""
    if not path.is_file():
        raise InputError(f"There is no file {name[:200]}: name a picture, or give its https:// address")
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_UPLOAD + 1)
    except OSError as error:
        raise InputError(f"{name} cannot be read ({error.strerror})") from None
    if (ending := _ending(data)) not in _PICTURES:
        raise InputError(f"{name} is not a PNG, JPEG, GIF or WebP picture: convert it")
    if len(data) > LARGEST_UPLOAD:
        raise InputError(f"{name} is over the limit of {LARGEST_UPLOAD // web.MEGABYTE} MB: scale it down")
    return _data_address(_PICTURES[ending], data)


async def _fetch(client: Client, link: str) -> bytes:
    if not (inline := re.match(r"data:[^,]*;base64,", link)):
        return (await web.get(client, link, LARGEST_DOWNLOAD, lambda done, total: None)).content
    try:
        return b64decode(link[inline.end() :])
    except ValueError:
        raise ServiceError("its data is damaged") from None


def _save(data: bytes, place: Path, notes: list[str]) -> Path:
    if not (ending := _ending(data)):
        is_page = re.search(rb"(?i)<html|<!doctype html", data.partition(b"<svg")[0])  # an error page may have icons
        if is_page or not (drawing := svg.inert(data)):
            raise ServiceError("it is no picture, PDF or PPTX")
        if drawing[1]:
            original = write_new(place.with_suffix(".svg.txt"), data)
            notes.append(f"Scripts, links or broken parts were taken out of the SVG. {original.name} is as it arrived.")
        data, ending = drawing[0], ".svg"
    is_named_so = place.suffix.lower().replace("jpeg", "jpg") == ending
    return write_new(place if is_named_so else place.with_suffix(ending), data)


def _ending(data: bytes) -> str:
    return next((ending for ending, signature in _SIGNATURES.items() if re.match(signature, data)), "")


def _data_address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{b64encode(data).decode()}"
