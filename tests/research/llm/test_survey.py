import threading

import pytest
from fake_papers import PROSE, pdf
from msgspec.structs import replace
from scenario import AIR, AIR_LINE, DEEP, DEEP_LINE, FLOW, FLOW_LINE, INVENTED, capture, statuses

from refkeeper_nb.errors import ServiceError, UsageError
from refkeeper_nb.records import Update

ANSWER = "## Themes\n\nDepth helps [1, 9]. Flows diverge [2]. Tea reads minds [3].\n\n## References\n\n[3] Roe, R."


def as_found(record, abstract=""):
    authors = [{"name": str(name)} for name in record.author]
    names = {"title": record.title, "externalIds": {"DOI": record.doi}, "venue": record.venue}
    return names | {"authors": authors, "year": record.year, "abstract": abstract}


@pytest.fixture
def prompts():
    return []


@pytest.fixture
def keeper(site, tmp_path, prompts):
    site.records += [DEEP, FLOW, replace(AIR, updates=[Update(kind="retracted")])]
    return site.keeper(tmp_path, model=lambda prompt: prompts.append(prompt) or ANSWER)


def test_search_results_are_verified_first_and_can_be_saved(site, keeper, prompts):
    invented = replace(DEEP, title="Deep telepathic routing for wireless sensors", doi="10.1038/invented")
    found = [as_found(DEEP, "Layers help [12]."), as_found(invented), as_found(AIR), as_found(FLOW)]
    site.pages["api.semanticscholar.org/graph/v1/paper/search"] = {"total": 4, "data": found}
    result = keeper.survey("deep", source=["semantic"])
    prose, references = result.text.split("\n\n## References\n\n")
    assert prose == "## Themes\n\nDepth helps [1]. Flows diverge [2]."
    assert [line[:14] for line in references.split("\n\n")] == ["[1] Y. LeCun, ", "[2] E. N. Lore"]
    assert "Layers help." in prompts[0] and "telepathic" not in prompts[0] and "air quality" not in prompts[0]
    assert {note.partition(":")[0] for note in result.notes} >= {"Left out as not verified", "Left out as retracted"}
    assert list(result.to_frame()["doi"]) == [DEEP.doi, FLOW.doi]
    assert statuses(keeper) == {}

    assert keeper.survey("deep", source=["semantic"], save=True).text == result.text
    assert statuses(keeper) == {"lecun2015deep": "verified", "lorenz1963deterministic": "verified"}
    assert len(prompts) == 1


def test_of_the_library_only_verified_works_go_and_none_of_the_users_words(keeper, prompts):
    model, keeper.model = keeper.model, ""
    lines = "My secret plan rests on LeCun et al. (2015).", DEEP_LINE, FLOW_LINE, AIR_LINE, INVENTED
    (keeper.folder / "plan.md").write_text("\n\n".join(lines))
    keeper.capture("plan.md", save=True)
    keeper.model = model
    result = keeper.survey(library=True)
    assert [entry.key for entry in result.entries] == ["lecun2015deep", "lorenz1963deterministic"]
    assert "Known to the model only by title: [1], [2]." in result.notes
    assert "secret" not in prompts[0] and "Telepathic" not in prompts[0]
    assert keeper.survey(ids=["lorenz1963deterministic"]).records[0].doi == FLOW.doi


def test_full_texts_are_read_at_once_and_a_closed_paper_is_named(site, tmp_path):
    for number, record in enumerate((DEEP, FLOW)):
        site.open_access(record, f"https://repo.example/{number}")
        site.pages[f"repo.example/{number}"] = pdf(f"{record.title}\n{PROSE}\nOf 48 cups, 6 spilled.")
    site.records.append(AIR)
    capture(site.keeper(tmp_path), DEEP_LINE, FLOW_LINE, AIR_LINE)
    together = threading.Barrier(2, timeout=10)

    def model(prompt):
        if prompt.startswith("Summarize"):
            together.wait()
            return "## Results\nThey used 48 cups. They used 99 pots."
        assert "48 cups" in prompt and "99" not in prompt
        return "They used 48 cups [1, 2]. They used 99 pots [1]."

    result = site.keeper(tmp_path, model=model).survey(library=True, full_text=True)
    assert result.text.startswith("They used 48 cups [1, 2].\n\n## References")
    assert "from 2 full texts" in result.summary
    assert result.notes[0].startswith("[3] was not read in full.") and "https://doi.org/10.5555/air" in result.notes[0]


def test_a_text_that_cites_nothing_is_no_survey(keeper):
    keeper.model = ""
    capture(keeper, DEEP_LINE)
    keeper.model = lambda _: "Tea reads minds [3]."
    with pytest.raises(ServiceError, match="nothing that rests on the works"):
        keeper.survey(library=True)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"library": True},
        {"topic": "tea", "limit": 0},
        {"topic": "tea", "source": "scholar"},
        {"library": True, "year": "2020"},
        {"topic": "a", "out": "a"},
    ],
)
def test_bad_requests_cost_nothing(site, keeper, prompts, options):
    with pytest.raises(UsageError):
        keeper.survey(**options)
    assert site.requests == prompts == []


def test_references_that_rest_on_a_catalog_or_are_doubted_are_named(site, tmp_path):
    (tmp_path / "mine.bib").write_text(
        "@report{a, title={Floods in the Wendle valley}, author={Okafor, Ada}, year=2019}"
    )
    site.records.append(replace(DEEP, updates=[Update(kind="expression_of_concern")]))
    keeper = site.keeper(tmp_path)
    capture(keeper, DEEP_LINE)
    keeper.capture("mine.bib", catalog=["mine.bib"], save=True)
    keeper.model = lambda _: ANSWER
    notes = keeper.survey(library=True).notes
    assert {"Under an expression of concern: [2].", "Confirmed only by your catalog: [1]."} <= set(notes)
