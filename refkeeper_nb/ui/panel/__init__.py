"""The panel: ipywidgets over a DataFrame of the library. It changes things only by calling `Keeper`."""

from refkeeper_nb.ui.panel.library import Panel

__all__ = ["Panel"]
