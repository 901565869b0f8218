"""A paper's full text: read and download."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from refkeeper_nb.commands.base import FilePath, Key, Progress, command
from refkeeper_nb.commands.finding import Finding
from refkeeper_nb.commands.results import Result, some
from refkeeper_nb.errors import UsageError
from refkeeper_nb.library import project
from refkeeper_nb.view import View

if TYPE_CHECKING:
    from refkeeper_nb.research.fulltext.fetching import Fetcher
    from refkeeper_nb.research.fulltext.paper import Paper
    from refkeeper_nb.research.fulltext.wanted import Wanted

T = TypeVar("T")

_PDF_FOLDER = "papers"


@dataclass(kw_only=True, repr=False)
class TextResult(Result):
    text: str = ""

    def view(self) -> View:
        return View(self.summary, body=self.text.strip("\n"), notes=self.notes)


@dataclass(kw_only=True, repr=False)
class ReadResult(TextResult):
    title: str
    source: str
    link: str
    offset: int
    next_offset: int | None
    total_chars: int
    sections: list[dict[str, str | int]] = field(default_factory=list)  # title, level, offset


@dataclass(kw_only=True, repr=False)
class DownloadResult(Result):
    file: Path
    title: str
    source: str
    size: int  # bytes


class Reading(Finding):
    @command
    def read(
        self, paper: Key, *, offset: int = 0, max_chars: int = 20_000, section: str = "", refresh: bool = False
    ) -> ReadResult:
        """Show a paper's full text, a slice at a time.

        The text is cached, so further slices need no network.

        Args:
            paper: An arXiv id, DOI, PMID, Semantic Scholar id, or a key in the library.
            offset: The character to start at.
            max_chars: The longest slice.
            section: Show only the section whose heading has these words or this number.
            refresh: Fetch the paper again.

        Examples:
            read 1706.03762
            read 10.1371/journal.pone.0000308 --offset=20000
            read vaswani2017attention --section=results
        """
        from refkeeper_nb.research.fulltext.paper import cut

        if offset < 0 or max_chars < 1:
            raise UsageError("--offset takes a number from 0, and --max-chars a number from 1")
        wanted = self._wanted(paper)
        found = self._full_text(wanted, refresh=refresh)
        total = len(found.text)
        first, last = _bounds(found, section) if section else (0, total)
        if offset >= last:
            raise UsageError(f"The {'section' if section else 'text'} ends at {last}: give a smaller --offset")
        start = max(offset, first)
        end = cut(found.text[:last], start, max_chars)
        return ReadResult(
            summary=f"{name_of(found, wanted)}, from {found.source}: characters {start:,} to {end:,} of {total:,}.",
            notes=found.notes + ([f"More: --offset={end}."] if end < last else []),
            text=found.text[start:end],
            title=found.title,
            source=found.source,
            link=wanted.landing_page,
            offset=start,
            next_offset=end if end < last else None,
            total_chars=total,
            sections=[{"title": each.title, "level": each.level, "offset": each.start} for each in found.sections],
        )

    @command
    def download(self, paper: Key, *, out: FilePath = "", max_mb: int = 100) -> DownloadResult:
        """Save a paper's PDF: an open-access copy, or the publisher's if your network has access.

        No file is overwritten: if the name is taken by another file, a number is added to it.

        Args:
            paper: An arXiv id, DOI, PMID, Semantic Scholar id, or a key in the library.
            out: A folder, or a file ending in .pdf. By default the folder papers/.
            max_mb: The largest file to accept, in megabytes.

        Examples:
            download 1706.03762v5
            download lecun2015deep --out=reading/deep-learning.pdf
        """
        from refkeeper_nb.research.fulltext.wanted import Wanted
        from refkeeper_nb.research.new_files import safe_name, write_new

        if max_mb < 1:
            raise UsageError("--max-mb takes a number from 1")
        wanted = self._wanted(paper)
        path = self._path(out or _PDF_FOLDER)
        if path.suffix.lower() != ".pdf" or path.is_dir():
            if path.is_file() or (path.suffix[1:].isalpha() and not path.is_dir()):
                raise UsageError(f"{out or _PDF_FOLDER} is no folder: give --out a folder, or a name that ends in .pdf")
            path /= safe_name(str(wanted) if Wanted.parse(paper) else paper) + ".pdf"
        if not out:
            project.inside(self.folder, path.parent, "name a folder with --out")
        pdf = self._fetching(wanted, lambda fetcher: fetcher.pdf(max_mb * 1_000_000))
        file = write_new(path, pdf.content)
        name, size = f"“{pdf.title}”" if pdf.title else str(wanted), len(pdf.content)
        name = f"what may not be {name}" if pdf.doubtful else name
        return DownloadResult(
            summary=f"Saved {name} as {project.shown(self.folder, file)} ({size / 1000:,.0f} kB, from {pdf.source}).",
            notes=pdf.notes + ([f"{path.name} is another file, and was left untouched."] if file != path else []),
            file=file,
            title=pdf.title,
            source=pdf.source,
            size=size,
        )

    def _wanted(self, name: str) -> Wanted:
        from refkeeper_nb.research.fulltext.wanted import Wanted

        if wanted := Wanted.parse(name):
            return wanted
        entry = self._entry_named(name)
        if entry.status == "quarantined":
            raise UsageError(f"{entry.key} is quarantined, so it is not known which paper it is: `promote` it first")
        return Wanted.of(entry.work)

    def _full_text(self, wanted: Wanted, *, refresh: bool = False) -> Paper:
        from refkeeper_nb.research.fulltext.paper import recall, remember

        if not refresh and (paper := recall(wanted)):
            return paper
        paper = self._fetching(wanted, lambda fetcher: fetcher.text(), refresh=refresh)
        remember(wanted, paper)
        return paper

    def _fetching(self, wanted: Wanted, take: Callable[[Fetcher], Awaitable[T]], *, refresh: bool = False) -> T:
        from refkeeper_nb.research.fulltext.fetching import Fetcher

        def report(label: str, done: int, total: int) -> None:
            self._report(Progress(label, done, total))

        return self._online(lambda client: take(Fetcher(client, wanted, report)), refresh=refresh)


def name_of(paper: Paper, wanted: Wanted) -> str:
    return f"“{paper.title}”" if paper.title else str(wanted)


def _bounds(paper: Paper, words: str) -> tuple[int, int]:
    sections = [each for each in paper.sections if each.level > 1]
    if not sections:
        raise UsageError(f"This text, from {paper.source}, has no headings: use --offset")
    words = words.strip().casefold()
    numbered = [each for each in sections if each.title.casefold().split()[0].rstrip(".") == words]
    fitting = numbered or [each for each in sections if words in each.title.casefold()]
    if not fitting:
        titles = some([each.title for each in sections if each.level == 2], 20)
        raise UsageError(f"No heading has {words!r}: the sections are {titles}")
    best = min(fitting, key=lambda each: each.level)
    return best.start, best.end
