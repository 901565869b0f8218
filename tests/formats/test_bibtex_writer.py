import re

import pytest
from kinds_of_work import ARTICLE, BOOK, CHAPTER, DATASET, EVERY_KIND, PAPER, PREPRINT, REPORT, THESIS, entry, work

from refkeeper_nb.formats.export import render
from refkeeper_nb.records import Annotation, Citation, Entry, Name, Notice, Update


def bibtex(record, escape_doi=False, annotated=False, **fields):
    return render([entry(record, **fields)], "bibtex", escape_doi=escape_doi, annotated=annotated)


def fields_of(record, **options):
    return dict(re.findall(r"(?m)^  (\w+) = \{(.*)\},$", bibtex(record, **options).text))


def test_an_article_in_full():
    assert bibtex(ARTICLE, key="lecun2015deep").text == (
        "@article{lecun2015deep,\n"
        "  author = {LeCun, Yann and Bengio, Yoshua and Hinton, Geoffrey},\n"
        "  title = {Deep learning},\n"
        "  journal = {Nature},\n"
        "  year = {2015},\n"
        "  volume = {521},\n"
        "  number = {7553},\n"
        "  pages = {436--444},\n"
        "  doi = {10.1038/nature14539},\n"
        "  url = {https://doi.org/10.1038/nature14539},\n"
        "}\n"
    )


@pytest.mark.parametrize(
    ("record", "kind", "expected"),
    [
        (PAPER, "inproceedings", {"booktitle": "Proceedings of CVPR"}),
        (BOOK, "book", {"edition": "2nd", "address": "Cambridge, MA", "isbn": "9780262039246"}),
        (CHAPTER, "incollection", {"editor": r"Montavon, Gr{\'e}goire and M{\"u}ller, Klaus-Robert"}),
        (REPORT, "techreport", {"institution": "Department of Commerce", "number": "FIPS 180-4"}),
        (THESIS, "phdthesis", {"school": "Princeton"}),
        (work(type="thesis", genre="MSc thesis"), "mastersthesis", {"type": "MSc thesis"}),
        (PREPRINT, "misc", {"eprint": "1412.6980", "url": "https://arxiv.org/abs/1412.6980"}),
        (DATASET, "misc", {"howpublished": "UCI"}),
        (work(venue="PLOS ONE", number="e1-2", language="en"), "article", {"pages": "e1-2", "language": "en"}),
        (work(type="", venue="Oikos"), "article", {"journal": "Oikos"}),
    ],
)
def test_kinds_of_work(record, kind, expected):
    assert bibtex(record).text.startswith(f"@{kind}{{key,")
    assert expected.items() <= fields_of(record).items()


@pytest.mark.parametrize("format", ["bibtex", "ris", "csl"])
def test_the_order_of_entries_does_not_change_the_text(format):
    entries = [entry(record, key) for record, key in zip(EVERY_KIND, "iHgFeDcBa", strict=True)]
    text = render(entries, format).text
    assert text == render(entries[::-1], format).text
    assert text.index("卷积") < text.index("Iris") < text.index("Adam") < text.index("Deep learning")


def test_empty_fields_are_left_out():
    record = work("Alone", [], None, venue=" ", abstract="\u200b")
    assert fields_of(record, annotation=Annotation(summary=" ")) == {"title": "Alone"}


@pytest.mark.parametrize(
    ("title", "written"),
    [
        ("Priors for Bayesian tRNA counts: SARS-CoV-2.", "Priors for {Bayesian} {tRNA} counts: {SARS-CoV-2}."),
        ("BERT again", "{BERT} again"),
        (r"Fast $O(N^2)$ & 5% of $\Lambda$", r"Fast {$O(N^2)$} \& 5\% of {$\Lambda$}"),
        (r"Cones in $\R^n$", r"Cones in {R}\textsuperscript{n}"),
        (r"Runs $\input{x}$ and \write18", r"Runs x and {\textbackslash}write18"),
        ("Of <i>Poa</i> and CO<sub>2</sub>", r"Of {{\emph{{Poa}}}} and {CO}\textsubscript{2}"),
        ('The "best" --flag', "The ``best'' -{}-flag"),
    ],
)
def test_titles(title, written):
    assert fields_of(work(title))["title"] == written


@pytest.mark.parametrize(
    ("name", "written"),
    [
        (Name(literal="Food and Drug Administration"), "{Food and Drug Administration}"),
        (Name(literal="Ministry of Land, Air, Sea, Space"), "{Ministry of Land, Air, Sea, Space}"),
        (Name(family="King", given="Martin Luther", suffix="Jr."), "King, Jr., Martin Luther"),
        (Name(family="Zola", given="E\u0301mile"), r"Zola, {\'E}mile"),
        (Name(family="Nguyễn", given="JK"), r"Nguy{\~{\^e}}n, J. K."),
        (Name(family="Rock and Roll", given="A, B"), "{Rock and Roll}, {A, B}"),
        (Name(family="周", given="飞燕"), "{周飞燕}"),
        (Name(family="Li", given="{A"), r"Li, {\textbraceleft}A"),
    ],
)
def test_names(name, written):
    record = work()
    record.author, record.more_authors = [name], True
    assert fields_of(record)["author"] == f"{written} and others"


