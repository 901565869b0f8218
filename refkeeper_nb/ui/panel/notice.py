"""Where the panel says how an action went: progress, then a result or an error, with downloads or an undo."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable, Sequence
from pathlib import Path
from types import TracebackType

from refkeeper_nb import settings
from refkeeper_nb.commands.results import Interrupted, Result
from refkeeper_nb.errors import RefkeeperError
from refkeeper_nb.ui.panel.drawing import note
from refkeeper_nb.ui.panel.kit import Kit
from refkeeper_nb.view import html_message, html_text


class Notice:
    """As a context manager, it shows the error that ends its block."""

    def __init__(self, kit: Kit) -> None:
        self._kit = kit
        self._undo: Callable[[], object] | None = None
        self._text = kit.html("rk-grow")
        self._undo_button = kit.button("Undo", self._on_undo, "rk-hidden")
        self.widget = kit.box("rk-notice rk-hidden", self._text, self._undo_button)

    def tell(self, result: Result, undo: Callable[[], object] | None = None) -> None:
        headline = f'<div class="rk-headline">{html_message(result.summary)}</div>'
        notes = "".join(map(note, result.notes))
        downloads = self._downloads(getattr(result, "files", ()))
        self.show(f'<div role="status">{headline}<div class="rk-notes">{notes}</div></div>{downloads}', undo)

    def show(self, html: str, undo: Callable[[], object] | None = None) -> None:
        self._undo = undo
        self._kit.set(self._text, value=html)
        self._kit.set(self._undo_button, shown=bool(undo))
        self._kit.set(self.widget, shown=bool(html))

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> bool:
        say = self._kit.labels
        if error is None:
            return False
        if isinstance(error, Interrupted):
            self.tell(error.result)
        elif isinstance(error, KeyboardInterrupt):
            self.tell(Result(summary=say("Stopped.")))
        else:
            is_ours = isinstance(error, RefkeeperError)
            message = (
                str(error) if is_ours else say("Something went wrong: {error}", error=settings.redact(repr(error)))
            )
            self.show(f'<div role="alert" class="rk-error">✕ {html_message(message)}</div>')
            return is_ours  # any other error is a fault of ours, and its traceback goes on to Jupyter's log
        return True

    def _on_undo(self) -> None:
        if self._undo:
            self._undo()

    def _downloads(self, files: Sequence[Path]) -> str:
        """The files travel inside the links, so they need no server address and work on Binder."""
        links = [
            f'<a class="rk-download" download="{html_text(file.name)}" href="data:application/octet-stream;base64,'
            f'{b64encode(file.read_bytes()).decode()}">↓ {self._kit.labels("Download")} {html_text(file.name)}</a>'
            for file in files
        ]
        return "".join(links)
