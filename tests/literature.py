"""The searchable services as their documentation describes them, as a handler for `Loopback`.

    literature = Literature(semantic=[paper(1), paper(2)], pubmed=[paper(2, pmid="2")])
    literature.replies["openalex"] = Reply(status=500)      # by part of the host and path; or a function

Each source answers every search with its whole list, in pages. Words are not matched.
"""

from xml.sax.saxutils import escape

from fake_registries import as_arxiv, as_crossref, as_datacite, as_openalex, as_pubmed, as_semantic_scholar
from loopback import Reply

from refkeeper_nb.records import Date, Name, Record


def paper(number, year=2020, by="", **fields):
    usual = {
        "type": "article-journal",
        "title": f"Soil study {number}",
        "author": [Name(family=by or "Okafor", given="Ada")],
        "issued": Date.of(year),
        "venue": "Soil Science",
        "doi": f"10.5555/soil.{number}",
    }
    return Record(**usual | fields)


def preprint(number, **fields):
    arxiv = f"2001.{number:05}"
    return paper(number, **{"type": "article", "venue": "", "arxiv": arxiv, "doi": f"10.48550/arxiv.{arxiv}"} | fields)


def papers(number, start=1):
    return [paper(each) for each in range(start, start + number)]


def semantic_paper(record):
    details = {"abstract": record.abstract or None, "citationCount": record.cited_by}
    return {"paperId": "0" * 40} | as_semantic_scholar(record) | details


def openalex_work(record):
    index = {}
    for at, word in enumerate(record.abstract.split()):
        index.setdefault(word, []).append(at)
    return as_openalex(record) | {"abstract_inverted_index": index or None, "cited_by_count": record.cited_by}


class Literature:
    def __init__(self, **lists):
        sources = ("semantic", "pubmed", "openalex", "arxiv", "biorxiv", "medrxiv", "crossref", "datacite")
        self.lists = {source: [] for source in sources} | lists
        self.replies = {}

    def __call__(self, request):
        for part, reply in self.replies.items():
            if part in request.host + request.path:
                return reply(request) if callable(reply) else reply
        for part in ("semantic", "ncbi", "openalex", "arxiv", "ebi", "crossref", "datacite"):
            if part in request.host:
                return getattr(self, part)(request, request.query)
        return Reply(status=501)

    def semantic(self, request, query):
        held = self.lists["semantic"]
        if request.path.endswith("/paper/batch"):
            named = {name: r for r in held for name in (f"DOI:{r.doi}", f"ARXIV:{r.arxiv}", f"PMID:{r.pmid}")}
            found = [semantic_paper(named[name]) if name in named else None for name in request.json["ids"]]
            return found if any(found) else Reply({"error": "No valid paper ids given"}, 400)
        if request.path.endswith("/match"):
            return {"data": [semantic_paper(held[0])]} if held else Reply({"error": "Title match not found"}, 404)
        if request.path.endswith("/bulk"):
            start = int(query.get("token", "T0")[1:])
            token = f"T{start + 1000}" if start + 1000 < len(held) else None
            return {"total": len(held), "token": token, "data": list(map(semantic_paper, held[start : start + 1000]))}
        if "/recommendations/" in request.path:
            return {"recommendedPapers": list(map(semantic_paper, held[: int(query["limit"])]))}
        start, end = int(query["offset"]), int(query["offset"]) + int(query["limit"])
        if request.path.endswith("/paper/search") and (int(query["limit"]) > 100 or end >= 1000):
            return Reply({"error": "Unacceptable query params"}, 400)
        rows = list(map(semantic_paper, held[start:end]))
        if side := {"citations": "citingPaper", "references": "citedPaper"}.get(request.path.rpartition("/")[2]):
            return {"offset": start, "data": [{side: row, "contexts": [f"See {row['title']}."]} for row in rows]} | (
                {"next": end} if end < len(held) else {}
            )
        page = {"total": len(held), "offset": start} | ({"next": end} if end < len(held) else {})
        return page | ({"data": rows} if held else {})

    def ncbi(self, request, query):
        held = {record.pmid: record for record in self.lists["pubmed"]}
        asked = [pmid for pmid in query.get("id", "").split(",") if pmid in held]
        if "esearch" in request.path:
            pmids = [pmid for pmid, r in held.items() if "[doi]" not in query["term"] or r.doi in query["term"]]
            return {"esearchresult": {"count": str(len(pmids)), "idlist": pmids[: int(query["retmax"])]}}
        if "elink" in request.path:
            sets = {"linksetdbs": [{"linkname": query["linkname"], "links": list(held)}]} if held else {}
            return {"linksets": [{"dbfrom": "pubmed", "ids": [query["id"]]} | sets]}
        if "esummary" in request.path:
            return {"result": {"uids": asked} | {pmid: as_pubmed(held[pmid]) for pmid in asked}}
        articles = "".join(
            f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><Abstract><AbstractText>"
            f"{escape(held[pmid].abstract)}</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>"
            for pmid in asked
        )
        return f"<PubmedArticleSet>{articles}</PubmedArticleSet>"

    def openalex(self, request, query):
        held = self.lists["openalex"]
        if request.path != "/works":
            found = [record for record in held if request.path.endswith((f"doi:{record.doi}", f"pmid:{record.pmid}"))]
            return openalex_work(found[0]) | {"id": "https://openalex.org/W7"} if found else Reply("<html>", 404)
        if query.get("filter", "").startswith("doi:"):
            held = [record for record in held if record.doi in query["filter"][4:].split("|")]
        size = int(query["per_page"])
        start = (int(query.get("page", 1)) - 1) * size
        return {"meta": {"count": len(held)}, "results": list(map(openalex_work, held[start : start + size]))}

    def arxiv(self, request, query):
        return feed(self.lists["arxiv"], int(query["max_results"]))

    def ebi(self, request, query):
        server = "bioRxiv" if 'PUBLISHER:"bioRxiv"' in query["query"] else "medRxiv"
        held = self.lists[server.lower()]
        rows = [
            {
                "source": "PPR",
                "doi": record.doi,
                "title": record.title + ".",
                "authorList": {"author": [{"lastName": n.family, "firstName": n.given} for n in record.author]},
                "pubYear": str(record.year),
                "bookOrReportDetails": {"publisher": server},
                "abstractText": record.abstract,
                "citedByCount": record.cited_by,
            }
            for record in held[: int(query["pageSize"])]
        ]
        return {"hitCount": len(held), "resultList": {"result": rows}}

    def crossref(self, request, query):
        held = self.lists["crossref"]
        if request.path != "/works":
            found = [record for record in held if request.path.endswith(record.doi)]
            return {"message": as_crossref(found[0])} if found else Reply("Resource not found.", 404)
        if query.get("filter", "").startswith("doi:"):
            held = [record for record in held if f"doi:{record.doi}" in query["filter"].split(",")]
        return {"message": {"items": list(map(as_crossref, held[: int(query["rows"])]))}}

    def datacite(self, request, query):
        held = [record for record in self.lists["datacite"] if record.doi in query.get("ids", "").split(",")]
        return {"meta": {"total": len(held)}, "data": list(map(as_datacite, held))}


def feed(records, most=100):
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/"'
        ' xmlns:arxiv="http://arxiv.org/schemas/atom">'
        f"<opensearch:totalResults>{len(records)}</opensearch:totalResults>"
        f"{''.join(as_arxiv(record, 1) for record in records[:most])}</feed>"
    )
