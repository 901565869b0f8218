import pytest
from kinds_of_work import ARTICLE, PAPER, PREPRINT, entry, work
from markdown_it import MarkdownIt

from refkeeper_nb.library.reading_copy import annotated_markdown
from refkeeper_nb.records import Annotation, Citation, Correction, Notice


def test_a_section_in_full():
    annotation = Annotation(
        summary="A review.",
        evidence="We follow LeCun.",
        caveats="Dated.",
        origin={"summary": "model", "evidence": "conversation"},
    )
    checked = entry(
        ARTICLE,
        "lecun2015deep",
        compared=["title", "first_author", "year"],
        corrections=[Correction(field="volume", cited="512", found="521", source="draft.md")],
        warnings=[Notice(kind="retracted", message="It was retracted.")],
        annotation=annotation,
    )
    assert annotated_markdown([checked]).endswith(
        "### **RETRACTED** · Deep learning\n\n"
        "- LeCun, Y.; Bengio, Y.; Hinton, G. · 2015 · Nature 521(7553) 436-444"
        " · DOI [10.1038/nature14539](https://doi.org/10.1038/nature14539)\n"
        "- key: `lecun2015deep`\n"
        "- verification: **verified** · compared: title, first author, year · Crossref\n"
        "- **correction**: volume cited as “512”, the record has “521” (in draft.md)\n"
        "- **warning**: It was retracted.\n\n"
        "> **Summary** (written by a model) — A review.\n>\n"
        "> **Evidence** (from the conversation) — “We follow LeCun.”\n>\n"
        "> **Caveats** (your note) — Dated.\n"
    )


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        (entry(PAPER), "Ren, S. et al. · 2016"),
        (entry(PREPRINT), "**exists** · only its identifier was cited"),
        (entry(work(source="catalog mine.bib"), compared=["title"]), "catalog mine.bib, not a registry"),
        (entry(work(), compared=["accepted"]), "you accepted this record"),
        (entry(work(), status="manual", reason="On my shelf"), "**manual** · On my shelf"),
        (entry(work(), corrections=[Correction(field="doi", cited="1", found="", reason="No DOI.")]), ": No DOI."),
        (entry(work(), edits={"pages": "1"}), "edited by you: pages"),
        (entry(None, status="quarantined", suggestions=[ARTICLE]), "- may be: Deep learning · LeCun"),
        (entry(None, status="unverified", cited=Citation(text="Ng, Cell 1, 2")), "### Ng, Cell 1, 2"),
        (entry(work(r"<i>Poa</i> in $\ell_1$")), "### <i>Poa</i> in ℓ<sub>1</sub>"),
        (entry(work(doi="10.1000/a(1")), "(https://doi.org/10.1000/a%281)"),
    ],
)
def test_it_says(shown, text):
    assert text in annotated_markdown([shown])


def test_sections_are_in_the_order_of_their_keys():
    text = annotated_markdown([entry(ARTICLE, "B"), entry(PAPER, "a")])
    assert text.index("`a`") < text.index("`B`")


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script>",
        "![a](http://b.org/c.png)",
        "*a* _b_ `c` ~~d~~",
        "# a #",
        "1. a",
        "- a",
        "===",
        "> a",
        "a\\",
    ],
)
def test_users_text_stays_text(text):
    def page(value):
        record = work(value, [value], venue=value, url="javascript:alert(1)")
        notes = {"corrections": [Correction(field="title", cited=value, found=value)], "reason": value}
        shown = entry(record, status="manual", annotation=Annotation(summary=f"{value}\n\n{value}"), **notes)
        return MarkdownIt().enable("strikethrough").render(annotated_markdown([shown]))

    expected = page("PLACE").replace("PLACE", text.replace("<", "&lt;").replace(">", "&gt;"))
    assert page(text) == expected
    assert "javascript" not in expected
