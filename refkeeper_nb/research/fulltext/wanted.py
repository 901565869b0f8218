"""Which paper the user means."""

import re
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Literal
from urllib.parse import quote

from refkeeper_nb.errors import UsageError
from refkeeper_nb.records import Record
from refkeeper_nb.text import identifiers

_SEMANTIC = re.compile(
    r"(?i)(?:s2:\s*|(?:https?://)?(?:www\.|api\.)?semanticscholar\.org/(?:paper/(?:[^/]+/)?)?)?"
    r"(?:([0-9a-f]{40})|corpus ?id:\s*([0-9]{1,12}))/?"
)
_PREPRINT_PAGE = re.compile(r"(?:https?://)?(?:www\.)?(?:bio|med)rxiv\.org/content/(10\.\d+/[0-9.]*[0-9])(?:v\d+)?\S*")


@dataclass(frozen=True)
class Wanted:
    scheme: Literal["arxiv", "doi", "pmid", "s2", "work"]
    value: str  # an arXiv id keeps its version
    record: Record | None = field(default=None, compare=False)  # of a "work", which has no identifier

    @classmethod
    def parse(cls, name: str) -> "Wanted | None":
        name = re.sub(r"^(https?://[^?#]*)[?#].*", r"\1", name.strip())
        if arxiv := identifiers.arxiv(name):
            version = re.search(r"(?i)v[0-9]+(?=(?:\.pdf)?/?$)", name)
            return cls("arxiv", arxiv + (version[0].lower() if version else ""))
        if doi := identifiers.doi(page[1] if (page := _PREPRINT_PAGE.fullmatch(name)) else name):
            return cls("doi", doi)
        if semantic := _SEMANTIC.fullmatch(name):
            return cls("s2", semantic[1].lower() if semantic[1] else f"CorpusId:{semantic[2]}")
        return cls("pmid", pmid) if (pmid := identifiers.pmid(name)) else None

    @classmethod
    def of(cls, record: Record) -> "Wanted":
        """A stored record may be a stranger's, so its links are never what an identifier's text is cached from."""
        arxiv = record.arxiv if record.is_preprint or not record.doi else ""
        for name in filter(None, (arxiv, record.doi, record.pmid, record.url)):
            if wanted := cls.parse(name):
                return wanted
        if not (record.title or record.url or record.pdf_url):
            raise UsageError("That entry has no identifier, title or address to find it by: add one with `edit`")
        marks = repr((record.title, record.author, record.url, record.pdf_url))
        return cls("work", sha256(marks.encode()).hexdigest()[:16], record)

    @property
    def landing_page(self) -> str:
        if self.record:
            return self.record.link
        site = {
            "arxiv": "https://arxiv.org/abs/",
            "doi": "https://doi.org/",
            "pmid": "https://pubmed.ncbi.nlm.nih.gov/",
            "s2": "https://api.semanticscholar.org/",
        }
        return site[self.scheme] + quote(self.value, safe="():" if "/." in self.value else "/():", errors="replace")

    def __str__(self) -> str:
        if self.record:
            return f"“{self.record.title or self.record.url}”"
        return {"arxiv": "arXiv:", "pmid": "PMID:"}.get(self.scheme, "") + self.value
