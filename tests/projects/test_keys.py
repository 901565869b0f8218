import pytest

from refkeeper_nb.projects.keys import cited_keys
from refkeeper_nb.text.turn import Turn


def keys(text, format):
    return " ".join(use.key + ("" if use.sure else "?") for use in cited_keys([Turn(text=text, format=format)]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\cite{a, b} \citep*[see][p.~{[}3{]}]{c} \Citet{d} \citeauthor{e}", "a b c d e"),
        ("\\cite{a,% old,\n  b,\n}", "a b"),
        (r"\textcite{a} \parencite[3]{b} \autocite*{c} \footfullcite{d} \onlinecite{e} \citeNP{f}", "a b c d e f"),
        (r"\cites(see)()[3]{a}[cf.][4]{b,c} {\em not}", "a b c"),
        (r"\cite{a}{\em not} \citefield{b}{title} \volcite{3}[4]{c} \textcquote{d}{Words}", "a b c d"),
        (r"\nocite{*} \nocite{DBLP:conf/nips/X17} \citeA<see>{müller+2020}", "* DBLP:conf/nips/X17 müller+2020"),
        (r"\setcitestyle{round} \citestyle{acm} \citetext{priv} \DeclareCiteCommand{x} \excited{y}", ""),
        (r"\newcommand{\see}[1]{\cite{#1}} \renewcommand{\cite}{\citep} 5\% \cite{a} % \cite{b}", "a"),
        ("\\verb|\\cite{a}| \\begin{verbatim}\\cite{b}\\end{verbatim}\n\\iffalse\n\\cite{c}\\fi \\cite{d}", "d"),
        ("\\cite{a} me@host2020 @b2020\n\\end{document}\n\\cite{c}", "a"),
    ],
)
def test_tex(text, expected):
    assert keys(text, "tex") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[see @a, p. 3; -@b] and @lee2020 says, as does @knuth. @{x/y.}", "a b lee2020 knuth? x/y.?"),
        ("@fig-map [@tbl-one; @Sec-two] [@10.1038/nature14539] me@host2020.org https://x.org/@a2020", ""),
        ("[@octocat](https://x.org)", "octocat?"),
        ("`[@a]` <!-- [@b] -->\n```python\n@cache2020\n```\n[@c]\n~~~\n[@d]\n~~~", "c"),
        ('{cite}`a` {cite:p}`b, {see}c{p. 3}` `{cite}` \\citep{d} <cite data-cite="e">', "a b c d e"),
        ("```{note}\n{cite:t}`a`\n```\n[@b]\n```{code-cell}\n[@c]\n```\n[@d]", "a b d"),
        ("@article{a2020, title={T}}", ""),
    ],
)
def test_markdown(text, expected):
    assert keys(text, "markdown") == expected


def test_each_key_has_its_own_line():
    turn = Turn(text="\\begin{comment}\n\n\\end{comment}\\cite{a,\nb}", format="tex", line=10, source="a.tex")
    assert [(use.source, use.line) for use in cited_keys([turn])] == [("a.tex", 12), ("a.tex", 13)]
