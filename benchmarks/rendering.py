"""Processor time to turn a library of 10,000 generated entries into text. Each figure is one run with cold caches."""

import random
import time
from string import ascii_lowercase

from refkeeper_nb.formats.export import render
from refkeeper_nb.formats.styles import reference_list
from refkeeper_nb.library.reading_copy import annotated_markdown
from refkeeper_nb.records import Annotation, Citation, Date, Entry, Name, Record

chance = random.Random(0)
WORDS = ["".join(chance.choices(ascii_lowercase, k=chance.randint(2, 10))) for _ in range(20_000)]
WORDS += ["résumé", "50%", "mRNA", "α-helix", "R&D"] * 40


def words(count):
    return " ".join(chance.choices(WORDS, k=count))


def entry(number):
    record = Record(
        type="article-journal",
        title=words(10).title(),
        author=[Name(family=words(1).title(), given=words(1).title()) for _ in range(chance.randint(1, 8))],
        issued=Date.of(chance.randint(1980, 2025)),
        venue=f"Journal of {WORDS[number % 500].title()}",
        volume=str(number % 90),
        pages=f"{number}-{number + 9}",
        doi=f"10.1000/{number}",
        abstract=words(180),
        source="Crossref",
    )
    annotation = Annotation(summary=words(25) if number % 10 == 0 else "")
    return Entry(
        key=f"k{number}", status="verified", cited=Citation(), record=record, compared=["title"], annotation=annotation
    )


if __name__ == "__main__":
    entries = [entry(number) for number in range(10_000)]
    jobs = {
        "annotated.md": lambda: annotated_markdown(entries),
        **{format: lambda format=format: render(entries, format) for format in ("bibtex", "ris", "csl")},
        "APA list": lambda: reference_list([each.work for each in entries], "apa"),
    }
    for name, job in jobs.items():
        start = time.process_time()
        job()
        print(f"{name:14}{time.process_time() - start:.2f} s")
