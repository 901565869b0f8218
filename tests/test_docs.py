"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language, pages=PAGES):
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in pages
        for number, block in enumerate(re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8")))
    ]


def refkeeper(arguments):
    command = [sys.executable, "-m", "refkeeper_nb", *shlex.split(arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


@pytest.fixture
def examples(tmp_path, monkeypatch):
    folder = shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks", ignore=shutil.ignore_patterns("refs"))
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize("block", blocks("console"))
def test_console_examples_print_what_they_show(examples, block):
    for step in block.split("$ refkeeper ")[1:]:
        arguments, *shown = step.splitlines()
        done = refkeeper(arguments)
        assert all(line in done.stdout for line in shown), done.stdout + done.stderr


@pytest.mark.parametrize("block", blocks("python", [ROOT / "docs/usage.md"]))
def test_python_examples_hold(examples, block):
    assert "assert" in block
    exec(block, {})


def test_the_readmes_first_command_does_the_main_job_without_a_network(examples, monkeypatch):
    monkeypatch.chdir(examples.parent)
    line = re.search(r"(?m)^uv run refkeeper .*", PAGES[0].read_text("utf-8"))[0]
    captured, _ = [refkeeper(part.removeprefix("uv run refkeeper")) for part in line.split(" && ")]
    assert "No network" in captured.stdout
    assert "Terrain-aware" in Path("refs/quarantine.json").read_text("utf-8")
    bib, ris = (Path(f"refs/exports/references.{kind}").read_text("utf-8") for kind in ("bib", "ris"))
    assert re.findall(r"(?m)^@\w+\{([a-z]+)", bib) == ["daly", "lecun", "lorenz", "ronneberger", "vaswani"]
    assert ("436--444" in bib, ris.count("ER  -")) == (True, 5)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8").lower())
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
