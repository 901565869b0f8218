import pytest
from kinds_of_work import ARTICLE, BOOK, EVERY_KIND, people, work

from refkeeper_nb.formats.styles import format_reference, in_text_marks, reference_list
from refkeeper_nb.records import Date, Record

REFERENCES = {
    "apa": [
        "LeCun, Y., Bengio, Y., & Hinton, G. (2015). Deep learning. Nature, 521(7553), 436–444. "
        "https://doi.org/10.1038/nature14539",
        "He, K., Zhang, X., Ren, S., & Sun, J. (2016). Deep residual learning for image recognition. In Proceedings "
        "of CVPR (pp. 770–778). IEEE.",
        "Sutton, R. S., & Barto, A. G. (2018). Reinforcement learning: An introduction (2nd ed.). MIT Press.",
        "Bottou, L. (2012). Stochastic gradient descent tricks. In G. Montavon & K.-R. Müller (Eds.), Neural "
        "networks: Tricks of the trade (pp. 421–436). Springer.",
        "National Institute of Standards and Technology. (2015). Secure hash standard (FIPS 180-4). Department of "
        "Commerce.",
        "Nash, J. F., Jr. (1950). Non-cooperative games [Doctoral dissertation, Princeton].",
        "Kingma, D. P., & Ba, J. (2014). Adam: A method for stochastic optimization (arXiv:1412.6980). arXiv. "
        "https://arxiv.org/abs/1412.6980",
        "Fisher, R. A. (1936). Iris [Data set]. UCI. https://doi.org/10.24432/c56c76",
        "周飞燕, 金林鹏, & 董军. (2017). 卷积神经网络研究综述. 计算机学报, 40(6), 1229–1251.",
    ],
    "ieee": [
        "Y. LeCun, Y. Bengio, and G. Hinton, “Deep learning,” Nature, vol. 521, no. 7553, pp. 436–444, 2015, doi: "
        "10.1038/nature14539.",
        "K. He, X. Zhang, S. Ren, and J. Sun, “Deep residual learning for image recognition,” in Proceedings of CVPR,"
        " 2016, pp. 770–778.",
        "R. S. Sutton and A. G. Barto, Reinforcement learning: An introduction, 2nd ed. Cambridge, MA: MIT Press, "
        "2018.",
        "L. Bottou, “Stochastic gradient descent tricks,” in Neural networks: Tricks of the trade, G. Montavon and "
        "K.-R. Müller, Eds. Berlin: Springer, 2012, pp. 421–436.",
        "National Institute of Standards and Technology, “Secure hash standard,” Department of Commerce, Rep. FIPS "
        "180-4, 2015.",
        "J. F. Nash Jr., “Non-cooperative games,” Ph.D. dissertation, Princeton, 1950.",
        "D. P. Kingma and J. Ba, “Adam: A method for stochastic optimization,” 2014, arXiv:1412.6980.",
        "R. A. Fisher, “Iris,” UCI, 1936, doi: 10.24432/c56c76.",
        "周飞燕, 金林鹏, and 董军, “卷积神经网络研究综述,” 计算机学报, vol. 40, no. 6, pp. 1229–1251, 2017.",
    ],
    "vancouver": [
        "LeCun Y, Bengio Y, Hinton G. Deep learning. Nature. 2015;521(7553):436-44. doi:10.1038/nature14539",
        "He K, Zhang X, Ren S, Sun J. Deep residual learning for image recognition. In: Proceedings of CVPR. IEEE; "
        "2016. p. 770-8.",
        "Sutton RS, Barto AG. Reinforcement learning: An introduction. 2nd ed. Cambridge, MA: MIT Press; 2018.",
        "Bottou L. Stochastic gradient descent tricks. In: Montavon G, Müller KR, editors. Neural networks: Tricks of"
        " the trade. Berlin: Springer; 2012. p. 421-36.",
        "National Institute of Standards and Technology. Secure hash standard. Department of Commerce; 2015. Report "
        "No.: FIPS 180-4.",
        "Nash JF Jr. Non-cooperative games [dissertation]. Princeton; 1950.",
        "Kingma DP, Ba J. Adam: A method for stochastic optimization [preprint]. arXiv; 2014. Available from: "
        "https://arxiv.org/abs/1412.6980",
        "Fisher RA. Iris [dataset]. UCI; 1936. doi:10.24432/c56c76",
        "周飞燕, 金林鹏, 董军. 卷积神经网络研究综述. 计算机学报. 2017;40(6):1229-51.",
    ],
    "nature": [
        "LeCun, Y., Bengio, Y. & Hinton, G. Deep learning. Nature 521, 436–444 (2015).",
        "He, K., Zhang, X., Ren, S. & Sun, J. Deep residual learning for image recognition. In Proceedings of CVPR "
        "770–778 (IEEE, 2016).",
        "Sutton, R. S. & Barto, A. G. Reinforcement learning: An introduction 2nd edn (MIT Press, 2018).",
        "Bottou, L. Stochastic gradient descent tricks. In Neural networks: Tricks of the trade (eds Montavon, G. & "
        "Müller, K.-R.) 421–436 (Springer, 2012).",
        "National Institute of Standards and Technology. Secure hash standard. Report No. FIPS 180-4 (Department of "
        "Commerce, 2015).",
        "Nash, J. F., Jr. Non-cooperative games. PhD thesis, Princeton (1950).",
        "Kingma, D. P. & Ba, J. Adam: A method for stochastic optimization. Preprint at "
        "https://arxiv.org/abs/1412.6980 (2014).",
        "Fisher, R. A. Iris. UCI https://doi.org/10.24432/c56c76 (1936).",
        "周飞燕, 金林鹏 & 董军. 卷积神经网络研究综述. 计算机学报 40, 1229–1251 (2017).",
    ],
    "gbt7714": [
        "LECUN Y, BENGIO Y, HINTON G. Deep learning[J]. Nature, 2015, 521(7553): 436-444. DOI:10.1038/nature14539.",
        "HE K, ZHANG X, REN S, et al. Deep residual learning for image recognition[C]//Proceedings of CVPR. IEEE, "
        "2016: 770-778.",
        "SUTTON R S, BARTO A G. Reinforcement learning: An introduction[M]. 2nd ed. Cambridge, MA: MIT Press, 2018.",
        "BOTTOU L. Stochastic gradient descent tricks[M]//MONTAVON G, MÜLLER K R. Neural networks: Tricks of the "
        "trade. Berlin: Springer, 2012: 421-436.",
        "National Institute of Standards and Technology. Secure hash standard: FIPS 180-4[R]. Department of Commerce,"
        " 2015.",
        "NASH J F Jr. Non-cooperative games[D]. Princeton, 1950.",
        "KINGMA D P, BA J. Adam: A method for stochastic optimization[EB/OL]. arXiv, 2014. "
        "https://arxiv.org/abs/1412.6980.",
        "FISHER R A. Iris[DS/OL]. UCI, 1936. https://doi.org/10.24432/c56c76.",
        "周飞燕, 金林鹏, 董军. 卷积神经网络研究综述[J]. 计算机学报, 2017, 40(6): 1229-1251.",
    ],
}


