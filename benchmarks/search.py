"""Times the work that `search` and `cite` do between requests, on made-up records: python benchmarks/search.py"""

import random
import time
from string import ascii_lowercase

from refkeeper_nb.records import Date, Name, Record
from refkeeper_nb.research.cite import matching, uncited
from refkeeper_nb.research.search import works
from refkeeper_nb.services.http import loop
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.pages import Page, Query

chance = random.Random(1)
WORDS = ["".join(chance.choices(ascii_lowercase, k=8)) for _ in range(3000)]


def sentence(length: int) -> str:
    return " ".join(chance.choices(WORDS, [1 / rank for rank in range(1, 3001)], k=length)).capitalize() + "."


def record(number: int) -> Record:
    abstract = " ".join(sentence(22) for _ in range(9))
    author = [Name(family=chance.choice(WORDS))]
    return Record(title=sentence(9), abstract=abstract, author=author, issued=Date.of(2020), doi=f"10.5555/{number}")


def merge(pool: list[Record], limit: int) -> list[Record]:
    async def source(client: Client, query: Query, count: int) -> Page[Record]:
        return Page(chance.sample(pool[: 4 * count], count))

    return loop.run(works.combine(Client(), Query(sentence(6)), dict.fromkeys("abcdefg", source), limit, 0)).records


def match(pool: list[Record], number: int) -> None:
    matcher = matching.Matcher(lambda *step: None)
    for claim in uncited.find_claims(" ".join(sentence(14) for _ in range(number))):
        matcher.matches(claim, chance.sample(pool, 75))


if __name__ == "__main__":
    pool = [record(number) for number in range(4000)]
    for label, work, size in [
        *(("merge 7 sources, works shown", merge, limit) for limit in (10, 1000)),
        *(("match 75 abstracts each, claims", match, number) for number in (1, 60)),
    ]:
        start = time.perf_counter()
        work(pool, size)
        print(f"{label}: {size:>4}  {time.perf_counter() - start:.2f} s")
