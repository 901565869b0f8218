"""Carries out a background job: in a process of its own, or on a thread if it needs this process's objects."""

import copy
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from refkeeper_nb.commands import Keeper
from refkeeper_nb.commands.base import Commands, Progress
from refkeeper_nb.commands.results import Result
from refkeeper_nb.commands.summarize import SummaryResult, TranslationResult
from refkeeper_nb.commands.survey import SurveyResult
from refkeeper_nb.errors import RefkeeperError, UsageError
from refkeeper_nb.research.jobs import Job, Outcome, Step

RESULTS: dict[str, type[Result]] = {"summarize": SummaryResult, "translate": TranslationResult, "survey": SurveyResult}


class _Cancelled(Exception):
    pass


def start_process(job: Job) -> None:
    """Returns once the job's lock is held."""
    log = job.path / "log.txt"
    with log.open("wb") as errors:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(job.path)],  # -P: the project's .py files are not ours to run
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


def start_thread(job: Job, keeper: Commands) -> None:
    """Returns once the job's lock is held."""
    started = threading.Event()
    threading.Thread(target=_run, args=(job, copy.copy(keeper), started.set), daemon=True).start()
    started.wait(10)


def _run(job: Job, keeper: Commands, on_start: Callable[[], None]) -> None:
    def on_progress(progress: Progress) -> None:
        # The checks report from inside their event loop, which is no place to be stopped.
        if job.is_cancelled and progress.entry is None:
            raise _Cancelled
        job.note(Step(progress.label, progress.done, progress.total))

    request = job.request
    assert request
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


def _main(job: Job) -> None:
    request = job.request
    assert request
    _run(job, Keeper(request.folder, model=request.model), lambda: print("started", flush=True))


if __name__ == "__main__":
    _main(Job(Path(sys.argv[1])))
