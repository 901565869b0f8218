"""The styles of law, the humanities, and other languages."""

import pytest
from extracting import citations, only, place, read, summary, surnames

BOOK = "Wu, Lin, Bo Kim, and Cy Lee. 1977. *River Flow*. London: Verso."


@pytest.mark.parametrize(
    ("ditto", "names"),
    [
        ("———.", ["Wu", "Kim", "Lee"]),
        ("---.", ["Wu", "Kim", "Lee"]),
        ("______.", ["Wu", "Kim", "Lee"]),
        ("Dies.", ["Wu", "Kim", "Lee"]),
        ("———, ———, and Ann Roe.", ["Wu", "Kim", "Roe"]),
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_repeated_authors(ditto, names, gap):
    _, cited = citations(f"{BOOK}{gap}{ditto} 1996. *Snow and Ice*. London: Verso.")
    assert (cited.title, surnames(cited), cited.year) == ("Snow and Ice", names, 1996)


def test_a_dash_does_not_reach_past_an_unread_entry():
    found = read(f"{BOOK}\n\nRoe, Q. 2019 ???\n\n———. 1996. *Snow and Ice*. London: Verso.")
    assert (found.citations[-1].title, found.citations[-1].authors, len(found.unread)) == ("Snow and Ice", [], 1)


def test_ibid_stands_for_the_journal_before():
    found = citations("[1] A. Kim, Phys. Rev. 47, 777 (1935); B. Wu and C. Lee, ibid. 48, L15 (1936).")
    assert [*map(place, found)] == [("Phys. Rev.", "47", "", "777"), ("Phys. Rev.", "48", "", "L15")]


@pytest.mark.parametrize(
    ("note", "source"),
    [
        ("*See* Jane L. Kim, *{}*, 20 Va. L. Rev. 708, 710 (1934).", ("Va. L. Rev.", "20", "", "708")),
        ("But see J. Kim, {}, 3 J.L. & Econ. 1 (1934) (arguing so).", ("J.L. & Econ.", "3", "", "1")),
        ("Jane Kim & Bo Wu, {}, 73 Yale L.J. 733 (1934).", ("Yale L.J.", "73", "", "733")),
        ("*Id.* at 1080; *see also* Jane S. Kim, {} 52 (3d ed. 1934).", ("", "", "", "")),
        ("J Kim, '{}' (1934) 42 MLR 1, 5.", ("MLR", "42", "", "1")),
        ("Ibid., 24. Cf. Jane Kim, *{}* (London: Verso, 1934), 6–7.", ("", "", "", "")),
    ],
)
def test_footnotes(note, source):
    cited = only("[^1]: " + note.format("The Civil Jury in Scotland"))
    assert (summary(cited), place(cited)) == (("The Civil Jury in Scotland", "Kim", 1934), source)


@pytest.mark.parametrize("note", ["Ibid., 24.", "*Id.* at 1080.", "Ebd., S. 160.", "Kim, *supra* note 1, at 205."])
def test_a_short_note_is_no_new_work(note):
    found = read(f"[^1]: {BOOK}\n[^2]: {note}")
    assert (len(found.citations), found.unread) == (1, [])


@pytest.mark.parametrize(
    ("line", "title", "names", "source"),
    [
        (
            "Roth, E. L./Meier, Paul (2014): Das Wasser im Winter. In: Zeitschrift für Eis, Jg. 48, H. 2, S. 169–176.",
            "Das Wasser im Winter",
            ["Roth", "Meier"],
            "Zeitschrift für Eis",
        ),
        (
            "Roth, Eva / Meier, Paul (2014): Das Wasser. In: Eis, Schnee, Regen, 48. Jg., Heft 2, S. 169–176.",
            "Das Wasser",
            ["Roth", "Meier"],
            "Eis, Schnee, Regen",
        ),
        (
            "1. Орлов, М. В. Сток рек / М. В. Орлов, Э. И. Волкова "
            "// Водные ресурсы. — 2014. — Т. 48, № 2. — С. 169–176.",
            "Сток рек",
            ["Орлов", "Волкова"],
            "Водные ресурсы",
        ),
        (
            "例：[2] 张三 李四 河流径流研究[J]. 水利学报, 2014, 48(2): 169-176.",
            "河流径流研究",
            ["张三", "李四"],
            "水利学报",
        ),
        (
            "[2] Jane B. Kim and Bo Wu. River flow(2nd ed.)[J]. Nature, 2014, 48(2): 169-176.",
            "River flow",
            ["Kim", "Wu"],
            "Nature",
        ),
        ("[2] Kim J Wu B. River flow[J]. Nature, 2014, 48(2): 169-176.", "River flow", ["Kim", "Wu"], "Nature"),
        (
            "Kim⁎, J. and Wu†, B., 2014, June. River flow. Nature, 48(2), pp.169-176.",
            "River flow",
            ["Kim", "Wu"],
            "Nature",
        ),
    ],
)
def test_other_styles(line, title, names, source):
    cited = only(line)
    assert (cited.title, surnames(cited), cited.year) == (title, names, 2014)
    assert place(cited) == (source, "48", "2", "169-176")


@pytest.mark.parametrize(
    "head",
    [
        "Ann Kim, Bo Wu, and 1 others. 2016.",
        "Clements, C.F. & Wu, A. (2016).",
        "Kim, V., Nes, E.H. van & Wu, M. (2016).",
        "Kim, C. M., and Lazar, M. a (2016).",
        "Peters, Micah D J, Bo Wu, and Cy Lee. 2016.",
        "Rkim1. (2016).",
    ],
)
@pytest.mark.parametrize("title", ["Snow melt drives floods", "1,500 rivers in flood", "let rivers run to sea"])
@pytest.mark.parametrize("source", ["Nature, 7, 1–8.", "npj Water 2, 19. doi:10.1000/a"])
def test_in_a_list_the_year_ends_the_authors(head, title, source):
    cited = only(f"## References\n\n{head} {title}. {source}")
    assert (cited.title, cited.year) == (title, 2016)


@pytest.mark.parametrize(
    "note",
    [
        "① 参见张三：《中国河流径流研究》（第2版），法律出版社2013年版，第100页。",
        "② 张三：《中国河流径流研究》，载《现代法学》2013年第4期。",
        "1️⃣ [美]张三：《中国河流径流研究》，李四等译，科学出版社2013年版。",
        "参考文献\n3. 张三 (2013)：中国河流径流研究，《经济研究》，第7期",
    ],
)
def test_chinese_notes(note):
    assert summary(only(note)) == ("中国河流径流研究", "张三", 2013)


@pytest.mark.parametrize(
    ("shape", "venue"),
    [
        ("Kim, A., Yu, P., 2020. {}, in: Conference on Rivers. pp. 1–9.", "Conference on Rivers"),
        ("Kim, A. & Yu, P. (2020), {}, in ‘The 3rd Conference on Rivers’, pp. 1–9.", "The 3rd Conference on Rivers"),
        ("Kim, A. & Yu, P. *{}* in *Advances in River Science* (2020), 1–9.", "Advances in River Science"),
        ("A. Kim, P. Yu, {}, Tetrahedron 67 (4) (2020) 1–9. doi:10.1000/a.", "Tetrahedron"),
        ("A. KIM AND P. YU, *{}*, Geophysics, 32 (2020), pp. 1–9.", "Geophysics"),
        ("Kim, A., and P. Yu, 2020, {}: Geophysics, 13, no. 1, 1–9.", "Geophysics"),
        ("Ann Kim and Philip S. Yu. {}. Geophysics, 62(1):1–9, 2020.", "Geophysics"),
        ("Kim, Ann, and Philip J Yu. 2020. “{}.” Geophysics 12: 1–9.", "Geophysics"),
        ("Kim A van, Yu P. {}. Geophysics. 2020;17(4):1-9.", "Geophysics"),
    ],
)
def test_styles_of_typeset_papers(shape, venue):
    cited = only(shape.format("Rapid floods: a view from space"))
    assert (cited.title, cited.year, cited.venue) == ("Rapid floods: a view from space", 2020, venue)
    assert ([name.lower() for name in surnames(cited)], cited.pages) == (["kim", "yu"], "1-9")


@pytest.mark.parametrize(("name", "page"), [("S. Kim", " 573"), ("S. Kim", ""), ("Su Kim", " 573")])
def test_a_journal_without_a_title_is_no_book_with_a_page(name, page):
    cited = only(f"[1] {name}, B. Wu, Political Psychology 5 (1984){page}.")
    assert (cited.title, place(cited)) == ("", ("Political Psychology", "5", "", page.strip()))


def test_german_books_and_notes():
    text = (
        "## Literatur\n\nRoth, Eva (1984): Soziale Systeme. Frankfurt am Main: Suhrkamp.\n\n"
        "Dies. (1997): Die Stadt der Stadt. Frankfurt am Main: Suhrkamp.\n\n"
        "[^1]: Vgl. Paul Meier, Faktizität und Geltung, Frankfurt am Main 1992, S. 151."
    )
    assert [*map(summary, citations(text))] == [
        ("Soziale Systeme", "Roth", 1984),
        ("Die Stadt der Stadt", "Roth", 1997),
        ("Faktizität und Geltung", "Meier", 1992),
    ]


def test_entries_in_one_line():
    text = "[1]张三.河流研究[J].水利学报,2012,29(08):6-9.[2]王五.径流研究[D].河海大学,2019."
    text += "[3]Ann Kim,Bo A. Wu.Rivers[J].Nature,2015,5:4."
    assert [*map(summary, citations(text))] == [
        ("河流研究", "张三", 2012),
        ("径流研究", "王五", 2019),
        ("Rivers", "Kim", 2015),
    ]


@pytest.mark.parametrize("last", ["Y. Wu, and G. Lee", "and G. Lee", "G. Lee"])
def test_an_author_without_initials_does_not_hide_the_first(last):
    cited = only(f"A. Kim, Suharto, {last}, “River flow,” Nature, vol. 1, pp. 2-3, 2001.")
    assert summary(cited) == ("River flow", "Kim", 2001)


def test_listings_in_tex_are_no_references():
    entry = "@article{a, title={River flow}, doi={10.1000/a}}"
    found = citations(f"\\begin{{lstlisting}}\n{entry}\n\\end{{lstlisting}}\ndoi:10.1000/b", format="tex")
    assert [(cited.doi, cited.line) for cited in found] == [("10.1000/b", 4)]


def test_a_suffix_is_no_part_of_the_surname():
    (name,) = only("Bogardus Jr, S.T. (2001). River flow. Nature, 1, 2-3.").authors
    assert (name.family, name.suffix) == ("Bogardus", "Jr")


def test_a_short_doi_is_listed():
    found = read("Roots vary [@doi:10/c9wr8n]. See https://doi.org/c9wr8n.")
    assert [unread.text for unread in found.unread] == ["doi:10/c9wr8n", "https://doi.org/c9wr8n"]


@pytest.mark.parametrize(
    "line",
    [
        "Ministère de la faune (MF) (1999). Guide des eaux souterraines, Service des eaux, 12 p.",
        "______. De doctrina christiana, ed. Joseph Martin. CCSL 32. Turnhout, 1962.",
    ],
)
def test_an_entry_that_cannot_be_read_is_listed(line):
    found = read(f"## References\n\n{line}")
    assert len(found.citations + found.unread) == 1


def test_an_unread_reference_among_others_in_one_note_is_listed():
    found = read("[1] A. Kim, Phys. Rev. 47, 777 (1935); B. Wu, ??? (1936); C. Lee, Phys. Rev. 48, 7 (1937).")
    assert (len(found.citations), [unread.text for unread in found.unread]) == (2, ["B. Wu, ??? (1936)"])


def test_names_in_a_link_are_no_title():
    cited = only("[Kaiming He and Xiangyu Zhang](https://arxiv.org/abs/1512.03385) wrote it.")
    assert (cited.title, cited.arxiv) == ("", "1512.03385")


def test_a_song_is_no_work():
    assert citations('We study videos such as "Gangnam Style" by Korean artist Psy.') == []


@pytest.mark.parametrize(
    ("rest", "titles"),
    [
        (
            'skip connections, which ease the training of very deep networks, in "Deep Nets for Images".',
            ["Deep Nets for Images"],
        ),
        ('what is now known as the "Big Five Personality Inventory".', []),
        ('a remedy for models that end in "catastrophic forgetting of old tasks".', []),
    ],
)
def test_a_title_late_in_the_sentence(rest, titles):
    assert [*map(summary, citations(f"He et al. (2016) introduced {rest}"))] == [(t, "He", 2016) for t in titles]
