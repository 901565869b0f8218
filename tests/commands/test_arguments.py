"""Calls from Python, which no parser has looked at."""

from pathlib import Path

import pytest
from scenario import DEEP_LINE, FLOW_LINE, INVENTED, capture, snapshot

from refkeeper_nb.errors import UsageError

KEY = "lecun2015deep"


def test_one_value_stands_for_a_list_and_none_for_the_default(keeper):
    capture(keeper, DEEP_LINE, FLOW_LINE)
    assert [entry.key for entry in keeper.export(ids=KEY, out=Path("a.bib"), format=None).entries] == [KEY]
    assert len(keeper.enrich(ids=f"{KEY}, lorenz1963deterministic", catalog=Path("a.bib")).entries) == 2
    assert len(keeper.export(ids=(key for key in [KEY]), out=None).entries) == 1
    assert len(keeper.export(ids=keeper.list().to_frame()["key"]).entries) == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda keeper: keeper.remove(all=True, yes="no"), "yes takes True or False"),
        (lambda keeper: keeper.remove([KEY]), "ids takes text, not list"),
        (lambda keeper: keeper.list(limit="3"), "limit takes a whole number"),
        (lambda keeper: keeper.list(style="mla"), "style takes apa"),
        (lambda keeper: keeper.capture(text=DEEP_LINE, scope="last"), "scope takes turn, lastN, all"),
        (lambda keeper: keeper.verify(text=b"text"), "text takes text, not bytes"),
        (lambda keeper: keeper.promote(ids=[], accept=True), "ids is empty"),
        (lambda keeper: keeper.promote(manual=True, reason="caf\udce9"), "not Unicode"),
        (lambda keeper: keeper.edit("summary=caf\udce9", id=KEY), "not Unicode"),
        (lambda keeper: keeper.edit(id=KEY, payload={"summary": "\ud83d"}), "not Unicode"),
        (lambda keeper: keeper.edit(id=KEY, payload={1: 2}), "not a field"),
        (lambda keeper: keeper.edit("authors=;", id=KEY), "names nobody"),
        (lambda keeper: keeper.save(r'{"title": "Half an emoji \ud83d"}'), "not Unicode"),
        (lambda keeper: keeper.dir(set="caf\udce9"), "not Unicode"),
    ],
)
def test_a_value_that_does_not_fit_is_named_and_changes_nothing(keeper, call, message):
    capture(keeper, DEEP_LINE, INVENTED)
    before = snapshot(keeper.folder)
    with pytest.raises(UsageError, match=message):
        call(keeper)
    assert snapshot(keeper.folder) == before


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda keeper: keeper.read("1706.03762", offset=-1), "--offset takes a number from 0$"),
        (lambda keeper: keeper.search("soil", limit=0), "--limit takes a number from 1$"),
        (lambda keeper: keeper.survey("soil", limit=10**400), "--limit takes a number from 1 to 100$"),
        (lambda keeper: keeper.translate("1706.03762", to="Thai", workers=17), "--workers takes .* 1 to 16$"),
    ],
)
def test_a_number_out_of_bounds_is_refused(keeper, call, words):
    with pytest.raises(UsageError, match=words):
        call(keeper)
