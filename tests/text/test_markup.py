import random

import pytest

from refkeeper_nb.text.markup import fold, from_html, from_tex, plain, tidy, without_math

TIO2 = "<mml:math><mml:msub><mml:mi>TiO</mml:mi><mml:mn>2</mml:mn></mml:msub></mml:math>"


@pytest.mark.parametrize(
    ("source", "rich"),
    [
        ("Soil &amp; Water", "Soil & Water"),
        ("Soil &amp;amp; Water&#x2019;s", "Soil & Water’s"),
        ("Dating by &lt;sup&gt;14&lt;/sup&gt;C", "Dating by <sup>14</sup>C"),
        ('<I>Poa</I> and <jats:italic toggle="yes">Carex</jats:italic>', "<i>Poa</i> and <i>Carex</i>"),
        ("H<inf>∞</inf> control", "H<sub>∞</sub> control"),
        ("<jats:title>Aims</jats:title><jats:p>We ask.</jats:p>", "Aims We ask."),
        ("<scp>DNA</scp> repair<BR>in yeast", "DNA repair in yeast"),
        ("An <i>open tag and <sub></sub>an empty one</b>", "An open tag and an empty one"),
        (f"Defects of{TIO2}layers", "Defects of TiO<sub>2</sub> layers"),
        (f"Oxides ({TIO2}) and {TIO2}-rich soil", "Oxides (TiO<sub>2</sub>) and TiO<sub>2</sub>-rich soil"),
        ("MoS<math><msub><mrow/><mn>2</mn></msub></math>flakes", "MoS<sub>2</sub> flakes"),
        ("<math><semantics><mi>x</mi><annotation>x</annotation></semantics></math>", "x"),
        (f"<jats:tex-math>$$TiO_2$$</jats:tex-math>{TIO2}", "TiO<sub>2</sub>"),
        (
            "Rye (\n   <i>Secale</i>\n   ) in\n   <i>vitro</i>\n   : a test",
            "Rye (<i>Secale</i>) in <i>vitro</i>: a test",
        ),
        ("N\n  <sub>2</sub>\n  O and\n  <sup>15</sup>\n  N loss", "N<sub>2</sub>O and <sup>15</sup>N loss"),
        (r"Schr\"odinger and Erd{\H{o}}s, \emph{in vivo} \& more", "Schrödinger and Erdős, <i>in vivo</i> & more"),
        (r"Flows in $$ \mathbb{R}^3 $$ and \(L^2\)", r"Flows in $\mathbb{R}^3$ and $L^2$"),
    ],
)
def test_from_html(source, rich):
    assert from_html(source) == rich


@pytest.mark.parametrize(
    "text",
    [
        "a < b and c > d",
        "if a <b and c> d",
        "T<mean>, <model> and p<0.05",
        "10.1002/(SICI)1097-0258(19980430)17:8<857::AID-SIM777>3.0.CO;2-E",
        "R&D, ?a=1&copy=2 and &nothing;",
        r"C:\data, \input{secrets} and {a, b}",
        "From $5 to $10 -- and ~7",
        r"$\alpha$-helices",
    ],
)
def test_from_html_leaves_text_alone(text):
    assert from_html(text) == text


