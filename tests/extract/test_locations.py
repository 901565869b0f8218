"""Citations, their fields and their mentions are found again in the file, to the character."""

import json

import pytest
from extracting import TEXTS
from hypothesis import given, settings
from hypothesis import strategies as st

from refkeeper_nb.conversation.files import read_file
from refkeeper_nb.extract import extract
from refkeeper_nb.extract.locations import Locator
from refkeeper_nb.fix.manuscripts import Manuscript


def read_sources(path):
    return Manuscript.of_file(path, read_file(path)).texts


@pytest.fixture(scope="module")
def locate(tmp_path_factory):
    """Saves a text, and gives each citation's cell or file, the citation, and a locator."""
    folder = tmp_path_factory.mktemp("locations")

    def locate(name, text, newline="\n"):
        text = text.replace("\n", newline)
        if name.endswith(".ipynb"):
            cells = [{"cell_type": "markdown", "source": each.splitlines(keepends=True)} for each in ("Notes", text)]
            text = json.dumps({"cells": cells})
        (folder / name).write_bytes(text.encode("utf-8-sig"))
        found, sources = extract(read_file(folder / name).turns), read_sources(folder / name)
        locators = {cell: Locator(source, found) for cell, source in sources.items()}
        return [(sources[cited.cell_id], cited, locators[cited.cell_id]) for cited in found.citations]

    return locate


def written(source, location):
    return {name: [source[start:end] for start, end in ranges] for name, ranges in location.fields.items()}


def fields(locate, name, text):
    return [written(source, locator.citation(cited)) for source, cited, locator in locate(name, text, "\r\n")]


# Values repeat on purpose: a year in a title, a volume that equals the issue or the page, one name twice.
WORKS = st.fixed_dictionaries(
    {
        "title": st.sampled_from(["River flow in the winter of 2019", "Does Wu syndrome affect 12 organs of mice"]),
        "names": st.lists(st.sampled_from(["Wu", "Müller", "O'Brien", "van der Berg"]), min_size=1, max_size=3),
        "year": st.sampled_from(["2019", "2008"]),
        "venue": st.sampled_from(["Journal of Applied Ecology", "Water Resources Research"]),
        "volume": st.sampled_from(["12", "3"]),
        "issue": st.sampled_from(["12", "3"]),
        "pages": st.sampled_from(["3-12", "12-19", "2008-2019"]),
        "doi": st.sampled_from(["10.1000/wu.2019.12", "10.1000/ABC-3"]),
    }
)
# How a name is written, what joins two, and the reference.
PROSE = [
    ("{}, J. K.", ", ", "{authors} ({year}). {title}. *{venue}*, *{volume}*({issue}), {pages}. https://doi.org/{doi}"),
    ("J. {}", ", ", "[3] {authors}, “{title},” {venue}, vol. {volume}, no. {issue}, pp. {pages}, {year}. doi:{doi}"),
    ("{} JK", ", ", "12. {authors}. {title}. {venue}. {year} Mar 3;{volume}({issue}):{pages}. doi:{doi}"),
    (
        "{}, J.",
        ", ",
        "- {authors} ({year}).\n  [{title}](https://doi.org/{doi}).\n  <i>{venue}</i>, {volume}({issue}), {pages}.",
    ),
]
BIBITEM = (
    "J.~{}",
    " and ",
    "\\bibitem[Wu(2019)]{{k}} {authors}.\n% {title}\n\\newblock {title}.\n"
    "\\newblock {{\\em {venue}}}, {volume}({issue}):{pages}, {year}.\n\\newblock \\doi{{{doi}}}",
)
ENTRY = (
    "{}, Jan",
    " and\n  ",
    '@article{{k,\n % year = 2019\n title = {{{title}}}, author = "{authors}",\n journal={{{venue}}},\n'
    " volume = {volume}, number = {{{issue}}}, pages = {{ {pages} }}, year = {year}, doi = {{{doi}}}}}",
)
FILES = [(f"a.{kind}", style) for kind in ("md", "qmd", "txt", "ipynb") for style in PROSE]
FILES += [("a.tex", BIBITEM), ("a.bbl", BIBITEM), ("a.bib", ENTRY), ("a.md", ENTRY)]


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.lists(WORKS, min_size=1, max_size=3), st.sampled_from(FILES), st.sampled_from(["\n", "\r\n"]))
def test_each_range_is_the_very_place_where_the_value_was_written(locate, works, file, newline):
    name, (name_form, joint, form) = file
    marked = "References 🙂\n\n"  # with each value between ⟦ and ⟧
    for work in works:
        names = [each.replace("ü", '{\\"u}') if file[1] in (BIBITEM, ENTRY) else each for each in work["names"]]
        authors = joint.join(f"⟦{name_form.format(each)}⟧" for each in names)
        values = {field: f"⟦{value}⟧" for field, value in work.items()}
        marked += form.replace("% {title}", f"% {work['title']}").format(authors=authors, **values) + "\n\n"

    found = locate(name, marked.replace("⟦", "").replace("⟧", ""), newline)

    assert len(found) == len(works)
    source, ranges = found[0][0], []
    for (_, cited, locator), work in zip(found, works, strict=True):
        location = locator.citation(cited)
        values = written(source, location)
        assert all(values[field] == [value] for field, value in work.items() if field != "names")
        ranges += [each for field in location.fields.values() for each in field]
        assert location.span.start <= ranges[-1].start < ranges[-1].end <= location.span.end
    for start, end in sorted(ranges, reverse=True):
        source = f"{source[:start]}⟦{source[start:end]}⟧{source[end:]}"
    assert source == marked.replace("\n", newline)


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(TEXTS, st.sampled_from(["a.md", "a.tex"]))
def test_any_text_gives_ranges_inside_it(locate, text, name):
    for source, cited, locator in locate(name, text.replace("\0", "")):
        for location in filter(None, [locator.citation(cited), *map(locator.mention, cited.mentions)]):
            for start, end in [location.span, *(each for field in location.fields.values() for each in field)]:
                assert 0 <= start < end <= len(source)


