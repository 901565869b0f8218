"""Writes the command reference: python -m refkeeper_nb.ui.reference docs/commands.md"""

import sys
from collections.abc import Iterable
from pathlib import Path

from refkeeper_nb.commands.schema import Command
from refkeeper_nb.ui.front import all_commands
from refkeeper_nb.ui.help import meaning, spelling, usage

PREFACE = """\
# Commands

<!-- Generated from the commands' docstrings: python -m refkeeper_nb.ui.reference docs/commands.md -->

`%refs ARGS` in a notebook, `refkeeper ARGS` in a terminal and `Keeper(folder).command(...)` in Python are the same
commands. In Python, `zotero search` is `zotero_search` and `--dry-run` is `dry_run=True`.

- `--json` prints the result as JSON, and `--help` explains a command.
- A list is typed with commas (`--ids=a,b`) or by repeating the option. Files and tags take one option each.
- A command that takes `text` also reads the body of a `%%refs` cell, or standard input if it is given `-`.
- `result = %refs list` keeps the result, and `result.to_frame()` is a pandas DataFrame.
- In `%refs`, put quotes around a value with spaces. `{}`, `$`, `?` and backslashes mean nothing special, and ` # `
  starts a comment. Tab completes commands, options, choices, files and keys.
- File names start from the notebook's folder, or in a terminal from the current folder.

| Exit code | Meaning |
|---|---|
| 0 | Done. |
| 1 | `verify` flagged a reference or a citekey: see [CI](ci.md). |
| 2 | The command could not be carried out. One line on standard error says why. |
| 3 | `verify` could not confirm or read everything; or `ping` reached no registry, or failed a trial. |
| 130, 141 | Interrupted; the reader of the output has gone. |
"""


def reference(commands: Iterable[Command]) -> str:
    parts = [PREFACE.rstrip()]
    for command in commands:
        parts += [f"## {command.name}", command.summary, f"    {usage(command)}", command.description]
        parts.append("\n".join(f"- `{spelling(each)}`: {meaning(each)}" for each in command.parameters))
        if command.examples:
            parts.append("\n".join(["```", *(f"%refs {each}" for each in command.examples), "```"]))
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference(all_commands().values()), encoding="utf-8", newline="\n")
