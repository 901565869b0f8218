"""`Keeper`: every command, as a typed method that returns a `Result`. Commands never print."""

from refkeeper_nb.commands.capture import Capturing
from refkeeper_nb.commands.cite import Citing
from refkeeper_nb.commands.cited import CitedDocuments
from refkeeper_nb.commands.edit import Curating
from refkeeper_nb.commands.export import Exporting
from refkeeper_nb.commands.figure import Drawing
from refkeeper_nb.commands.promote import Rechecking
from refkeeper_nb.commands.search import Searching
from refkeeper_nb.commands.status import Readiness
from refkeeper_nb.commands.survey import Surveying
from refkeeper_nb.commands.zotero import ZoteroLibrary

__all__ = ["Keeper"]


class Keeper(
    Capturing,
    Curating,
    Rechecking,
    Exporting,
    Searching,
    Citing,
    Surveying,
    ZoteroLibrary,
    CitedDocuments,
    Drawing,
    Readiness,
):
    """The commands of `%refs` and `refkeeper`, for the project in `folder`."""
