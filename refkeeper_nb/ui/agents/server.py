"""`refkeeper mcp`: the tools over standard input and output."""

from __future__ import annotations

import asyncio
import signal
from pathlib import Path
from typing import TYPE_CHECKING, Any

from refkeeper_nb import settings
from refkeeper_nb.errors import MissingExtraError, RefkeeperError, UsageError
from refkeeper_nb.ui.agents.paths import bounds_of
from refkeeper_nb.ui.agents.replies import as_text
from refkeeper_nb.ui.agents.tools import INSTRUCTIONS, Tool, offered_tools
from refkeeper_nb.version import __version__

if TYPE_CHECKING:
    from mcp.server import Server

_ERROR_LENGTH = 2000  # a message may quote what the agent sent


def serve(folder: Path, *, allow_credits: bool = False) -> None:
    """Returns once the agent has closed our input."""
    root = bounds_of(folder)
    try:
        from mcp.server import mcpserver, stdio  # noqa: F401 - mcp 1, which jupyter-ai brings, has no mcpserver
    except ImportError:
        raise MissingExtraError("refkeeper mcp", "mcp") from None
    server = _server(offered_tools(allow_credits=allow_credits), folder, root)

    async def run() -> None:
        async with stdio.stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    # Python would wait at exit for the thread that reads our input. The library survives being cut off.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    asyncio.run(run())


def _server(tools: dict[str, Tool], folder: Path, root: Path) -> Server[Any]:
    from mcp import types
    from mcp.server import Server

    async def list_tools(_context: object, _request: object) -> types.ListToolsResult:
        listed = [
            types.Tool(name=tool.name, description=tool.description, input_schema=tool.input_schema)
            for tool in tools.values()
        ]
        return types.ListToolsResult(tools=listed)

    async def call_tool(_context: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if call.name not in tools:
                raise UsageError(f"There is no tool {call.name}: use one of {', '.join(tools)}")
            data = await asyncio.to_thread(tools[call.name].run, call.arguments or {}, folder, root)
        except RefkeeperError as error:
            message = settings.redact(str(error))[:_ERROR_LENGTH]
            return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)
        return types.CallToolResult(content=[types.TextContent(text=as_text(data))], structured_content=data)

    return Server(
        "refkeeper", version=__version__, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )
