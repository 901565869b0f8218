import pytest

from refkeeper_nb.formats.bibtex.reader import read_bibtex
from refkeeper_nb.records import Name

CLEAN = r"""@article{daly2008,
  author = {Daly, Christopher and M{\"u}ller, J.},
  title = {Physiographically sensitive mapping of {US} climate},
  journal = {International Journal of Climatology},
  year = {2008},
  volume = {28},
  number = {15},
  pages = {2031--2064},
  doi = {10.1002/JOC.1688}
}
"""


def record(fields, kind="article"):
    bibliography = read_bibtex(f"@{kind}{{key, title = {{A title}}, {fields}}}")
    assert bibliography.broken == []
    return bibliography.items[0].record


def test_an_entry_becomes_a_citation():
    cited = read_bibtex("\n\n" + CLEAN).items[0].citation()

    assert (cited.key, cited.line, cited.text) == ("daly2008", 3, CLEAN.strip())
    assert cited.authors == [Name(family="Daly", given="Christopher"), Name(family="Müller", given="J.")]
    assert cited.title == "Physiographically sensitive mapping of US climate"
    assert (cited.type, cited.venue, cited.year) == ("article-journal", "International Journal of Climatology", 2008)
    assert (cited.volume, cited.issue, cited.pages, cited.doi) == ("28", "15", "2031-2064", "10.1002/joc.1688")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("@article", "@ARTICLE").replace("title", "TITLE").replace("author", "Author"),
        CLEAN.replace("@article{", "@article (").replace("\n}", ",\n)"),
        CLEAN.replace("{2008}", "2008").replace("{28}", '"28"'),
        CLEAN.replace(" and ", " and\n\t\t").replace("sensitive ", "sensitive\n     "),
        CLEAN.replace("{28},", "{28}, % or 29, {check}\n  % note = {old},").replace("1688}", "1688} % right"),
        CLEAN.replace("J.},", "J.}, // to be checked"),
        CLEAN.replace("{28},", "{28},\n  volume = {99},"),
        CLEAN.replace("journal =", "journaltitle =").replace("year = {2008}", "date = {2008-03-12}"),
        CLEAN.replace("{10.1002/", "{https://doi.org/10.1002/"),
        "% @book{old, title = {Withdrawn}}\n@Comment{jabref-meta: databaseType:bibtex;}\nAsk a@b.org\n" + CLEAN,
        '@STRING{Ij = "International Journal"}\n@string{ijc = iJ # { of }}\n'
        + CLEAN.replace("{International Journal of Climatology}", 'IJC # "Climatology"'),
    ],
)
def test_files_as_people_save_them_read_alike(saved):
    bibliography = read_bibtex(saved)

    assert bibliography.broken == []
    assert [item.record for item in bibliography.items] == [read_bibtex(CLEAN).items[0].record]


@pytest.mark.parametrize(
    "damaged",
    [
        "@article{bad,\n title = {Never closed,\n year = 2001\n",
        "@article{bad,\n title = {No comma}\n year = {2001}\n}",
        "@article{bad,\n title = {No comma},\n year = 2001\n volume = 3\n}",
        "@article{bad,\n title {No equals sign}\n}",
        "@article{bad,\n title = {One brace too many}},\n author = {Doe, J.},\n year = 2001\n}",
        "@article bad,\n title = {No opening brace}\n}",
        "@article{bad,\n year = 2001\n}",
    ],
)
def test_a_broken_entry_is_reported_by_line_and_costs_only_itself(damaged):
    bibliography = read_bibtex(f"{CLEAN}\n{damaged}\n{CLEAN.replace('daly2008', 'after')}")

    assert [item.key for item in bibliography.items] == ["daly2008", "after"]
    assert [(broken.line, broken.text[:8]) for broken in bibliography.broken] == [(12, "@article")]


def test_entries_that_share_a_key_are_all_read():
    items = read_bibtex("@misc{k, title={One \\\\\n more}}\n@misc{k, title={Two}}").items

    assert [(item.key, item.line) for item in items] == [("k", 1), ("k", 3)]


def test_a_percent_sign_in_a_value_is_no_comment():
    found = record("url = {https://example.org/a,%20b},\n journal = {{Top} % of\n 100% Journals},\n year = 2001")

    assert (found.url, found.venue, found.year) == ("https://example.org/a,%20b", "Top % of 100% Journals", 2001)


def test_crossref_gives_the_venue_but_not_the_volumes_identifiers():
    paper = read_bibtex(
        "@inproceedings{p, title={A paper}, crossref={Conf}}\n"
        "@proceedings{conf, title={Proceedings of Things}, year=1999, doi={10.5555/volume}}"
    ).items[0]

    assert (paper.record.venue, paper.record.year, paper.record.doi) == ("Proceedings of Things", 1999, "")


@pytest.mark.parametrize(
    "fields",
    [
        "journal = {arXiv preprint arXiv:1706.03762}",
        "journal = {Ar{X}iv:1706.03762v5 [cs.CL]}",
        "journal = {arXiv preprint 1706.03762}",
        "journal = {CoRR}, volume = {abs/1706.03762}",
        "journal = {arXiv}, pages = {1706.03762}",
        "eprint = {1706.03762}, archivePrefix = {arXiv}",
        "eprint = {arXiv:1706.03762}",
        "url = {https://arxiv.org/pdf/1706.03762v2.pdf}",
        "note = {arXiv: 1706.03762}",
        r"howpublished = {\url{https://arxiv.org/abs/1706.03762}}",
        "doi = {10.48550/arXiv.1706.03762}",
    ],
)
def test_an_arxiv_id_is_found_wherever_it_is_filed(fields):
    found = record(fields)

    assert (found.arxiv, found.type, found.venue, found.volume, found.pages) == (
        "1706.03762",
        "article",
        "arXiv",
        "",
        "",
    )


def test_howpublished_is_a_venue_only_if_it_names_a_preprint_server():
    preprint = record("howpublished = {bioRxiv}", "misc")

    assert (preprint.type, preprint.venue) == ("article", "bioRxiv")
    assert record("howpublished = {Talk at a workshop}", "misc").venue == ""


def test_a_published_paper_keeps_its_venue_beside_its_arxiv_id():
    found = record("booktitle = {NeurIPS}, eprint = {hep-th/9711200}", "inproceedings")

    assert (found.type, found.venue, found.arxiv) == ("paper-conference", "NeurIPS", "hep-th/9711200")
    assert record("journal = {Corrosion Science}").venue == "Corrosion Science"
    assert record("journal = {Corr. Sci.}").venue == "Corr. Sci."


@pytest.mark.parametrize(
    ("fields", "doi"),
    [
        (r"doi = {10.1007/978-3-319-24574-4\_28}", "10.1007/978-3-319-24574-4_28"),
        ("url = {https://doi.org/10.1016/S0140-6736(20)30183-5}", "10.1016/s0140-6736(20)30183-5"),
        ("note = {Online (doi:10.1002/joc.1688).}", "10.1002/joc.1688"),
        (r"note = {\doi{10.1002/joc.1688}}", "10.1002/joc.1688"),
        ("doi = {10.99/Invented}", "10.99/invented"),
        ("doi = {N/A}", ""),
        ("note = {Erratum: doi:10.5555/another}", ""),
    ],
)
def test_dois(fields, doi):
    assert record(fields).doi == doi


@pytest.mark.parametrize(
    ("written", "surnames", "more"),
    [
        ("Doe, Jane and others", ["Doe"], True),
        ("Doe, Jane and et al.", ["Doe"], True),
        (r"Jane Doe \emph{et al.}", ["Doe"], True),
        ("{Barnes and Noble} AND Roe, R.", ["Barnes and Noble", "Roe"], False),
        ("Yann {Le Cun} and Ludwig van Beethoven and {Van Gool}, Luc", ["Le Cun", "van Beethoven", "Van Gool"], False),
        (r"{\'E}mile Borel and B.~Sch{\"o}lkopf and \v{S}im\'{a}nek, P.", ["Borel", "Schölkopf", "Šimánek"], False),
        ("Jane Doe, Richard Roe, Ann Poe and Li Wei", ["Doe", "Roe", "Poe", "Wei"], False),
        ("Jane Doe, Richard Roe, and Ann Poe", ["Doe", "Roe", "Poe"], False),
        (r"Doe, J., Roe, R. K., \& Poe, A.", ["Doe", "Roe", "Poe"], False),
        ("Doe, Jane; Roe, Richard", ["Doe", "Roe"], False),
        ("García Márquez, Gabriel José and King, Jr., Martin Luther", ["García Márquez", "King"], False),
        ("Jane d&apos;Oe* and Richard Roe$^*$", ["d'Oe", "Roe"], False),
    ],
)
def test_names(written, surnames, more):
    found = record(f"author = {{{written}}}")

    assert ([name.surname for name in found.author], found.more_authors) == (surnames, more)


def test_macros_cannot_grow_without_bound():
    doubling = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(20))
    bibliography = read_bibtex(doubling + CLEAN)

    assert "over the limit" in bibliography.broken[0].reason
    assert [item.key for item in bibliography.items] == ["daly2008"]


def test_a_braced_name_is_a_group():
    assert record("author = {{Google Brain}}").author == [Name(literal="Google Brain")]


def test_biblatex_fields():
    found = record("subtitle = {And more}, institution = {NASA}, number = {TR-7}, location = {Houston}", "report")

    assert (found.title, found.publisher, found.number, found.place) == ("A title: And more", "NASA", "TR-7", "Houston")
    assert record("eprint = {18202656}, eprinttype = {pubmed}").pmid == "18202656"
    assert record("isbn = {978-0-262-03561-3 (hardback), 0262035618}", "book").isbn == "9780262035613"
