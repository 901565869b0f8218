import subprocess
import sys

import pytest
from manuscripts import DEEP, FLOW, SOIL, problems, sources
from scenario import DEEP_LINE, FLOW_LINE, write_notebook

from refkeeper_nb.errors import InputError, UsageError
from refkeeper_nb.projects import folders
from refkeeper_nb.ui.agents.keeper import AgentKeeper


def test_a_folder_gives_only_the_users_own_texts(keeper, write):
    skipped = [".hidden/a.bib", ".ipynb_checkpoints/a.md", "env/lib/a.bib", "node_modules/a.md", "_build/a.md", "a.txt"]
    write(dict.fromkeys(["a.bib", "week 1/b.bib", "refs/mine.bib", *skipped], DEEP))
    write({"env/pyvenv.cfg": "", "papers/smith.pdf": ""})
    result = keeper.capture(".")

    assert sources(result) == ["a.bib", "refs/mine.bib", "week 1/b.bib"]
    assert result.notes[0] == "Read 3 files: a.bib, refs/mine.bib, week 1/b.bib."
    assert "papers/smith.pdf" in result.notes[1]


def test_what_git_ignores_is_read_only_when_named(keeper, write):
    write({".gitignore": "private/\ndraft*\n", "a.bib": DEEP, "x/draft.bib": FLOW, "private/b.bib": SOIL})
    subprocess.run(["git", "init", "-q", keeper.folder], check=True)

    assert sources(keeper.capture(".")) == sources(keeper.capture("**/*.bib")) == ["a.bib"]
    assert sources(keeper.capture("x/draft.bib", "private")) == ["private/b.bib", "x/draft.bib"]


def test_our_exports_are_not_read_back(keeper, write):
    write({"a.md": DEEP_LINE})
    keeper.capture(".", save=True)
    keeper.export()
    keeper.export(out="clean.bib")

    assert sources(keeper.capture(".", save=True)) == ["a.md"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.md", ["a.md", "x[1].md"]),
        ("w?/*.md", ["w1/b.md"]),
        ("w*", ["w1/b.md", "w1/deep/c.md"]),
        ("**/c.md", ["w1/deep/c.md"]),
        ("w1/**", ["w1/b.md", "w1/deep/c.md"]),
        ("**/*.txt", ["w1/d.txt"]),
        ("x[1].md", ["x[1].md"]),
    ],
)
def test_globs(keeper, write, pattern, expected):
    write(dict.fromkeys(["a.md", "x[1].md", "w1/b.md", "w1/deep/c.md", "w1/d.txt"], DEEP_LINE))
    assert sources(keeper.capture(pattern)) == expected


def test_a_name_that_matches_nothing_is_an_error(keeper):
    for name in ("*.bib", ".", "missing/*.md"):
        with pytest.raises(InputError, match="has no notebook"):
            keeper.verify(name)


def test_a_file_is_read_once(keeper, write):
    write({"a.bib": DEEP})
    assert len(keeper.verify("a.bib", ".", "./a.bib").entries) == 1


def test_links_out_of_the_project_are_left_out(keeper, write):
    write({"a.bib": DEEP, "../other/b.bib": FLOW, ".secret/c.bib": SOIL})
    for name, target in {"b.bib": "../other/b.bib", "other": "../other", "c.bib": ".secret/c.bib", "loop": "."}.items():
        (keeper.folder / name).symlink_to(target)

    assert sources(keeper.capture(".")) == ["a.bib"]
    assert sources(keeper.capture("**/*.bib")) == ["a.bib"]


def test_an_agent_cannot_search_outside(keeper, write):
    write({"a.bib": DEEP, "../other/b.bib": FLOW})
    agent = AgentKeeper(keeper.folder, keeper.folder)
    for name in ("..", "../*/*.bib", "../other"):
        with pytest.raises(UsageError, match="outside the project"):
            agent.capture(name)
    assert sources(agent.capture("*")) == ["a.bib"]


def test_files_of_one_name_outside_the_project_stay_apart(keeper, write):
    write({"../book/one/refs.bib": DEEP, "../book/two/refs.bib": FLOW})

    assert sources(keeper.capture("../book")) == ["book/one/refs.bib", "book/two/refs.bib"]
    assert sources(keeper.capture("../book/one/refs.bib", "../book/two/refs.bib")) == ["refs.bib", "two/refs.bib"]


def test_one_damaged_file_does_not_stop_a_folder_but_is_not_clean(keeper, write):
    write({"bad.ipynb": "{"})
    write_notebook(keeper.folder / "good.ipynb", a=FLOW_LINE)
    result = keeper.verify(".")

    assert (sources(result), result.exit_code) == (["good.ipynb"], 3)
    assert problems(result) == [("file_not_read", "bad.ipynb", None, "")]
    assert "bad.ipynb is not valid JSON" in repr(result)


def test_a_named_file_without_references_does_not_pass(keeper, write):
    write({"a.bib": DEEP, "README.md": "Hello."})

    assert keeper.verify(".").exit_code == 0
    assert keeper.verify("a.bib", "README.md").exit_code == 3
    assert "Nothing was found to check in README.md" in repr(keeper.verify("README.md"))
    assert keeper.verify("a.bib", "README.md", allow_empty=True).exit_code == 0


def test_too_many_files_are_refused(keeper, write, monkeypatch):
    monkeypatch.setattr(folders, "MOST_FILES", 1)
    write({"a.md": "", "b.md": ""})
    with pytest.raises(InputError, match="over 1 files"):
        keeper.capture(".")


def test_an_identifier_is_not_taken_for_a_file(keeper):
    with pytest.raises(InputError, match=r"verify --doi=10\.1002/joc\.1688"):
        keeper.verify("https://doi.org/10.1002/joc.1688")


@pytest.mark.parametrize("rules", ["*\n!*/\n!a.bib\n", "b.bib\nsub/*\n!sub/a.bib\n"])
def test_a_gitignore_that_lists_what_to_keep(keeper, write, rules):
    write({".gitignore": rules} | dict.fromkeys(["a.bib", "b.bib", "sub/a.bib", "sub/b.bib"], DEEP))
    subprocess.run(["git", "init", "-q", keeper.folder], check=True)

    assert sources(keeper.capture(".")) == ["a.bib", "sub/a.bib"]
    assert sources(keeper.capture("sub")) == ["sub/a.bib"]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such name")
def test_a_name_that_is_not_utf_8_can_be_stored(keeper, write):
    write({"caf\udce9.bib": DEEP})
    assert sources(keeper.capture(".", save=True)) == ["caf?.bib"]
