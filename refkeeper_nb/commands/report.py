"""A check as a page for someone else to read: report."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath
from typing import Literal

from refkeeper_nb.commands.base import Commands, FilePath, command
from refkeeper_nb.commands.results.capture import ReportResult
from refkeeper_nb.errors import UsageError
from refkeeper_nb.library import project


class Reporting(Commands):
    @command
    def report(
        self,
        *files: FilePath,
        out: FilePath = "refs/exports/report.html",
        cited_only: bool = False,
        claims: Literal["auto", "on", "off"] = "auto",
        catalog: Sequence[FilePath] = (),
        chat: str = "",
        text: str | None = None,
    ) -> ReportResult:
        """Check as `verify` does, and write one HTML page for a supervisor or an editor.

        The page gives the counts, each problem with its place, and what could not be checked. It needs no other file,
        and prints well. It replaces an earlier report, but no file of yours.

        Args:
            files: Files, folders or quoted globs. In Jupyter, by default this notebook.
            out: The .html file to write.
            cited_only: Of a bibliography, check only the entries that the manuscript cites.
            claims: Add what `claims` finds. auto does so if its model is on this machine, and asks no language model.
            catalog: A .bib, .ris or CSL-JSON file of records that you trust, or zotero.
            chat: Which conversation of a ChatGPT or Claude export to read, by number or title.
            text: Text to read, such as the body of a `%%refs report` cell.

        Examples:
            report
            report thesis.tex --cited-only --out=check.html
        """
        from refkeeper_nb.commands.reporting.contents import page_of
        from refkeeper_nb.library.exports import write_exports

        if PurePath(out).suffix.lower() not in (".html", ".htm"):
            raise UsageError("--out names the page to write, as in --out=report.html. For a PDF, print that page")
        path = self.paths.for_export(self.paths.locate(out))
        reading = self._read(files, text=text, chat=chat, cited_only=cited_only)
        checked = self._verify(reading, catalog)
        found = checked.conclude(checked.as_result())
        names = [self.paths.locate(name).resolve().name for name in files]
        notes = [*checked.verdicts.notes, *reading.notes_on_files]
        page = page_of(found, names or [each.source for each in reading.conversations if each.source], notes)
        if claims != "off" and any(cited.mentions for cited, _ in checked.pairs):
            from refkeeper_nb.claims.embedding import is_ready
            from refkeeper_nb.commands.reporting.claims import add_claims
            from refkeeper_nb.commands.shared.claim_check import ClaimCheck

            if claims == "on" or is_ready():
                check = ClaimCheck(
                    self.paths, self._online, self._report, self._named_model() if claims == "on" else ""
                )
                add_claims(page, check.run(checked.pairs, reading.found))
        write_exports(self.library, {path: page.html().encode()})
        shown = project.shown(self.folder, path)
        return ReportResult(
            summary=f"Wrote {shown}. {page.verdict}",
            notes=notes,
            path=shown,
            entries=found.entries,
            problems=found.problems,
            unread=found.unread,
            unresolved=found.unresolved,
        )
