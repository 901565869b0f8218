"""Finding the citations in a conversation's text. Pure: nothing here reads a file or the network."""

from refkeeper_nb.extract.collector import Extraction, Unread
from refkeeper_nb.extract.extraction import cites, extract

__all__ = ["Extraction", "Unread", "cites", "extract"]
