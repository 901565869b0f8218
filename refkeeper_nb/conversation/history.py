"""The cells that this kernel has run."""

from __future__ import annotations

import sys
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell


@dataclass(eq=False)
class Run:
    source: str
    id: str | None = None  # of its cell, where the front end tells
    finished: float = field(default_factory=time.time)
    outputs: list[dict[str, Any]] = field(default_factory=list)  # MIME bundles


class History:
    """Kept by hooks, because `In` stays empty under runners such as nbval, and knows no cell ids."""

    def __init__(self, shell: InteractiveShell) -> None:
        manager: Any = shell.history_manager
        self._outputs = getattr(manager, "outputs", {})  # by execution count; IPython 8 has none
        self.runs = [
            Run(source, outputs=_bundles(self._outputs.get(count, ())))
            for count, source in enumerate(manager.input_hist_raw)
            if source
        ]
        # The cell that loads the extension has already begun, and is the last of the inputs.
        in_cell = sys.displayhook is shell.displayhook
        self.running: Run | None = self.runs.pop() if self.runs and in_cell else None
        shell.events.register("pre_run_cell", self._begin)
        shell.events.register("post_run_cell", self._end)

    def _begin(self, info: ExecutionInfo) -> None:
        self.running = Run(info.raw_cell or "", info.cell_id)

    def _end(self, result: ExecutionResult | None) -> None:
        self.running = None
        if result is None or result.info is None:  # an interrupt before the cell began
            return
        source = result.info.raw_cell or ""
        outputs = _bundles(self._outputs.get(result.execution_count, ())) or _returned(source, result.result)
        self.runs.append(Run(source, result.info.cell_id, outputs=outputs))


def _returned(source: str, value: Any) -> list[dict[str, Any]]:
    """A string, or the answer of `%%ai`. Formatting any other result again could be slow, or have effects."""
    if isinstance(value, str):
        return [{"text/plain": value}]
    if source.lstrip().startswith("%%ai") and hasattr(value, "_repr_markdown_"):
        markdown = value._repr_markdown_()
        return [{"text/markdown": markdown[0] if isinstance(markdown, tuple) else markdown}]
    return []


def _bundles(outputs: Any) -> list[dict[str, Any]]:
    return [{"text/plain": each.bundle["stream"]} if "stream" in each.bundle else each.bundle for each in outputs]
