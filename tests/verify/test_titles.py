import pytest

from refkeeper_nb.verify.compare.titles import Likeness, compare

FLOW = "Steady flow of sand through narrow pipes"


@pytest.mark.parametrize(
    ("cited", "found"),
    [
        ("Pre-training & fine-tuning", "Pretraining and Finetuning."),
        ("Schrödinger's équation", "SCHRODINGER’S EQUATION"),
        ("TNF-α in <i>E. coli</i>", "TNF-alpha in E. coli"),
        ("Phonons in TiO$_2$", "Phonons in TiO<sub>2</sub>"),
        ("Optimising colour vision", "Optimizing color vision"),
        (FLOW, f"RETRACTED: {FLOW}"),
        ("基于GPT的情感分析", "基于ＧＰＴ的情感分析。"),
        ("機器學習研究綜述", "机器学习研究综述"),
        ("土壤水分的变化", "土壤水分变化"),
    ],
)
def test_spelling_and_markup_make_no_difference(cited, found):
    assert compare(cited, found) == Likeness.SAME


@pytest.mark.parametrize(
    "cited",
    [
        "Steady flow of dry sand through narrow pipes",
        "Steady flows of sand in narrow pipes",
        "Steady flow of sand through pipes",
    ],
)
def test_a_word_or_two_off_is_near(cited):
    assert compare(cited, FLOW) == Likeness.NEAR


@pytest.mark.parametrize(
    ("cited", "found"),
    [
        ("Steady flow of sand not through narrow pipes", FLOW),
        ("Unsteady flow of sand through narrow pipes", FLOW),
        (f"Erratum: {FLOW}", FLOW),
        (FLOW, f"Comment on “{FLOW}”"),
        (FLOW, f"{FLOW}: Reply"),
        (FLOW, f"{FLOW}. II. Wet sand"),
        (f"{FLOW}, part I", f"{FLOW}, part II"),
        ("Diet in type 1 diabetes of children", "Diet in type 2 diabetes of children"),
        ("Two-dimensional flow of sand in pipes", "Three-dimensional flow of sand in pipes"),
        ("1型糖尿病患者的饮食管理与血糖控制研究", "2型糖尿病患者的饮食管理与血糖控制研究"),
        ("非线性系统的稳定性分析与控制方法", "线性系统的稳定性分析与控制方法"),
        ("Steady flow", FLOW),
    ],
)
def test_a_number_negation_or_notice_makes_another_work(cited, found):
    assert compare(cited, found) < Likeness.NEAR


def test_a_subtitle_may_be_left_out_but_not_made_up():
    assert compare(FLOW, f"{FLOW}: a field study") == Likeness.SHORTENED
    assert compare(f"{FLOW}: a field study", FLOW) == Likeness.EXTENDED


@pytest.mark.parametrize(
    ("cited", "found"),
    [
        ("Tiles of 8×8 pixels", "Tiles of 8x8 pixels"),
        ("Tiles of $8\\times 8$ pixels", "Tiles of 8x8 pixels"),
        ("Modelling ageing and anaemia in paediatric centres", "Modeling aging and anemia in pediatric centers"),
        (FLOW, f"17. {FLOW}"),
    ],
)
def test_signs_british_spelling_and_chapter_numbers_make_no_difference(cited, found):
    assert compare(cited, found) == Likeness.SAME


def test_a_successor_is_not_the_original():
    assert compare("SandNet++", "SandNet: learning to count grains") < Likeness.NEAR
    assert compare("Counting with SandNet++", "Counting with SandNet") < Likeness.SHORTENED
