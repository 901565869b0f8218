"""A .bib file's entries as plain fields. bibtexparser splits the text; comments and macros are resolved here."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass

from bibtexparser import model
from bibtexparser.splitter import Splitter

from refkeeper_nb.formats.bibliography import Broken, unix_lines
from refkeeper_nb.records import Item
from refkeeper_nb.text.letters import Range

# We report broken entries ourselves; without a handler, the parser's own warnings would go to the user's screen.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_LONGEST_MACRO = 10_000  # macros that are made of each other can double at every line

_COMMENT = re.compile(r'(?m)(?:^|(?<=[}"\d],)|(?<=[}"][ \t]))[ \t]*+%(?![0-9A-F]{2}).*')
_LOOSE_FIELD = re.compile(r'[\s,]*\w+\s*=\s*[{"\d]')
_FIELD_NAME = re.compile(r"[\w:.+/@?%-]+")
_BRACE_OR_QUOTE = re.compile(r'(?<!\\)[{}"]')
_UNQUOTED_VALUE = re.compile(r'[^{}"#=]+')
_NEXT_FIELD = re.compile(r"[^={}@]*?([\w:.+/?%-]+)\s*=\s*(?=\S)")
_UNQUOTED_PART = re.compile(r'[^{}"#,)\s]+')
_JOINT = re.compile(r"\s*#\s*")
_ENTRY_START = re.compile(r"(?i)\s*@(?:article|book|in[a-z]+|misc|online|[a-z]*(?:report|thesis)|unpublished)\b")
_BARE = re.compile(r"\d+|[^\s\d\"#%'(),={}][^\s\"#%'(),={}]*")
_DEFINED = re.compile(r"\\(?:[a-z]*command|DeclareRobustCommand|[egx]?def|let)\*?\s*\{?\s*(\\[A-Za-z]+)")

Fields = dict[str, str]  # TeX, by lower-case name


@dataclass
class RawEntry:
    kind: str
    key: str
    fields: Fields
    line: int
    text: str
    whole: Item


@dataclass
class EntryRanges:
    span: Range
    values: dict[str, Range]  # by lower-case name, inside their braces or quotes
    macros: set[str]  # the fields whose value is a macro, or is joined with #


class _SyntaxFault(ValueError):
    """Why one entry cannot be read."""


def parse(text: str) -> tuple[list[RawEntry], list[Broken]]:
    entries: list[RawEntry] = []
    broken: list[Broken] = []
    macros: Fields = {}
    preambles: list[str] = []
    follows_entry = False
    for line, block in _blocks(_without_comments(unix_lines(text))):
        count = len(entries)
        try:
            if isinstance(block, model.String):
                macros[block.key.lower()] = _macro(block, macros)
            elif isinstance(block, model.Entry):
                entries.append(_entry(block, macros, line))
            elif isinstance(block, model.Preamble):
                preambles.append(block.value.strip())
            elif isinstance(block, model.ParsingFailedBlock):
                raise _SyntaxFault("a brace, quote, comma or equals sign is missing")
            elif isinstance(block, model.ImplicitComment):
                if follows_entry and _LOOSE_FIELD.match(block.comment):
                    closed_early = entries.pop()
                    broken.append(Broken(closed_early.line, closed_early.text, "it has a closing brace too many"))
                broken += _strays(block.comment, line)
        except _SyntaxFault as fault:
            broken.append(Broken(line, (block.raw or "").strip(), str(fault)))
        follows_entry = len(entries) > count
    for preamble in preambles:
        commands = _DEFINED.findall(preamble)
        for entry in entries:
            if any(command in value for value in entry.fields.values() for command in commands):
                entry.whole.preamble = " # ".join(preambles)
    return entries, broken


def fields_of(item: Item) -> Fields:
    macros = {name.lower(): source[1:-1] for name, source in item.macros.items()}
    written = [*item.fields, *item.inherited]
    if all(source[:1] == "{" and "#" not in source for _, source in written):
        return {name.lower(): value for name, source in reversed(written) if (value := " ".join(source[1:-1].split()))}
    return _fields(written, macros, {})


def find_values(text: str, lines: Range, key: str) -> EntryRanges | None:
    """Of the entry that `parse` has found on these lines."""
    source = _without_comments(text[lines.start : lines.end].replace("\r", "\n"), filler=" ")
    if not (head := re.search(rf"@\w+\s*[{{(]\s*{re.escape(key)}\s*(?![^,}})])", source)):
        return None
    values, macros, end = {}, set(), head.end()
    while field := _NEXT_FIELD.match(source, end):
        name, start = field[1].lower(), field.end()
        end = first_end = _end_of_value(source, start)
        while joint := _JOINT.match(source, end):
            end = _end_of_value(source, joint.end())
        delimited = source[start] in '{"' and end == first_end
        value = source[start + delimited : end - delimited]
        if name not in values and value.strip():
            start += lines.start + delimited
            values[name] = Range(start + len(value) - len(value.lstrip()), start + len(value.rstrip()))
            if not (delimited or value.isdigit()):
                macros.add(name)
    end += len(re.split(r"(?<=[})])", source[end:], maxsplit=1)[0])
    return EntryRanges(Range(lines.start + head.start(), lines.start + end), values, macros)


def _end_of_value(source: str, start: int) -> int:
    unquoted = _UNQUOTED_PART.match(source, start)
    return unquoted.end() if unquoted else start + end_of_part(source[start:] or "{")


def _without_comments(text: str, filler: str = "") -> str:
    """People use TeX's `%` between entries and between fields. Inside a braced value it is just a percent sign."""
    depth = position = 0

    def remove(comment: re.Match[str]) -> str:
        nonlocal depth, position
        if (entry := text.rfind("\n@", position, comment.start())) >= 0:
            depth, position = 0, entry
        depth += text.count("{", position, comment.start()) - text.count("}", position, comment.start())
        position = comment.start() if depth > 1 else comment.end()
        return comment[0] if depth > 1 else filler * len(comment[0])

    return _COMMENT.sub(remove, text) if "%" in text else text


