"""Annotations: the `annotate` command, and the step that follows a saved capture."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from refkeeper_nb.commands.base import Commands, Key, command
from refkeeper_nb.commands.results import Interrupted, count, some
from refkeeper_nb.commands.results.entries import EntriesResult
from refkeeper_nb.commands.results.library import AnnotateResult
from refkeeper_nb.errors import ModelTimeout, RefkeeperError, UsageError
from refkeeper_nb.library.annotations import copy_from_sources, may_write, write
from refkeeper_nb.library.store import Library
from refkeeper_nb.records import ANNOTATION_FIELDS, Entry

if TYPE_CHECKING:
    from refkeeper_nb.research.llm.model import Model, ModelFunction

BATCH, SECONDS = 12, 60  # of one call to the model

_R = TypeVar("_R", bound=EntriesResult)


@dataclass
class _Round:
    """What came of asking the model about some entries."""

    annotated: dict[str, Entry] = field(default_factory=dict)
    failure: str = ""
    interrupted: bool = False

    def left_of(self, waiting: Sequence[Entry]) -> list[str]:
        return [entry.key for entry in waiting if entry.key not in self.annotated]

    def conclude(self, result: _R, waiting: Sequence[Entry]) -> _R:
        if self.failure:
            result.notes.append(f"{self.failure}.")
        if left := self.left_of(waiting):
            result.notes.append(f"Left for `annotate`: {count(len(left), 'reference')} ({some(left, 4)}).")
        if self.interrupted:
            raise Interrupted(result)
        return result


class Annotating(Commands):
    @command
    def annotate(
        self, *keys: Key, ids: Sequence[Key] = (), limit: int = BATCH, timeout: float = SECONDS, again: bool = False
    ) -> AnnotateResult:
        """Give entries a summary, relevance, evidence and caveats. What you wrote or cleared yourself stays.

        Evidence is copied from the citing sentence and a summary from the abstract. If you have named a model, it gets
        the titles, abstracts and citing sentences of verified and manual entries, 12 to a call, and writes all four.
        Name one with `config REFKEEPER_MODEL`, and give `config OPENAI_API_KEY` or, for a server of your own,
        `config OPENAI_BASE_URL`. In a notebook, the variable REFKEEPER_MODEL may hold a name or a function.

        Args:
            keys: Only these entries.
            ids: The same, as an option.
            limit: How many entries the model annotates.
            timeout: The seconds that each call to the model may take.
            again: Also ask about entries that the model has annotated before.

        Examples:
            annotate
            annotate --limit=100 --timeout=300
            annotate lecun2015deep --again
        """
        if limit < 1 or not timeout > 0:
            raise UsageError("--limit and --timeout take numbers above 0, such as --limit=24 --timeout=120")
        ids = [*keys, *ids]
        entries, changed = self._copy_annotations(ids)
        has_model = self._named_model() != ""
        waiting = _waiting(entries, again=again) if has_model else []
        asked = Annotator(self.library, self._named_model(), self._report).ask(waiting[:limit], timeout)
        changed |= asked.annotated
        result = AnnotateResult(
            summary=f"Annotated {count(len(changed), 'reference')}." if changed else "No annotation was added.",
            entries=[changed.get(entry.key, entry) for entry in entries if ids or entry.key in changed],
            left=asked.left_of(waiting),
            failed=bool(asked.failure),
        )
        if not has_model:
            result.notes.append("Relevance and caveats need a language model: name one with `config REFKEEPER_MODEL`.")
        elif doubtful := [entry.key for entry in entries if not entry.is_confirmed]:
            result.notes.append(f"Not sent to the model, since they are not verified: {some(doubtful)}.")
        return asked.conclude(result, waiting)

    def _copy_annotations(self, ids: Sequence[str]) -> tuple[list[Entry], dict[str, Entry]]:
        """The chosen entries, the last capture's first, and those among them that have changed."""
        contents = self.library.read()
        recent = {entry.key for entry in contents.last_captured}
        entries = contents.select(ids) or sorted(contents.entries, key=lambda entry: entry.key not in recent)
        changed = {}
        for entry in entries:
            before = entry.annotation.summary, entry.annotation.evidence
            copy_from_sources(entry)
            if before != (entry.annotation.summary, entry.annotation.evidence):
                changed[entry.key] = entry
        if changed:
            with self.library.changing() as contents:
                for key in changed.keys() & contents.by_key.keys():
                    copy_from_sources(contents.by_key[key])
        return entries, changed


@dataclass
class Annotator:
    library: Library
    model: Model | ModelFunction | str  # "" for none
    report: Callable[[str, int, int], None]

    def after_capture(self, result: _R, known: set[str]) -> _R:
        """Only works that this capture has confirmed are sent, so running a notebook again costs no call."""
        if self.model == "":
            return result
        waiting = _waiting(result.entries)
        asked = self.ask([entry for entry in waiting if entry.key not in known][:BATCH], SECONDS)
        result.entries = [asked.annotated.get(entry.key, entry) for entry in result.entries]
        if asked.annotated:
            result.notes.append(f"The model annotated {count(len(asked.annotated), 'reference')}.")
        return asked.conclude(result, waiting)

    def ask(self, entries: Sequence[Entry], timeout: float) -> _Round:
        """The library stays unlocked while the model works, and each call's answers are stored as they come."""
        outcome = _Round()
        try:
            for start in range(0, len(entries), BATCH):
                from refkeeper_nb.research.llm.annotator import propose
                from refkeeper_nb.research.llm.model import Model

                batch = entries[start : start + BATCH]
                self.report("Annotating", start, len(entries))
                outcome.annotated |= self._store_proposals(batch, propose(Model.of(self.model), batch, timeout))
        except RefkeeperError as error:
            longer = f", or allow more time with `annotate --timeout={5 * timeout:g}`"
            outcome.failure = str(error) + (longer if isinstance(error, ModelTimeout) else "")
        except KeyboardInterrupt:
            outcome.interrupted = True
        return outcome

    def _store_proposals(self, asked: Sequence[Entry], proposals: Mapping[str, Mapping[str, str]]) -> dict[str, Entry]:
        annotated = {}
        with self.library.changing() as contents:
            for seen in asked:
                entry = contents.by_key.get(seen.key)  # it may have been removed, or made another work, meanwhile
                if entry and entry.key in proposals and (entry.status, entry.work) == (seen.status, seen.work):
                    write(entry.annotation, proposals[entry.key], "model")
                    entry.annotation.asked = True
                    annotated[entry.key] = entry
        return annotated


def _waiting(entries: Sequence[Entry], *, again: bool = False) -> list[Entry]:
    """The entries that a model could add to, those with the most to go on first."""
    waiting = [
        entry
        for entry in entries
        if entry.is_confirmed  # a model's summary would make an invented work look real
        and (again or not entry.annotation.asked)
        and any(may_write(entry.annotation, name, "model") for name in ANNOTATION_FIELDS)
    ]
    return sorted(
        waiting, key=lambda entry: (entry.annotation.asked, not entry.cited.mentions, not entry.work.abstract)
    )
