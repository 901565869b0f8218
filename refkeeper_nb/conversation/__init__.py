"""Notebooks, live cells, history and chat exports, read as turns.

`session.Session` reads the running notebook. It is the only part that touches IPython, so it is not imported here.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from refkeeper_nb.conversation.files import from_text, read_file, read_text
    from refkeeper_nb.conversation.turns import Conversation

__all__ = ["Conversation", "from_text", "read_file", "read_text"]


def __getattr__(name: str) -> Any:
    """`%load_ext` passes through this package on its way to `session`, and must not wait for the readers."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{'turns' if name == 'Conversation' else 'files'}"), name)
