import json
import subprocess
import sys
import threading

import pytest
from fake_model import FakeModel
from fake_papers import PROSE, latexml
from scenario import DEEP, DEEP_LINE, capture

from refkeeper_nb.commands import Keeper
from refkeeper_nb.errors import ServiceError, UsageError

ID = "2401.00001"


@pytest.fixture(autouse=True)
def cached_paper(site, keeper):
    site.pages[f"arxiv.org/html/{ID}"] = latexml({f"{number} Part": f"{PROSE}\n\n{PROSE}" for number in range(1, 7)})
    keeper.read(ID)


def test_on_the_command_line_a_job_outlives_the_command(tmp_path, monkeypatch, keeper):
    def refkeeper(*words):
        command = [sys.executable, "-P", "-m", "refkeeper_nb", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)

    (tmp_path / "msgspec.py").write_text("raise SystemExit('a file of the project was run')")
    go = threading.Event()
    with FakeModel(lambda text: go.wait(60) and text.upper()) as model:
        model.name_in(monkeypatch)
        started = refkeeper("translate", ID, "--to=Dutch", "--background", "--out=tea.txt")
        assert (started.returncode, started.stdout[:14]) == (0, "Started job 1:")
        assert refkeeper("job", "1").returncode == 3
        go.set()
        done = refkeeper("job", "1", "--wait", "--json")
    assert done.returncode == 0
    assert json.loads(done.stdout)["text"] == keeper.read(ID).text.upper()
    assert PROSE.upper() in (tmp_path / "tea.txt").read_text()


def test_a_job_whose_process_has_ended_says_so(tmp_path, keeper):
    script = f"import time, refkeeper_nb; refkeeper_nb.Keeper(model=lambda _: time.sleep(99)).summarize('{ID}', "
    subprocess.run([sys.executable, "-c", script + "background=True)"], cwd=tmp_path, check=True, timeout=60)
    result = keeper.job(1, wait=True)
    assert (result.state, result.exit_code) == ("died", 1)


def test_a_job_gives_the_commands_own_result(site, keeper, tmp_path_factory):
    site.records.append(DEEP)
    capture(keeper, DEEP_LINE)
    keeper.model = lambda _: "Depth helps [1]."
    result = keeper.job(keeper.survey(library=True, background=True).job, wait=True)
    assert result.entries == keeper.library.read().entries
    assert keeper.job().jobs == [{"job": 1, "command": "survey the library", "state": "done", "progress": ""}]
    with pytest.raises(UsageError, match="no job 1"):
        Keeper(tmp_path_factory.mktemp("other")).job(1)


def test_a_failure_is_told(keeper):
    keeper.model = lambda _: 1 / 0
    keeper.summarize(ID, background=True)
    with pytest.raises(ServiceError, match=r"Job 1 failed.*ZeroDivisionError"):
        keeper.job(wait=True)


def test_a_cancelled_job_asks_no_more_and_can_be_taken_up(keeper):
    asked, reached, go = [], threading.Event(), threading.Event()

    def model(prompt):
        asked.append(prompt)
        reached.set()
        return go.wait(30) and prompt

    keeper.model = model
    options = {"to": "Dutch", "chunk_chars": 500, "workers": 1}
    keeper.translate(ID, background=True, **options)
    assert reached.wait(30)
    assert keeper.job(1, cancel=True).state == "stopping"
    go.set()
    assert (keeper.job(1, wait=True).state, len(asked)) == ("cancelled", 1)
    assert keeper.translate(ID, **options).parts == len(asked) == 6
