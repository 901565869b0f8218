"""Which files a command may use."""

import os
from contextlib import suppress
from pathlib import Path

from refkeeper_nb.errors import UsageError
from refkeeper_nb.library.store import Library


class Paths:
    """The user's own policy: names start from `folder`, and may lead anywhere. Agents get a stricter one."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).expanduser().absolute()
        self.notebook = ""  # the name of the running one, which has a last capture of its own

    @property
    def library(self) -> Library:
        return self.library_in(self.folder)

    def library_in(self, folder: Path) -> Library:
        return Library(folder, self.notebook)

    def locate(self, name: str | os.PathLike[str]) -> Path:
        """Every file that a command reads or writes by name is found here."""
        try:
            path = self.folder / Path(name).expanduser()
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):  # each command has its own words
                path.stat()
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", error)
            raise UsageError(f"{os.fspath(name)[:100]!r} is not a usable path ({cause}): name another") from None
        return path

    def for_export(self, path: Path) -> Path:
        """The file that an export to `path` replaces."""
        return path.resolve()
