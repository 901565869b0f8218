"""Saving a paper, a figure or a model's text for the user. Whatever is already there is never replaced."""

import re
from itertools import count
from pathlib import Path

from refkeeper_nb.errors import LibraryError

_LONGEST_NAME = 100
_DEVICES = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")  # Windows has these in every folder


def safe_name(words: str) -> str:
    """A file name, without its ending, that is harmless on every system and in every shell."""
    name = re.sub(r"[^A-Za-z0-9.-]+|\.{2,}", "_", words)[:_LONGEST_NAME].strip("._-") or "paper"
    return f"_{name}" if _DEVICES.match(name) else name


def write_new(path: Path, data: bytes) -> Path:
    """Where the data now is: at `path`, or if something else is there, at its name with -2, -3 and so on."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        places = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
        return next(place for place in places if _create(place, data))
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", "no file can have that name")
        raise LibraryError(f"Cannot write {path} ({cause}): fix that, or choose another place with --out") from None


def inert_markdown(text: str) -> str:
    """Markdown in which nothing is HTML, a link or an image. A space disarms them, and leaves TeX as it was."""
    return re.sub(r"<(?=[A-Za-z/!?])|\](?=[(:])", r"\g<0> ", text)


def _create(path: Path, data: bytes) -> bool:
    """Whether the file holds the data now."""
    try:
        file = path.open("xb")  # follows no link either
    except FileExistsError:
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
    try:
        with file:
            file.write(data)
    except BaseException:
        path.unlink()
        raise
    return True
