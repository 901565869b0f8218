"""Suggesting real works for the claims of a text: cite."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import count as counter
from typing import TYPE_CHECKING, Any, Literal

from msgspec import structs

from refkeeper_nb.commands.base import Commands, FilePath, billed, command
from refkeeper_nb.commands.results import count, some
from refkeeper_nb.commands.results.cite import CiteResult, Suggestion
from refkeeper_nb.commands.results.entries import ALARMS, correction_text, status_label, tally, title_of
from refkeeper_nb.commands.results.papers import failure_notes
from refkeeper_nb.commands.shared.numbered_lists import numbered_list
from refkeeper_nb.errors import UsageError
from refkeeper_nb.formats.styles import Style, in_text_marks, reference_list
from refkeeper_nb.records import Citation, Entry

if TYPE_CHECKING:
    from refkeeper_nb.research.search.suggestions import Match
    from refkeeper_nb.research.search.uncited import Claim
    from refkeeper_nb.services.pages import Query

_TYPES = {"preprints": "article", "conferences": "paper-conference"}
_CHECKS = 3  # rounds in which a work that fails the check gives way to the next best
_TITLE_ONLY = "Only the title matched."
CAUTION = "These are suggestions, matched by their words: read each work before you cite it, as it may say otherwise."


class Citing(Commands):
    @command
    @billed(service="ai4scholar")
    def cite(
        self,
        text: str = "",
        *,
        file: FilePath = "",
        style: Style = "apa",
        year: str = "",
        exclude: Sequence[Literal["preprints", "conferences"]] = (),
        save: Sequence[str] = (),
        service: Literal["free", "ai4scholar"] = "free",
        at_least: int | None = None,
        field: str = "",
        venue: Sequence[str] = (),
    ) -> CiteResult:
        """Suggest real works for the claims of a text, and give the cited text, a reference list and BibTeX.

        Each [CITE] mark asks for a reference. Without marks, every statement that has no citation does. A claim stays
        uncited if nothing fits. Only search words leave your machine, and your file is not changed.

        Args:
            text: The text, such as the body of a `%%refs cite` cell.
            file: A text file to read instead.
            style: The style of the marks and the list.
            year: Only works of this year or range: 2020, 2018-2022, 2020- or -2015.
            exclude: Kinds of work not to suggest.
            save: Store these of the suggested works: 1,3 or 2-5 or all.
            service: ai4scholar sends the whole text to that service, needs AI4SCHOLAR_API_KEY and spends credits.
            at_least: With ai4scholar: how many references to add.
            field: With ai4scholar: the field of research.
            venue: With ai4scholar: journals or conferences to prefer.

        Examples:
            cite "Residual connections ease the training of very deep networks [CITE]."
            cite --file=introduction.md --style=ieee --year=2015- --exclude=preprints
        """
        from refkeeper_nb.research.search.works import read_query

        text, years = self._text_to_cite(text, file), read_query("any", year)
        if service == "free" and (at_least is not None or field or venue):
            raise UsageError("--at-least, --field and --venue go with --service=ai4scholar")
        wishes = {
            "min_citations": at_least,
            "field": field,
            "year_preference": years.first_year or years.last_year,
            "exclude_preprints": "preprints" in exclude,
            "exclude_conferences": "conferences" in exclude,
            "preferred_venues": list(venue),
        }

        def find() -> CiteResult:
            return self._suggest(text, style, years, exclude) if service == "free" else self._buy(text, style, wishes)

        request = ("cite", sha256(text.encode(errors="replace")).hexdigest(), style, years, service, wishes)
        return numbered_list(self.folder, self.save_records, request, CiteResult, find, save)

    def _text_to_cite(self, text: str, file: str) -> str:
        from refkeeper_nb.conversation import read_text

        if bool(text.strip()) == bool(file):
            raise UsageError("Give cite one text: in quotes, as the body of a %%refs cite cell, or with --file=NAME")
        if re.fullmatch(r"\S+\.(?:md|txt|tex|qmd|Rmd|rst|ipynb|docx)", text):
            raise UsageError(f"cite takes the text itself: to read a file, write --file={text}")
        if file.lower().endswith((".ipynb", ".json")):
            raise UsageError("cite reads plain text: put the paragraph in a %%refs cite cell, or in a .md file")
        return read_text(self.paths.locate(file)) if file else text

    def _suggest(self, text: str, style: Style, years: Query, exclude: Sequence[str]) -> CiteResult:
        from refkeeper_nb.research.search import suggestions as citing
        from refkeeper_nb.research.search import uncited as claims

        wanting = claims.find_claims(text)
        if not wanting:
            return CiteResult(summary="Found no claim that lacks a citation: put [CITE] where you want one.", text=text)
        done = counter()

        def step() -> None:
            self._report("Searching for claims", next(done), len(wanting))

        step()
        unwanted = [_TYPES[kind] for kind in exclude]
        proposals = self._online(lambda client: citing.propose(client, wanting, years, unwanted, step))
        notes = [*failure_notes(proposals.failed), *proposals.notes]
        chosen = self._choose({claim: proposals.matches.get(claim, []) for claim in wanting}, notes)
        verdicts = _distinct([verdict for _, verdict in chosen.values()])
        records = [verdict.work for verdict in verdicts]
        # Stand-ins take the numbers that the text already uses.
        taken = 0 if style == "apa" or not records else claims.highest_number(text)
        padded = records[:1] * taken + records
        marks = in_text_marks(padded, style)[taken:]
        rows = {claim: _position(verdict, verdicts) for claim, (_, verdict) in chosen.items()}
        suggestions = [
            Suggestion(claim=claim.text, remark="nothing fits" if claim in proposals.matches else "not searched")
            for claim in wanting
        ]
        for claim, suggestion in zip(wanting, suggestions, strict=True):
            if claim in chosen:
                suggestion.number, suggestion.passage = rows[claim] + 1, chosen[claim][0]
                suggestion.remark = "" if suggestion.passage else _TITLE_ONLY
        uncited = [f"Left uncited ({each.remark}): {each.claim}" for each in suggestions if each.number is None]
        return CiteResult(
            summary=f"Suggestions for {len(chosen)} of {count(len(wanting), 'claim')}.",
            notes=[*uncited, *notes, *[CAUTION] * bool(records)],
            records=records,
            failed=proposals.failed,
            text=claims.with_marks(text, wanting, {claim: marks[row] for claim, row in rows.items()}),
            references=reference_list(padded, style)[taken:],
            bibtex=self._bibtex(verdicts),
            statuses=list(map(_status, verdicts)),
            claims=suggestions,
        )

    def _buy(self, text: str, style: Style, wishes: Mapping[str, Any]) -> CiteResult:
        """AI4Scholar's citations, which are checked like anybody's."""
        from refkeeper_nb.integrations.ai4scholar.client import auto_cite
        from refkeeper_nb.research.search.uncited import with_plain_marks

        self._check([])  # a catalog that would stop the check should do so before the bill
        cited = self._online(lambda client: auto_cite(client, with_plain_marks(text), style, **wishes))
        verdicts = self._check([Citation.of(record) for record in cited.records])
        doubts = [
            f"Reference {number} is {entry.status if entry.status != 'verified' else 'real, but take care'}: {why}"
            for number, entry in enumerate(verdicts.entries, 1)
            if (why := _doubt(entry))
        ]
        result = CiteResult(
            summary=f"AI4Scholar suggests {count(len(cited.records), 'reference')}"
            + (f": {tally(verdicts.entries)}." if cited.records else "."),
            notes=[*doubts, "These are suggestions: read each work before you cite it.", cited.bill.note],
            records=[entry.record or record for entry, record in zip(verdicts.entries, cited.records, strict=True)],
            text=cited.text,
            references=list(map(_marked, cited.references, verdicts.entries)),
            bibtex=self._bibtex([entry for entry in verdicts.entries if entry.status != "quarantined"]),
            statuses=list(map(_status, verdicts.entries)),
        )
        return verdicts.conclude(result)

    def _choose(self, matches: Mapping[Claim, list[Match]], notes: list[str]) -> dict[Claim, tuple[str, Entry]]:
        """For each claim the passage and the verdict of the best match that passes the check.

        The indexes that are searched do not know of every retraction, and blend the versions of a work.
        """
        verdicts: dict[int, Entry] = {}

        def best() -> dict[Claim, Match]:
            picks: dict[Claim, Match] = {}
            for claim, candidates in matches.items():
                used = [pick for other, pick in picks.items() if claim.repeats(other)]
                for match in candidates:
                    if match not in used and not _fails(verdicts.get(id(match))):
                        picks[claim] = match
                        break
            return picks

        for _ in range(_CHECKS):
            unchecked = [match for match in best().values() if id(match) not in verdicts]
            checked = self._check([Citation.of(match.record) for match in unchecked])
            if checked.interrupted:
                raise KeyboardInterrupt
            notes += [note for note in checked.notes if note not in notes]
            verdicts |= {id(match): entry for match, entry in zip(unchecked, checked.entries, strict=True)}
        picks = {claim: (each.passage, verdicts[id(each)]) for claim, each in best().items() if id(each) in verdicts}
        if doubtful := {f"“{title_of(entry)}”": None for _, entry in picks.values() if not entry.record}:
            notes.append(f"Found by a search, but not confirmed by a registry: {some(list(doubtful))}.")
        return picks

    def _bibtex(self, verdicts: Sequence[Entry]) -> str:
        """As `export` would write the works, under the keys that they have in the library or would get there."""
        from refkeeper_nb.formats.citekeys import make_key
        from refkeeper_nb.formats.export import render
        from refkeeper_nb.library.identity import same_record

        contents = self.library.read()
        taken = {key.casefold() for key in (*contents.by_key, *contents.retired)}
        entries = []
        for verdict in verdicts:
            record = verdict.work
            stored = (entry.key for entry in contents.entries if entry.record and same_record(entry.record, record))
            key = next(stored, "") or make_key(record, taken)
            taken.add(key.casefold())
            entries.append(structs.replace(verdict, key=key))
        return render(entries, "bibtex").text if entries else ""


def _fails(verdict: Entry | None) -> bool:
    return verdict is not None and (verdict.status == "quarantined" or verdict.warns_of(*ALARMS))


def _doubt(entry: Entry) -> str:
    if entry.status != "verified":
        return entry.reason
    alarms = [notice.message for notice in entry.warnings if notice.kind in ALARMS]
    return " ".join([*alarms, *map(correction_text, entry.corrections)])


def _status(entry: Entry) -> str:
    return "verified" if entry.status == "verified" and not entry.rests_on_catalog else status_label(entry)


def _marked(reference: str, entry: Entry) -> str:
    """A list is copied without the notes under it, so a doubt must stand in the line itself."""
    flags = [entry.status] if entry.status != "verified" else ["has errors"] * bool(entry.corrections)
    flags += [notice.kind.replace("_", " ") for notice in entry.warnings if notice.kind in ALARMS]
    return f"{reference} [{', '.join(flags).upper()}]" if flags else reference


def _distinct(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for at, entry in enumerate(entries) if _position(entry, entries) == at]


def _position(entry: Entry, entries: Sequence[Entry]) -> int:
    from refkeeper_nb.library.identity import same_record

    return next(at for at, other in enumerate(entries) if other is entry or same_record(other.work, entry.work))
