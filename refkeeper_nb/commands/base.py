"""What every group of commands shares, and how a method becomes a command.

A method marked `@command` is its own schema, for `%refs`, the command line, agents and the command reference:

- `zotero_search` is the command `zotero search`, and `dry_run` the option `--dry-run`.
- Parameters before `*`, and `*args`, are positional. A `bool` is a flag, a `Literal` a choice, and a `Sequence[str]`
  a list that is typed with commas or by repeating the option. `FilePath` and `Key` say what to offer for completion.
- A parameter called `text` also receives the body of a `%%refs` cell.
- `@billed` marks what spends the user's credits. Agents get only what ui/agents/policy.py lists.
- Values from Python are held to the signature, and one value may stand for a list of one.
- The docstring is the help: a summary line, more text if needed, then `Args:` and `Examples:` (bare commands).
"""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

from refkeeper_nb import settings
from refkeeper_nb.commands.arguments import fit, fit_one
from refkeeper_nb.commands.schema import Command
from refkeeper_nb.errors import UsageError
from refkeeper_nb.library.store import Library
from refkeeper_nb.records import Entry

if TYPE_CHECKING:
    import httpx

    from refkeeper_nb.conversation import Conversation
    from refkeeper_nb.research.llm.model import Model, ModelFunction

FilePath = Annotated[str, "path"]
Key = Annotated[str, "key"]

_Method = TypeVar("_Method", bound=Callable[..., Any])


def command(method: _Method) -> _Method:
    schema = Command(method.__name__, method)

    @wraps(method)
    def checked(self: object, *ordered: Any, **named: Any) -> Any:
        values = list(ordered)
        for position, parameter in enumerate(schema.parameters):
            if parameter.variadic:
                values[position:] = [fit_one(parameter, each) for each in values[position:]]
            elif parameter.name in named:
                named[parameter.name] = fit(parameter, named[parameter.name])
            elif parameter.positional and position < len(values):
                values[position] = fit(parameter, values[position])
        return method(self, *values, **named)

    checked.is_command = True  # type: ignore[attr-defined]
    return cast(_Method, checked)


def billed(**choices: str) -> Callable[[_Method], _Method]:
    """`@billed()` says that a command spends credits, `@billed(source="scholar")` that this one choice does."""

    def mark(method: _Method) -> _Method:
        method.billed = choices  # type: ignore[attr-defined]
        return method

    return mark


@dataclass(frozen=True)
class Progress:
    """A step of long work. It may be reported from another thread."""

    label: str
    done: int
    total: int
    entry: Entry | None = None  # the reference that has just been settled


class Commands:
    """
    Args:
        folder: The project's folder, which holds refs/. Relative file names start from here.
        conversation: Gives the running notebook or session, for commands that name no file. It is told whether
            to include outputs and data.
        model: A model's name at OPENAI_BASE_URL, or a function from a prompt to its reply. By default the one that
            REFKEEPER_MODEL names. With neither, or with "", no text goes to any model.
        on_progress: Called as long work advances.
        transport: Replaces the network, as in `httpx.AsyncClient`.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] = ".",
        *,
        conversation: Callable[[bool], Conversation] | None = None,
        model: Model | ModelFunction | str | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self.folder = Path(folder).expanduser().absolute()
        self.conversation = conversation
        self.model = model
        self.on_progress = on_progress
        self.transport = transport

    @property
    def library(self) -> Library:
        return Library(self.folder)

    def _path(self, name: str | os.PathLike[str]) -> Path:
        try:
            path = self.folder / Path(name).expanduser()
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):  # each command has its own words
                path.stat()
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", error)
            raise UsageError(f"{os.fspath(name)[:100]!r} is not a usable path ({cause}): name another") from None
        return path

    def _named_model(self) -> Model | ModelFunction | str:
        """The user's choice, or "". An API key alone is no choice: it may be there for another program."""
        return settings.get("REFKEEPER_MODEL") if self.model is None else self.model

    def _model(self) -> Model:
        from refkeeper_nb.research.llm.model import Model

        if (choice := self._named_model()) == "":
            raise UsageError(
                "This needs a language model: name one with `config REFKEEPER_MODEL` (and OPENAI_BASE_URL or "
                "OPENAI_API_KEY), or in a notebook set the variable REFKEEPER_MODEL to a name or a function"
            )
        return Model.of(choice)

    def _report(self, progress: Progress) -> None:
        if self.on_progress:
            self.on_progress(progress)
