"""DBLP, by its SPARQL endpoint (the search API is closed to scripts): computer science, with or without a DOI."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from refkeeper_nb.records import Date, Record
from refkeeper_nb.services import fields, titles
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.http.lookup import Answers, Hits, Lookup
from refkeeper_nb.services.http.policy import Pace, Service
from refkeeper_nb.text import identifiers, markup

if TYPE_CHECKING:
    from httpx import Response

T = TypeVar("T")

NAME = "DBLP"
URL = "https://sparql.dblp.org/sparql"
SERVICE = Service(NAME, Pace(10, 1), timeout=25, attempts=3, tolerance=3)

PER_TITLE = 10
SEARCH_WORDS = 6
SHORT_TITLE = 3  # words
TYPES = {
    "Article": "article-journal",
    "Inproceedings": "paper-conference",
    "Incollection": "chapter",
    "Book": "book",
    "Proceedings": "book",
    "Phdthesis": "thesis",
    "Mastersthesis": "thesis",
}

# "Pretraining" and "Pre-training", "optimisation" and "optimization".
_SPELLED_TWO_WAYS = re.compile(
    r"^(?:pre|multi|non|semi|over|under|fine|hyper|meta)|[iy][sz](?:e[ds]?|ing|ation)$|ou?r$"
)

# Word search is unranked, but of the titles that hold every word, the shortest are the closest.
_BRANCH = """{{ SELECT DISTINCT ?work ?title ({number} AS ?asked) WHERE {{
  ?text ql:contains-word "{words}" . ?text ql:contains-entity ?title . ?work dblp:title ?title{only}
}} ORDER BY STRLEN(?title) LIMIT {limit} }}"""
# The facts about each work and its signatures come as bare triples: a row of OPTIONALs can time out.
_QUERY = """PREFIX dblp: <https://dblp.org/rdf/schema#>
PREFIX ql: <http://qlever.cs.uni-freiburg.de/builtin-functions/>
SELECT ?asked ?work ?node ?name ?value WHERE {{
{{ {branches} }}
?work dblp:hasSignature? ?node . ?node ?name ?value .
FILTER(isLiteral(?value) || ?name = dblp:doi || ?name = dblp:bibtexType)
}}"""

_Nodes = dict[str, dict[str, str]]  # the facts about a work and about each of its signatures


async def by_titles(client: Client, wanted: Iterable[str]) -> Answers[Hits]:
    """Works whose title holds the longest words of a wanted one. DBLP allows a query in 10 s, so ask once."""
    return await _TITLES.each(client, wanted)


async def query(client: Client, sparql: str, parse: Callable[[Response], T], retry: bool = True) -> T:
    headers = {"Accept": "application/sparql-results+json"}
    return await client.fetch(SERVICE, URL, parse, data={"query": sparql}, headers=headers, retry=retry)


def _read_works(response: Response) -> dict[str, list[Record]]:
    """The records for each numbered title, shortest first."""
    works: dict[tuple[str, str], _Nodes] = defaultdict(lambda: defaultdict(dict))
    for row in response.json()["results"]["bindings"]:
        asked, work, node, name, value = (row[cell]["value"] for cell in ("asked", "work", "node", "name", "value"))
        works[asked, work][node][name.rpartition("#")[2]] = value
    found = defaultdict(list)
    for (asked, work), nodes in sorted(works.items()):
        found[asked].append(_to_record(work, nodes))
    return {asked: sorted(records, key=lambda record: len(record.title)) for asked, records in found.items()}


def _to_record(address: str, nodes: _Nodes) -> Record:
    facts = nodes.get(address, {})
    signatures = [node for node in nodes.values() if "signatureDblpName" in node]
    signatures.sort(key=lambda node: node.get("signatureOrdinal", "").zfill(6))
    people = fields.names(re.sub(r" \d{4}$", "", node["signatureDblpName"]) for node in signatures)
    kind = facts.get("bibtexType", "").rpartition("#")[2]
    venue = re.sub(r" \(\d+\)$", "", facts.get("publishedIn", ""))  # the part of a conference's proceedings
    preprint = venue == "CoRR"
    doi = fields.doi(facts.get("doi"))
    volume = facts.get("publishedInJournalVolume", "")
    in_key = re.sub(r".*/corr/abs-(\d{4})-(\d+)$", r"\1.\2", address)
    return Record(
        type="article" if preprint else TYPES.get(kind, "document"),
        title=fields.rich(facts.get("title")).removesuffix("."),
        author=[] if kind == "Proceedings" else people,
        editor=people if kind == "Proceedings" else [],
        issued=Date.of(year := fields.year(facts.get("yearOfPublication"))),
        other_years=fields.other_years(year, [facts.get("yearOfEvent")]),
        venue="" if preprint else venue,
        volume="" if preprint else volume,
        issue=facts.get("publishedInJournalVolumeIssue", ""),
        pages=facts.get("pagination", ""),
        publisher="arXiv" if preprint else facts.get("publishedBy", ""),
        doi=doi,
        arxiv=next(filter(None, map(identifiers.arxiv, (doi, volume, in_key))), "") if preprint else "",
        url="" if doi else address,
        source=NAME,
    )


def _search_words(title: str) -> list[str]:
    """A few long words find a title, and forgive a slip in the others. Accents may be indexed either way."""
    hyphenated = titles.words(" ".join(re.findall(r"\w+(?:-\w+)+", title)))
    words = dict.fromkeys(word for word in titles.words(title) if word.isascii())
    steady = [word for word in words if not _SPELLED_TWO_WAYS.search(word) and word not in hyphenated]
    return sorted(steady if len(steady) >= 4 else words, key=len, reverse=True)[:SEARCH_WORDS]


def _opening(title: str) -> str:
    """A filter for titles that go on from a short one with a subtitle: they are too long to be among the shortest."""
    words = titles.phrase(title).split()
    if len(titles.words(title)) > SHORT_TITLE or not "".join(words).isascii():
        return ""
    return f' . FILTER(REGEX(?title, "^{"[^a-z0-9]*".join(words)}([:?!.]| [-(])", "i"))'


async def _ask(client: Client, wanted: list[str]) -> dict[str, Hits]:
    searches = [(title, only) for title in wanted if _search_words(title) for only in sorted({"", _opening(title)})]
    branches = "\nUNION ".join(
        _BRANCH.format(number=number, words=" ".join(_search_words(title)), only=only, limit=PER_TITLE)
        for number, (title, only) in enumerate(searches)
    )
    found = await query(client, _QUERY.format(branches=branches), _read_works) if searches else {}
    answers = {title: Hits([], complete=bool(_search_words(title))) for title in wanted}
    for number, (title, only) in enumerate(searches):
        hits, page = answers[title], found.get(str(number), [])
        hits.records += [record for record in page if record not in hits.records]
        # A full page of the shortest titles is still complete if it has got past the length of the wanted one.
        hits.complete &= len(page) < PER_TITLE or (not only and len(page[-1].title) > len(markup.plain(title)) + 5)
    return answers


_TITLES: Lookup[str, Hits] = Lookup("dblp titles", Hits, _ask, size=200, room=10**6, is_hit=titles.has_title)
