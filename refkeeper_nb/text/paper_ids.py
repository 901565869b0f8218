"""Reading any id or link by which a user may name a paper."""

import re
from typing import NamedTuple

from refkeeper_nb.records import Record
from refkeeper_nb.text import identifiers

_SEMANTIC_IDS = (
    (r"(?:(?:https?://)?(?:www\.|api\.)?semanticscholar\.org/(?:paper/)?(?:[^/]+/)?)?([0-9a-f]{40})/?", ""),
    (r"(?:(?:https?://)?api\.semanticscholar\.org/)?corpus ?id: ?([0-9]+)", "CorpusId"),
    (r"(?:pmcid: ?(?:pmc)?|pmc)([0-9]+)", "PMCID"),
    (r"mag:([0-9]+)", "MAG"),
    (r"acl:(\S+)", "ACL"),
    (r"(?:url:)?(https?://\S+)", "URL"),
)
_PREPRINT_PAGE = re.compile(
    rf"(?:https?://)?(?:www\.)?(?:bio|med)rxiv\.org/content/({identifiers.DOI_PREFIX}/[0-9.]*[0-9]).*"
)


class PaperId(NamedTuple):
    scheme: str  # as Semantic Scholar names it; "" for its own ids
    value: str

    def __str__(self) -> str:
        return f"{self.scheme}:{self.value}" if self.scheme else self.value


def read_id(text: str) -> PaperId | None:
    text = _PREPRINT_PAGE.sub(r"\1", text.strip())
    for scheme, read in (("ARXIV", identifiers.arxiv), ("DOI", identifiers.doi), ("PMID", identifiers.pmid)):
        if value := read(text):
            return PaperId(scheme, value)
    for pattern, scheme in _SEMANTIC_IDS:
        if found := re.fullmatch(pattern, text, re.IGNORECASE):
            return PaperId(scheme, found[1])
    return None


def id_of(record: Record) -> PaperId | None:
    return next(filter(None, map(read_id, (record.doi, record.arxiv, record.pmid, record.url))), None)
