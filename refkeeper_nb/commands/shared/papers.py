"""Papers that the user names by an identifier or by a key of the library. Commands import this when they run."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from refkeeper_nb.errors import UsageError
from refkeeper_nb.library.store import Library
from refkeeper_nb.records import Entry
from refkeeper_nb.research import Report
from refkeeper_nb.research.fulltext.paper import Paper, recall, remember
from refkeeper_nb.research.fulltext.wanted import Wanted
from refkeeper_nb.text.identifiers import DOI_PREFIX
from refkeeper_nb.text.paper_ids import PaperId, id_of, read_id


def paper_ids(library: Library, names: Sequence[str]) -> list[PaperId]:
    def from_library(name: str) -> PaperId:
        entry = _entry_named(library, name)
        # The identifier of an entry without a record may be another work's.
        if not (entry.record and (paper := id_of(entry.record))):
            raise UsageError(f"{name} has no verified DOI, arXiv id or PMID: look for its title with `search`")
        return paper

    comma = rf",(?=\s|$|{DOI_PREFIX}/)"  # a DOI may hold one
    words = [word for name in names for word in re.split(comma if "/" in name else ",", name)]
    return list(dict.fromkeys(read_id(word) or from_library(word.strip()) for word in words if word.strip()))


def wanted_paper(library: Library, name: str) -> Wanted:
    if wanted := Wanted.parse(name):
        return wanted
    entry = _entry_named(library, name)
    if entry.status == "quarantined":
        raise UsageError(f"{entry.key} is quarantined, so it is not known which paper it is: `promote` it first")
    return Wanted.of(entry.work)


def full_text(wanted: Wanted, online: Callable[..., Any], report: Report, *, refresh: bool = False) -> Paper:
    """From the cache, else fetched with the client that `online` gives."""
    if not refresh and (kept := recall(wanted)):
        return kept
    from refkeeper_nb.research.fulltext.fetching import Fetcher

    paper: Paper = online(lambda client: Fetcher(client, wanted, report).text(), refresh=refresh)
    remember(wanted, paper)
    return paper


def name_of(paper: Paper, wanted: Wanted) -> str:
    return f"“{paper.title}”" if paper.title else str(wanted)


def _entry_named(library: Library, name: str) -> Entry:
    """For a name that is no paper's id, and so can only be a key."""
    contents = library.read()
    if not contents.by_key or not name.strip() or any(mark in name for mark in " /"):
        raise UsageError(
            f"{name[:80]!r} is no arXiv id, DOI, PMID, Semantic Scholar id or library key: `search` finds those"
        )
    return contents.one(name)
