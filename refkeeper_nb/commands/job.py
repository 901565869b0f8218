"""Asking after commands that run in the background: job."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

import msgspec

from refkeeper_nb.commands.base import Commands, command
from refkeeper_nb.commands.results import Result, count
from refkeeper_nb.commands.results.jobs import UNDER_WAY, JobResult, JobsResult
from refkeeper_nb.commands.results.texts import SummaryResult, SurveyResult, TranslationResult
from refkeeper_nb.errors import ServiceError, UsageError

if TYPE_CHECKING:
    from refkeeper_nb.commands.background.jobs import Job

_RESULTS: dict[str, type[Result]] = {"summarize": SummaryResult, "translate": TranslationResult, "survey": SurveyResult}
_GO_ON = "The model's finished answers are kept, so the same command goes on from there."


class Background(Commands):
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
        jobs = self.jobs
        if number is None and not (wait or cancel):
            rows = [_row(job) for job in jobs.all()]
            return JobsResult(summary=f"This project has {count(len(rows), 'job')}.", jobs=rows)
        if number is None and not jobs.all():
            raise UsageError("This project has no job: summarize, translate and survey start one with --background")
        job = jobs.all()[-1] if number is None else jobs.get(number)
        if cancel:
            job.cancel()
        while wait and job.state in UNDER_WAY:
            self._report(*msgspec.structs.astuple(job.step))
            time.sleep(0.05)
        return _result(job)


def _row(job: Job) -> dict[str, Any]:
    state, step, request = job.state, job.step, job.request
    progress = "" if state == "done" else step.label + (f": {step.done:,} of {step.total:,}" if step.total > 1 else "")
    return {"job": job.number, "command": request.label if request else "", "state": state, "progress": progress}


def _result(job: Job) -> Result:
    row = _row(job)
    state, outcome, request = row["state"], job.outcome, job.request
    if outcome and request and outcome.state == "done":
        return msgspec.convert(outcome.result, _RESULTS[request.command])
    if outcome and outcome.state == "failed":
        raise ServiceError(f"Job {job.number} failed. {outcome.error}")
    phrase, note = {
        "running": ("is running", f"`job {job.number} --wait` waits for it."),
        "stopping": ("will stop after this step", _GO_ON),
        "cancelled": ("was cancelled", _GO_ON),
    }.get(state, ("died with its process, and has no result", _GO_ON))
    summary = f"Job {job.number} ({row['command']}) {phrase}. {row['progress']}."
    return JobResult(summary=summary, notes=[note], job=job.number, state=state, progress=row["progress"])
