"""The commands as an agent has them: kept inside the project, and never speaking as the user."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from refkeeper_nb.commands import Keeper
from refkeeper_nb.commands.base import Key, command
from refkeeper_nb.commands.edit import ListResult
from refkeeper_nb.commands.export import Format
from refkeeper_nb.commands.results.entries import EntriesResult
from refkeeper_nb.errors import UsageError
from refkeeper_nb.formats.styles import Style
from refkeeper_nb.library.project import project_root
from refkeeper_nb.library.store import Library
from refkeeper_nb.library.update import Shelver
from refkeeper_nb.records import ANNOTATION_FIELDS, Annotation, Entry
from refkeeper_nb.research import annotation

if TYPE_CHECKING:
    from refkeeper_nb.conversation import Conversation

SOURCE = "agent"  # of an agent's text, so that it never replaces the mentions and corrections of the user's own


@dataclass(kw_only=True, repr=False)
class ListPage(ListResult):
    offset: int
    next_offset: int | None


def bounds_of(folder: Path) -> Path:
    """The project around a folder. A home folder is none, even if its dotfiles are in git."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder: name the project, as in `refkeeper mcp ~/thesis`")
    for root in (project_root(folder), folder.resolve()):
        if not Path.home().resolve().is_relative_to(root):
            return root
    raise UsageError(f"{folder} holds all of your files: name one project, as in `refkeeper mcp ~/thesis`")


class AgentKeeper(Keeper):
    """`root` bounds every path, once its links are followed."""

    _may_detach = False

    def __init__(self, folder: Path, root: Path, **options: Any) -> None:
        super().__init__(folder, **options)
        self._root = root.resolve()
        self.folder = self.confined(folder)
        if not self.folder.is_dir():
            raise UsageError(f"{folder} is not a folder: name the one that holds the notebook")

    def confined(self, name: str | os.PathLike[str]) -> Path:
        path = super()._path(name).resolve()
        if not path.is_relative_to(self._root):
            raise UsageError(f"{name} leads outside the project {self._root}: name a path inside it")
        if any(part.startswith(".") for part in path.relative_to(self._root).parts):
            raise UsageError(f"{name} is hidden, as keys and settings are: name an ordinary file")
        return path

    @property
    def library(self) -> Library:
        library = super().library
        for path in (library.path, *library.path.glob("*.json")):
            self.confined(path)
        return library

    @command
    def save(self, reference: Mapping[str, Any]) -> EntriesResult:  # type: ignore[override]
        """Check a reference that you describe, and store it with your annotations.

        The registries decide its status, and the stored record is theirs.

        Args:
            reference: An object, or a list of them, with any of title, authors, year, venue, volume, pages, doi, arxiv,
                isbn and pmid, and the annotations summary, relevance, evidence and caveats.
        """
        return super().save(reference)

    @command
    def edit(  # type: ignore[override]
        self, *, id: Key, summary: str = "", relevance: str = "", evidence: str = "", caveats: str = ""
    ) -> EntriesResult:
        """Write annotations on an entry. What the user wrote or cleared stays, and only they can change a record.

        Args:
            id: The entry's citekey, DOI or arXiv id.
            summary: What the work does or finds.
            relevance: Why it is cited here.
            evidence: A verbatim quote from a captured sentence that cites it.
            caveats: Its limits.
        """
        written = Annotation(summary=summary, relevance=relevance, evidence=evidence, caveats=caveats)
        if written == Annotation():
            raise UsageError(f"Give at least one of {', '.join(ANNOTATION_FIELDS)}")
        key = self.library.read().one(id).key
        with self.library.changing() as contents:
            entry = contents.one(key)
            changed, notes = _annotate(entry, written)
        return EntriesResult(
            summary=f"Changed {', '.join(changed) or 'nothing'} of {key}.", entries=[entry], notes=notes
        )

    @command
    def list(  # type: ignore[override]
        self, *, quarantine: bool = False, style: Style | None = None, limit: int = 10, offset: int = 0
    ) -> ListPage:
        """Show the library, or the quarantine.

        Args:
            quarantine: Show the entries that failed the check.
            style: Give the verified and manual entries as a reference list in this style.
            limit: How many entries to show.
            offset: How many entries to skip.
        """
        if min(limit, offset) < 0:
            raise UsageError("limit and offset take numbers from 0")
        whole, end = super().list(quarantine=quarantine, style=style), offset + limit
        return ListPage(
            summary=whole.summary,
            notes=whole.notes,
            entries=[] if style else whole.entries[offset:end],
            formatted=whole.formatted[offset:end],
            offset=offset,
            next_offset=end if end < len(whole.entries) else None,
        )

    def _save(self, described: Sequence[Entry], catalog: Sequence[str] = ()) -> EntriesResult:
        for entry in described:
            entry.cited.source = SOURCE
        result = super()._save([Entry(cited=entry.cited) for entry in described])
        if annotated := [entry for entry in described if entry.annotation != Annotation()]:
            with self.library.changing() as contents:
                shelver = Shelver(contents)
                for entry in annotated:
                    if stored := shelver.find(entry):
                        result.notes += _annotate(stored, entry.annotation)[1]
                result.entries = shelver.current(entry.key for entry in result.entries)
        return result

    def _read(self, files: Sequence[str], text: str | None, include_tools: bool, chat: str) -> Sequence[Conversation]:
        from refkeeper_nb.conversation import from_text

        if not files and text is None:
            raise UsageError("There is nothing to read: give `files`, such as notes.ipynb, or the `text` itself")
        read = super()._read(files, None, include_tools, chat) if files else []
        return read if text is None else [*read, from_text(text, SOURCE)]

    def _path(self, name: str | os.PathLike[str]) -> Path:
        self.confined(name)
        return super()._path(name)

    def _targets(self, format: str | None, out: str) -> dict[Format, Path]:
        targets = {kind: self.confined(path) for kind, path in super()._targets(format, out).items()}
        if {self._path(name).resolve() for name in self.library.settings().catalogs} & set(targets.values()):
            raise UsageError("That file is one of the user's catalogs: export elsewhere with `out`")
        if "csl" in targets and targets["csl"].parent.name in ("refs", "backups"):
            raise UsageError("That file would lie among a library's own: export elsewhere with `out`")
        return targets


def _annotate(entry: Entry, written: Annotation) -> tuple[list[str], list[str]]:
    """The fields that were written, and a note on each that was not."""
    texts = {field: text for field in ANNOTATION_FIELDS if (text := getattr(written, field).strip())}
    if "evidence" in texts:
        texts["evidence"] = annotation.verbatim(texts["evidence"], entry)
    changed = annotation.write(entry.annotation, texts, "agent")
    return changed, [
        f"The {field} of {entry.key} is the user's own, and stays."
        if text
        else f"The evidence for {entry.key} was dropped: no captured sentence that cites the work has those words."
        for field, text in texts.items()
        if field not in changed
    ]
