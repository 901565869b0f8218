"""One library, used from two kernels and a terminal."""

import re
import subprocess
import sys
from pathlib import Path

from lab import LOAD, button, markdown, open_panel, row
from playwright.sync_api import expect
from sample_chat import CHAT


def terminal(lab, *arguments):
    subprocess.run([Path(sys.executable).with_name("refkeeper"), *arguments], cwd=lab.folder, check=True)


def test_two_kernels_and_a_terminal(lab, keeper):
    first, panel = open_panel(lab, markdown(CHAT), f"{LOAD}\n%refs capture --save")
    deep, rows = row(panel, "lecun2015deep"), panel.locator(".rk-row:visible")
    button(deep, "Details").click()
    deep.get_by_label("Why it matters").fill("Mine")
    terminal(lab, "edit", "--id=lecun2015deep", "relevance=From the terminal")
    button(deep, "Save changes").click()
    expect(deep.locator(".rk-notice:visible")).to_contain_text("From the terminal")
    assert keeper.library.read().by_key["lecun2015deep"].annotation.relevance == "From the terminal"
    button(deep, "Keep that").click()
    expect(deep.get_by_label("Why it matters")).to_have_value("From the terminal")

    cells = [markdown(CHAT.splitlines()[3]), f"{LOAD}\n%refs capture --save\n%refs remove wakefield1998ileal"]
    second = lab.open("second.ipynb", cells)
    second.run(1)
    expect(second.output(1).locator(".rk-row:visible")).to_have_count(1)
    first.select(0)
    expect(rows).to_have_count(4)
    expect(button(panel, "This capture · 4")).to_be_visible()

    export, download = button(panel, "Export this capture"), button(panel, "↓ Download references.bib")
    export.hover()
    terminal(lab, "remove", "he2016deep")
    export.click()
    expect(panel).to_contain_text("changed elsewhere")
    expect(rows).to_have_count(3)
    assert not (lab.folder / "refs/exports").exists()
    for _ in range(100):  # until the change has been on the screen for long enough to be read
        export.click()
        expect(panel.locator(".rk-bottom [role=status]")).to_be_visible()
        if download.is_visible():
            break
        lab.page.wait_for_timeout(500)

    terminal(lab, "export", "--all", "--include-quarantine")
    with lab.page.expect_download() as sent:
        download.click()
    assert re.findall(r"(?m)^@\w+\{(\w+),", sent.value.path().read_text("utf-8")) == ["lecun2015deep"]
    assert "mnih2012human" in (lab.folder / "refs/exports/references.bib").read_text("utf-8")
