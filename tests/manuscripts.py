"""BibTeX entries for the records in `scenario`, and a thesis that cites them."""

DEEP = "@article{deep, title={Deep learning}, author={LeCun, Yann and others}, year=2015, doi={10.1038/nature14539}}\n"
FLOW = "@article{flow, title={Deterministic nonperiodic flow}, author={Lorenz}, year=1963, doi={10.1175/flow.1963}}\n"
SOIL = "@article{soil, title={Deep networks for soil moisture}, author={Wang, Li}, year=2020, doi={10.5555/soil}}\n"
INVENTED = (
    "@article{roe, title={Telepathic routing for wireless sensor networks}, author={Roe, R.}, journal={Nature},"
    " year=2021, volume=590, pages={11--19}}\n"
)


def main_tex(body, preamble=""):
    return f"\\documentclass{{report}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


THESIS = {
    "thesis/main.tex": main_tex("\\include{chapters/one}\n% \\include{chapters/old}\n\\bibliography{bib/a,bib/b}"),
    "thesis/chapters/one.tex": "Nets learn \\citep[p.~3]{deep}.\n\\input{chapters/part}\n",
    "thesis/chapters/part.tex": "\n\nWeather is chaotic \\citet{flow}.\n",
    "thesis/bib/a.bib": DEEP + SOIL,
    "thesis/bib/b.bib": FLOW,
}


def problems(result):
    return [(each.kind, each.source, each.line, each.key) for each in result.problems]


def sources(result):
    return sorted({place.source for entry in result.entries for place in entry.occurrences})
