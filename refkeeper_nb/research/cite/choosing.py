"""From the works that match each claim to those that are suggested, and their BibTeX."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import structs

from refkeeper_nb.formats.export import render
from refkeeper_nb.identity import same_work
from refkeeper_nb.library.contents import Contents
from refkeeper_nb.library.keys import keys_for
from refkeeper_nb.records import ALARMS, Entry, Record
from refkeeper_nb.research.cite.matching import Match
from refkeeper_nb.research.cite.uncited import Claim

_CHECKS = 3  # rounds in which a work that fails the check gives way to the next best


def choose(
    matches: Mapping[Claim, list[Match]], check: Callable[[list[Record]], list[Entry]]
) -> tuple[list[Entry], dict[Claim, tuple[int, str]]]:
    """The distinct works that pass the check, and for each claim the position of its best one and the passage.

    The indexes that are searched do not know of every retraction, and blend the versions of a work.
    """
    verdicts: dict[int, Entry] = {}

    def best() -> dict[Claim, Match]:
        picks: dict[Claim, Match] = {}
        for claim, candidates in matches.items():
            used = [pick for other, pick in picks.items() if claim.repeats(other)]
            if usable := [each for each in candidates if each not in used and not _fails(verdicts.get(id(each)))]:
                picks[claim] = usable[0]
        return picks

    for _ in range(_CHECKS):
        unchecked = [match for match in best().values() if id(match) not in verdicts]
        verdicts.update(zip(map(id, unchecked), check([match.record for match in unchecked]), strict=True))
    works: list[Entry] = []
    chosen = {}
    for claim, match in best().items():
        if verdict := verdicts.get(id(match)):
            same = (at for at, work in enumerate(works) if work is verdict or same_work(work.work, verdict.work))
            if (position := next(same, len(works))) == len(works):
                works.append(verdict)
            chosen[claim] = position, match.passage
    return works, chosen


def bibtex(contents: Contents, verdicts: Sequence[Entry]) -> str:
    """As `export` would write the works, under the keys that they have in the library or would get there."""
    keys = keys_for(contents, verdicts)
    entries = [structs.replace(verdict, key=key) for verdict, key in zip(verdicts, keys, strict=True)]
    return render(entries, "bibtex").text if entries else ""


def _fails(verdict: Entry | None) -> bool:
    return verdict is not None and (verdict.status == "quarantined" or verdict.warns_of(*ALARMS))
