"""Commands that run in the background, and `job`, which asks after them."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import msgspec

from refkeeper_nb.commands.base import Commands, Progress, command
from refkeeper_nb.commands.results import Result, count
from refkeeper_nb.errors import ServiceError, UsageError
from refkeeper_nb.view import View

if TYPE_CHECKING:
    from refkeeper_nb.research.jobs import Job

_UNDER_WAY = ("running", "stopping")
_GO_ON = "The model's finished answers are kept, so the same command goes on from there."


@dataclass(kw_only=True, repr=False)
class JobResult(Result):
    """A job that has just been started, or has no result."""

    job: int
    state: str  # started, running, stopping, cancelled or died
    progress: str = ""

    @property
    def exit_code(self) -> int:
        """A script must not take a job without a result for a finished one."""
        return 3 if self.state in _UNDER_WAY else 0 if self.state == "started" else 1


@dataclass(kw_only=True, repr=False)
class JobsResult(Result):
    jobs: list[dict[str, Any]] = field(default_factory=list)  # job, command, state, progress

    def view(self) -> View:
        rows = [[str(value) for value in job.values()] for job in self.jobs]
        return View(self.summary, ("Job", "Command", "State", "Progress"), rows, notes=self.notes)

    def rows(self) -> list[dict[str, Any]]:
        return self.jobs


class Background(Commands):
    _may_detach = True  # a job in a process of its own is run by a plain Keeper

    @command
    def job(self, number: int | None = None, *, wait: bool = False, cancel: bool = False) -> Result:
        """List this project's background jobs, or get one's result.

        On the command line the exit status is 0 with a result, 3 while the job runs, 1 if it was cancelled or died,
        and 2 if it failed.

        Args:
            number: The job, as --background named it. With --wait or --cancel, by default the latest.
            wait: Show its progress until it ends. An interrupt ends the waiting, not the job.
            cancel: Stop it after the step that is under way.

        Examples:
            job
            job 1 --wait
            job 1 --cancel
        """
        from refkeeper_nb.research.jobs import Jobs

        jobs = Jobs(self.folder)
        if number is None and not (wait or cancel):
            rows = [_row(job) for job in jobs.all()]
            return JobsResult(summary=f"This project has {count(len(rows), 'job')}.", jobs=rows)
        if number is None and not jobs.all():
            raise UsageError("This project has no job: summarize, translate and survey start one with --background")
        job = jobs.all()[-1] if number is None else jobs.get(number)
        if cancel:
            job.cancel()
        while wait and job.state in _UNDER_WAY:
            self._report(Progress(*msgspec.structs.astuple(job.step)))
            time.sleep(0.05)
        return _result(job)

    def _start(self, name: str, subject: str, **arguments: Any) -> JobResult:
        from refkeeper_nb.commands import worker
        from refkeeper_nb.research.jobs import Jobs, Request

        model = self._named_model()
        request = Request(
            str(self.folder), name, arguments, f"{name} {subject}", model if isinstance(model, str) else ""
        )
        job = Jobs(self.folder).create(request)
        if self._may_detach and request.model and self.transport is None:
            worker.start_process(job)
            lasting = "It runs in a process of its own, and goes on if this shell or kernel is closed."
        else:
            worker.start_thread(job, self)
            lasting = "It runs inside this Python process, and ends if that does."
        return JobResult(
            summary=f"Started job {job.number}: {request.label}.",
            notes=[
                f"`job {job.number}` gives its progress or its result, and `job {job.number} --wait` waits.",
                lasting,
            ],
            job=job.number,
            state="started",
        )


def _row(job: Job) -> dict[str, Any]:
    state, step, request = job.state, job.step, job.request
    progress = "" if state == "done" else step.label + (f": {step.done:,} of {step.total:,}" * (step.total > 1))
    return {"job": job.number, "command": request.label if request else "", "state": state, "progress": progress}


def _result(job: Job) -> Result:
    from refkeeper_nb.commands.worker import RESULTS

    row = _row(job)
    state, outcome, request = row["state"], job.outcome, job.request
    if outcome and request and outcome.state == "done":
        return msgspec.convert(outcome.result, RESULTS[request.command])
    if outcome and outcome.state == "failed":
        raise ServiceError(f"Job {job.number} failed. {outcome.error}")
    phrase, note = {
        "running": ("is running", f"`job {job.number} --wait` waits for it."),
        "stopping": ("will stop after this step", _GO_ON),
        "cancelled": ("was cancelled", _GO_ON),
    }.get(state, ("died with its process, and has no result", _GO_ON))
    summary = f"Job {job.number} ({row['command']}) {phrase}. {row['progress']}."
    return JobResult(summary=summary, notes=[note], job=job.number, state=state, progress=row["progress"])
