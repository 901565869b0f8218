"""After git has merged two branches line by line, a key may stand twice."""

from collections.abc import Sequence

from refkeeper_nb.formats.citekeys import Mint
from refkeeper_nb.identity import fingerprint, same_work
from refkeeper_nb.library import works
from refkeeper_nb.library.contents import Contents
from refkeeper_nb.records import Entry


def reconcile(contents: Contents, seconds: Sequence[Entry]) -> None:
    """Two versions of one work are joined. Of two works the second gets a new key, and exports warn of the old one."""
    mint = Mint([*contents.by_key, *contents.retired])
    for second in seconds:
        first = contents.by_key[second.key]
        cited = [set(map(fingerprint, works.citations_of(entry))) for entry in (first, second)]
        if cited[0] & cited[1] or same_work(first.record or first.cited, second.record or second.cited):
            works.absorb(first, second)
            works.summarise(first)
        else:
            second.cited_as.setdefault(second.key, "")
            second.key = mint.make(second.work)
            contents.by_key[second.key] = second
