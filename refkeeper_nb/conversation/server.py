"""Asking the Jupyter server that started this kernel which notebook the kernel serves."""

import json
import os
from pathlib import Path
from typing import Any


def served_notebooks(connection_file: Path) -> list[Path]:
    """Their present paths, also after a rename. Empty if no server started the kernel, or it does not answer."""
    kernel_id = connection_file.stem.removeprefix("kernel-")
    try:
        server = json.loads((connection_file.parent / f"jpserver-{os.environ['JPY_PARENT_PID']}.json").read_bytes())
        return [
            Path(server["root_dir"], session["path"].removeprefix("RTC:").lstrip("/"))
            for session in _sessions(server)
            if session["type"] == "notebook" and session["kernel"]["id"] == kernel_id
        ]
    except (OSError, ValueError, KeyError, TypeError):
        return []


def _sessions(server: dict[str, Any]) -> Any:
    from http.client import HTTPConnection, HTTPException, HTTPSConnection
    from urllib.parse import urlsplit

    # http.client uses no proxy and follows no redirect, so the token goes to this server alone.
    url = urlsplit(server["url"])
    if url.scheme not in ("http", "https"):
        return []
    connection = (HTTPSConnection if url.scheme == "https" else HTTPConnection)(url.netloc, timeout=1)
    try:
        connection.request("GET", f"{url.path}api/sessions", headers={"Authorization": f"token {server['token']}"})
        return json.load(connection.getresponse())
    except HTTPException:
        return []
    finally:
        connection.close()
