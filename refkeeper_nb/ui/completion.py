"""What Tab offers on a `%refs` line."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from refkeeper_nb import settings
from refkeeper_nb.commands.schema import Command, Parameter
from refkeeper_nb.ui.parser import subcommands


def complete(line: str, commands: Mapping[str, Command], folder: Path, keys: Callable[[], Iterable[str]]) -> list[str]:
    """Whole words that could replace the last word of `line`, which runs from after `%refs` to the cursor."""
    *words, last = [*line.split(), ""] if line[-1:].isspace() or not line else line.split()
    if words[:1] == ["help"]:
        return _starting(last, _names(words[1:], commands))
    command = commands.get(" ".join(words[:2])) or commands.get("".join(words[:1]))
    if command is None:
        return _starting(last, _names(words, commands))
    options = {each.option: each for each in command.parameters if not each.positional}
    name, equals, _ = last.partition("=")
    if last.startswith("-") and not equals:
        spellings = [option if each.type is bool else f"{option}=" for option, each in options.items()]
        return _starting(last, [*spellings, "--json"])
    if command.name == "config":
        return _starting(last.upper(), settings.NAMES)
    if equals:
        parameter = options.get(name)
    elif words[-1] in options and options[words[-1]].type is not bool:
        parameter = options[words[-1]]
    else:
        parameter = next((each for each in command.parameters if each.positional), None)
    if parameter is None:
        return []
    start = max(last.find("="), last.rfind(",") if parameter.takes_commas else -1) + 1
    return [last[:start] + each for each in _starting(last[start:], _values(parameter, last[start:], folder, keys))]


def _names(words: list[str], commands: Iterable[str]) -> Iterable[str]:
    return subcommands(" ".join(words), commands) if words else {name.split()[0] for name in commands}


def _values(parameter: Parameter, typed: str, folder: Path, keys: Callable[[], Iterable[str]]) -> Iterable[str]:
    if parameter.role == "key":
        return keys()
    if parameter.role == "path":
        return _files(typed, folder)
    return map(str, parameter.choices)


def _files(typed: str, folder: Path) -> list[str]:
    parent = typed[: max(typed.rfind("/"), typed.rfind("\\")) + 1]
    try:
        paths = list((folder / Path(parent).expanduser()).iterdir())
    except (OSError, RuntimeError):
        return []
    hidden_too = typed[len(parent) :].startswith(".")
    shown = [path for path in paths if hidden_too or not path.name.startswith(".")]
    return [f"{parent}{path.name}/" if path.is_dir() else parent + path.name for path in shown]


def _starting(typed: str, candidates: Iterable[str]) -> list[str]:
    matches = sorted(each for each in candidates if each and each.startswith(typed))
    return [f'"{each}"' if " " in each else each for each in matches]