def _blocks(text: str) -> Iterator[tuple[int, model.Block]]:
    """Each block with its line, counted here because the parser skips a line that ends in a backslash."""
    line, position = 1, 0
    for block in Splitter(text).split().blocks:
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:  # a repeated key or field
            block = block.ignore_error_block
        raw = block.raw or ""
        start = max(text.find(raw, position), position)
        line += text.count("\n", position, start)
        yield line, block
        line += raw.count("\n")
        position = start + len(raw)


def _strays(comment: str, line: int) -> list[Broken]:
    """Text between entries is a comment to BibTeX, even an entry that has lost its opening brace."""
    return [
        Broken(line + offset, text.strip(), "its opening brace is missing")
        for offset, text in enumerate(comment.split("\n"))
        if _ENTRY_START.match(text)
    ]


def _macro(definition: model.String, macros: Fields) -> str:
    value = _value(definition.value.rstrip(", \n"), macros, definition.key, {})
    if len(value) > _LONGEST_MACRO:
        raise _SyntaxFault(f"the @string is over the limit of {_LONGEST_MACRO:,} characters")
    return value


def _entry(block: model.Entry, macros: Fields, line: int) -> RawEntry:
    used: Fields = {}
    written = [(_field_name(field.key), field.value.strip()) for field in block.fields]
    fields = _fields(written, macros, used)
    sources = [(name, source if source[:1] in ("{", '"') else _delimited(source)) for name, source in written]
    whole = Item(format="bibtex", type=block.entry_type, fields=sources, macros=used)
    return RawEntry(block.entry_type, block.key, fields, line, block.raw or "", whole)


def _delimited(source: str) -> str:
    """We read `pages = 1--9`, but BibTeX would not."""
    return source if "#" in source or _BARE.fullmatch(source) else f"{{{source}}}"


def _fields(written: list[tuple[str, str]], macros: Fields, used: Fields) -> Fields:
    """Of a repeated field the first counts, as in BibTeX."""
    values = ((name.lower(), _value(source, macros, name, used)) for name, source in reversed(written))
    return {name: " ".join(value.split()) for name, value in values if value.strip()}


def _field_name(written: str) -> str:
    """The last word, since the parser also hands over any remark that stands before it."""
    name = (written.split() or [""])[-1]
    if not _FIELD_NAME.fullmatch(name):
        raise _SyntaxFault(f"{name.lower()!r} is not a field's name")
    return name


def _value(source: str, macros: Fields, name: str, used: Fields) -> str:
    """Join the braced, quoted and unquoted parts of `a # "b" # {c}`. An unknown macro stands for its own name.

    The known ones are added to `used`.
    """
    parts = []
    while source:
        if source[0] in '{"':
            end = end_of_part(source)
            parts.append(source[1 : end - 1])
        elif unquoted := _UNQUOTED_VALUE.match(source):
            end, word = unquoted.end(), unquoted[0].strip()
            parts.append(macros.get(word.lower(), word))
            if word.lower() in macros:
                used[word] = f"{{{parts[-1]}}}"
        else:
            end = 0
        rest = source[end:].lstrip()
        if rest and not rest.startswith("#"):
            raise _SyntaxFault(f"a comma or brace is missing after its {name.lower()} field")
        source = rest[1:].lstrip()
    return "".join(parts)


def end_of_part(source: str) -> int:
    """Where the braced or quoted text that `source` starts with ends; 0 if it never does."""
    depth, closer = (1, "}") if source[0] == "{" else (0, '"')
    for mark in _BRACE_OR_QUOTE.finditer(source, 1):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 0 and mark[0] == closer:
            return mark.end()
    return 0
