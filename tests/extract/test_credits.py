import pytest
from extracting import only, read

TITLE = "Denoising Diffusion Probabilistic Models"


@pytest.mark.parametrize(
    ("shape", "venue"),
    [
        ('**"{}"** - Ho, Jain & Abbeel, NeurIPS 2020', "NeurIPS"),
        ("{} - Ho, Jain & Abbeel, NeurIPS 2020", "NeurIPS"),
        ("**{}** (Ho, Jain, Abbeel, NeurIPS 2020)", "NeurIPS"),
        ("**{}** (Ho et al., NeurIPS'20)", "NeurIPS"),
        ("**{}** (Ho et al., NeurIPS2020)", "NeurIPS"),
        ("**{}** (Ho et al., 2020; NeurIPS)", "NeurIPS"),
        ("**{}** - Ho et al., NeurIPS 2020 Best Paper", "NeurIPS"),
        ("[NeurIPS 2020] **{}** - Ho et al.", "NeurIPS"),
        ('**Ho et al. (NeurIPS 2020)**: "{}"', "NeurIPS"),
        ("**{}** - Authors: Ho et al.; Venue: NeurIPS; Year: 2020", "NeurIPS"),
        ('"{}" by Ho and Jain, Neural Computation, 2020', "Neural Computation"),
        ('"{}" - Ho & Jain (2020, Neural Computation)', "Neural Computation"),
        ("**{}** by Ho et al., published in Neural Computation in 2020.", "Neural Computation"),
        ("**{}** | Ho et al. | Neural Computation | 2020", "Neural Computation"),
        ("**{}**\n   - Ho et al., Neural Computation, 2020", "Neural Computation"),
        ("**{}** - Ho et al., Google Research, 2020", ""),
        ("**{}** - Ho et al. (UC Berkeley, 2020)", ""),
        ("**{}** - Ho et al. (2020), Highly Recommended", ""),
        ("**{}** - Ho et al. (2020), Deep Learning", ""),
        ("**{}** (Ho et al., 2020) - Speech Recognition", ""),
        ("**{}** (Ho et al., 2020): Comprehensive Review", ""),
    ],
)
def test_venue_and_year_in_a_list(shape, venue):
    cited = only("Some papers:\n\n1. " + shape.format(TITLE))
    assert (cited.title, cited.first_author, cited.venue, cited.year) == (TITLE, "Ho", venue, 2020)


@pytest.mark.parametrize(
    ("credit", "venue"),
    [
        ("，孙志军等，计算机应用研究，2012年", "计算机应用研究"),
        ("（孙志军等，《计算机应用研究》，2012）", "计算机应用研究"),
        ("，孙志军，计算机学报，2012年", "计算机学报"),
        ("，孙志军等，2012年发表于《计算机学报》。", "计算机学报"),
        ("，作者：孙志军，期刊：计算机应用研究，年份：2012", "计算机应用研究"),
        ("，孙志军等，非常经典，2012年", ""),
        ("，孙志军等，介绍相关技术，2012年", ""),
        ("，孙志军等，2012年，涵盖核心技术", ""),
    ],
)
def test_venue_and_year_in_chinese(credit, venue):
    cited = only(f"1. 《深度学习研究综述》{credit}")
    assert ([str(name) for name in cited.authors], cited.venue, cited.year) == (["孙志军"], venue, 2012)


@pytest.mark.parametrize("rest", [", BERT (2018) builds on it.", " was extended by Devlin in 2018."])
def test_the_year_of_something_else_is_not_taken(rest):
    assert only(f'- "{TITLE}" by Ho et al.{rest}').year is None


@pytest.mark.parametrize("heading", ["## Articles", "Studies:", "## 2. Literature"])
def test_entries_under_a_vague_heading_are_unread(heading):
    found = read(f"{heading}\n\n- Name and Purpose of the Association")
    assert (found.citations, [line.text for line in found.unread]) == ([], ["Name and Purpose of the Association"])


@pytest.mark.parametrize(
    "text",
    [
        "- **Cognitive Load Theory** (Sweller, 1988)",
        "- **Memory Consolidation During Sleep** (Walker et al., 2005): sleep helps recall.",
        "# Thesis outline\n\n## Earlier studies\n- Attention Mechanisms in Sequence Models (Bahdanau et al., 2015)",
        "### 2.1 Deep Learning for Medical Imaging (Litjens et al., 2017)",
    ],
)
def test_the_source_of_a_topic_is_a_mention(text):
    found = read(text)
    assert (found.citations, len(found.unresolved)) == ([], 1)


def test_an_outline_may_have_references():
    assert only(f"# Thesis outline\n\n## References\n- {TITLE} (Ho et al., 2020)").title == TITLE


@pytest.mark.parametrize("publisher", ["Oxford University Press", "John Wiley & Sons", "University of Chicago Press"])
def test_a_publisher_that_no_mark_sets_off(publisher):
    cited = only(f"Parr, R. G. and Yang, W. Density Functional Theory of Atoms {publisher}, 1989")
    assert (cited.title, cited.publisher, cited.year) == ("Density Functional Theory of Atoms", publisher, 1989)


def test_a_publisher_may_be_the_subject_of_a_title():
    assert only("Sutcliffe, P. A History of Oxford University Press, 1978").title.endswith("University Press")


def test_surnames_before_a_colon():
    cited = only("Further reading:\n- Hastie, Tibshirani, Friedman: The Elements of Statistical Learning, Chapter 7")
    assert (cited.title, cited.first_author, len(cited.authors)) == (
        "The Elements of Statistical Learning",
        "Hastie",
        3,
    )


def test_a_venue_in_brackets_is_no_part_of_the_title():
    cited = only(f"Some papers:\n1. Ho, Jain & Abbeel (2020) — {TITLE} (NeurIPS)")
    assert (cited.title, cited.venue) == (TITLE, "NeurIPS")


def test_a_heading_does_not_take_the_fields_of_the_title_beneath_it():
    title = "Dapagliflozin in Patients with Heart Failure and Reduced Ejection Fraction"
    assert only(f"### Key trials\n\n**1. {title}**\n- Authors: McMurray et al.\n- Journal: NEJM, 2019").title == title


def test_a_journal_with_its_numbers_is_no_title():
    cited = only("- ChEMBL: [*Nucleic Acids Res.* (2017), **45**, D945](https://doi.org/10.1093/nar/gkw1074)")
    assert (cited.title, cited.doi) == ("", "10.1093/nar/gkw1074")
