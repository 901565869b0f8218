"""doi.org: whether a DOI is registered at all, and with which agency."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from refkeeper_nb.errors import ServiceError
from refkeeper_nb.services import fields, rows
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.http.lookup import Answers, Lookup
from refkeeper_nb.services.http.policy import Pace, Service

if TYPE_CHECKING:
    from httpx import Response

NAME = "doi.org"
URL = "https://doi.org"
SERVICE = Service(NAME, Pace(1 / 5), timeout=10)

UNKNOWN_AGENCY = "another agency"
DOIS = 40  # in one request

_NOT_REGISTERED = ("DOI does not exist", "Invalid DOI")


async def agencies(client: Client, dois: Iterable[str]) -> Answers[str | None]:
    """The agency of each DOI ("Crossref", "DataCite", "ISTIC", UNKNOWN_AGENCY), or None if it is not registered."""
    return await _BATCH.each(client, dois)


def _read_agencies(response: Response) -> dict[str, str | None]:
    said = rows.readable(
        lambda row: (row["DOI"].lower(), fields.raw(row.get("RA")), row.get("status")), response.json()
    )
    return {doi: agency or None for doi, agency, status in said if agency or status in _NOT_REGISTERED}


def _read_handle(response: Response) -> str | None:
    return {1: UNKNOWN_AGENCY, 100: None}[response.json()["responseCode"]]


async def _ask(client: Client, dois: list[str]) -> Answers[str | None]:
    if "," in dois[0]:  # the agency look-up would split it
        url = f"{URL}/api/handles/{fields.doi_path(dois[0])}"
        return {dois[0]: await client.fetch(SERVICE, url, _read_handle, accept=(200, 404))}
    found = await client.fetch(SERVICE, f"{URL}/ra/{','.join(map(fields.doi_path, dois))}", _read_agencies)
    unsaid = ServiceError(f"{NAME} did not say whether this DOI exists: try again later.")
    return {doi: found.get(doi.lower(), unsaid) for doi in dois}


_BATCH: Lookup[str, str | None] = Lookup(
    "doi.org", str | None, _ask, size=DOIS, room=3000, alone=lambda doi: "," in doi
)
