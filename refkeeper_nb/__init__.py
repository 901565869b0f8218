"""Check the citations in a notebook against the scholarly registries, and export the real ones."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from refkeeper_nb.errors import RefkeeperError
from refkeeper_nb.version import __version__

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from refkeeper_nb.commands import Keeper

__all__ = ["Keeper", "RefkeeperError", "__version__", "load_ipython_extension"]


def load_ipython_extension(shell: InteractiveShell) -> None:
    """Register `%refs` and `%%refs`. Everything else loads on first use."""
    from refkeeper_nb.ui.magics import register

    register(shell)


def __getattr__(name: str) -> Any:
    if name == "Keeper":
        from refkeeper_nb.commands import Keeper

        return Keeper
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
