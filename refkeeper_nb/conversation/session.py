"""The running notebook or IPython session. `%load_ext` imports this, so the readers load on first use."""

from __future__ import annotations

from collections.abc import Mapping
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
        """The notebook's name, and all of its cells. An edit goes to the browser tab that these came from."""
        return self._notebook.cells()

    def replace_cells(self, changes: Mapping[str, tuple[str, str]]) -> bool:
        """From the old source to the new, by cell id: all of them or none. False if there is no live notebook."""
        return self._notebook.edit("replace", changes=dict(changes))

    def append_cell(self, source: str) -> bool:
        """Add a Markdown cell at the end. False if there is no live notebook."""
        return self._notebook.edit("append", source=source)

    @cached_property
    def _notebook(self) -> RunningNotebook:
        from refkeeper_nb.conversation.running import RunningNotebook

        return RunningNotebook(self._shell, self._history, self._first_folder)
