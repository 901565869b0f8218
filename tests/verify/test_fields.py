"""Names, author lists, venues and numbers."""

import pytest
from works import TIDES, cite

from refkeeper_nb.records import Name, Record
from refkeeper_nb.text.names import parse_name
from refkeeper_nb.verify.compare import authors, numbers, venues
from refkeeper_nb.verify.compare.names import same_person


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Müller, J.", "Mueller, Jürgen", True),
        ("LECUN Y", "LeCun, Yann", True),
        ("García, M.", "García Márquez, María", True),
        ("O'Neil, K.", "ONeil, Kate", True),
        ("Wei, Zhang", "Zhang, Wei", True),
        ("张伟", "Zhang, W.", True),
        ("曾明", "Zeng, Ming", True),
        ("張偉", "张伟", True),
        ("Gates, Bill", "Gates, William H.", True),
        ("Stone, Zico", "Stone, J. Zico", True),
        ("Petrov, Dmitry", "Petrov, Dmitrii", True),
        ("Stone, RMF", "Stone, Robin M. F.", True),
        ("The World Health Organization", "World Health Organization", True),
        ("Xu, L.", "Xue, L.", False),
        ("Wang, Xin", "Wang, Lei", False),
        ("Stone, A.", "Stone, Brian", False),
        ("van Dam, J.", "van Berg, J.", False),
        ("张伟", "李伟", False),
        ("Fjord Consortium", "Glacier Consortium", False),
    ],
)
def test_names(a, b, same):
    assert same_person(parse_name(a), parse_name(b)) == same_person(parse_name(b), parse_name(a)) == same


@pytest.mark.parametrize(
    ("listed", "et_al", "difference"),
    [
        ("Moss, I.; Okafor, B.; Lind, C.", False, ""),
        ("Moss, I.", True, ""),
        ("Moss, I.; Lind, C.", True, ""),
        ("Moss, I.; Lind, C.", False, "also lists Ben Okafor"),
        ("Moss, I.; Lind, C.; Okafor, B.", False, "has the authors in another order"),
        ("Moss, I.; Novak, P.", True, "does not list P. Novak"),
    ],
)
def test_author_lists(listed, et_al, difference):
    found = authors.difference(cite(TIDES, authors=listed, et_al=et_al), TIDES)
    assert found.startswith(difference) and bool(found) == bool(difference)


def test_a_collaboration_may_stand_before_its_members():
    record = Record(author=[Name(literal="Fjord Collaboration"), *TIDES.author])
    assert authors.first_author_agrees(cite(TIDES), record)
    assert not authors.difference(cite(TIDES), record)


@pytest.mark.parametrize(
    ("cited", "found", "agrees"),
    [
        ("Proceedings of the 35th International Conference on Machine Learning", "ICML", True),
        ("Adv. Neural Inf. Process. Syst. 30", "NIPS", True),
        ("NeurIPS Datasets and Benchmarks Track", "NeurIPS", True),
        ("CVPR'16", "2016 IEEE Conference on Computer Vision and Pattern Recognition (CVPR)", True),
        (
            "NAACL-HLT",
            "Proceedings of the 2019 Conference of the North American Chapter of the Association for "
            "Computational Linguistics: Human Language Technologies, Volume 1 (Long and Short Papers)",
            True,
        ),
        (
            "KDD",
            "Proceedings of the 22nd ACM SIGKDD International Conference on Knowledge Discovery and Data Mining",
            True,
        ),
        ("Proc. Natl. Acad. Sci. U.S.A.", "Proceedings of the National Academy of Sciences", True),
        ("N Engl J Med", "New England Journal of Medicine", True),
        ("JACS", "Journal of the American Chemical Society", True),
        ("Lancet", "The Lancet (London, England)", True),
        ("Astron. Astrophys.", "Astronomy & Astrophysics", True),
        ("Phys. Rev. B", "Physical Review B", True),
        ("Phys. Rev. A", "Physical Review Applied", False),
        ("Phys. Rev. Lett.", "Physical Review B", False),
        ("Nature", "Nature Communications", False),
        ("JAMA", "JAMA Oncology", False),
        ("ICLR", "ICML", False),
        ("ICCV", "International Journal of Computer Vision", False),
        ("Machine Learning", "International Conference on Machine Learning", False),
        ("ACL", "Transactions of the Association for Computational Linguistics", False),
        ("Symposium on Quantum Gardening", "ICML", False),
        ("AAAI Conference on Quantum Gardening", "AAAI", False),
        ("Proceedings of the AAAI Conference on Artificial Intelligence", "AAAI", True),
        ("AAAI", "Journal of Tests", False),
        ("IEEE Computer Society", "Journal of Tests", None),
        ("MICCAI", "Lecture Notes in Computer Science", None),
        ("PMLR", "ICML", None),
        ("Acta Automatica Sinica", "自动化学报", None),
        ("arXiv preprint", "ICML", None),
    ],
)
def test_venues(cited, found, agrees):
    assert venues.agrees(cited, Record(venue=found)) is agrees


@pytest.mark.parametrize(
    ("cited", "found", "same"),
    [
        ("436–44", "436-444", True),
        ("1098-103", "1098-1103", True),
        ("pp. 436", "436-444", True),
        ("e1262", "e1262-e1262", True),
        ("S43-S50", "S43-50", True),
        ("1-24", "39:1-39:24", True),
        ("1-20", "39:1-39:24", False),
        ("436-450", "436-444", False),
        ("437-444", "436-444", False),
        ("n. pag.", "436-444", None),
        ("436-444", "", None),
    ],
)
def test_pages(cited, found, same):
    assert numbers.same_pages(cited, Record(pages=found)) is same


@pytest.mark.parametrize(
    ("cited", "found", "same"),
    [("06", "Volume 6", True), ("305", "304-305", True), ("7", "17", False), ("", "7", None)],
)
def test_volumes(cited, found, same):
    assert numbers.same_volume(cited, found) is same
