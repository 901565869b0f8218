from lxml import html

from refkeeper_nb.commands.results import Result
from refkeeper_nb.view import HTML_ROWS, Alert, Cell, Hint, View

HOSTILE = '<script>alert(1)</script>\x1b[31m\x1b]0;title\x07\r\u202e"'


def test_columns_line_up_around_wide_characters():
    text = View("", ["Title", "Year"], [["深度学习", "2016"], ["Cafe\u0301", "2020"]]).text()
    assert text.splitlines() == ["Title     Year", "────────  ────", "深度学习  2016", "Cafe\u0301      2020"]


def test_a_narrow_terminal_wraps_text_and_keeps_keys_whole():
    row = [
        "daly2008physiographically",
        Cell("Sensitive mapping of rain", alerts=["RETRACTED"], details=["中国降水的空间分布"]),
    ]
    assert View("", rows=[row]).text(41).splitlines() == [
        "daly2008physiographically  Sensitive",
        "                           mapping of",
        "                           rain",
        "                           RETRACTED",
        "                           中国降水的空间",
        "                           分布",
    ]


def test_piped_prose_stays_on_its_line():
    view = View("Done.", body="word " * 60)
    assert len(view.text().splitlines()) == 3
    assert max(map(len, view.text(40).splitlines())) <= 40


def test_users_text_stays_text():
    cell = Cell(HOSTILE, link="javascript:alert(1)", details=[HOSTILE], alerts=[HOSTILE])
    view = View(HOSTILE, [HOSTILE], [[cell]], HOSTILE, [HOSTILE], HOSTILE)
    assert all(character.isprintable() for character in view.text().replace("\n", ""))
    page = html.fromstring(view.html())
    assert "refkeeper" in page.classes
    assert not page.xpath("//script | //a")
    assert page.text_content().count("<script>alert(1)</script>") == 8


def test_a_link_cannot_leave_its_attribute():
    address = 'https://example.org/" onclick="x'
    (link,) = html.fromstring(View("", ["A"], [[Cell("a", link=address)]]).html()).xpath("//a")
    assert link.get("href") == address
    assert "onclick" not in link.attrib


def test_a_huge_table_is_cut_and_says_so():
    view = View("", ["N"], [[str(number)] for number in range(2000)])
    page = html.fromstring(view.html())
    assert len(page.xpath("//tbody/tr")) == HTML_ROWS
    assert f"Showing {HTML_ROWS} of 2,000 rows" in page.text_content()
    assert view.text().endswith("1999")


def test_an_alert_comes_before_the_table_and_is_plain_text_in_json():
    notes = [Hint("Try again."), Alert("No network.")]
    view = View("Done.", rows=[["a"]], notes=notes)
    assert view.text() == "Done.\nNo network.\n\na\n\nTry again."
    assert html.fromstring(view.html()).xpath("//*[@class='rk-alert'][following-sibling::table]/text()") == notes[1:]
    assert [type(note) for note in Result(summary="", notes=notes).to_json()["notes"]] == [str, str]


def test_a_terminal_gets_the_headline_again_after_a_long_table():
    view = View("Done.", rows=[["a"]] * 100, notes=[Alert("No network.")])
    assert view.text(80).endswith("a\n\nDone.\nNo network.")
    assert view.text().count("Done.") == 1
