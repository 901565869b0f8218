"""The reference list of a text: bibliography."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast, get_args

from msgspec.structs import replace

from refkeeper_nb.commands.base import Commands, Editor, FilePath, command
from refkeeper_nb.commands.results import count, some
from refkeeper_nb.commands.results.bibliography import BibliographyResult
from refkeeper_nb.commands.results.entries import title_of
from refkeeper_nb.errors import UsageError
from refkeeper_nb.formats.styles import Style
from refkeeper_nb.library import project
from refkeeper_nb.records import ALARMS, Entry, where
from refkeeper_nb.view import Alert, Hint

if TYPE_CHECKING:
    from refkeeper_nb.commands.shared.reading import Reading
    from refkeeper_nb.conversation.cells import Cell
    from refkeeper_nb.formats.styles.runs import Run


class Listing(Commands):
    @command
    def bibliography(
        self, *files: FilePath, style: FilePath = "apa", insert: bool = False, catalog: Sequence[FilePath] = ()
    ) -> BibliographyResult:
        """Show the confirmed works that the notebook cites as a reference list, with italics and links.

        A numbered style keeps the text's own numbers, or else follows the order of first citation. Nothing is stored.

        Args:
            files: Notebooks or manuscripts. In Jupyter, by default this notebook.
            style: apa, ieee, vancouver, nature or gbt7714, or a .csl file, which needs pandoc.
            insert: Add a References cell to the notebook, or refresh it. No capture reads it unless you edit the list.
            catalog: A .bib, .ris or CSL-JSON file of records that you trust, or zotero.

        Examples:
            bibliography
            bibliography --style=ieee --insert
            bibliography chapter.ipynb --style=journal.csl
        """
        from refkeeper_nb.commands.shared.cited_works import cited_works
        from refkeeper_nb.commands.shared.reading import judge
        from refkeeper_nb.formats.numbering import numbered
        from refkeeper_nb.formats.styles.runs import as_html, as_markdown, as_text

        chosen, contents = self._style(style), self.library.read()
        paths = {self.paths.locate(file).resolve() for file in files}
        is_open = not files or (bool(self.paths.notebook) and paths == {(self.folder / self.paths.notebook).resolve()})
        if insert and not is_open and [path.suffix.lower() for path in paths] != [".ipynb"]:
            raise UsageError("--insert writes into one notebook: name a single .ipynb file")
        reading = self._read_open(self.editor) if is_open and self.editor else self._read(files)
        works, checked = cited_works(
            reading, contents, lambda cited: judge(reading, cited, self._check(cited, catalog), self.paths)
        )
        if checked.verdicts.interrupted:
            raise KeyboardInterrupt
        ordered = [(number, contents.by_key.get(e.key, e)) for number, e in numbered(works) if e.is_confirmed]
        entries = list({id(entry): entry for _, entry in ordered}.values())
        result = BibliographyResult(summary="No confirmed work is cited.", entries=entries, notes=_notes(works))
        result.left_out = [entry for entry in works if not entry.is_confirmed]
        if ordered:
            has_numbers = any(each.label.isdecimal() for entry in works for each in entry.occurrences)
            references = _references(ordered, chosen, has_numbers)
            result.references = [*map(as_text, references)]
            result.markdown = "\n\n".join(map(as_markdown, references))
            result.html = "".join(f"<p>{as_html(each)}</p>" for each in references)
            result.summary = f"{count(len(references), 'reference')} in the style {Path(style).stem}."
            if insert:
                self._insert(result, None if is_open else paths.pop())
        return checked.conclude(result)

    def _style(self, style: str) -> Style | Path:
        if style.lower() in get_args(Style):
            return cast(Style, style.lower())
        if not style.lower().endswith(".csl"):
            raise UsageError(
                f"There is no style {style!r}: choose from {', '.join(get_args(Style))}, or name a .csl file"
            )
        from refkeeper_nb.formats.csl.pandoc import check_style

        check_style(path := self.paths.locate(style))
        return path

    def _read_open(self, editor: Editor) -> Reading:
        """With the cells below the running one."""
        from refkeeper_nb.commands.shared.reading import read
        from refkeeper_nb.conversation.cells import read_notebook
        from refkeeper_nb.projects.files import Files

        name, cells = editor.cells()
        return read(Files(self.library, self.paths.locate), [read_notebook(cells, name, False)], cited_only=False)

    def _insert(self, result: BibliographyResult, path: Path | None) -> None:
        """Into the saved notebook at `path`, or else into the open one."""
        from refkeeper_nb.conversation.cells import cell_ids
        from refkeeper_nb.conversation.files import read_cells
        from refkeeper_nb.fix.files import TextFile
        from refkeeper_nb.fix.notebooks import with_markdown_cell, with_source

        file = TextFile.open(path) if path else None
        cells = read_cells(path) if path else self.editor.cells()[1] if self.editor else []
        index, source = _references_cell(cells, result.markdown)
        if index is not None and source == cells[index].text:
            result.inserted, done = True, "The References cell is up to date"
        else:
            done = f"{'Added a' if index is None else 'Refreshed the'} References cell"
            if file:
                text = with_markdown_cell(file.text, source) if index is None else with_source(file.text, index, source)
                backup = file.replace(text, self.library.path / "backups")
                result.notes.append(f"The notebook as it was is in {project.shown(self.folder, backup)}.")
                result.inserted = True
            elif self.editor and index is None:
                result.inserted = self.editor.append_cell(source)
            elif self.editor and index is not None:
                result.inserted = self.editor.replace_cells({cell_ids(cells)[index]: (cells[index].text, source)})
        if result.inserted:
            result.summary = f"{done}: {result.summary}"
        else:
            place = "into a new Markdown cell" if index is None else f"over cell {index + 1}"
            result.to_copy = source
            result.notes.append(Alert(f"This editor's cells cannot be reached, so copy the text below {place}."))


def _references_cell(cells: Sequence[Cell], markdown: str) -> tuple[int | None, str]:
    """Which cell holds our list, and its new source. What the user wrote around the list stays."""
    from refkeeper_nb.conversation.reference_list import find_list, is_unchanged, marked

    for index, cell in enumerate(cells):
        if cell.cell_type == "markdown" and (found := find_list(cell.text)):
            if not is_unchanged(found):
                raise UsageError(
                    f"The list in cell {index + 1} has been edited, so it was left as it is: delete the cell, or move "
                    "your changes out of the list, and try again"
                )
            return index, cell.text[: found.start()] + marked(markdown) + cell.text[found.end() :]
    return None, f"## References\n\n{marked(markdown)}"


def _references(ordered: Sequence[tuple[int, Entry]], style: Style | Path, has_numbers: bool) -> list[list[Run]]:
    """A work that the text lists under two numbers has both, but only one place in a list by author."""
    from refkeeper_nb.formats.csl import pandoc
    from refkeeper_nb.formats.export import render
    from refkeeper_nb.formats.preferred import preferred
    from refkeeper_nb.formats.styles import marked_list

    if isinstance(style, Path) or style == "apa":
        ordered = sorted(
            {id(entry): (number, entry) for number, entry in reversed(ordered)}.values(), key=lambda pair: pair[0]
        )
    if isinstance(style, Path):
        items = render([replace(entry, key=f"r{number}") for number, entry in ordered], "csl").text
        return pandoc.reference_list(
            items, style, {f"r{number}": number for number, _ in ordered}, renumber=has_numbers
        )
    return marked_list([preferred(entry) for _, entry in ordered], style, [number for number, _ in ordered])


def _notes(works: Sequence[Entry]) -> list[str]:
    def named(entries: list[Entry]) -> str:
        return some([entry.key or f"“{title_of(entry)[:40]}” ({where(entry.occurrences[0])})" for entry in entries])

    notes: list[str] = []
    if alarming := [entry for entry in works if entry.is_confirmed and entry.warns_of(*ALARMS)]:
        notes.append(Alert(f"RETRACTED or under an expression of concern, and in the list: {named(alarming)}."))
    if left_out := [entry for entry in works if not entry.is_confirmed]:
        notes.append(Alert(f"Cited, but not confirmed, so not in the list: {named(left_out)}."))
        notes.append(Hint("`verify` says why. After `capture --save`, `promote` settles them."))
    if wrong := [e for e in works if e.is_confirmed and any(each.corrections for each in e.occurrences)]:
        notes.append(f"Right in the list, but still wrong in the text (see `fix`): {named(wrong)}.")
    return notes
