import asyncio
import inspect
import json
import os
import subprocess
import sys
from pkgutil import resolve_name
from types import SimpleNamespace

from jupyter_server.serverapp import ServerApp
from mcp import Client, StdioServerParameters
from scenario import DEEP_LINE, INVENTED

from refkeeper_nb import Keeper
from refkeeper_nb.ui.agents import jupyter
from refkeeper_nb.ui.agents.tools import offered_tools

CATALOG = "@article{a, title={Deep learning}, author={LeCun, Yann}, year=2015, doi={10.1038/nature14539}}"
PROGRAM = ["-m", "refkeeper_nb", "mcp"]


def test_a_real_client_works_over_stdio(tmp_path):
    (tmp_path / "trusted.bib").write_text(CATALOG)
    (tmp_path / "notes.md").write_text(f"{DEEP_LINE}\n\n{INVENTED}")
    Keeper(tmp_path).catalog("trusted.bib")

    async def session():
        program = StdioServerParameters(command=sys.executable, args=[*PROGRAM, str(tmp_path)], env=dict(os.environ))
        async with Client(program) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            assert {"ref_capture", "ref_verify", "ref_save", "ref_export", "ref_ping"} <= names == set(offered_tools())
            saved = await client.call_tool("ref_capture", {"files": ["notes.md"], "save": True})
            assert [entry["status"] for entry in saved.structured_content["entries"]] == ["verified", "unverified"]
            assert json.loads(saved.content[0].text) == saved.structured_content
            for name, arguments, words in [
                ("ref_remove", {"all": True, "yes": True}, "no tool ref_remove"),
                ("ref_promote", {"manual": True, "reason": "Trust me"}, "unknown field `manual`"),
                ("ref_verify", {"files": ["../notes.md"]}, "outside the project"),
                ("ref_verify", {"year": "soon"}, "Expected `int`"),
                ("ref_verify", {}, "nothing to read"),
            ]:
                refused = await client.call_tool(name, arguments)
                assert refused.is_error
                assert words in refused.content[0].text
            assert not (await client.call_tool("ref_export", {"format": "ris"})).is_error

    asyncio.run(session())
    exported = (tmp_path / "refs/exports/references.ris").read_text()
    assert "Deep learning" in exported
    assert "Telepathic" not in exported


def test_the_server_prints_nothing_of_its_own_and_ends_with_its_input(tmp_path):
    ran = subprocess.run([sys.executable, *PROGRAM], cwd=tmp_path, input=b"", capture_output=True, timeout=60)
    assert (ran.returncode, ran.stdout) == (0, b"")


def test_jupyter_gets_the_same_tools_within_the_servers_root(tmp_path, monkeypatch):
    monkeypatch.setattr(ServerApp, "instance", lambda: SimpleNamespace(root_dir=str(tmp_path)))
    (tmp_path / "notes.md").write_text(DEEP_LINE)
    functions = {function.__name__: function for function in map(resolve_name, jupyter.TOOLS)}
    assert {name: list(inspect.signature(function).parameters) for name, function in functions.items()} == {
        name: list(tool.input_schema["properties"]) for name, tool in offered_tools().items()
    }
    found = asyncio.run(functions["ref_capture"](files=["notes.md"], text=None))
    assert found["entries"][0]["cited"]["title"] == "Deep learning"