@pytest.mark.parametrize("style", REFERENCES)
def test_every_kind_of_work(style):
    assert [format_reference(record, style) for record in EVERY_KIND] == REFERENCES[style]


def team(size):
    return work(authors=[f"N{number}, Al" for number in range(1, size + 1)])


@pytest.mark.parametrize(
    ("record", "style", "text"),
    [
        (team(20), "apa", "N19, A., & N20, A. (2020)"),
        (team(21), "apa", "N19, A., . . . N21, A. (2020)"),
        (team(6), "ieee", "A. N5, and A. N6, “"),
        (team(7), "ieee", "A. N1 et al., “"),
        (team(7), "vancouver", "N6 A, et al. A title"),
        (team(6), "nature", "N1, A. et al. A title"),
        (work(more_authors=True), "apa", "Hopper, G., et al. (2020)"),
        (work("综述", ["周, 一", "金, 二", "董, 三", "李, 四"]), "gbt7714", "董三, 等. 综述[J]"),
        (work("算法", type="book", edition="第2版"), "gbt7714", "算法[M]. 2版. 2020."),
        (work("Why?", venue="Oikos"), "apa", "Why? Oikos."),
        (work("Why?", venue="Oikos"), "ieee", "“Why?” Oikos, 2020."),
        (work("<i>Poa</i> and $\\alpha$"), "nature", "Poa and α."),
        (work(venue="PLOS ONE", volume="5", number="e12"), "apa", "PLOS ONE, 5, Article e12."),
        (work(venue="Nature Medicine", venue_short="Nat. Med."), "vancouver", "Nat Med. 2020."),
        (work(authors=["Beethoven, Ludwig van"]), "vancouver", "van Beethoven L."),
        (work(authors=["Zola, émile-jean"]), "apa", "Zola, É.-J. (2020)"),
        (work(authors=[], year=None, venue="Oikos"), "apa", "A title. (n.d.). Oikos."),
        (work(authors=[], type="book", editor=people("Bell, Al")), "apa", "Bell, A. (Ed.). (2020). A title."),
        (Record(title="A", venue="B", issued=Date(parts=[[2020, 7]])), "ieee", "B, Jul. 2020."),
    ],
)
def test_details(record, style, text):
    assert text in format_reference(record, style)


