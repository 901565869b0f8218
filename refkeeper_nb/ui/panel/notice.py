"""Where the panel says how an action went: progress, then a result or an error, with downloads or choices."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from pathlib import Path
from types import TracebackType

from refkeeper_nb import settings
from refkeeper_nb.commands.results import Interrupted, Result
from refkeeper_nb.errors import RefkeeperError, UsageError
from refkeeper_nb.ui.panel.drawing import notes
from refkeeper_nb.ui.panel.kit import Kit, Widget
from refkeeper_nb.view import html_message, html_text

Choices = Mapping[str, Callable[[], object]]  # buttons, by their labels


class Notice:
    """As a context manager, it shows the error that ends its block."""

    def __init__(self, kit: Kit) -> None:
        self._kit = kit
        self._choices: list[Callable[[], object]] = []
        self._buttons: list[Widget] = []
        self._text = kit.html("rk-grow")
        self.widget = kit.box("rk-notice rk-hidden", self._text)

    def tell(self, result: Result, choices: Choices | None = None) -> None:
        headline = f'<div class="rk-headline">{html_message(result.summary)}</div>'
        say = self._kit.labels
        files = {f"↓ {say('Download')} {file.name}": partial(self._send, file) for file in getattr(result, "files", ())}
        self.show(f'<div role="status">{headline}{notes(result.notes, say)}</div>', choices or files)

    def warn(self, message: str, choices: Choices | None = None) -> None:
        self.show(f'<div role="alert" class="rk-error">{html_message(message)}</div>', choices)

    def show(self, html: str, choices: Choices | None = None) -> None:
        kit, choices = self._kit, choices or {}
        self._choices = list(choices.values())
        for number in range(len(self._buttons), len(choices)):
            self._buttons.append(kit.button("", partial(self._choose, number), "rk-choice"))
        for button, label in zip(self._buttons, choices, strict=False):
            kit.set(button, description=label)
        buttons = [self._outbox, *self._buttons[: len(choices)]] if choices else []
        kit.set(self._text, value=html)
        kit.set(self.widget, children=(self._text, *buttons), shown=bool(html))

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
            self.warn(f"✕ {message}")
            return is_ours  # any other error is a fault of ours, and its traceback goes on to Jupyter's log
        return True

    def _choose(self, number: int) -> None:
        if number < len(self._choices):  # not so at a second click
            self._choices[number]()

    @cached_property
    def _outbox(self) -> Widget:
        return self._kit.html("rk-hidden")

    def _send(self, file: Path) -> None:
        """The file travels inside a link, which panel.js follows: that needs no server address, and works on Binder."""
        with self:
            try:
                data = b64encode(file.read_bytes()).decode()
            except OSError as error:
                raise UsageError(f"{file.name} cannot be read ({error.strerror}): export again") from None
            link = f'<a download="{html_text(file.name)}" href="data:application/octet-stream;base64,{data}"></a>'
            self._kit.set(self._outbox, value=link)
            self._kit.set(self._outbox, value="")  # or reloading the page would download it again
