"""Google Scholar through ai4scholar.net, where each page of ten is billed."""

from functools import partial, reduce
from operator import add

from refkeeper_nb.errors import ServiceError, UsageError
from refkeeper_nb.integrations.ai4scholar.client import SCHOLAR_PAGE, Bill, scholar_search
from refkeeper_nb.records import Record
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.pages import Page, Query, remembered

NAME = "Google Scholar"
MOST = 50


async def search(client: Client, query: Query, offset: int, limit: int) -> Page[Record]:
    """Buys only the pages that hold this stretch, and none twice in a day. What was paid for is never dropped."""
    if limit > MOST:
        raise UsageError(f"{NAME} bills each {SCHOLAR_PAGE} works, so one search takes {MOST} at most: ask for fewer")
    bills: list[Bill] = []

    async def buy(number: int) -> list[Record]:
        records, bill = await scholar_search(client, query.text, number, query.first_year, query.last_year)
        bills.append(bill)
        return records

    page: Page[Record] = Page()
    skipped, inside = divmod(offset, SCHOLAR_PAGE)
    for number in range(skipped + 1, (offset + limit - 1) // SCHOLAR_PAGE + 2):
        question = (NAME, query.text, query.years, number)
        try:
            records = await remembered(client, question, list[Record], partial(buy, number))
        except ServiceError as error:
            if not page.items:
                raise
            page.notes.append(f"{NAME}'s page {number} is missing. {error}")
            break
        page.items += records
        page.more = len(records) >= SCHOLAR_PAGE
        if not page.more:
            break
    page.notes.append(reduce(add, bills).note if bills else f"No charge: {NAME}'s answer was kept from earlier.")
    return Page(page.items[inside : inside + limit], page.more or len(page.items) > inside + limit, notes=page.notes)
