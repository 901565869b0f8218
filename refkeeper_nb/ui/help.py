"""The help, and the command reference, from the commands' own descriptions.

To regenerate the reference: python -m refkeeper_nb.ui.help docs/commands.md
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from refkeeper_nb.commands.results import Result
from refkeeper_nb.commands.schema import Command, Parameter
from refkeeper_nb.view import View

FIRST_STEPS = ("capture {source}--save", "export --format=both", "verify --doi=10.1002/joc.1688")
_PLACEHOLDERS: dict[object, str] = {"path": "PATH", "key": "KEY", int: "N", float: "N", dict: "JSON"}
PREFACE = """\
# Commands

<!-- Generated from the commands' docstrings: python -m refkeeper_nb.ui.help docs/commands.md -->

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
| 1 | `verify` flagged a reference. |
| 2 | The command could not be carried out. One line on standard error says why. |
| 3 | `verify` flagged nothing, but a reference is unverified; or `ping` reached no registry. |
| 130, 141 | Interrupted; the reader of the output has gone. |
"""


@dataclass(kw_only=True, repr=False)
class Table(Result):
    """A result that is nothing but what it shows."""

    columns: list[str]
    cells: list[list[str]]
    intro: str = ""
    body: str = ""

    def view(self) -> View:
        return View(self.summary, self.columns, self.cells, self.body, self.notes, self.intro)

    def rows(self) -> list[dict[str, str]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.cells]


def overview(commands: Iterable[Command], program: str) -> Table:
    steps = [step.format(source="" if program == "%refs" else "answer.md ") for step in FIRST_STEPS]
    return Table(
        summary=f"Usage: {program} COMMAND [OPTIONS] [--json]",
        columns=["Command", "What it does"],
        cells=[[command.name, command.summary] for command in commands],
        body=_examples(steps, program),
        notes=[f'"{program} help COMMAND" gives its options and examples.'],
    )


def explain(command: Command, program: str) -> Table:
    paragraphs = [" ".join(each.split()) for each in command.description.split("\n\n")]
    parts = [f"Usage: {program} {usage(command)}", *paragraphs]
    return Table(
        summary=f"{command.name}: {command.summary}",
        columns=["Argument", "Meaning"],
        cells=[[_spelling(each), _meaning(each)] for each in command.parameters],
        intro="\n\n".join(filter(None, parts)),
        body=_examples(command.examples, program),
    )


def reference(commands: Iterable[Command]) -> str:
    """docs/commands.md"""
    parts = [PREFACE.rstrip()]
    for command in commands:
        parts += [f"## {command.name}", command.summary, f"    {usage(command)}", command.description]
        parts.append("\n".join(f"- `{_spelling(each)}`: {_meaning(each)}" for each in command.parameters))
        if command.examples:
            parts.append("\n".join(["```", *(f"%refs {each}" for each in command.examples), "```"]))
    return "\n\n".join(filter(None, parts)) + "\n"


def usage(command: Command) -> str:
    spellings = [_spelling(each) if each.required else f"[{_spelling(each)}]" for each in command.parameters]
    return " ".join([command.name, *spellings])


def _spelling(parameter: Parameter) -> str:
    choices = "|".join(str(choice) for choice in parameter.choices if choice != "")
    if parameter.positional:
        return parameter.name.upper() + "..." * parameter.many
    if parameter.type is bool:
        return parameter.option
    value = choices or _PLACEHOLDERS.get(parameter.role) or _PLACEHOLDERS.get(parameter.type, "TEXT")
    return f"{parameter.option}={value}" + ",..." * parameter.takes_commas


def _meaning(parameter: Parameter) -> str:
    shown = parameter.default and not parameter.many and "default" not in parameter.help.lower()
    return f"{parameter.help} Default: {parameter.default}.".strip() if shown else parameter.help


def _examples(lines: list[str], program: str) -> str:
    return "\n".join(["Examples:", *(f"  {program} {line}" for line in lines)]) if lines else ""


def _write_reference(path: Path) -> None:
    from refkeeper_nb.ui.front import all_commands

    path.write_text(reference(all_commands().values()), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    _write_reference(Path(sys.argv[1]))
