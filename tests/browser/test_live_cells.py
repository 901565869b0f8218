"""`%refs` reads the notebook as the browser shows it."""

import json

from lab import Lab, code, markdown

LOAD = "%load_ext refkeeper_nb"
CAPTURE = "%refs capture"


def cites(name):
    return markdown(f"See doi:10.5555/{name} for more.")


def test_first_call_reads_what_was_typed_and_saves_nothing(lab):
    notebook = lab.open("notes.ipynb", [cites("stale"), f"{LOAD}\n{CAPTURE}"])
    saved = (lab.folder / "notes.ipynb").read_bytes()
    notebook.type(0, "See doi:10.5555/typed now")

    shown = notebook.run(1)

    assert "10.5555/typed" in shown
    assert "10.5555/stale" not in shown
    assert "Read notes.ipynb as it is in the browser" in shown
    assert (lab.folder / "notes.ipynb").read_bytes() == saved


def test_run_all_reads_above_each_command_and_sees_fresh_answers(lab):
    model = (
        "from IPython.display import Markdown\n"
        "get_ipython().register_magic_function(lambda line, cell: Markdown('doi:10.5555/' + 'answer'), 'cell', 'ai')"
    )
    cells = [f"{LOAD}\n{model}", cites("first"), CAPTURE, "%%ai model\nAny papers?", CAPTURE, cites("last")]
    notebook = lab.open("notes.ipynb", cells)

    notebook.run_all()

    early, late = notebook.text(2), notebook.text(4)
    assert "10.5555/first" in early
    assert "10.5555/answer" not in early
    assert "10.5555/answer" in late
    assert "10.5555/last" not in late
    assert "Not read: cell 6, below this one" in late


def test_a_renamed_notebook_keeps_its_cells_and_its_folder(lab, tmp_path):
    notebook = lab.open("Untitled.ipynb", [cites("kept"), LOAD, f"%cd {tmp_path}\n%refs dir --set=out\n{CAPTURE}"])
    notebook.run(1)
    notebook.rename("thesis.ipynb")

    shown = notebook.run(2)

    assert "Read thesis.ipynb" in shown
    assert "10.5555/kept" in shown
    assert (lab.folder / "refs" / "settings.json").is_file()


def test_each_of_two_notebooks_reads_itself_whichever_is_in_front(lab):
    waits = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.02)"
    first = lab.open("first.ipynb", [cites("first"), f"{LOAD}\n{waits}\n{CAPTURE}"])
    first.select(1)
    first.script("window.firstRun = jupyterapp.commands.execute('notebook:run-cell')")
    second = lab.open("second.ipynb", [cites("second"), f"{LOAD}\n{CAPTURE}"])
    second_shown = second.run(1)
    (lab.folder / "go").touch()
    first.script("await window.firstRun")

    assert "10.5555/second" in second_shown
    assert "10.5555/first" not in second_shown
    assert "10.5555/first" in first.text(1)
    assert "as it is in the browser" in first.text(1)


def test_a_stale_browser_tab_does_not_answer(lab, browser):
    notebook = lab.open("notes.ipynb", [cites("stale"), LOAD, CAPTURE])
    notebook.run(1)
    other_tab = Lab(Lab.load(browser, lab.server), lab.server, lab.folder)
    other_tab.open("notes.ipynb")
    notebook.type(0, "See doi:10.5555/typed now")

    shown = [notebook.run(2) for _ in range(4)]

    other_tab.page.context.close()
    assert all("10.5555/typed" in each for each in shown)


def test_a_button_reads_the_whole_notebook(lab):
    button = (
        "import ipywidgets, json\n"
        "from refkeeper_nb.conversation.session import Session\n"
        "session, button, label = Session(get_ipython()), ipywidgets.Button(description='Read'), ipywidgets.Label()\n"
        "button.on_click(lambda _: setattr(label, 'value', json.dumps([t.text for t in session.read(False).turns])))\n"
        "display(button, label)"
    )
    notebook = lab.open("notes.ipynb", [markdown("above"), button, markdown("below")])
    notebook.run(1)
    notebook.type(2, "typed below")

    notebook.output(1).get_by_role("button", name="Read").click()

    assert json.loads(notebook.output(1).get_by_text('["above"').inner_text()) == ["above", "typed below"]


def test_more_text_than_one_message_holds(lab):
    printed = {"output_type": "display_data", "metadata": {}, "data": {"text/html": f"<!--{'é' * 6_000_000}-->😀"}}
    read = (
        "from refkeeper_nb.conversation.session import Session\n"
        "read = Session(get_ipython()).read(True)\n"
        "print(read.notes, read.turns[0].text.count('é'), read.turns[0].text[-1])"
    )
    notebook = lab.open("notes.ipynb", [code("pass", [printed]), read])

    assert notebook.run(1) == "['Read notes.ipynb as it is in the browser, saved or not.'] 6000000 😀\n"


def test_a_silent_browser_leaves_the_saved_file_under_its_new_name(lab):
    notebook = lab.open("Untitled.ipynb", [cites("saved"), LOAD, CAPTURE])
    notebook.run(1)
    notebook.rename("thesis.ipynb")
    notebook.script("panel.sessionContext.session.kernel.sendControlMessage = () => {}")

    shown = notebook.run(2)

    assert "10.5555/saved" in shown
    assert "Read thesis.ipynb, saved " in shown


EDITOR = (
    "from refkeeper_nb.conversation.session import Session\n"
    "session = Session(get_ipython())\n"
    "first, second, *_ = session.cells()[1]\n"
)


def test_cells_are_edited_in_the_editor_and_can_be_undone(lab):
    text = "😀 in 2014 ![](data:image/png;base64,AAAA)"
    edit = "print(session.replace_cells({first.id: (first.text, first.text.replace('2014', '2015'))}))"
    notebook = lab.open("notes.ipynb", [markdown(text), f"{EDITOR}{edit}\nprint(session.append_cell('# End'))"])
    saved = (lab.folder / "notes.ipynb").read_bytes()

    assert notebook.run(1) == "True\nTrue\n"

    assert notebook.sources()[::2] == [text.replace("2014", "2015"), "# End"]
    notebook.cell(0).locator(".jp-RenderedMarkdown").get_by_text("in 2015").wait_for()
    notebook.cell(2).get_by_role("heading", name="End").wait_for()
    assert (lab.folder / "notes.ipynb").read_bytes() == saved
    notebook.undo(0)
    notebook.command("notebook:undo-cell-action")
    assert notebook.sources()[::2] == [text]


def test_no_cell_is_edited_if_one_has_changed_or_is_locked(lab):
    locked = markdown("two") | {"metadata": {"editable": False}}
    edits = [
        f"{EDITOR}session.replace_cells({{first.id: ('one', '1'), second.id: ({old!r}, '2')}})"
        for old in ("too", "two")
    ]
    notebook = lab.open("notes.ipynb", [markdown("one"), locked, *edits])

    assert "has changed since it was read" in notebook.run(2)
    assert "is read-only" in notebook.run(3)
    assert notebook.sources()[:2] == ["one", "two"]
