"""A job's own process. It is given the job's folder, and prints a line once it holds the lock."""

import sys
from pathlib import Path

from refkeeper_nb.commands import Keeper
from refkeeper_nb.commands.background.jobs import Job, run

if __name__ == "__main__":
    job = Job(Path(sys.argv[1]))
    request = job.request
    assert request
    run(job, request, Keeper(request.folder, model=request.model), lambda: print("started", flush=True))
