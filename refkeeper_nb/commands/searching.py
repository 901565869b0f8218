"""Finding real works: search, paper and author."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from refkeeper_nb.commands.base import command
from refkeeper_nb.commands.papers import Finding, PapersResult, papers_result
from refkeeper_nb.errors import UsageError

Source = Literal["semantic", "pubmed", "openalex", "arxiv", "biorxiv", "medrxiv", "crossref"]


class Searching(Finding):
    @command
    def search(
        self,
        query: str,
        *,
        source: Sequence[Source] = (),
        mode: Literal["papers", "title", "snippets", "bulk"] = "papers",
        year: str = "",
        sort: Literal["relevance", "date", "citations"] = "relevance",
        limit: int = 10,
        offset: int = 0,
        save: Sequence[str] = (),
    ) -> PapersResult:
        """Search the literature for real works, by topic or by a half-remembered title.

        Sources are asked at once, duplicates are merged, and works that several sources found come first.

        Args:
            query: Plain words, or a query in arXiv's syntax (ti:transformer) or PubMed's (asthma[mh]).
            source: Where to search. By default, every free source.
            mode: Semantic Scholar's other searches: the one closest title, passages of full texts, or every match
                of a query with + | - and quotes.
            year: A year or a range: 2020, 2018-2022, 2020- or -2015.
            sort: The best match, the newest or the most cited first.
            limit: How many works to show.
            offset: How many works to skip.
            save: Check and store these rows of the list that the same search showed: 1,3 or 2-5 or all.

        Examples:
            search base editing for sickle cell disease
            search GLP-1 cardiovascular outcomes --source=pubmed --year=2022- --sort=date
            search "cat:cs.CL AND ti:agent" --source=arxiv
            search attention is all you need --mode=title --save=1
        """
        from refkeeper_nb.research import search

        sources = source.split(",") if isinstance(source, str) else list(source)
        asked = search.read_query(query, year, sort)
        if mode != "papers" and set(sources) - {"semantic"}:
            raise UsageError(f"Only Semantic Scholar has --mode={mode}: leave out --source")

        def find() -> PapersResult:
            if mode == "papers":
                found = self._online(lambda client: search.search(client, asked, sources, limit, offset))
            else:
                found = self._online(lambda client: search.search_semantic(client, asked, mode, limit, offset))
            return papers_result(found, f"for “{asked.text}”", limit, offset)

        return self._listing(("search", asked, sources, mode, limit, offset), PapersResult, find, save)
