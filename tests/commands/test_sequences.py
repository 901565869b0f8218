"""Whatever the user does, in whatever order, each work has one entry and each key one work."""

import random
from contextlib import suppress

import pytest
import scenario

from refkeeper_nb.errors import UsageError

WORK_OF = {
    scenario.DEEP_LINE: "deep",
    scenario.WRONG_PAGES: "deep",
    scenario.WRONG_AUTHOR: "deep",
    scenario.FLOW_LINE: "flow",
    scenario.NEAR_MISS: "flow",
    scenario.SOIL_LINE: "soil",
    scenario.AIR_LINE: "air",
    scenario.STOLEN_DOI: "sourdough",
    scenario.INVENTED: "telepathic",
}


def work_of(entry):
    title = entry.work.title.lower()
    return next(word for word in ("soil", "air", "flow", "sourdough", "telepathic", "deep") if word in title)


@pytest.mark.parametrize("seed", range(12))
def test_random_commands_keep_one_entry_per_work_and_never_move_a_key(keeper, network, seed):
    chance = random.Random(seed)
    meaning, notes = {}, {}
    for step in range(40):
        key = chance.choice([*scenario.statuses(keeper), "none"])
        lines = chance.sample(sorted(WORK_OF), chance.randint(1, 4))
        action = chance.choice(
            ["capture"] * 4 + ["network", "note", "remove", "undo", "retry", "accept", "vouch", "enrich"]
        )
        with suppress(UsageError):
            if action == "capture":
                stored = scenario.capture(keeper, *lines).entries
                assert {work_of(entry) for entry in stored} == {WORK_OF[line] for line in lines}
                before = scenario.snapshot(keeper.folder)
                scenario.capture(keeper, *lines)
                assert scenario.snapshot(keeper.folder) == before
            elif action == "network":
                network(chance.random() < 0.6)
            elif action == "note":
                keeper.edit(f"caveats=note {step}.", id=key)
                notes[key] = f"note {step}."
            elif action == "remove":
                (removed,) = keeper.remove(key).entries
                notes = {key: note for key, note in notes.items() if note not in removed.annotation.caveats}
            elif action == "undo":
                keeper.remove(undo=True)
            elif action == "enrich":
                keeper.enrich()
            else:
                keeper.promote(
                    ids=[key], accept=action == "accept", manual=action == "vouch", reason="x" * (action == "vouch")
                )
        entries = keeper.library.read().entries
        for entry in entries:
            assert meaning.setdefault(entry.key, work_of(entry)) == work_of(entry)
        # A garbled title stands apart from the real one until the user accepts the suggestion.
        titles = [entry.work.title.lower() for entry in entries]
        assert len(titles) == len(set(titles))
        notes = {key: note for key, note in notes.items() if action != "note" or key in scenario.statuses(keeper)}
        assert all(any(note in entry.annotation.caveats for entry in entries) for note in notes.values())
