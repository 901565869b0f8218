"""The schema, the parser and completion, on commands of every shape that `commands.base` allows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import pytest

from refkeeper_nb.commands.base import FilePath, Key, command
from refkeeper_nb.commands.schema import commands_of
from refkeeper_nb.errors import UsageError
from refkeeper_nb.ui.completion import complete
from refkeeper_nb.ui.parser import parse
from refkeeper_nb.ui.quoting import split

if TYPE_CHECKING:
    from refkeeper_nb.commands.results import Result


class Toy:
    @command
    def check(
        self,
        *files: FilePath,
        text: str = "",
        scope: Literal["turn", "lastN"] = "turn",
        limit: int | None = None,
        dry_run: bool = False,
        ids: Sequence[Key] = (),
        catalog: Sequence[FilePath] = (),
        tag: Sequence[Annotated[str, "whole"]] = (),
        payload: dict[str, Any] | None = None,
    ) -> Result:
        """Check some
        files.

        It takes a while.

        Args:
            files: What to read,
                in order: any kind.
            limit: At most so many.

        Examples:
            check a.md
            check --limit=3
        """
        return files, limit

    @command
    def shelf_search(self, query: str, *, limit: int = 5) -> Result:
        """Search the shelf."""
        return query, limit

    @command
    def save(self, text: str) -> Result:
        """Save one."""

    @command
    def help(self, *topic: str) -> Result:
        """Help."""

    def not_a_command(self): ...


COMMANDS = commands_of(Toy)


def values(line, **options):
    return parse(split(line), COMMANDS, **options).values


def test_a_docstring_is_the_help():
    check = COMMANDS["check"]
    assert list(COMMANDS) == ["check", "shelf search", "save", "help"]
    assert (check.summary, check.description) == ("Check some files.", "It takes a while.")
    assert check.examples == ["check a.md", "check --limit=3"]
    assert check.parameters[0].help == "What to read, in order: any kind."


def test_values_reach_the_method():
    assert COMMANDS["check"].call(Toy(), values("check a --limit 3 b")) == (("a", "b"), 3)
    assert COMMANDS["shelf search"].call(Toy(), values("shelf search deep learning")) == ("deep learning", 5)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("check --dry-run --scope=lastn", {"dry_run": True, "scope": "lastN"}),
        ("check --ids=a,b --ids c", {"ids": ["a", "b", "c"]}),
        ("check --catalog=a,b.bib", {"catalog": ["a,b.bib"]}),
        ("check --tag='Doyle, Arthur' --tag=b", {"tag": ["Doyle, Arthur", "b"]}),
        ("check --limit -1", {"limit": -1}),
        ("check -- --odd.md", {"files": ["--odd.md"]}),
        (r"check C:\new\refs.bib \\host\a.md", {"files": [r"C:\new\refs.bib", r"\\host\a.md"]}),
        (r'check "C:\My Papers\" "b c.md"', {"files": ["C:\\My Papers\\", "b c.md"]}),
        ("check --text='{x} costs $5?'", {"text": "{x} costs $5?"}),
        ("check --text=“two words”", {"text": "two words"}),
        (r'check --text="The \"best\" way"', {"text": 'The "best" way'}),
        ("check --text='Alzheimer's disease' # why", {"text": "Alzheimer's disease"}),
        ("shelf search Parkinson's and C# tools", {"query": "Parkinson's and C# tools"}),
        ("""check --payload='{"title": "Parents' views"}'""", {"payload": {"title": "Parents' views"}}),
        ("""check --payload='{"a": 1}' --text='{WHO}'""", {"payload": {"a": 1}, "text": "{WHO}"}),
        ("""save {"title": "A b"}""", {"text": '{"title": "A b"}'}),
        ("""save --json='{"doi": "x"}'""", {"text": '{"doi": "x"}'}),
        ("shelf search --help", {"topic": ["shelf", "search"]}),
        ("--help", {"topic": []}),
    ],
)
def test_what_a_line_means(line, expected):
    assert values(line) == expected


def test_json_may_stand_anywhere():
    assert [parse(split(line), COMMANDS).json for line in ("--json check", "check --json a", "check")] == [1, 1, 0]


def test_text_comes_from_a_body_or_standard_input():
    assert values("check", body="x") == values("check -", read_input=lambda: "x") == {"text": "x"}
    with pytest.raises(UsageError, match="does not read a cell's body"):
        values("shelf search a", body="x")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("chek", "did you mean check?"),
        ("zzz", '"help" lists them'),
        ("shelf serch x", "did you mean search?"),
        ("shelf search", "needs QUERY"),
        ("check --dryrun", "did you mean --dry-run?"),
        ("check -limit=2", "did you mean --limit?"),
        ("check --scope=last", "takes turn, lastN, not 'last'"),
        ("check --scope --dry-run", "write --scope=turn|lastN"),
        ("check --ids=", "--ids is empty"),
        ("check --limit=many", "takes a whole number"),
        ("check --limit=1 --limit=2", "given twice"),
        ("check --dry-run=maybe", "takes no value"),
        ("check --payload=[1]", "takes a JSON object"),
        ("check --text='open", "never closed"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(line, message):
    with pytest.raises(UsageError) as raised:
        values(line)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("s", ["save", "shelf"]),
        ("shelf ", ["search"]),
        ("help ch", ["check"]),
        ("check --d", ["--dry-run"]),
        ("check --sc", ["--scope="]),
        ("check --scope=l", ["--scope=lastN"]),
        ("check --scope ", ["lastN", "turn"]),
        ("check --ids=he2016deep,d", ["--ids=he2016deep,daly2008"]),
        ("check ", ["drafts/"]),
        ("check --catalog=drafts/", ["--catalog=drafts/a.bib", '--catalog="drafts/b c.bib"']),
        ("check nowhere/", []),
    ],
)
def test_completion(tmp_path, line, expected):
    (tmp_path / "drafts").mkdir()
    for name in ("drafts/a.bib", "drafts/b c.bib", ".hidden"):
        (tmp_path / name).touch()
    assert complete(line, COMMANDS, tmp_path, lambda: ["daly2008", "he2016deep"]) == expected
