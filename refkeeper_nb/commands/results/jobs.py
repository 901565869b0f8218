"""What `job`, and a command with --background, return."""

from dataclasses import field
from typing import Any

from refkeeper_nb.commands.results import Result
from refkeeper_nb.view import View

UNDER_WAY = ("running", "stopping")


class JobResult(Result):
    """A job that has just been started, or has no result."""

    job: int
    state: str  # started, running, stopping, cancelled or died
    progress: str = ""

    @property
    def exit_code(self) -> int:
        """A script must not take a job without a result for a finished one."""
        return 3 if self.state in UNDER_WAY else 0 if self.state == "started" else 1


class JobsResult(Result):
    rows_field = "jobs"
    jobs: list[dict[str, Any]] = field(default_factory=list)  # job, command, state, progress

    def view(self) -> View:
        rows = [[str(value) for value in job.values()] for job in self.jobs]
        return View(self.summary, ("Job", "Command", "State", "Progress"), rows, notes=self.notes)
