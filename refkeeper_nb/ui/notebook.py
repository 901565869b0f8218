"""Runs a `%refs` line in a notebook or an IPython terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from refkeeper_nb.commands import Keeper
from refkeeper_nb.commands.results import Result
from refkeeper_nb.errors import RefkeeperError
from refkeeper_nb.ui.completion import complete
from refkeeper_nb.ui.front import FrontEnd, all_commands, as_json
from refkeeper_nb.ui.parser import parse
from refkeeper_nb.ui.terminal import progress_line
from refkeeper_nb.ui.words import split

if TYPE_CHECKING:
    from refkeeper_nb.conversation.session import Session


def run_line(session: Session, line: str, body: str | None) -> Result | None:
    invocation = parse(split(line) or ["help" if body is None else "verify"], all_commands(), body=body)
    with progress_line() as on_progress:
        keeper = Keeper(session.folder(), conversation=session.read, on_progress=on_progress)
        result = FrontEnd(keeper, "%refs").run(invocation)
    if invocation.json:
        print(as_json(result))
        return None
    return result


def completions(session: Session, line: str) -> list[str]:
    folder = session.folder()
    try:
        return complete(line, all_commands(), folder, lambda: [])
    except RefkeeperError:
        return []