def test_bibtex_says_which_values_others_may_share(locate):
    text = """@string{jae = "Journal of Applied Ecology"}
@article{a, title = {{RNA} in } # "rivers", journal = jae, date = {2019-03-01}, note = {arXiv:1706.03762v2}}
@inproceedings(b, title = {Ice}, subtitle = {A review}, crossref = {c}, pages = "1--2")
@proceedings{c, title = {Cold Regions}, year = 2008}
"""
    (source, a, locator), (_, b, _), _ = locate("a.bib", text)

    assert written(source, locator.citation(a)) == {
        "title": ['{{RNA} in } # "rivers"'],
        "venue": ["jae"],
        "year": ["2019"],
        "arxiv": ["1706.03762"],
    }
    assert locator.citation(a).indirect == {"title": "macro", "venue": "macro"}
    assert written(source, locator.citation(b)) == {
        "title": ["Ice", "A review"],
        "year": ["c"],
        "venue": ["c"],
        "pages": ["1--2"],
    }
    assert locator.citation(b).indirect == {"year": "crossref", "venue": "crossref"}
    assert source[slice(*locator.citation(b).span)] == text.split("\n")[2]


def test_an_inbook_with_a_named_chapter_is_that_chapter(locate):
    text = "@inbook{a, title={Cold Regions}, chapter={Ice in rivers}}\n@inbook{b, title={Cold}, chapter={Chapter IV}}"

    assert [(cited.type, cited.title, cited.venue) for _, cited, _ in locate("a.bib", text)] == [
        ("chapter", "Ice in rivers", "Cold Regions"),
        ("book", "Cold", ""),
    ]
    assert fields(locate, "a.bib", text)[0] == {"title": ["Ice in rivers"], "venue": ["Cold Regions"]}


@pytest.mark.parametrize(
    "text",
    [
        "Papers:\n\n- **Deep Nets for River Flow**\n  - Authors: Jane Kim\n  - Year: 2016\n  - DOI: 10.1000/a",
        "| Year | Paper | Authors | DOI |\n|-|-|-|-|\n| 2016 | Deep Nets for River Flow | Jane Kim | 10.1000/a |",
        "Papers:\n\n1. [Deep Nets for River Flow][x] by Jane Kim (2016)\n\n[x]: https://doi.org/10.1000/a",
        '```{python}\nx = 2016  # "Deep Nets for River Flow" by Jane Kim (2016), doi:10.1000/a\n```',
    ],
)
def test_fields_are_found_in_blocks_tables_link_definitions_and_comments(locate, text):
    expected = {"title": ["Deep Nets for River Flow"], "authors": ["Jane Kim"], "year": ["2016"], "doi": ["10.1000/a"]}

    assert fields(locate, "a.qmd", text) == [expected]