@pytest.mark.parametrize(
    ("source", "rich"),
    [
        ("{BERT} for {{NLP}}", "BERT for NLP"),
        (r"G\"odel, {\'E}mile, \c{C}elik, \v Simon, Mart{\'\i}n", "Gödel, Émile, Çelik, Šimon, Martín"),
        (r"Nguy{\~{\^e}}n, \O{}re, Gau\ss, {\L}{\'o}d\'{z}, \th orn", "Nguyễn, Øre, Gauß, Łódź, þorn"),
        (r"\emph{E. coli}, {\it in vivo} and \textbf{bold}", "<i>E. coli</i>, <i>in vivo</i> and <b>bold</b>"),
        (r"{{\emph{Poa \textit{x}}}} CO\textsubscript{2}", "<i>Poa <i>x</i></i> CO<sub>2</sub>"),
        ("1990--95---a ``new'' `old' era's end", "1990–95—a “new” ‘old’ era's end"),
        (r"a~b\ c\,d hy\-phen -{}-flag", "a b c d hyphen --flag"),
        (r"50\% \& 5% & a_b \#1 \$3 \{x\}", "50% & 5% & a_b #1 $3 {x}"),
        (r"{$O(N^{2})$} in \(\ell_1\)", r"$O(N^{2})$ in $\ell_1$"),
        (r"{$\alpha$}-decay of CO$_2$ at 5$^\circ$, \ensuremath{\beta} too", "α-decay of CO<sub>2</sub> at 5°, β too"),
        ("$5 to $10", "$5 to $10"),
        (r"\iid noise, \acro{DNA}, \textsc{Net} and \LaTeX{} \today", "iid noise, DNA, Net and LaTeX today"),
        (r"\url{http://a.org/~x--y} \href{http://b.org}{B} \~{}", "http://a.org/~x--y B ~"),
        (r"Mari\ifmmode \acute{c}\else \'{c}\fi{}", "Marić"),
        (r"Un}balanced \emph{braces", "Unbalanced <i>braces</i>"),
    ],
)
def test_from_tex(source, rich):
    assert from_tex(source) == rich


def test_lengths_are_no_text():
    assert from_tex(r"Vără\textcommabelow steanu A\raisebox{-0.5ex}{B}\kern-.1em C") == "Vărășteanu ABC"


@pytest.mark.parametrize(
    ("rich", "text"),
    [
        ("<i>Poa</i> and CO<sub>2</sub>", "Poa and CO2"),
        ("10<sup>6</sup> cells", "10⁶ cells"),
        (r"$\Lambda$CDM in $O(N^2 \log n)$", "ΛCDM in O(N² log n)"),
        (r"$\tilde{O}(\sqrt{n})$, $\frac{1}{k+1}$, $\ell_p$, $\R^n$", "Õ(√n), 1/(k+1), ℓ_p, Rⁿ"),
        ("$5 to $10, a < b", "$5 to $10, a < b"),
        ("US$5 in constant US$ terms", "US$5 in constant US$ terms"),
    ],
)
def test_plain(rich, text):
    assert plain(rich) == text


def test_without_math_keeps_tags():
    assert without_math(r"<i>Waves</i> in $\mathbb{R}^{n+1}$") == "<i>Waves</i> in ℝ<sup>n+1</sup>"


@pytest.mark.parametrize(
    ("texts", "folded"),
    [
        (["Søren Łukasz", "SØREN ŁUKASZ"], "soren lukasz"),
        (["Gauß", "GAUẞ"], "gauss"),
        (["Đorđe Þór Æsop Œuvre Yıldız İnce"], "dorde thor aesop oeuvre yildiz ince"),
        (["André", "Andre\u0301", "Andr´e", "An\u00addré™"], "andre"),
        (["O'Neil", "O’Neil", "OʼNeil"], "o neil"),
        (["CO<sub>2</sub>", "CO₂", "CO$_2$", "CO_2", "ＣＯ２"], "co2"),
        ([r"$\ell_p$-norm", "ℓp norm", "l_p norm"], "lp norm"),
        (["snake_case: A-B"], "snake case a b"),
        (["深度学习：综述"], "深度学习 综述"),
        (["한국 がん"], "한국 がん"),
    ],
)
def test_fold(texts, folded):
    assert {fold(text) for text in texts} == {folded}


def test_tidy():
    assert tidy(" a\u200b\x00b\r\n\tc\u2009d\u2028e\u0301\u202e\ud800 ") == "ab c d é"


def test_any_jumble_gives_one_line_of_text():
    pieces = [*"\\{}$^_<>&;'` \na", "<i>", "</i>", "<math>", "</math>", "</msub>", r"\frac", r"\emph", "&#0;", "\\'"]
    chance = random.Random(1)
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=12))
        for result in (from_html(text), from_tex(text), plain(tidy(text)), fold(text)):
            assert result.isprintable(), text
