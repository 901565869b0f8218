from pathlib import Path

import pytest
from fake_papers import PROSE, latexml

from refkeeper_nb.errors import InputError
from refkeeper_nb.research.fulltext.articles import from_jats, from_latexml
from refkeeper_nb.research.fulltext.paper import Paper

TITLE, TEXT = from_latexml((Path(__file__).parent / "teacup.html").read_bytes())


def test_headings_keep_their_ranks():
    assert TITLE == "Tides in a Teacup: $O(n^{2})$ Sloshing"
    assert [(each.level, each.title) for each in Paper(text=TEXT, source="", structured=True).sections[1:]] == [
        *((2, "Abstract"), (2, "1 Introduction"), (2, "2 Methods"), (3, "2.1 Cups"), (4, "Filling.")),
        *((2, "3 Conclusion"), (2, "References"), (2, "Appendix A Raw data")),
    ]


@pytest.mark.parametrize(
    "passage",
    [
        r"Tea spills (Note: Coffee does too.) when its frequency $\omega_{0}^{2}=gk\tanh(kh)$ meets the gait [1].",
        r"\alpha_{3}x_{3}+\alpha_{4}x_{4}",
        "\n\n$$a =b+c$$ (2)\n\n$$d <e$$ (3)\n\n",
        "We write <script> as text, and m^2 for area.",
        "• Porcelain\n• Paper",
        "Theorem 1. Every full cup spills.",
        "| Cup | Rate | |\n| Porcelain | 0.37 | $\\pm 0.02$ |",
        "Figure 1: A wave.",
        "    for cup in cups:\n        walk(cup)\n\n    if full:\n        spill()",
        "Carry less tea.\n",
        "[1] H. Lamb. Hydrodynamics. Cambridge, 1932.",
    ],
)
def test_what_latexml_renders_is_read(passage):
    assert passage in TEXT


def test_the_page_around_the_article_is_left_out():
    assert TEXT.endswith("None were lost.")


@pytest.mark.parametrize(
    "page",
    [
        b"",
        f"<html><h1>Abstract page</h1><p>{PROSE}</p>".encode(),
        latexml({"1 Introduction": "See pages 1-last of paper.pdf"}),
        latexml() + b'<span class="ltx_ERROR">Conversion to HTML had a Fatal error and exited abruptly.</span>',
    ],
)
def test_a_page_without_the_whole_paper_is_refused(page):
    with pytest.raises(InputError):
        from_latexml(page)


def test_jats_is_read_and_its_entities_open_no_file(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    title, text = from_jats(
        f"""<!DOCTYPE article [<!ENTITY leak SYSTEM "{(tmp_path / "secret").as_uri()}">]>
        <article><front><article-meta><title-group><article-title>On <italic>tea</italic></article-title></title-group>
        <abstract><p>Short.&leak;</p></abstract></article-meta></front>
        <body><sec><label>1</label><title>Methods</title><p>{PROSE}</p><sec><title>Cups</title>
        <p>10<sup>6</sup> drops, <inline-formula><tex-math>$a^2$</tex-math></inline-formula>.</p>
        <fig><label>Figure 1</label><caption><title>A wave.</title><p>Seen from above.</p></caption></fig></sec></sec>
        </body><back><ref-list><ref><name><surname>Lamb</surname><given-names>H</given-names></name></ref></ref-list>
        </back></article>""".encode()
    )
    assert title == "On tea"
    assert text.split("\n\n") == [
        *("# On tea", "## Abstract", "Short.", "## 1 Methods", PROSE, "### Cups", "10^6 drops, $a^2$."),
        *("Figure 1 A wave. Seen from above.", "## References", "Lamb H"),
    ]
