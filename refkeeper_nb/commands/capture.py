"""From a conversation, a file or typed fields to verdicts: capture, verify and save."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from refkeeper_nb.commands.annotate import CONFIRMED, Annotator
from refkeeper_nb.commands.base import Commands, FilePath, command
from refkeeper_nb.commands.results import count, some
from refkeeper_nb.commands.results.capture import CaptureResult, VerifyResult
from refkeeper_nb.commands.results.entries import EntriesResult, headline, place
from refkeeper_nb.commands.shared.saving import check_and_store, store
from refkeeper_nb.commands.typed import typed_entries, typed_entry
from refkeeper_nb.errors import UsageError
from refkeeper_nb.library import project
from refkeeper_nb.library.store import warn_of_two_versions
from refkeeper_nb.records import Entry, Mention
from refkeeper_nb.view import Alert, Hint

if TYPE_CHECKING:
    from refkeeper_nb.conversation import Conversation
    from refkeeper_nb.extract import Extraction

Scope = Literal["turn", "lastN", "all"]
_SHOWN_NOTES = 20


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
        from refkeeper_nb.extract import merge

        if turns is not None and (turns < 1 or scope == "turn"):
            raise UsageError("--turns takes a number from 1 and goes with --scope=lastN")
        if scope == "lastN" and turns is None:
            raise UsageError("--scope=lastN needs a number of turns: add --turns=5, for example")
        conversations = self._read(files, text, include_tools, chat)
        found, notes = _extract([each.scoped("lastN" if turns else scope, turns) for each in conversations])
        citations = merge(found.citations)
        result = CaptureResult(summary="", notes=notes, unresolved=found.unresolved, unread=found.unread)
        if not citations:
            result.summary = "Found no references."
            return result
        if dry_run or not save:
            result.entries = [Entry(cited=cited, reason="Not checked: this is a preview.") for cited in citations]
            result.summary = f"Found {count(len(citations), 'reference')}. Add --save to check and store them."
            return result
        contents = self.library.read()  # a library that cannot be read should say so before the wait, not after
        known = {key for key, entry in contents.by_key.items() if entry.status in CONFIRMED}
        # Each entry of a .bib is stored in its own right, so that merging loses none of the user's keys.
        places = {(cited.source, cited.key) for cited in citations}
        citations += [cited for cited in found.citations if cited.key and (cited.source, cited.key) not in places]
        is_whole = scope == "all" and not turns and not chat
        whole = {turn.source for each in conversations for turn in each.turns if is_whole}
        verdicts = self._check(citations, catalog)
        result.entries, result.saved = (
            store(self.library, contents, verdicts, whole, result.notes, new_capture=True),
            True,
        )
        result.summary = headline("Saved", result.entries)
        return Annotator(self.library, self._named_model(), self._report).after_capture(
            verdicts.conclude(result), known
        )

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
        unverified or unreadable.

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
        warn_of_two_versions(verdicts.entries)
        if files and any(entry.flagged for entry in verdicts.entries):
            notes.append(Hint("`capture FILE --save` stores them, to settle and export."))
        summary = headline("Checked", verdicts.entries) if verdicts.entries else "Found no references."
        return verdicts.conclude(
            VerifyResult(
                summary=summary, entries=verdicts.entries, notes=notes, unresolved=found.unresolved, unread=found.unread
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
            source = project.portable(self.folder, path)
            for turn in conversation.turns:
                turn.source = source
        return conversation


def _extract(conversations: Sequence[Conversation]) -> tuple[Extraction, list[str]]:
    """The citations, and notes on what was read and what could not be."""
    from refkeeper_nb.extract import extract

    found = extract([turn for conversation in conversations for turn in conversation.turns])
    notes = [note for conversation in conversations for note in conversation.notes]
    for unread in found.unread[:_SHOWN_NOTES]:
        where = " ".join(filter(None, (unread.source, place(Mention(text="", cell=unread.cell, line=unread.line)))))
        notes.append(
            Alert(f"Could not read {where} ({unread.reason.rstrip('.')}): {' '.join(unread.text.split())[:120]}")
        )
    if len(found.unread) > _SHOWN_NOTES:
        notes.append(
            Alert(f"{count(len(found.unread) - _SHOWN_NOTES, 'more line')} could not be read; --json lists all.")
        )
    if found.unresolved:
        mentions = dict.fromkeys(f"{each.text} in {place(each) or 'the text'}" for each in found.unresolved)
        notes.append(f"Mentioned without a reference, so not checked: {some(list(mentions))}.")
    return found, notes
