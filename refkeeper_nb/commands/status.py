"""Whether things are ready for work: status and ping."""

from dataclasses import asdict, dataclass
from typing import Any

from refkeeper_nb import settings
from refkeeper_nb.commands.base import command
from refkeeper_nb.commands.catalog import Checking
from refkeeper_nb.commands.online import Online
from refkeeper_nb.commands.results import Result
from refkeeper_nb.commands.results.entries import headline
from refkeeper_nb.view import Cell, View


@dataclass(kw_only=True, repr=False)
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


class Readiness(Online, Checking):
    @command
    def status(self) -> Result:
        """Say where the library is, what it holds and which settings are in force. Uses no network.

        Examples:
            status
        """
        entries, catalogs = self.library.read().entries, self.library.settings().catalogs
        notes = [f"Catalogs: {', '.join(catalogs)}."] if catalogs else []
        notes += self._unread_catalogs(catalogs)
        if present := [name for name in settings.NAMES if settings.get(name)]:
            notes.append(f"Set: {', '.join(present)}.")
        where = f"{self.folder.resolve().name}/refs"  # a full path would end up in saved notebooks
        if not entries:
            return Result(summary=f"Ready. `capture --save` starts a library in {where}.", notes=notes)
        return Result(summary=headline(f"{where} holds", entries), notes=notes)

    @command
    def ping(self) -> PingResult:
        """Report which registries can be reached.

        Examples:
            ping
        """
        from refkeeper_nb.services.ping import ping

        services = [asdict(reach) for reach in self._online(ping, refresh=True)]
        reached = sum(each["ok"] for each in services)
        summary = f"{reached} of {len(services)} registries answer." if reached else "No network: no registry answers."
        return PingResult(summary=summary, services=services)
