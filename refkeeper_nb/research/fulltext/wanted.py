"""Which paper the user means."""

import re
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from refkeeper_nb.errors import UsageError
from refkeeper_nb.records import Record
from refkeeper_nb.text.paper_ids import read_id


@dataclass(frozen=True)
class Wanted:
    scheme: Literal["arxiv", "doi", "pmid", "s2", "work", "file", "zotero"]
    value: str  # an arXiv id keeps its version
    record: Record | None = field(default=None, compare=False)  # of a "work", which has no identifier

    @classmethod
    def parse(cls, name: str) -> "Wanted | None":
        name = re.sub(r"^(https?://[^?#]*)[?#].*", r"\1", name.strip())
        found = read_id(name)
        if found is None or found.scheme == "URL":
            return None
        if found.scheme == "ARXIV":
            version = re.search(r"(?i)v[0-9]+(?=(?:\.pdf)?/?$)", name)
            return cls("arxiv", found.value + (version[0].lower() if version else ""))
        if found.scheme in ("DOI", "PMID"):
            return cls("doi" if found.scheme == "DOI" else "pmid", found.value)
        return cls("s2", str(found))

    @classmethod
    def of(cls, record: Record) -> "Wanted":
        """A stored record may be a stranger's, so its links are never what an identifier's text is cached from."""
        arxiv = record.arxiv if record.is_preprint or not record.doi else ""
        for name in filter(None, (arxiv, record.doi, record.pmid, record.url)):
            if wanted := cls.parse(name):
                return wanted
        if not (record.title or record.url or record.pdf_url):
            raise UsageError("That entry has no identifier, title or address to find it by: add one with `edit`")
        description = repr((record.title, record.author, record.url, record.pdf_url))
        return cls("work", sha256(description.encode()).hexdigest()[:16], record)

    @property
    def landing_page(self) -> str:
        if self.record:
            return self.record.link
        if self.scheme in ("file", "zotero"):
            return ""
        site = {
            "arxiv": "https://arxiv.org/abs/",
            "doi": "https://doi.org/",
            "pmid": "https://pubmed.ncbi.nlm.nih.gov/",
            "s2": "https://api.semanticscholar.org/",
        }
        return site[self.scheme] + quote(self.value, safe="():" if "/." in self.value else "/():", errors="replace")

    def __str__(self) -> str:
        if self.scheme == "file":
            return Path(self.value).name
        if self.record:
            return f"“{self.record.title or self.record.url}”"
        return {"arxiv": "arXiv:", "pmid": "PMID:", "zotero": "zotero:"}.get(self.scheme, "") + self.value
