"""Carries out a job: in a process of its own, or on a thread if it needs this process's objects."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from refkeeper_nb.commands.results import Progress
from refkeeper_nb.commands.results.jobs import JobResult
from refkeeper_nb.errors import RefkeeperError, UsageError

if TYPE_CHECKING:
    from refkeeper_nb.commands.background.jobs import Job, Request


class _Cancelled(Exception):
    pass


@dataclass(frozen=True)
class JobRunner:
    detach: bool = True  # whether a job may get a process of its own, where a Keeper with the defaults runs it

    def start(self, job: Job, request: Request, keeper: Any) -> JobResult:
        """Returns once the job's lock is held. `keeper` becomes the job's own."""
        if self.detach and request.model and keeper.transport is None:
            _start_process(job)
            lasting = "It runs in a process of its own, and goes on if this shell or kernel is closed."
        else:
            started = threading.Event()
            threading.Thread(target=run, args=(job, request, keeper, started.set), daemon=True).start()
            started.wait(10)
            lasting = "It runs inside this Python process, and ends if that does."
        asking = f"`job {job.number}` gives its progress or its result, and `job {job.number} --wait` waits."
        summary = f"Started job {job.number}: {request.label}."
        return JobResult(summary=summary, notes=[asking, lasting], job=job.number, state="started")


def run(job: Job, request: Request, keeper: Any, on_start: Callable[[], None]) -> None:
    from refkeeper_nb.commands.background.jobs import Outcome, Step

    def on_progress(progress: Progress) -> None:
        # The checks report from inside their event loop, which is no place to be stopped.
        if job.is_cancelled and progress.entry is None:
            raise _Cancelled
        job.note(Step(progress.label, progress.done, progress.total))

    keeper.on_progress = on_progress
    with job.held():
        on_start()
        try:
            outcome = Outcome("done", result=getattr(keeper, request.command)(**request.arguments).to_json())
        except _Cancelled:
            outcome = Outcome("cancelled")
        except RefkeeperError as error:
            outcome = Outcome("failed", str(error))
        job.note(outcome)


def _start_process(job: Job) -> None:
    """Returns once the job's lock is held."""
    import subprocess

    log = job.path / "log.txt"
    with log.open("wb") as errors:
        process = subprocess.Popen(
            # -P: the project's .py files are not ours to run
            [sys.executable, "-P", "-m", "refkeeper_nb.commands.background", str(job.path)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
    assert process.stdout
    with process.stdout:
        started = process.stdout.readline()
    threading.Thread(target=process.wait, daemon=True).start()  # or it would linger as a kernel's zombie
    if not started:
        raise UsageError(f"The background process did not start (see {log}): leave out --background")