@pytest.mark.parametrize("style", REFERENCES)
def test_a_bare_identifier_is_still_shown(style):
    assert "10.1000/xyz" in format_reference(Record(doi="10.1000/xyz"), style)


@pytest.mark.parametrize(
    ("style", "label", "mark"),
    [("ieee", "[2] ", "[2]"), ("gbt7714", "[2] ", "[2]"), ("vancouver", "2. ", "(2)"), ("nature", "2. ", "²")],
)
def test_numbered_styles_keep_the_order_given(style, label, mark):
    assert reference_list([BOOK, ARTICLE], style)[1] == label + format_reference(ARTICLE, style)
    assert in_text_marks([BOOK, ARTICLE], style)[1] == mark


def test_apa_sorts_and_letters_works_of_one_author_and_year():
    records = [work("Zebras"), work("The apes"), work("Old", year=1999), work("First", ["Åberg, Al"])]
    assert reference_list(records, "apa") == [
        "Åberg, A. (2020). First.",
        "Hopper, G. (1999). Old.",
        "Hopper, G. (2020a). The apes.",
        "Hopper, G. (2020b). Zebras.",
    ]
    assert in_text_marks(records, "apa") == ["(Hopper, 2020b)", "(Hopper, 2020a)", "(Hopper, 1999)", "(Åberg, 2020)"]


@pytest.mark.parametrize(
    ("teams", "marks"),
    [
        (["A B C D", "A E F G"], ["(A, B, et al., 2020)", "(A, E, et al., 2020)"]),
        (["A B C", "A B D"], ["(A, B, & C, 2020)", "(A, B, & D, 2020)"]),
        (["A B C", "A B C"], ["(A et al., 2020a)", "(A et al., 2020b)"]),
        (["A B", "A B C"], ["(A & B, 2020)", "(A et al., 2020)"]),
    ],
)
def test_apa_marks_tell_teams_apart(teams, marks):
    records = [work(authors=[f"{surname}, Al" for surname in surnames.split()]) for surnames in teams]
    assert in_text_marks(records, "apa") == marks


def test_apa_marks_tell_namesakes_apart():
    records = [work(authors=["Wang, Li"]), work(authors=["Wang, Yu"]), work("No one wrote this tract", [])]
    assert in_text_marks(records, "apa") == ["(L. Wang, 2020)", "(Y. Wang, 2020)", "(“No one wrote this”, 2020)"]
