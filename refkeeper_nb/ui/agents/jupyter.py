"""The tools for jupyter-ai's agents. Its MCP server loads `TOOLS` through an entry point, and each tool by its name.

They run in the Jupyter server's process, within its root folder, and never spend credits.
"""

import asyncio
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from refkeeper_nb.ui.agents.tools import Tool, offered_tools, type_of


def _as_function(tool: Tool) -> Callable[..., Any]:
    async def function(**arguments: Any) -> dict[str, Any]:
        root = _server_root()
        return await asyncio.to_thread(tool.run, arguments, root, root)

    parameters = [
        inspect.Parameter(
            each.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=inspect.Parameter.empty if each.required else None,
            annotation=Annotated[type_of(each) if each.required else type_of(each) | None, tool.help_on(each)],
        )
        for each in tool.parameters
    ]
    function.__name__, function.__doc__ = tool.name, tool.description
    function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    function.__annotations__ = {each.name: each.annotation for each in parameters}
    return function


def _server_root() -> Path:
    from jupyter_server.serverapp import ServerApp

    return Path(ServerApp.instance().root_dir)


_functions = {name: _as_function(tool) for name, tool in offered_tools().items()}
globals().update(_functions)
TOOLS = [f"{__name__}:{name}" for name in _functions]
