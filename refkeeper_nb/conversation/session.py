"""The running notebook or IPython session. `%load_ext` imports this, so the readers load on first use."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from refkeeper_nb.conversation.history import History

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from refkeeper_nb.conversation.cells import Cell
    from refkeeper_nb.conversation.running import RunningNotebook
    from refkeeper_nb.conversation.turns import Conversation


class Session:
    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell
        self._history = History(shell)
        self._first_folder = Path.cwd()

    def path(self) -> Path | None:
        """The notebook's file, where it is known."""
        return self._notebook.path()

    def read(self, include_tools: bool) -> Conversation:
        """Everything above the running cell. When no cell is running, as under a button, the whole notebook."""
        return self._notebook.read(include_tools)

    def read_running_cell(self, source: str) -> Conversation:
        return self._notebook.read_running_cell(source)

    def cells(self) -> tuple[str, list[Cell]]:
        """The notebook's name and all of its cells, also those below the running one."""
        return self._notebook.cells()

    @cached_property
    def _notebook(self) -> RunningNotebook:
        from refkeeper_nb.conversation.running import RunningNotebook

        return RunningNotebook(self._shell, self._history, self._first_folder)