def test_an_entity_in_a_journal_name_becomes_an_escaped_ampersand():
    assert fields_of(work(venue="Soil &amp; Tillage"))["journal"] == r"Soil \& Tillage"


def test_a_doi_is_verbatim_unless_escaping_is_asked_for():
    record = work(doi="10.1007/978-3-030-00000-1_7")
    assert fields_of(record)["doi"] == "10.1007/978-3-030-00000-1_7"
    assert fields_of(record, escape_doi=True)["doi"] == r"10.1007/978-3-030-00000-1\_7"
    assert fields_of(work(doi="10.1002/a<1::b>2;x"))["doi"] == "10.1002/a<1::b>2;x"


def test_links_are_verbatim_but_hold_no_commands():
    assert fields_of(work(url="https://a.org/b_c?d=%20&e#f"))["url"] == "https://a.org/b_c?d=%20&e#f"
    assert fields_of(work(url=r"https://a.org/}\bye ^^5c"))["url"] == "https://a.org/%7D%5Cbye%20%5E%5E5c"
    hostile = fields_of(work(doi=r"10.1000/\bye{", arxiv="}"))
    assert hostile.keys() == {"author", "title", "year", "url"}
    assert hostile["url"] == "https://doi.org/10.1000/%5Cbye%7B"


def test_annotations_go_in_annote_alone_and_only_on_request():
    annotation = Annotation(summary="Short.", caveats="Small\nsample.", origin={"summary": "model"})
    assert "annote" not in fields_of(work(), annotation=annotation)
    fields = fields_of(work(abstract="The authors' words."), annotation=annotation, annotated=True)
    assert fields["annote"] == "Summary (written by a model): Short. // Caveats: Small sample."
    assert fields["abstract"] == "The authors' words."
    assert "note" not in fields


@pytest.mark.parametrize("format", ["bibtex", "ris", "csl"])
@pytest.mark.parametrize(
    ("doubtful", "remark"),
    [
        (entry(work(), status="manual", reason="On my shelf"), "entered on the user's word"),
        (entry(work(source="catalog mine.bib")), "Not verified by a registry: matches a catalog"),
        (entry(None, status="unverified", cited=Citation(text="Ng, Cell 1, 2")), "Not verified"),
        (entry(None, status="quarantined", reason="No such work."), "QUARANTINED: failed verification"),
        (entry(work(), warnings=[Notice(kind="retracted", message="Gone.")]), "RETRACTED"),
        (entry(work(updates=[Update(kind="expression_of_concern")])), "EXPRESSION OF CONCERN"),
    ],
)
def test_a_doubtful_entry_says_so(doubtful, remark, format):
    text, annotated = (render([doubtful], format, annotated=each).text for each in (False, True))
    assert re.search(rf'(^% |N1  - |"refkeeper": ").*{remark}', text)
    for private in filter(None, (doubtful.reason, doubtful.cited.text)):
        assert (private in text, private in annotated) == (False, True)


def test_the_record_is_exported_and_not_the_citation():
    record = work(year=2020, other_years=[2019], volume="82")
    assert fields_of(record, cited=Citation(year=2019))["year"] == "2020"


@pytest.mark.parametrize(
    ("record", "need"),
    [
        (work(authors=["Wałęsa, Lech"]), "fontenc"),
        (work(authors=["Þórsson, Ari"]), "fontenc"),
        (work("Теория игр"), "XeLaTeX"),
        (work("Θεωρία παιγνίων"), "XeLaTeX"),
        (work(doi="10.1000/a_b"), "url"),
    ],
)
def test_notes_say_what_latex_needs(record, need):
    [note] = bibtex(record, key="thekey").notes
    assert need in note
    assert "thekey" in note


def test_what_is_not_printed_needs_nothing():
    assert bibtex(work("Über α ≥ 5 °C", abstract="中文", doi="10.1000/ab")).notes == []


def test_no_entry_is_lost_to_a_bad_key():
    entries = [Entry(key=key, cited=Citation(title="Tides")) for key in ("Same", "same", r"a}\bye", "")]
    rendered = render(entries, "bibtex")
    assert re.findall(r"@misc\{(.*),", rendered.text) == ["Same", "tides", "tidesa", "tidesb"]
    assert len(rendered.notes) == 2
