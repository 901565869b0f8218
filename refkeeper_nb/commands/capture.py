"""From a conversation, a file or typed fields to verdicts: capture, verify and save."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from refkeeper_nb.commands.annotate import Annotator
from refkeeper_nb.commands.base import Commands, FilePath, command
from refkeeper_nb.commands.results import count, some
from refkeeper_nb.commands.results.capture import CaptureResult, VerifyResult
from refkeeper_nb.commands.results.entries import EntriesResult, headline
from refkeeper_nb.commands.shared.saving import RETRY, check_and_store, still_cited, updating
from refkeeper_nb.commands.typed import typed_entries, typed_entry
from refkeeper_nb.errors import UsageError
from refkeeper_nb.library import project
from refkeeper_nb.library.store import warn_of_two_versions
from refkeeper_nb.records import Citation, Entry, Mention, Occurrence, where
from refkeeper_nb.view import Alert, Hint

if TYPE_CHECKING:
    from refkeeper_nb.conversation import Conversation
    from refkeeper_nb.extract import Extraction

Scope = Literal["turn", "lastN", "all"]
_SHOWN_NOTES = 20
_NONE = "Found no references."


class Capturing(Commands):
    @command
    def capture(
        self,
        *files: FilePath,
        scope: Scope = "all",
        turns: int | None = None,
        save: bool = False,
        dry_run: bool = False,
        include_tools: bool = False,
        catalog: Sequence[FilePath] = (),
        chat: str = "",
        text: str | None = None,
    ) -> CaptureResult:
        """Collect the works that the notebook or some files cite. With --save, check and store them.

        Without --save this is a preview, which uses no network. With it, new entries are annotated as by `annotate`.

        Args:
            files: Notebooks, chat exports, .md, .txt, .tex, .bib or .ris files. In Jupyter, by default this notebook.
            scope: How far back to read: the last turn, the last N turns, or everything.
            turns: The N of --scope=lastN.
            save: Check the works and store them in refs/.
            dry_run: Only preview, even with --save.
            include_tools: Also read cell outputs and data in code.
            catalog: A .bib, .ris or CSL-JSON file of records that you trust, or zotero.
            chat: Which conversation of a ChatGPT or Claude export to read, by number or title.
            text: Text to read, such as the body of a `%%refs capture` cell.

        Examples:
            capture
            capture --scope=all --save
            capture --scope=lastN --turns=5 --save
            capture chapter.md thesis.bib --save --catalog=trusted.bib
        """
        if turns is not None and (turns < 1 or scope == "turn"):
            raise UsageError("--turns takes a number from 1 and goes with --scope=lastN")
        if scope == "lastN" and turns is None:
            raise UsageError("--scope=lastN needs a number of turns: add --turns=5, for example")
        read = [
            each.scoped("lastN" if turns else scope, turns) for each in self._read(files, text, include_tools, chat)
        ]
        found, notes = _extract(read)
        result = CaptureResult(summary=_NONE, notes=notes, unresolved=found.unresolved, unread=found.unread)
        if save and not dry_run:
            return self._store(result, read, found, catalog)
        if found.citations:
            result.entries = _previews(found.citations)
            result.summary = f"Found {count(len(result.entries), 'reference')}. Add --save to check and store them."
        return result

    @command
    def verify(
        self,
        *files: FilePath,
        doi: str = "",
        arxiv: str = "",
        isbn: str = "",
        pmid: str = "",
        title: str = "",
        author: str = "",
        year: int | None = None,
        catalog: Sequence[FilePath] = (),
        chat: str = "",
        text: str | None = None,
    ) -> VerifyResult:
        """Check each citation as it is written, and store nothing.

        On the command line the exit status is 1 if anything is quarantined or corrected, else 3 if anything is
        unverified, unreadable or confirmed only in part. What you have vouched for, accepted or removed in the library
        is honoured.

        Args:
            files: Files whose citations to check. In Jupyter, by default this notebook.
            doi: The DOI of one work. The options that describe a work combine into one citation.
            arxiv: Its arXiv id.
            isbn: Its ISBN.
            pmid: Its PubMed id.
            title: Its title.
            author: Its authors, parted by semicolons.
            year: Its year.
            catalog: A .bib, .ris or CSL-JSON file of records that you trust, or zotero.
            chat: Which conversation of a ChatGPT or Claude export to read, by number or title.
            text: Text to read, such as the body of a `%%refs verify` cell.

        Examples:
            verify thesis.bib
            verify --doi=10.1038/nature14539
            verify --title="Deep learning" --author=LeCun --year=2015
        """
        from refkeeper_nb.library.decisions import honoured
        from refkeeper_nb.library.works import as_occurrence

        fields = {
            "doi": doi,
            "arxiv": arxiv,
            "isbn": isbn,
            "pmid": pmid,
            "title": title,
            "author": author,
            "year": year,
        }
        typed = [typed_entry(fields).cited] if any(fields.values()) else []
        only_typed = typed and not files and text is None
        found, notes = _extract([] if only_typed else self._read(files, text, False, chat))
        verdicts = self._check([*found.citations, *typed], catalog)
        entries = [*map(as_occurrence, verdicts.entries)]
        if any(each.flagged or each.occurrences[0].is_in_doubt for each in entries):
            entries, removed = honoured(self.library.read(), entries)
            notes += still_cited(removed)
        warn_of_two_versions(entries)
        if files and any(entry.flagged for entry in entries):
            notes.append(Hint("`capture FILE --save` stores them, to settle and export."))
        summary = headline("Checked", entries) if verdicts.entries else _NONE
        return verdicts.conclude(
            VerifyResult(
                summary=summary, entries=entries, notes=notes, unresolved=found.unresolved, unread=found.unread
            )
        )

    @command
    def save(self, reference: str | Mapping[str, Any], *, catalog: Sequence[FilePath] = ()) -> EntriesResult:
        """Check a reference that you describe, and store it with your annotations.

        Args:
            reference: A JSON object, or a list of them, with the fields that `edit` takes and optionally a `key`.
                CSL-JSON works too.
            catalog: A .bib, .ris or CSL-JSON file of records that you trust, or zotero.

        Examples:
            save '{"doi": "10.1038/nature14539", "relevance": "Background for chapter 2"}'
            save '{"title": "Deep learning", "authors": "LeCun, Y. et al.", "year": 2015}'
        """
        return check_and_store(self.library, typed_entries(reference), lambda cited: self._check(cited, catalog))

    def _store(
        self, result: CaptureResult, read: Sequence[Conversation], found: Extraction, catalog: Sequence[str]
    ) -> CaptureResult:
        from refkeeper_nb.library.sources import Sources

        known = self.library.read()  # a library that cannot be read should say so before the wait, not after
        if not (found.citations or known.by_key):
            return result
        confirmed = {key for key, entry in known.by_key.items() if entry.is_confirmed}
        verdicts = self._check(found.citations, catalog)
        with updating(self.library, known, verdicts) as update:
            result.entries = update.capture(
                verdicts.entries, Sources(self.folder, self.paths.locate, read, self.source)
            )
            if found.citations:
                result.summary, result.saved = headline("Saved", result.entries), True
                update.contents.note_capture(result.entries, [c.source for c in read if c.source.endswith(".ipynb")])
        if any(entry.status == "unverified" for entry in result.entries):
            result.notes.append(RETRY)
        annotator = Annotator(self.library, self._named_model(), self._report)
        return annotator.after_capture(verdicts.conclude(result), confirmed)

    def _read(self, files: Sequence[str], text: str | None, include_tools: bool, chat: str) -> Sequence[Conversation]:
        from refkeeper_nb.conversation import from_text

        read = [self._read_file(file, include_tools, chat) for file in files]
        if text is not None:
            read.append(from_text(text, self.source))
        if read:
            return read
        if self.conversation is None:
            raise UsageError("There is nothing to read: name a file, such as notes.ipynb or thesis.bib")
        return [self.conversation(include_tools)]

    def _read_file(self, file: str, include_tools: bool, chat: str) -> Conversation:
        from refkeeper_nb.conversation import read_file

        path = self.paths.locate(file)
        conversation = read_file(path, include_tools=include_tools, pick=chat)
        if project.is_inside(self.folder, path):  # one chapter's refs.bib must not speak for another's
            return conversation.named(project.portable(self.folder, path))
        return conversation.named(f"{path.name} (outside)") if (self.folder / path.name).exists() else conversation


def _previews(citations: Sequence[Citation]) -> list[Entry]:
    from refkeeper_nb.extract.merging import groups, join

    entries = []
    for same in groups(citations):
        entry = Entry(cited=join(same), reason="Not checked: this is a preview.")
        entry.occurrences = [Occurrence.judged(cited, entry) for cited in same]
        entries.append(entry)
    return entries


def _extract(conversations: Sequence[Conversation]) -> tuple[Extraction, list[str]]:
    """The citations, and notes on what was read and what could not be."""
    from refkeeper_nb.extract import extract

    found = extract([turn for conversation in conversations for turn in conversation.turns])
    notes = [note for conversation in conversations for note in conversation.notes]
    for unread in found.unread[:_SHOWN_NOTES]:
        at = where(Mention(text="", source=unread.source, cell=unread.cell, line=unread.line))
        notes.append(Alert(f"Could not read {at} ({unread.reason.rstrip('.')}): {' '.join(unread.text.split())[:120]}"))
    if len(found.unread) > _SHOWN_NOTES:
        notes.append(
            Alert(f"{count(len(found.unread) - _SHOWN_NOTES, 'more line')} could not be read; --json lists all.")
        )
    if found.unresolved:
        mentions = dict.fromkeys(f"{each.text} in {where(each) or 'the text'}" for each in found.unresolved)
        notes.append(f"Mentioned without a reference, so not checked: {some(list(mentions))}.")
    return found, notes
