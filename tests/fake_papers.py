"""arXiv, repositories and publishers on a loopback server, with papers to serve and a resolver that asks nobody.

site.pages["arxiv.org/html/2401.00001"] = latexml()     # by host and path; a body, a Reply or a function
site.records.append(Record(...))                        # what the registries know
site.keeper(folder).read("2401.00001")
"""

import socket
from contextlib import contextmanager

import httpx
from fake_registries import HOSTS, FakeRegistries
from loopback import Loopback, Reply

from refkeeper_nb.commands import Keeper

PUBLIC = "93.184.216.34"  # only ever an answer of the fake resolver: the transports connect to the loopback server
PROSE = (
    "Tea spills when the frequency of its waves meets that of the gait of whoever carries the cup along a corridor. "
    "We filled cups of porcelain and of paper, walked with each, and weighed what was left of the tea afterwards."
)


def resolve(monkeypatch, names=None):
    """Every name is public, but for those given: a list of addresses, empty if the name is unknown."""
    real = socket.getaddrinfo

    def getaddrinfo(host, port, *arguments, **options):
        if port is not None:  # a connection is about to be made
            assert host in ("127.0.0.1", b"127.0.0.1")
            return real(host, port, *arguments, **options)
        if not (addresses := (names or {}).get(host, [PUBLIC])):
            raise socket.gaierror
        return [(0, socket.SOCK_STREAM, 0, "", (address, 0)) for address in addresses]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)


def latexml(sections=None, title="Tides in a Teacup"):
    sections = sections or {"1 Introduction": PROSE, "2 Results": "Of 48 cups, 12.5% spilled."}
    body = "".join(
        f'<section class="ltx_section"><h2 class="ltx_title">{heading}</h2>'
        + "".join(f'<div class="ltx_para"><p class="ltx_p">{each}</p></div>' for each in text.split("\n\n"))
        + "</section>"
        for heading, text in sections.items()
    )
    head = f'<h1 class="ltx_title ltx_title_document">{title}</h1>'
    return f'<html><body><nav>Report an issue</nav><article class="ltx_document">{head}{body}</article>'.encode()


def pdf(*pages):
    """A PDF with these texts, one to a page."""
    pages = pages or ["Deep learning\n" + PROSE.replace(". ", ".\n")]
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for at, text in enumerate(pages):
        stream = "BT /F1 8 Tf 10 TL 20 770 Td " + "".join(f"({line}) Tj T* " for line in text.splitlines()) + "ET"
        page = f"/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F1 3 0 R>>>>/Contents {5 + 2 * at} 0 R"
        objects += [f"<</Type/Page{page}>>", f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream"]
    file, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{file}{table}trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF\n".encode()


def redirect(link, **headers):
    return Reply(status=302, headers={"Location": link, **headers})


class Site(Loopback):
    def __init__(self):
        super().__init__(self.answer)
        self.registries = FakeRegistries()
        self.records = self.registries.records
        self.pages = {"www.ebi.ac.uk/europepmc/webservices/rest/search": {"resultList": {"result": []}}}

    def keeper(self, folder, **options):
        return Keeper(folder, transport=self.transport(), **options)

    def open_access(self, record, *links):
        self.records.append(record)
        work = {"title": record.title, "doi": record.doi, "locations": [{"pdf_url": link} for link in links]}
        self.pages[f"api.openalex.org/works/doi:{record.doi}"] = work

    def answer(self, request):
        if (page := self.pages.get(request.host + request.path)) is not None:
            return page(request) if callable(page) else page
        if request.host not in HOSTS or request.path.startswith("/10."):
            return Reply(status=404)
        asked = httpx.Request(request.method, f"https://{request.host}{request.target}", content=request.body)
        reply = self.registries.answer(asked)
        return Reply(reply.content, reply.status_code)


@contextmanager
def serving(monkeypatch):
    resolve(monkeypatch)
    with Site() as site:
        yield site
