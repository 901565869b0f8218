"""The files that an agent may use: ordinary ones inside the project."""

import os
from pathlib import Path

from refkeeper_nb.commands.shared.paths import Paths
from refkeeper_nb.errors import UsageError
from refkeeper_nb.library.project import project_root
from refkeeper_nb.library.store import Library


class ConfinedPaths(Paths):
    """`root` bounds every path, once its links are followed."""

    def __init__(self, folder: Path, root: Path) -> None:
        super().__init__(folder)
        self._root = root.resolve()
        self.folder = self.locate(folder).resolve()
        if not self.folder.is_dir():
            raise UsageError(f"{folder} is not a folder: name the one that holds the notebook")

    def library_in(self, folder: Path) -> Library:
        library = super().library_in(folder)
        for path in (library.path, *library.path.glob("*.json")):
            self.locate(path)
        return library

    def locate(self, name: str | os.PathLike[str]) -> Path:
        path = super().locate(name)
        real = path.resolve()
        if not real.is_relative_to(self._root):
            raise UsageError(f"{name} leads outside the project {self._root}: name a path inside it")
        if any(part.startswith(".") for part in real.relative_to(self._root).parts):
            raise UsageError(f"{name} is hidden, as keys and settings are: name an ordinary file")
        return path

    def for_export(self, path: Path) -> Path:
        real = self.locate(path).resolve()
        if any(self.locate(name).resolve() == real for name in self.library.settings().catalogs):
            raise UsageError("That file is one of the user's catalogs: export elsewhere with `out`")
        may_be_json = not {path.suffix.lower(), real.suffix.lower()} <= {".bib", ".ris"}
        if may_be_json and real.parent.name in ("refs", "backups"):
            raise UsageError("That file would lie among a library's own: export elsewhere with `out`")
        return real


def bounds_of(folder: Path) -> Path:
    """The project around a folder. A home folder is none, even if its dotfiles are in git."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder: name the project, as in `refkeeper mcp ~/thesis`")
    for root in (project_root(folder), folder.resolve()):
        if not Path.home().resolve().is_relative_to(root):
            return root
    raise UsageError(f"{folder} holds all of your files: name one project, as in `refkeeper mcp ~/thesis`")
