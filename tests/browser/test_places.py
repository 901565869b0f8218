"""Capturing, renaming and mending in real JupyterLab."""

from lab import markdown
from playwright.sync_api import expect
from scenario import DEEP, DEEP_LINE, SOIL_LINE, WRONG_PAGES

from refkeeper_nb import Keeper
from refkeeper_nb.formats.export import render
from refkeeper_nb.records import Citation, Entry, where

LOAD = "%load_ext refkeeper_nb"
CAPTURE = f"{LOAD}\n%refs capture --save"


def with_catalog(lab):
    entry = Entry(key="deep", status="verified", cited=Citation(), record=DEEP)
    (lab.folder / "catalog.bib").write_text(render([entry], "bibtex").text)
    keeper = Keeper(lab.folder)
    keeper.catalog("catalog.bib")
    return keeper


def faults(keeper):
    return [where(each) for entry in keeper.library.read().entries for each in entry.corrections]


def test_a_flag_follows_a_renamed_notebook_and_goes_when_it_is_mended(lab):
    keeper = with_catalog(lab)
    notebook = lab.open("Untitled.ipynb", [markdown(WRONG_PAGES), CAPTURE])
    notebook.run(1)
    notebook.rename("thesis.ipynb")

    lab.open("Untitled.ipynb", [markdown(SOIL_LINE), CAPTURE]).run(1)
    assert faults(keeper) == ["thesis.ipynb cell 1"]

    notebook = lab.open("thesis.ipynb")
    notebook.type(0, DEEP_LINE)
    notebook.run(1)
    assert (faults(keeper), list(keeper.library.read().by_key)) == ([], ["lecun2015deep", "wang2020deep"])


def test_a_panel_names_the_place_and_shows_its_own_notebooks_capture(lab):
    keeper = with_catalog(lab)
    notebook = lab.open("a.ipynb", [LOAD, f"%%refs capture --save\n{WRONG_PAGES}", "%refs"])
    notebook.run(0)
    notebook.run(1)
    keeper.capture(text=SOIL_LINE, save=True)
    notebook.run(2)
    rows = lab.page.locator(".rk-panel").nth(1).locator(".rk-row:visible")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text("a.ipynb · Cell 2")
