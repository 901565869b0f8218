"""The bounds of a project. Paths remembered in refs/ stay inside them, since refs/ may be a stranger's."""

import os
from pathlib import Path

from refkeeper_nb.errors import UsageError


def project_root(home: Path) -> Path:
    """The git root, else the folder itself."""
    home = home.resolve()
    return next((folder for folder in (home, *home.parents) if (folder / ".git").exists()), home)


def is_inside(home: Path, path: Path) -> bool:
    root, real = project_root(home), path.resolve()
    return real.is_relative_to(root) and ".git" not in real.relative_to(root).parts


def inside(home: Path, path: Path, remedy: str) -> Path:
    if not is_inside(home, path):
        raise UsageError(f"{path} is outside the project {project_root(home)}: {remedy}")
    return path.resolve()


def portable(home: Path, path: Path) -> str:
    """A path inside the project as it is stored and shown: the same on every machine."""
    return Path(os.path.relpath(path.resolve(), home.resolve())).as_posix()


def shown(home: Path, path: Path) -> str:
    return portable(home, path) if is_inside(home, path) else str(path)


def is_file(path: Path) -> bool:
    """False too for a stored name that this system cannot look up."""
    return os.path.isfile(path)  # noqa: PTH113
