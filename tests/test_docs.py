"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import fields

from refkeeper_nb import settings
from refkeeper_nb.records import Entry

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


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


def test_the_readmes_commands_do_the_main_job_without_a_network(examples, monkeypatch):
    monkeypatch.chdir(examples.parent)
    captured, fixed, _ = map(refkeeper, re.findall(r"(?m)^uv run refkeeper (.*)", PAGES[0].read_text("utf-8")))
    assert "No network" in captured.stdout
    assert "1 change to make" in fixed.stdout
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


def named_in(page):
    return set(re.findall(r"`([^`\n]+)`", (ROOT / page).read_text("utf-8")))


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.*?\]\((docs/.*?)\)", PAGES[0].read_text("utf-8"))
    assert sorted(ROOT / name for name in listed) == PAGES[2:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_option_that_is_named_exists(page):
    option = r"(?<![\w-])--[a-z][a-z-]+"
    known = re.findall(option, (ROOT / "docs/commands.md").read_text("utf-8"))
    assert set(re.findall(option, page.read_text("utf-8"))) <= set(known)


def test_every_field_of_an_entry_and_every_setting_is_named():
    assert {field.name for field in fields(Entry)} - named_in("docs/library.md") == {"unknown"}
    assert set(settings.NAMES) <= named_in("docs/settings.md")


def test_the_architecture_names_every_package_and_only_files_that_exist():
    package, named = ROOT / "refkeeper_nb", named_in("docs/architecture.md")
    assert {f"{path.parent.name}/" for path in package.glob("*/__init__.py")} <= named
    paths = [name for name in named if re.fullmatch(r"[a-z_/]+(\.py|/)", name)]
    assert [name for name in paths if not (ROOT / name).exists() and not any(package.rglob(name))] == []
