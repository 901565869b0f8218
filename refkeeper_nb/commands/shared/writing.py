"""The options and the output of the commands that have a model write."""

import re
from typing import TypeVar

from refkeeper_nb.commands.results import count
from refkeeper_nb.commands.results.texts import WrittenResult
from refkeeper_nb.commands.shared.paths import Paths
from refkeeper_nb.errors import LibraryError, UsageError
from refkeeper_nb.library import project
from refkeeper_nb.library.downloads import inert_markdown, write_new
from refkeeper_nb.research.llm.asking import Asker
from refkeeper_nb.view import printable

_Written = TypeVar("_Written", bound=WrittenResult)


def check_options(paths: Paths, language: str, out: str) -> None:
    """Called before anything is fetched or paid for."""
    if not re.fullmatch(r"\w[^\n]{0,39}", language):
        raise UsageError("Give a language by its name, such as English, Chinese or Spanish")
    if out and paths.locate(out).suffix.lower() not in (".md", ".txt"):
        raise UsageError("--out takes a file name that ends in .md or .txt")


def delivered(paths: Paths, result: _Written, asker: Asker, out: str) -> _Written:
    if out:
        path = paths.locate(out)
        text = printable("\n\n".join([result.summary, result.text, *result.notes])) + "\n"
        try:
            file = write_new(path, (text if path.suffix.lower() == ".txt" else inert_markdown(text)).encode())
        except LibraryError as error:
            raise LibraryError(f"{error}. The model's answers are kept") from None
        result.file = str(file)
        taken = "" if file == path else f", since {path.name} is another file"
        result.notes.append(f"Written to {project.shown(paths.folder, file)}{taken}.")
    if asker.reused:
        result.notes.append(f"Reused {count(len(asker.reused), 'earlier answer')}: --refresh asks the model again.")
    return result


def dropped_notes(sentences: int, source: str) -> list[str]:
    note = f"Dropped {count(sentences, 'sentence')} with a figure or a reference not in {source}."
    return [note] if sentences else []
