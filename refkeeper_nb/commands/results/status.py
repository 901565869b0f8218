"""What `ping` returns."""

from __future__ import annotations

from typing import Any

from refkeeper_nb.commands.results import Result
from refkeeper_nb.view import Cell, View


class PingResult(Result):
    services: list[dict[str, Any]]  # service, ok, detail, seconds

    def view(self) -> View:
        rows = [
            (
                each["service"],
                Cell("reachable", tone="good") if each["ok"] else Cell("unreachable", tone="bad"),
                f"{each['seconds']:.1f} s" if each["ok"] else each["detail"],
            )
            for each in self.services
        ]
        return View(self.summary, ("Service", "State", "Detail"), rows, notes=self.notes)

    def rows(self) -> list[dict[str, Any]]:
        return self.services

    @property
    def exit_code(self) -> int:
        return 0 if any(each["ok"] for each in self.services) else 3
