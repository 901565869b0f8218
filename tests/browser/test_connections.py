"""Zotero, Cited and figures through the magic, in a real page."""

from fake_zotero import sample
from loopback import Loopback, Reply

SVG = '<svg viewBox="0 0 90 30" onload="top.ran=1"><script>top.ran=1</script><text y="20">A cell</text></svg>'
PASSAGE = {"n": 1, "document": "a.md", "heading": None, "position": 0, "excerpt": "<img src=x onerror=top.ran=1>"}


def services(request):
    if request.path == "/api/mcp":
        return {"result": {"structuredContent": {"status": "answered", "answer": "So [1].", "citations": [PASSAGE]}}}
    return Reply({"success": True, "svgCode": SVG}, headers={"X-Credits-Charged": 5, "X-Credits-Remaining": 95})


def test_results_are_shown_and_run_no_script(lab, tmp_path):
    with Loopback(sample(10, tmp_path)) as zotero, Loopback(services) as server:
        settings = {"ZOTERO_URL": zotero.url, "CITED_URL": server.url}
        settings |= dict.fromkeys(("CITED_MCP_TOKEN", "AI4SCHOLAR_API_KEY"), "s3cret")
        setup = f"""%load_ext refkeeper_nb
import os
import refkeeper_nb.integrations.ai4scholar.client as ai4scholar
os.environ.update({settings})
ai4scholar.BASE = "{server.url}"
"""
        lines = ["zotero search risk", "zotero retrieve 2 remark", "cited ask Why?", "draw a cell --action=svg"]
        notebook = lab.open("connections.ipynb", [setup, *(f"%refs {line}" for line in lines)])
        assert notebook.run(0) == ""
        shown = {at: notebook.run(at) for at in range(1, 5)}
        notebook.output(1).get_by_role("button", name="Check & save ticked").wait_for()
        assert "A private remark." in shown[2] and PASSAGE["excerpt"] in shown[3] and "balance 95" in shown[4]
        assert notebook.output(4).locator("img").evaluate("image => image.decode().then(() => image.width)") > 100
        assert lab.page.evaluate("window.ran") is None