def test_authors_may_stand_before_the_citation(locate):
    ((source, cited, locator),) = locate(
        "a.md", 'In 2016 Kim left. Kim et al. (2016) wrote "Deep Nets for River Flow".'
    )

    assert source[slice(*locator.citation(cited).span)] == 'Kim et al. (2016) wrote "Deep Nets for River Flow"'


@pytest.mark.parametrize(
    ("name", "form", "title"),
    [
        ("a.md", "Kim, J. (2016). {}. Nature, 1, 2-3.", "Growth of *E. coli*"),
        ("a.md", "Kim, J. (2016). {}. Nature, 1, 2-3.", "Growth in rivers &amp; lakes of <i>E. coli</i>"),
        ("a.md", "Kim, J. (2016). {} Nature, 1, 2-3.", "Do rivers freeze (in winter)?"),
        ("a.md", "Kim, J. (2016). {} Nature, 1, 2-3.", "Les fleuves gèlent-ils en hiver\u00a0?"),
        ("a.md", "[1] 张三, 李四. {}[J]. 水利学报, 2016, 1(2): 3-4.", "河流冰情研究"),
        ("a.bbl", "\\bibitem{{a}} J.~Kim. {}. Nature, 1:2--3, 2016.", "{\\'E}tude of \\emph{rivers} and {RNA}"),
    ],
)
def test_a_range_holds_whole_groups_of_markup(locate, name, form, title):
    assert fields(locate, name, form.format(title))[0]["title"] == [title]


def test_an_identifier_is_found_in_both_halves_of_its_link(locate):
    assert fields(locate, "a.md", "[10.1000/a\\_b](https://doi.org/10.1000%2Fa_b)") == [
        {"doi": ["10.1000/a\\_b", "10.1000%2Fa_b"]}
    ]


def test_each_mention_is_found_at_its_own_place(locate):
    text = (
        "User: Why?\nAssistant: "
        "In 2016, 1 froze (Kim, 2016). So\ndid **two** (Kim, 2016). Or 1 [1]. See \\citep[p. 1]{k}."
        "\n\n\\bibitem{k} J. Kim. River flow in winter. Nature, 1:2-3, 2016."
    )
    ((source, cited, locator),) = locate("a.md", text, "\r\n")
    first, second, by_key = map(locator.mention, cited.mentions)

    assert [first.span.start, second.span.start] == [source.index("(Kim"), source.rindex("(Kim")]
    assert second.fields == {"year": [(second.span.end - 5, second.span.end - 1)]}
    assert source[slice(*by_key.span)] == "\\citep[p. 1]{k}"


@pytest.mark.parametrize("form", ["| Year | Source | Again |\n|-|-|-|\n| 1 | {0} | {0} |", "{0} 【4:0†a source】 {0}"])
def test_a_citation_that_is_repeated_in_one_line_has_two_places(locate, form):
    line = "Kim, J. (2016). Deep nets for rivers. Nature, 1, 2-3."
    text = form.format(line)

    spans = [locator.citation(cited).span for _, cited, locator in locate("a.md", text)]

    assert spans == [(start, start + len(line)) for start in (text.index(line), text.rindex(line))]


def test_what_an_output_cites_has_no_place_in_the_cell(tmp_path):
    cell = {"cell_type": "code", "id": "a", "source": "%%ai\ndoi:10.1000/a", "outputs": [{"text": "\ndoi:10.1000/a"}]}
    (path := tmp_path / "a.ipynb").write_text(json.dumps({"cells": [cell]}))
    found = extract(read_file(path).turns)

    asked, answered = map(Locator(read_sources(path)["a"], found).citation, found.citations)
    assert (asked.span, answered) == ((9, 18), None)
