"""The panel of the library: it joins the bars and the table, and keeps them in step with refs/."""

from __future__ import annotations

from collections.abc import Callable

from refkeeper_nb.commands import Keeper
from refkeeper_nb.ui.labels import Labels
from refkeeper_nb.ui.panel.bars import CaptureBar, ExportBar, FilterBar
from refkeeper_nb.ui.panel.frame import Action, LibraryFrame
from refkeeper_nb.ui.panel.listing import Listing
from refkeeper_nb.ui.panel.rows import Rows


class Panel(LibraryFrame):
    def __init__(self, keeper: Keeper, labels: Labels, on_change: Callable[[], object] = lambda: None) -> None:
        self._stamp = keeper.library.stamp()
        self.listing = Listing(keeper.library.read())
        super().__init__(keeper, labels, on_change)
        self._next_labels = labels  # the panels that open later start in the language last chosen
        self._capturing = CaptureBar(self, self.capture, self.switch_language)
        self._filtering, self._exporting = FilterBar(self), ExportBar(self)
        self.rows = Rows(self)
        self._exporting.follow_settings()
        self.draw()
        self.widget = self.kit.root(
            self._capturing.widget, self.notice.widget, self._filtering.widget, self.rows.widget, self._exporting.widget
        )

    def draw(self) -> None:
        for part in (self._capturing, self._filtering, self.rows, self._exporting):
            part.draw()

    def refresh(self) -> None:
        with self.notice:
            self.catch_up()

    def catch_up(self) -> None:
        self._exporting.follow_settings()
        if self.keeper.library.stamp() != self._stamp:
            had_capture = bool(self.listing.contents.last_captured)
            self._load()
            if had_capture != bool(self.listing.contents.last_captured):
                self.listing.whole_library = had_capture
            self.clear_notices()  # their counts and downloads are out of date
            self.listing.arrange()
            self.draw()

    def capture(self, action: Action) -> None:
        def show_capture() -> None:
            self._load()
            self._filtering.clear()
            self.listing.whole_library, self.listing.page = not self.listing.contents.last_captured, 0
            self.listing.arrange()
            self.draw()

        self.change(action, self.notice, show_capture)

    def switch_language(self) -> None:
        self.say.switch()
        self._next_labels.language = self.say.language
        self.kit.relabel()
        self.draw()

    def _load(self) -> None:
        stamp = self.keeper.library.stamp()
        self.listing.load(self.keeper.library.read())
        self._stamp = stamp

    def reload(self) -> None:
        known = self.listing.contents.by_key
        self._load()
        if self.listing.contents.by_key.keys() - known.keys() - self.listing.arranged:
            self.listing.arrange()  # to make room for new works
        self.draw()
