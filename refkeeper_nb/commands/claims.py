"""Whether the cited works are about what the text says: claims."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from refkeeper_nb.commands.base import Commands, FilePath, command
from refkeeper_nb.commands.results import count, some
from refkeeper_nb.commands.results.claims import ClaimsResult, headline
from refkeeper_nb.commands.results.entries import title_of
from refkeeper_nb.errors import InputError, ServiceError, UsageError
from refkeeper_nb.records import Citation, Entry, Record
from refkeeper_nb.view import Alert, Hint

if TYPE_CHECKING:
    from refkeeper_nb.claims.embedding import Embedder
    from refkeeper_nb.claims.passages import WorkText
    from refkeeper_nb.extract import Extraction
    from refkeeper_nb.research.fulltext.paper import Paper

CAUTION = "This is advice. “Related” means the same subject, not agreement, and a doubt may be wrong: read the passage."


class ClaimChecking(Commands):
    @command
    def claims(
        self,
        *files: FilePath,
        full_text: bool = False,
        download: bool = False,
        catalog: Sequence[FilePath] = (),
        chat: str = "",
        text: str | None = None,
    ) -> ClaimsResult:
        """Show each sentence that cites a confirmed work beside the work's best-fitting passage.

        A work that seems to be about something else is called unrelated. This is advice, which changes no status and
        no exit status. It runs on your machine, with a 24 MB model that is downloaded at first use. If you have named
        a language model, that one gets the sentences and passages, and may find them supported or contradicted.

        Args:
            files: Files, folders or quoted globs. In Jupyter, by default this notebook.
            full_text: Also read the PDFs in your project, Zotero's attachments and open copies.
            download: Only download the model.
            catalog: A .bib, .ris or CSL-JSON file of records that you trust, or zotero.
            chat: Which conversation of a ChatGPT or Claude export to read, by number or title.
            text: Text to read, such as the body of a `%%refs claims` cell.

        Examples:
            claims thesis.ipynb
            claims chapters/ --full-text
            claims --download
        """
        from refkeeper_nb.claims.embedding import MEGABYTES, NAME, Embedder

        embedder = Embedder(self._report)
        if download:
            if files or text or full_text:
                raise UsageError("--download only fetches the model: leave it out to check a text")
            weights = embedder.download()[-1]
            state = "Downloaded" if embedder.downloaded else "You already have"
            return ClaimsResult(summary=f"{state} the model {NAME} ({MEGABYTES} MB): {weights}")
        checked = self._verify(self._read(files, text=text, chat=chat), catalog)
        if checked.verdicts.interrupted:
            raise KeyboardInterrupt
        return checked.conclude(self._claims(embedder, checked.pairs, checked.reading.found, full_text=full_text))

    def check_claims(self, entries: Sequence[Entry], *, full_text: bool = False) -> ClaimsResult:
        """The same for entries of the library, by the sentences that were captured with them."""
        from refkeeper_nb.claims.embedding import Embedder
        from refkeeper_nb.extract import Extraction

        pairs = [(occurrence, entry) for entry in entries for occurrence in entry.occurrences]
        return self._claims(Embedder(self._report), pairs, Extraction(), full_text=full_text)

    def _claims(
        self, embedder: Embedder, pairs: Sequence[tuple[Citation, Entry]], found: Extraction, *, full_text: bool = False
    ) -> ClaimsResult:
        from refkeeper_nb.claims.findings import CheckedClaim
        from refkeeper_nb.claims.judging import judge
        from refkeeper_nb.claims.statements import statements_of
        from refkeeper_nb.library.keys import keys_for

        every = list(statements_of([cited for cited, _ in pairs], found))
        stated = [each for each in every if pairs[each[0]][1].is_confirmed]
        entries = {at: pairs[at][1] for at, _, _ in stated}
        notes: list[str] = []
        works = dict(zip(entries, self._texts([each.work for each in entries.values()], full_text, notes), strict=True))
        keys = dict(zip(entries, keys_for(self.library.read(), list(entries.values())), strict=True))
        sources = list(dict.fromkeys(mention.source for _, mention, _ in stated))
        stated.sort(key=lambda each: (sources.index(each[1].source), each[1].cell or 0, each[1].line or 0))
        claims = [
            (CheckedClaim.at(mention, keys[at], title_of(entries[at]), entries[at].work.link), statement, works[at])
            for at, mention, statement in stated
        ]
        judge(embedder, claims)
        if claims and self._named_model() != "":
            from refkeeper_nb.research.llm.asking import Asker
            from refkeeper_nb.research.llm.support import judge_support

            try:
                if unbacked := judge_support(Asker(self._model()), claims, self._report):
                    notes.append(f"Set aside {count(unbacked, 'answer')} of the model without a quotation of the work.")
            except (ServiceError, UsageError) as error:
                notes.append(Alert(f"Not every claim was judged for support. {error}."))
        if len(every) > len(stated):
            notes.append(f"Left out {count(len(every) - len(stated), 'mention')} of works that are not confirmed.")
        checked = [claim for claim, _, _ in claims]
        if not full_text and any(
            each.is_doubted or each.missing_quotations or each.seen == "title" for each in checked
        ):
            notes.append(Hint("--full-text looks beyond the abstracts."))
        return ClaimsResult(summary=headline(checked), claims=checked, notes=[*notes, CAUTION] if checked else notes)

    def _texts(self, records: Sequence[Record], full_text: bool, notes: list[str]) -> list[WorkText]:
        from refkeeper_nb.claims.abstracts import abstracts_of
        from refkeeper_nb.claims.passages import WorkText
        from refkeeper_nb.text.markup import plain

        names = [(record.title, record.link) for record in records]
        distinct = dict(zip(names, records, strict=True))
        wanted = list(distinct.values())
        abstracts = self._online(lambda client: abstracts_of(client, wanted, notes))
        texts = [WorkText(plain(each.title), abstract) for each, abstract in zip(wanted, abstracts, strict=True)]
        if full_text and wanted:
            papers = self._papers(wanted, notes)
            for at, paper in papers.items():
                texts[at].full_text = paper.without_bibliography
            lacking = [f"“{text.title}”" for text in texts if not text.full_text]
            notes += [f"No full text could be had of {some(lacking, 3)}."] if lacking else []
        by_name = dict(zip(distinct, texts, strict=True))
        return [by_name[name] for name in names]

    def _papers(self, records: Sequence[Record], notes: list[str]) -> dict[int, Paper]:
        """By position: from the project's PDFs, else from Zotero, else an open copy."""
        from contextlib import suppress

        from refkeeper_nb.commands.shared.papers import full_text, project_pdfs
        from refkeeper_nb.integrations.zotero.client import NOT_RUNNING
        from refkeeper_nb.research.fulltext import local
        from refkeeper_nb.research.fulltext.wanted import Wanted

        def quiet(_label: str, _done: int, _total: int) -> None:
            self._report("Reading the works", len(papers), len(records))

        papers: dict[int, Paper] = {}
        papers.update(local.among_files(records, project_pdfs(self.paths), quiet))
        try:
            papers.update(local.in_zotero({at: each for at, each in enumerate(records) if at not in papers}, quiet))
        except (ServiceError, UsageError) as error:
            notes += [] if str(error) == NOT_RUNNING else [str(error)]
        for at, record in enumerate(records):
            with suppress(ServiceError, InputError, UsageError):
                if at not in papers and not (paper := full_text(Wanted.of(record), self._online, quiet)).doubtful:
                    papers[at] = paper
        return papers
