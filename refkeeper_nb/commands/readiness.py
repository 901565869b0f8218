"""Whether things are ready for work: status and ping."""

from dataclasses import asdict, dataclass
from typing import Any

from refkeeper_nb import settings
from refkeeper_nb.commands.base import Commands, command
from refkeeper_nb.commands.entries import headline
from refkeeper_nb.commands.results import Result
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


class Readiness(Commands):
    @command
    def status(self) -> Result:
        """Say where the library is, what it holds and which settings are in force. Uses no network.

        Examples:
            status
        """
        entries, catalogs = self.library.read().entries, self.library.settings().catalogs
        notes = [f"Catalogs: {', '.join(catalogs)}."] if catalogs else []
        if present := [name for name in settings.NAMES if settings.get(name)]:
            notes.append(f"Set: {', '.join(present)}.")
        if not entries:
            return Result(summary=f"Ready. `capture --save` starts a library in {self.library.path}.", notes=notes)
        return Result(summary=headline(f"{self.library.path} holds", entries), notes=notes)

    @command
    def ping(self) -> PingResult:
        """Report which registries can be reached.

        Examples:
            ping
        """
        from refkeeper_nb.services import loop
        from refkeeper_nb.services.http import Client
        from refkeeper_nb.services.ping import ping

        async def ask() -> list[dict[str, Any]]:
            async with Client(transport=self.transport, refresh=True) as client:
                return [asdict(reach) for reach in await ping(client)]

        services = loop.run(ask())
        reached = sum(each["ok"] for each in services)
        summary = f"{reached} of {len(services)} registries answer." if reached else "No network: no registry answers."
        return PingResult(summary=summary, services=services)
