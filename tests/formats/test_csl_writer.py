import json

from kinds_of_work import PREPRINT, entry, work

from refkeeper_nb.formats.export import render
from refkeeper_nb.records import Annotation, Update


def item(record, **fields):
    [only] = json.loads(render([entry(record, **fields)], "csl").text)
    return only


def test_only_csl_variables_are_written():
    ours = {"source": "Crossref", "other_years": [2019], "other_titles": ["B"], "cited_by": 3, "pdf_url": "https://a.b"}
    record = work(venue="Oikos", pages="1–9", updates=[Update(kind="retracted")], **ours)
    assert item(record, annotation=Annotation(summary="Mine.")) == {
        "id": "key",
        "citation-key": "key",
        "type": "article-journal",
        "title": "A title",
        "author": [{"family": "Hopper", "given": "Grace"}],
        "issued": {"date-parts": [[2020]]},
        "container-title": "Oikos",
        "page": "1-9",
        "custom": {"refkeeper": "RETRACTED"},
    }


def test_a_preprint_names_its_server_and_id():
    expected = {"publisher": "arXiv", "number": "arXiv:1412.6980", "URL": "https://arxiv.org/abs/1412.6980"}
    assert expected.items() <= item(PREPRINT).items()


def test_formulas_become_markup_that_csl_has():
    assert item(work(r"<i>Poa</i> in $\ell_1$"))["title"] == "<i>Poa</i> in ℓ<sub>1</sub>"


def test_a_foreign_type_becomes_a_document():
    assert item(work(type="blog thing"))["type"] == "document"


def test_a_list_that_is_cut_short_says_so():
    assert item(work(more_authors=True))["author"][-1] == {"literal": "et al."}


def test_no_entries_is_an_empty_list():
    assert json.loads(render([], "csl").text) == []
