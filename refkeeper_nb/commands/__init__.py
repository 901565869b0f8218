"""`Keeper`: every command, as a typed method that returns a `Result`. Commands never print."""

from refkeeper_nb.commands.capturing import Capturing
from refkeeper_nb.commands.cited import CitedDocuments
from refkeeper_nb.commands.citing import Citing
from refkeeper_nb.commands.curating import Curating
from refkeeper_nb.commands.drawing import Drawing
from refkeeper_nb.commands.exporting import Exporting
from refkeeper_nb.commands.readiness import Readiness
from refkeeper_nb.commands.rechecking import Rechecking
from refkeeper_nb.commands.searching import Searching
from refkeeper_nb.commands.surveying import Surveying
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
