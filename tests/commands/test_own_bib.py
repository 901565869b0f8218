"""A user's .bib, captured beside chats and again after changes: every `\\cite` of theirs must go on working."""

import pytest
from msgspec.structs import replace
from scenario import AIR, DEEP, DEEP_LINE, FLOW, SOIL, SOIL_LINE, capture, keys_in, snapshot, statuses

from refkeeper_nb.formats.export import render
from refkeeper_nb.records import Citation, Entry

MADE_UP = replace(FLOW, title="Telepathic routing for wireless sensor networks", doi="")


def capture_bib(keeper, name="mine.bib", **records):
    entries = [Entry(key=key, status="verified", cited=Citation(), record=work) for key, work in records.items()]
    (keeper.folder / name).parent.mkdir(exist_ok=True)
    (keeper.folder / name).write_text(render(entries, "bibtex").text)
    result = keeper.capture(name, save=True)
    before = snapshot(keeper.folder)
    keeper.capture(name, save=True)
    assert snapshot(keeper.folder) == before
    return result


def exported(keeper, **options):
    """The DOI, else the title, that each key of a BibTeX export leads to."""
    (bib,) = keeper.export(**options).files
    return {entry.cited.key: entry.cited.doi or entry.cited.title for entry in keeper.capture(bib).entries}


def test_a_work_first_met_in_a_chat_is_stored_once_and_exported_under_both_keys(keeper):
    capture(keeper, DEEP_LINE)
    capture_bib(keeper, Deep15=DEEP)
    capture(keeper, DEEP_LINE)
    bib, ris = keeper.export(format="both").files
    assert list(statuses(keeper)) == ["lecun2015deep"]
    assert (keys_in(bib), ris.read_text().count("TY  - ")) == (["Deep15", "lecun2015deep"], 1)
    assert keeper.edit("summary=Mine.", id="Deep15").entries[0].key == "lecun2015deep"
    capture_bib(keeper, other=SOIL)
    assert keys_in(keeper.export(all=True).files[0]) == ["lecun2015deep", "other"]


def test_a_work_that_stands_twice_in_the_file_keeps_both_keys(keeper):
    assert len(capture_bib(keeper, one=DEEP, two=DEEP).entries) == 1
    assert keys_in(keeper.export().files[0]) == ["one", "two"]


def test_a_chapter_read_with_its_bib_takes_the_users_keys(keeper):
    capture_bib(keeper, Deep15=DEEP)
    (keeper.folder / "refs").rename(keeper.folder / "old")
    (keeper.folder / "chapter.md").write_text(DEEP_LINE.replace("436-444", "346-354"))
    (entry,) = keeper.capture("chapter.md", "mine.bib", save=True).entries
    assert (entry.key, [each.source for each in entry.corrections]) == ("Deep15", ["chapter.md"])


def test_a_key_that_another_work_holds_is_honoured_or_warned_of(keeper):
    capture(keeper, SOIL_LINE)
    capture_bib(keeper, wang2020deep=AIR)
    (bib,) = keeper.export(last=True).files
    assert (keys_in(bib), SOIL.doi in bib.read_text()) == (["wang2020deep", "wang2020deepa"], False)
    assert "work by the key: wang2020deep (cite wang2020deepa instead)." in "".join(keeper.export().notes)


def test_a_failed_entry_is_one_entry_through_every_attempt_to_mend_it(keeper):
    capture_bib(keeper, x=MADE_UP)
    keeper.edit("relevance=Mine.", id="x")
    capture_bib(keeper, x=replace(MADE_UP, title="Sourdough starters and quantum gravity"))
    assert statuses(keeper) == {"x": "quarantined"}
    (entry,) = capture_bib(keeper, x=DEEP).entries
    assert (statuses(keeper), entry.annotation.relevance, entry.corrections) == ({"x": "verified"}, "Mine.", [])


def test_an_entry_mended_into_a_stored_work_leaves_the_quarantine_and_stays_citable(keeper):
    capture(keeper, DEEP_LINE)
    capture_bib(keeper, x=MADE_UP)
    capture_bib(keeper, x=DEEP)
    assert statuses(keeper) == {"lecun2015deep": "verified"}
    assert keys_in(keeper.export().files[0]) == ["lecun2015deep", "x"]


def test_a_key_that_the_user_moves_to_another_work_is_in_the_export(keeper):
    capture_bib(keeper, x=MADE_UP, y=replace(MADE_UP, title="Sourdough starters and quantum gravity"))
    capture_bib(keeper, x=DEEP, y=MADE_UP)
    assert DEEP.doi in keeper.export().files[0].read_text().partition("{x,")[2].partition("\n@")[0]


def test_a_preprint_replaced_by_its_publication_keeps_its_key(keeper, registries):
    preprint = replace(SOIL, type="article", doi="", arxiv="1901.00001", venue="arXiv")
    registries.records.append(preprint)
    capture_bib(keeper, x=preprint)
    capture_bib(keeper, x=SOIL)
    assert (statuses(keeper), exported(keeper, all=True)) == ({"x": "verified"}, {"x": SOIL.doi})


@pytest.mark.parametrize("online", [True, False])
def test_a_verified_entry_rewritten_into_an_invented_one_is_not_exported(keeper, network, online):
    capture_bib(keeper, x=FLOW, y=DEEP)
    network(online)
    capture_bib(keeper, x=MADE_UP, y=DEEP)
    assert exported(keeper) == {"y": DEEP.doi}
    assert statuses(keeper)["x"] == ("quarantined" if online else "verified")


def test_a_manual_entry_follows_its_details_but_no_other_title_inherits_the_users_word(keeper):
    capture_bib(keeper, x=MADE_UP)
    keeper.promote(ids=["x"], manual=True, reason="I have it in print")
    (entry,) = capture_bib(keeper, x=replace(MADE_UP, volume="21", publisher="AMS")).entries
    assert (entry.key, entry.status, entry.work.volume, entry.work.publisher) == ("x", "manual", "21", "AMS")
    (entry,) = capture_bib(keeper, x=replace(MADE_UP, title="Sourdough starters and quantum gravity")).entries
    assert (entry.key, entry.status) == ("x", "quarantined")
    assert capture_bib(keeper, x=MADE_UP).entries[0].status == "manual"


def test_files_of_one_name_in_two_folders_do_not_speak_for_each_other(keeper):
    capture_bib(keeper, "one/refs.bib", x=MADE_UP, y=replace(DEEP, pages="346-354"))
    capture_bib(keeper, "two/refs.bib", x=FLOW, y=DEEP)
    entries = keeper.library.read().by_key
    assert entries["x"].status == "quarantined"
    assert [each.source for each in entries["y"].corrections] == ["one/refs.bib"]


def test_two_exported_entries_that_become_one_both_stay_citable(keeper, registries):
    registries.records.append(replace(SOIL, type="article", doi="", arxiv="1901.00001", published_doi=SOIL.doi))
    capture(keeper, "arXiv:1901.00001", SOIL_LINE)
    keeper.enrich(use_published=True)
    assert len(statuses(keeper)) == 1
    assert keys_in(keeper.export().files[0]) == ["wang2020deep", "wang2020deepa"]
