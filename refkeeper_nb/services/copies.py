"""Where the full text of a work may be had. Links from here are strangers' words: open them with `web`."""

import re
from typing import Any

import msgspec
from httpx import URL, Response

from refkeeper_nb.records import Record
from refkeeper_nb.services import europepmc, fields, openalex
from refkeeper_nb.services.fields import dig, items
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.http.lookup import Lookup
from refkeeper_nb.services.http.policy import Pace, Service

BIORXIV = Service("bioRxiv", Pace(0.2, 2), timeout=10, attempts=2)
MOST_COPIES = 5

# Cold Spring Harbor's journals share the older prefix, but their suffixes start with letters.
_PREPRINT_DOI = re.compile(r"10\.(?:1101|64898)/[0-9.]+")
# For publishers whose landing pages name no PDF, or turn programs away: by DOI prefix, then by landing address.
_BY_PREFIX = {
    "10.1002": "https://onlinelibrary.wiley.com/doi/pdfdirect/{doi}",
    "10.1007": "https://link.springer.com/content/pdf/{doi}.pdf",
    "10.1021": "https://pubs.acs.org/doi/pdf/{doi}",
    "10.1038": "https://www.nature.com/articles/{suffix}.pdf",
    "10.1080": "https://www.tandfonline.com/doi/pdf/{doi}",
    "10.1111": "https://onlinelibrary.wiley.com/doi/pdfdirect/{doi}",
    "10.1145": "https://dl.acm.org/doi/pdf/{doi}",
    "10.1177": "https://journals.sagepub.com/doi/pdf/{doi}",
}
_BY_LANDING = {
    r"ieeexplore\.ieee\.org/document/(\d+)": r"https://ieeexplore.ieee.org/stampPDF/getPDF.jsp?arnumber=\1",
    r"linkinghub\.elsevier\.com/retrieve/pii/(\w+)": r"https://www.sciencedirect.com/science/article/pii/\1/pdfft",
    r"www\.mdpi\.com/([\dX-]+/\d+/\d+/\d+)": r"https://www.mdpi.com/\1/pdf",
}


class OpenCopies(msgspec.Struct):
    record: Record
    links: list[str]  # of PDFs, the best first


async def open_copies(client: Client, doi: str, pmid: str) -> OpenCopies | None:
    """Every open-access PDF that OpenAlex knows, where a `Record` holds only one."""
    return await _OPEN.one(client, f"doi:{fields.doi_path(doi)}" if doi else f"pmid:{pmid}")


async def preprint_pdf(client: Client, doi: str) -> str:
    """The newest version on bioRxiv or medRxiv, or ""."""
    return await _PREPRINT.one(client, doi) if _PREPRINT_DOI.fullmatch(doi) else ""


async def europepmc_xml(client: Client, doi: str, pmid: str) -> str:
    """The address of the article as JATS, if it is in Europe PMC's open-access subset, or ""."""
    return await _XML.one(client, f'DOI:"{doi.replace(chr(34), "")}"' if doi else f"EXT_ID:{pmid} AND SRC:MED")


def publisher_pdf(doi: str) -> str:
    prefix, _, suffix = doi.partition("/")
    return _BY_PREFIX.get(prefix, "").format(doi=fields.doi_path(doi), suffix=fields.doi_path(suffix))


def pdf_on_page(address: URL, page: bytes) -> str:
    """The PDF that a landing page names for search engines, or that its address implies, or ""."""
    from urllib.parse import urljoin

    from lxml import etree

    tree = etree.HTML(page) if page.strip() else None
    for meta in () if tree is None else tree.iter("meta"):
        if (meta.get("name") or meta.get("property") or "").lower() == "citation_pdf_url" and meta.get("content"):
            try:
                return urljoin(str(address), meta.attrib["content"].strip())
            except ValueError:
                break
    matches = ((re.match(f"https?://{pattern}", str(address)), pdf) for pattern, pdf in _BY_LANDING.items())
    return next((match.expand(pdf) for match, pdf in matches if match), "")


async def _ask_open(client: Client, names: list[str]) -> dict[str, OpenCopies | None]:
    def read(response: Response) -> OpenCopies | None:
        if response.status_code == 404:
            return None
        work = response.json()
        places = [work.get("best_oa_location"), *items(work.get("locations"))]
        links = dict.fromkeys(filter(None, (fields.raw(dig(place, "pdf_url")) for place in places)))
        return OpenCopies(openalex.to_record(work), list(links)[:MOST_COPIES])

    url, params = f"{openalex.URL}/{names[0]}", {"select": openalex.SELECT}
    return {names[0]: await client.fetch(openalex.SERVICE, url, read, params=params, accept=(200, 404))}


async def _ask_preprint(client: Client, dois: list[str]) -> dict[str, str]:
    def newest(response: Response) -> int:
        return max((int(item["version"]) for item in response.json()["collection"]), default=0)

    for server in ("biorxiv", "medrxiv"):  # the DOI does not say which
        if version := await client.fetch(
            BIORXIV, f"https://api.biorxiv.org/details/{server}/{dois[0]}/na/json", newest
        ):
            return {dois[0]: f"https://www.{server}.org/content/{dois[0]}v{version}.full.pdf"}
    return {dois[0]: ""}


async def _ask_xml(client: Client, queries: list[str]) -> dict[str, str]:
    def read(response: Response) -> str:
        hits: list[dict[str, Any]] = response.json()["resultList"]["result"]
        names = [hit["pmcid"] for hit in hits if hit.get("isOpenAccess") == "Y" and hit.get("pmcid")]
        return f"{europepmc.URL.removesuffix('/search')}/{names[0]}/fullTextXML" if names else ""

    params = {"query": queries[0], "format": "json", "resultType": "lite"}
    return {queries[0]: await client.fetch(europepmc.SERVICE, europepmc.URL, read, params=params, retry=False)}


_OPEN: Lookup[str, OpenCopies | None] = Lookup("open copies", OpenCopies | None, _ask_open)
_PREPRINT: Lookup[str, str] = Lookup("biorxiv pdf", str, _ask_preprint)
_XML: Lookup[str, str] = Lookup("europepmc xml", str, _ask_xml)
