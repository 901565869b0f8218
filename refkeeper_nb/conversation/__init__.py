"""Notebooks, live cells, history and chat exports, read as turns.

`session.Session` reads the running notebook. It is the only part that touches IPython, so it is not imported here.
"""

from refkeeper_nb.conversation.files import from_text, read_file, read_text
from refkeeper_nb.conversation.turns import Conversation

__all__ = ["Conversation", "from_text", "read_file", "read_text"]
