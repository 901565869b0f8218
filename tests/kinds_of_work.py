"""One work of each kind, for the tests of exports and styles."""

from refkeeper_nb.records import Citation, Date, Entry, Name, Record


def people(*names):
    """From "Family, Given" or "Family, Given, Suffix"; a name without a comma is a group's."""
    parts = [name.split(", ") for name in names]
    return [
        Name(**dict(zip(("family", "given", "suffix"), part, strict=False))) if part[1:] else Name(literal=part[0])
        for part in parts
    ]


def work(title="A title", authors=("Hopper, Grace",), year=2020, **fields):
    return Record(title=title, author=people(*authors), issued=Date.of(year), **{"type": "article-journal"} | fields)


def entry(record, key="key", **fields):
    return Entry(key=key, record=record, **{"status": "verified", "cited": Citation()} | fields)


ARTICLE = work(
    "Deep learning",
    ["LeCun, Yann", "Bengio, Yoshua", "Hinton, Geoffrey"],
    2015,
    venue="Nature",
    volume="521",
    issue="7553",
    pages="436-444",
    doi="10.1038/nature14539",
    source="Crossref",
)
PAPER = work(
    "Deep residual learning for image recognition",
    ["He, Kaiming", "Zhang, Xiangyu", "Ren, Shaoqing", "Sun, Jian"],
    2016,
    type="paper-conference",
    venue="Proceedings of CVPR",
    pages="770-778",
    publisher="IEEE",
)
BOOK = work(
    "Reinforcement learning: An introduction",
    ["Sutton, Richard S.", "Barto, Andrew G."],
    2018,
    type="book",
    edition="2",
    publisher="MIT Press",
    place="Cambridge, MA",
    isbn="9780262039246",
)
CHAPTER = work(
    "Stochastic gradient descent tricks",
    ["Bottou, Léon"],
    2012,
    type="chapter",
    editor=people("Montavon, Grégoire", "Müller, Klaus-Robert"),
    venue="Neural networks: Tricks of the trade",
    pages="421-436",
    publisher="Springer",
    place="Berlin",
)
REPORT = work(
    "Secure hash standard",
    ["National Institute of Standards and Technology"],
    2015,
    type="report",
    number="FIPS 180-4",
    publisher="Department of Commerce",
)
THESIS = work(
    "Non-cooperative games", ["Nash, John F., Jr."], 1950, type="thesis", genre="PhD thesis", publisher="Princeton"
)
PREPRINT = work(
    "Adam: A method for stochastic optimization",
    ["Kingma, Diederik P.", "Ba, Jimmy"],
    2014,
    type="article",
    venue="arXiv",
    arxiv="1412.6980",
)
DATASET = work("Iris", ["Fisher, R.A."], 1936, type="dataset", publisher="UCI", doi="10.24432/c56c76")
CHINESE = work(
    "卷积神经网络研究综述",
    ["周, 飞燕", "金, 林鹏", "董, 军"],
    2017,
    venue="计算机学报",
    volume="40",
    issue="6",
    pages="1229-1251",
    language="zh",
)
EVERY_KIND = [ARTICLE, PAPER, BOOK, CHAPTER, REPORT, THESIS, PREPRINT, DATASET, CHINESE]
