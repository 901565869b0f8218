"""BibTeX and RIS: whole turns of them, and blocks of them in prose."""

import re
from collections.abc import Iterator

from refkeeper_nb.formats.bibliography import Bibliography

_BIBTEX_START = re.compile(
    r"(?im)^[ \t>`]*(@[a-z]{3,20}[ \t]*\{)(?=\s*[^\s,={}]*\s*,\s*(?:>\s*)?[\w-]+\s*=|(?<=string\{))"
)
_RIS = re.compile(r"(?m)^[ \t]*TY  ?- .*\n(?:(?![ \t]*(?:TY|ER)  ?-).*\n){1,400}[ \t]*ER  ?-.*")
_BRACE = re.compile(r"(?<!\\)[{}]|\n[ \t>]*(?:```|@[A-Za-z]+\{|\n[ \t]*\n)")


def read_bibliography(text: str, format: str) -> Bibliography:
    """The readers are imported only when needed, since their libraries are slow to load."""
    if format == "bibtex":
        from refkeeper_nb.formats.bibtex.reader import read_bibtex

        return read_bibtex(text)
    if format == "ris":
        from refkeeper_nb.formats.ris.reader import read_ris

        return read_ris(text)
    from refkeeper_nb.formats.csl.reader import read_csl

    return read_csl(text)


def split_embedded(text: str) -> tuple[str, list[Bibliography]]:
    """The prose without its BibTeX and RIS, and what those hold. Lines keep their numbers in both."""
    found = []
    for format, find in (("bibtex", _bibtex_ranges), ("ris", _ris_ranges)):
        prose, entries, position = [], [], 0
        for start, end in find(text):
            between, entry = text[position:start], text[start:end]
            prose += [between, "\n" * entry.count("\n")]
            entries += ["\n" * between.count("\n"), re.sub(r"(?m)^[ \t>]+", "", entry)]
            position = end
        if entries:
            found.append(read_bibliography("".join(entries), format))
            text = "".join([*prose, text[position:]])
    return text, found


def _ris_ranges(text: str) -> Iterator[tuple[int, int]]:
    return (match.span() for match in _RIS.finditer(text))


def _bibtex_ranges(text: str) -> Iterator[tuple[int, int]]:
    """An entry ends with its closing brace or, if that is missing, where it plainly cannot go on."""
    position = 0
    while match := _BIBTEX_START.search(text, position):
        depth, position = 1, len(text)
        for brace in _BRACE.finditer(text, match.end()):
            depth += {"{": 1, "}": -1}.get(brace[0], -depth)
            if not depth:
                position = brace.end() if brace[0] == "}" else brace.start()
                break
        yield match.start(1), position
