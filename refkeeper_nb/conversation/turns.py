"""A conversation, and the part of it that a scope selects."""

import re
from dataclasses import dataclass, field
from typing import Literal

from refkeeper_nb.errors import UsageError
from refkeeper_nb.text.turn import Turn

_REFERENCE_SIGN = (
    r"[(（,.，]\s?(?:1[5-9]|20)\d\d[a-z]?\b|\bet al\b|\b10\.\d{4,9}/|https?://|@\w+\{|\bTY +- |(?i:arxiv|isbn|pmid)"
)


class Aside(Turn):
    """A heading, a comment or an output that is read along with the turns around it, but not counted as one."""


@dataclass
class Conversation:
    turns: list[Turn]
    notes: list[str] = field(default_factory=list)  # what was read, and how old it is

    def scoped(self, scope: Literal["turn", "lastN", "all"], turns: int | None = None) -> "Conversation":
        """The last turn, the last `turns` turns, or everything."""
        if scope == "all":
            return self
        counted = [index for index, turn in enumerate(self.turns) if not isinstance(turn, Aside)]
        if scope == "turn":
            # A "Thanks!" or a "Let us check these" must not stand between an answer and the command beneath it.
            citing = (index for index in reversed(counted) if looks_like_citing(self.turns[index].text))
            start = next(citing, counted[-1] if counted else 0)
        elif turns is None or turns < 1:
            raise UsageError("--scope=lastN needs a number of turns, 1 or more: add --turns=3")
        else:
            start = counted[-turns] if turns < len(counted) else 0
        left_out = sum(index < start for index in counted)
        if not left_out:
            return self
        note = (
            f"Read the last {len(counted) - left_out} of {len(counted)} turns, from {_place(self.turns[start])}; "
            "--scope=all reads the rest."
        )
        return Conversation(self.turns[start:], [*self.notes, note])


def looks_like_citing(text: str) -> bool:
    """A quick sign, used only in counting turns: whatever is in scope is read in full."""
    return re.search(_REFERENCE_SIGN, text) is not None


def _place(turn: Turn) -> str:
    if turn.cell is not None:
        return f"cell {turn.cell}" + f", line {turn.line}" * (turn.line > 1)
    return f"line {turn.line}" if turn.line > 1 else f"“{' '.join(turn.text[:40].split())}…”"
