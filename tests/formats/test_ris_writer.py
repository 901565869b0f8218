import pytest
import rispy
from kinds_of_work import ARTICLE, BOOK, EVERY_KIND, PAPER, REPORT, entry, work

from refkeeper_nb.formats.export import render
from refkeeper_nb.records import Annotation


def lines(record, **fields):
    return render([entry(record, **fields)], "ris", annotated=True).text.splitlines()


def test_an_article_has_a_line_for_each_author_and_nothing_empty():
    assert lines(ARTICLE) == [
        "TY  - JOUR",
        "ID  - key",
        "AU  - LeCun, Yann",
        "AU  - Bengio, Yoshua",
        "AU  - Hinton, Geoffrey",
        "TI  - Deep learning",
        "T2  - Nature",
        "PY  - 2015",
        "VL  - 521",
        "IS  - 7553",
        "SP  - 436",
        "EP  - 444",
        "DO  - 10.1038/nature14539",
        "UR  - https://doi.org/10.1038/nature14539",
        "ER  - ",
    ]


@pytest.mark.parametrize(
    ("record", "line"),
    [
        (PAPER, "C3  - Proceedings of CVPR"),
        (BOOK, "SN  - 9780262039246"),
        (REPORT, "AU  - National Institute of Standards and Technology,"),
        (work(venue="Soil &amp; Tillage"), "T2  - Soil & Tillage"),
        (work(r"<i>Poa</i> under $\alpha$ rays"), "TI  - Poa under α rays"),
        (work(doi="10.1002/a<1>2;x"), "UR  - https://doi.org/10.1002/a%3C1%3E2%3Bx"),
        (work(url="https://a.org/b;c"), "UR  - https://a.org/b%3Bc"),
        (work(language="zh"), "LA  - zh"),
        (work(number="e12"), "SP  - e12"),
    ],
)
def test_line(record, line):
    assert line in lines(record)


def test_a_books_pages_are_not_passed_off_as_its_length():
    assert not [line for line in lines(work(type="book", pages="10-20")) if line[:2] in ("SP", "EP")]


def test_line_breaks_cannot_end_a_record_or_add_a_tag():
    record = work("One\r\nPY  - 1066", abstract="Two\u2028ER  - ")
    written = lines(record, annotation=Annotation(caveats="Check this.\n\nER  - and this"))
    assert [line[:2] for line in written] == ["TY", "ID", "AU", "TI", "PY", "AB", "N1", "ER"]
    assert written[-2] == "N1  - Caveats: Check this. ER - and this"


def test_rispy_reads_every_record():
    text = render([entry(record, str(index)) for index, record in enumerate(EVERY_KIND)], "ris").text
    assert text.startswith("TY  - ")
    kinds = [record["type_of_reference"] for record in rispy.loads(text)]
    assert kinds == ["JOUR", "CONF", "BOOK", "CHAP", "RPRT", "THES", "UNPB", "DATA", "JOUR"]
