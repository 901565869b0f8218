"""Where a title ends, and whether some words are a title at all."""

import re
from typing import NamedTuple

from refkeeper_nb.extract import words
from refkeeper_nb.extract.markup.styled import Span, Styled
from refkeeper_nb.extract.reference.authors import read_authors
from refkeeper_nb.extract.reference.parts import EDITION, LOCATOR, part_at
from refkeeper_nb.extract.words import CASELESS, INITIALLED, YEAR
from refkeeper_nb.records import UNPUBLISHED
from refkeeper_nb.text.names import is_group
from refkeeper_nb.text.scripts import has_cjk
from refkeeper_nb.text.stop_words import UNCAPITALISED

MAX_TITLE = 450
TYPE_MARK = re.compile(r"\[(?P<type>[JMCDRSPNAGZ]|EB|DB|CP|DS|PP)(?:/(?:OL|CD))?\]")

_MARK = re.compile(
    rf"(?P<stop>[.?!](?= |$|{CASELESS}|\x00)|(?<=[a-z]{{3}})\.(?=[A-Z][a-z])|(?<={CASELESS})\.|[.?!][\"'](?= ))"
    r"|(?P<comma>[,;](?<!\d,)|,(?!\d))|(?P<bracket> ?[(\[])|(?P<dash> -+ | \| | ?//)|(?P<id> ?\x00)"
)
_ENDS_REFERENCE = re.compile(r"[\d)]\. (?:\[\d+\]|\d+\. |[A-Z])|\x00 ")
_SLASH = re.compile(r"(?: : [a-z][^/]{1,80})? / (?=[A-Z]\. ?[A-Z]|[^/]{3,80}(?://|\. - ))| // ")
_SOURCE_BEGUN = re.compile(r"[a-z\d)]{3}\. [A-Z\d]|\x00")
_LOWER_JOURNAL = re.compile(r"npj |(?:[\w()]+ ){0,3}[\w()]+,? \d+ ?(?:\(\d+\))?[:,] ?\d")
_ONLY_NUMBERS = re.compile(rf"\d+ (?:\([\w/-]+\) )?\({YEAR}\) [\w-]+")
# In the styles of the earth sciences: "1967, Title: Geophysics, 13, 313-323"
_COLON_BEFORE_SOURCE = re.compile(
    r": (?=(?P<name>[A-Z](?:[^:,.]|\.(?<![a-z]{7}\.)){2,110}?)(?:, (?:\d{1,3}\b|no\.)|(?:, Inc)?\.?$))"
)
_PLACE_LAST = re.compile(r", [A-Z]\w+(?: [A-Z]\w+)? ?$")
_SEGMENT = re.compile(r"[^,.;:(\[\x00?!]*")
_WITHIN = re.compile(r"(?:In|Dans)\b ?:|[Ii]n:? (?:[A-Z\d\"']|the [A-Z]|proc)|(?:Paper|Poster) presented|Unpublished")
_IMPRINT = re.compile(r"[A-Z][\w.' -]{2,25}(?:, [A-Z][\w. ]{1,15}){0,2} ?: ?[A-Z][^.:]{1,60}(?:[.,;]|$)")
# Where a publisher's name starts cannot be told from its capitals, so these are the common ones.
_PUBLISHER_LAST = words.long_pattern(
    r""" (?:(?:(?:[A-Z]\w+|New York|Johns Hopkins) Univ(?:ersity|\.)|University of [A-Z]\w+|(?:The )?MIT|CRC|Academic
    |Clarendon|Guilford|Pergamon|Plenum) Press|(?:John )?Wiley(?: (?:&|and) Sons|-\w+)?|Springer(?:[ -]Verlag)?|Elsevier
    |Routledge|McGraw[ -]Hill|Prentice[ -]Hall|Addison[ -]Wesley|Morgan Kaufmann|Chapman (?:&|and) Hall(?:/CRC)?
    |World Scientific|O'Reilly(?: Media)?)$"""
)
_AFTER_PUBLISHER = re.compile(rf"[,.]? ?\(?(?:[A-Z][A-Za-z ]{{1,15}}[,.] ?){{0,2}}(?:{YEAR}|$)")
_EDITORS = re.compile(r"(?:(?:[A-Z][\w.'-]*,?|and|&) ){2,9}\((?:eds?|trans|tr|dir|Hrsg|Hg)\b|\d+ vols\b")
# In brackets after a title: an imprint, a series, a translator.
_ASIDE = re.compile(
    rf"[A-Z][^()]{{2,90}}, {YEAR}\)"
    rf"|[^()]{{0,60}}\b(?i:report|series|brief|trans(?:lated)?|tr|edn?|eds)\b[^()]{{0,40}}\)"
)
_NOTE = re.compile(
    r"(?i)\d|\. |\b(?:by|von|par|ser(?:ies)?|eds?|edition|trad\w*|transl\w*|thesis|report|paper|presented)\b"
)
_TRAILER = words.long_pattern(
    rf"""(?: ?\(|, (?=\S+ [Ee]d))(?:{EDITION}\.?|{YEAR}(?=\)))\)?$| \(Vol\. \d+(?:, No\. \d+)?\)$
    |(?: \(Version [^()]{{1,20}}\))? \[(?:PDF|Internet|HTML|Computer software|Data ?set)\]$"""
)
_SITE_PREFIX = re.compile(r"\x00+ (?=\w)|[(\[]PDF[)\]] |(?:Frontiers \||Paper page -|Full article:) ")
_SITE_SUFFIX = re.compile(
    r" \| [^|]{2,70}$| -+ (?:[\w.-]+\.[a-z]{2,4}|(?i:arxiv|ar5iv|pmc|pubmed|nih|ncbi|science ?direct|mdpi"
    r"|open ?review|semantic scholar|acl anthology|ieee|springer|wiley|frontiers|drops|jstor|ssrn|ads|nasa|biorxiv|plos"
    r"|research ?gate|nature|medrxiv|hugging face|neurips|nips|cvf|acm|oxford academic|taylor|sage|proceedings of"
    r"|apa psyc)(?:\b|Link)[^-]{0,40})$"
)
_NAMES = re.compile(
    r"(?:[A-Z]\. ?-?){1,3}[A-Z][\w-]+(?:(?:,| and| &) (?:and )?[A-Z]\.|$| et al)|[A-Z][\w-]+, [A-Z]\.[ ,A-Z]"
)
_FULL_NAME = r"[A-Z][a-z]+ (?:[A-Z]\. )?[A-Z]\w+"
_LIKELY_NAMES = words.long_pattern(
    rf"""(?:[A-Z]\w+, ){{2,}}(?:& )?[A-Z]\w+(?:$| -|:)|(?:[A-Z]\w+, )?[A-Z]\w+ & [A-Z]\w+$
    |(?:{_FULL_NAME}, ){{3}}|(?:{_FULL_NAME}, )+(?:and )?{_FULL_NAME}(?<!s)(?:,? \d+)?$"""
)
# A status, a conference, the start of an aside, something else with a label, or a journal with its numbers.
_NO_TITLE = re.compile(
    rf"In press|\w*[A-Z]{{3}}[ ']?{YEAR}|\([^)]*|(?:Data ?set|Data|Code|Weights|Note|Figure \d+): .*"
    rf"|.{{3,40}} \({YEAR}\),? \d+, \w?\d+"
)
_TITLE_START = re.compile(rf"[\"'(\[$]?(?:[A-Z\d]|{CASELESS}|[a-z]+[A-Z\d]|[a-z-]+: |[a-z]{{1,2}}-)")
_CODE = re.compile(r"\x00|[{}]|=(?<![a-z]{3} =)|=(?! [A-Z])|\((?<=\w\()\)(?!: )|_(?<=\w_)\w")
_OWNED = re.compile(r"(?:[A-Z]\S* |'s )(?:paper|article|preprint|implementation)s?\b|\b(?:our|my|this) |\bMy [a-z]")
_VENUE_FIRST = re.compile(r"(?:In:? )?(?:Proceedings of|Journal of|Advances in [Nn]eural|IEEE Trans|Proc\.)")
_LABEL = re.compile(
    r"(?i)\b(?:papers?|preprint|article|link|pdf|here|code|docs?|documentation|website|repo|repository|tutorial|blog"
    r"|post|references?|sources?|abstract|full text|version|readings?|publication|doi|arxiv|pubmed|dataset)$"
    r"|^(?:read|view|download|open|link|click|see|paper|original|official|table|figure|section|chapter \d)\b(?! [A-Z])"
    r"|(?:论文|链接|原文|文献|地址)$"
)


class _Boundary(NamedTuple):
    end: int  # of the title
    kind: str
    evidence: int  # that the source comes next: 0 none, 1 some, 2 strong, 3 certain


def title_end(styled: Styled, start: int, limit: int, commas: bool) -> int:
    """Where an unmarked title ends: at the first mark after which the source follows.

    `commas` says that the line separates its parts with commas, which otherwise count only as a last resort.
    """
    shape, limit = styled.shape, min(limit, start + MAX_TITLE)
    marked = TYPE_MARK.search(shape, start, limit)
    if marked and not _ENDS_REFERENCE.search(shape, start, marked.start()):
        return marked.start()
    slash = _SLASH.search(shape, start, limit) if shape.find(" /", start, limit) > 0 else None
    if slash and not _SOURCE_BEGUN.search(shape, start, slash.start()):
        return slash.start()
    end = _before_editors(styled, start, _first_boundary(styled, start, limit, commas))
    publisher = _PUBLISHER_LAST.search(shape, max(start + 8, end - 50), end)
    if publisher and _AFTER_PUBLISHER.match(shape, end) and not words.names_publisher(shape[end : end + 40]):
        is_in_title = shape[start : publisher.start()].rpartition(" ")[2].lower() in UNCAPITALISED
        return end if is_in_title else publisher.start()
    return end


def colon_before_source(styled: Styled, start: int, limit: int) -> int | None:
    """Where the title ends, if a colon parts it from a journal with its volume, or from a publisher."""
    for colon in _COLON_BEFORE_SOURCE.finditer(styled.shape, start, min(limit, start + MAX_TITLE)):
        name, is_numbered = colon["name"], styled.peek(colon.end("name"), 1) == ","
        is_source = words.names_publisher(name) or name.isupper() or (is_numbered and words.is_capitalised(name))
        if is_source and not _SOURCE_BEGUN.search(styled.shape, start, colon.start()):
            return None if _PLACE_LAST.search(styled.shape, start, colon.start()) else colon.start()
    return None


def _before_editors(styled: Styled, start: int, end: int) -> int:
    """Some styles put "K. Kim & A. Wu, eds." after the title with no mark between."""
    if styled.peek(end, 4) == ", ed":
        for name in INITIALLED.finditer(styled.shape, start + 8, end):
            editors = read_authors(styled, name.start()) if styled.peek(name.start() + 1, 1) == "." else None
            if editors and editors.are_editors:
                return name.start()
    return end


def _first_boundary(styled: Styled, start: int, limit: int, commas: bool) -> int:
    shape = styled.shape
    passed: list[_Boundary] = []
    for mark in _MARK.finditer(shape, start + 2, limit):
        boundary = _weigh(styled, start, mark, limit)
        if boundary is None:
            continue
        if boundary.kind == "comma":
            if boundary.evidence > 2 - commas:
                return _before_journal(passed, boundary, shape, start)
        elif boundary.evidence or boundary.kind == "last":
            return _best([*passed, boundary], shape, start)
        passed.append(boundary)
    return _best([*passed, _Boundary(limit, "last", 0)], shape, start)


def _before_journal(passed: list[_Boundary], last: _Boundary, shape: str, start: int) -> int:
    """If the volume has been reached, the journal is what came after the comma before it."""
    commas = [boundary for boundary in passed if boundary.kind == "comma" and boundary.evidence]
    locator = LOCATOR.search(shape, start + 1, last.end + 14) if commas else None
    if not locator or locator.start() > last.end + 2:
        return last.end
    return next((comma for comma in commas if comma.evidence > 1), commas[-1]).end


def _best(boundaries: list[_Boundary], shape: str, start: int) -> int:
    """The last boundary, unless the title would then hold its own source, or run on to where no source follows."""
    *earlier, last = boundaries
    locator = LOCATOR.search(shape, start + 1, last.end + 14)
    overrun = bool(locator and locator.start() <= last.end + 2 and last.kind != "stop") or bool(
        locator
        and locator.start() < last.end
        and (last.evidence < 2 or _ONLY_NUMBERS.fullmatch(shape, locator.start(), last.end))
    )
    stops = [boundary for boundary in earlier if boundary.kind == "stop"]
    if last.kind == "stop" and last.evidence and not overrun:
        # A sentence between a title and a journal is a subtitle. Before a publisher, it may be a series.
        first = next((stop.end for stop in stops if shape[stop.end] == "."), last.end)
        is_subtitle = LOCATOR.search(shape, last.end, last.end + 200) or _is_subtitle(shape[first + 2 : last.end])
        return last.end if is_subtitle else first
    commas = [boundary for boundary in earlier if boundary.kind == "comma" and boundary.evidence]
    if stops:
        return stops[0].end
    if strong := [comma for comma in commas if comma.evidence >= 2]:
        return strong[0].end
    return commas[-1].end if commas and overrun else last.end


def _weigh(styled: Styled, start: int, mark: re.Match[str], limit: int) -> _Boundary | None:
    shape, kind = styled.shape, mark.lastgroup or ""
    end = mark.end() if kind == "stop" and mark[0] != "." else mark.start()
    if kind == "id":
        return _Boundary(end, "last", 0)
    position = mark.end() + (shape[mark.end() : mark.end() + 1] == " ")
    rest = shape[position : min(limit + 100, position + 200)]
    part = part_at(shape, position)
    if part in UNPUBLISHED:
        return _Boundary(end, "stop" if kind == "dash" else kind, 3)
    if kind == "bracket":
        closes = part == "year" and re.match(r"[^()]{4,20}\)(?:[.,:;]| -| *$| \x00| \[|\x00)", rest)
        closes = closes or _ASIDE.match(rest) or (words.names_venue(rest) and re.fullmatch(r"\w+\)", rest))
        return _Boundary(end, kind, 2) if closes or part in ("edition", "thesis", "report", "pages", "id") else None
    if kind == "stop" and mark[0] == "." and _is_abbreviation(shape[start:end], rest):
        return None
    if kind in ("stop", "dash") and (not rest.strip() or words.is_prose(rest[:60])):
        return _Boundary(end, "last", 0)
    evidence = _source_evidence(rest, part, kind)
    if any(span.kind == "italic" and span.end > position + 3 for span in styled.spans_in(position, position + 1)):
        evidence = max(evidence, 2 if rest[:1].isupper() else 0)
    if mark[0] == "?" and evidence == 1 and re.match(r"[.,] [Ii]n\b", rest[len(_segment(rest)) :]):
        evidence = 0  # the answer is the rest of the title
    if kind == "dash":
        return _Boundary(end, "stop", evidence) if evidence > 1 or _is_remark(rest) else None
    return _Boundary(end, kind, evidence)


def _names_journal(quoted: str) -> bool:
    return words.names_venue(quoted) or words.may_name_journal(quoted.strip('"'))


def _is_subtitle(text: str) -> bool:
    return words.lower_words(text) > 0 and not _NOTE.search(text)


def _is_remark(text: str) -> bool:
    return words.lower_words(text) > 2 and not LOCATOR.search(text) and not re.search(YEAR, text)


def _is_abbreviation(before: str, after: str) -> bool:
    last = re.split(r"[ (/-]", before)[-1]
    if last.lower() in words.UNFINISHED or after[:1] == ".":
        return not (words.is_abbreviated(after[:12]) or words.names_source(after[:12]))
    if re.search(r"\. (?:\d|[IVX]{1,3})$", before):  # the number of a part
        return True
    if re.fullmatch(r"(?:[A-Za-z]\.)*[A-Za-z]", last):  # "E. coli", "U.S. Army", but "vitamin D. Nature 12, 3"
        segment = _segment(after)
        named = words.names_venue(segment) or words.is_abbreviated(segment) or _WITHIN.match(after)
        numbered = (
            words.length(segment) < 6
            and LOCATOR.search(after[: len(segment) + 16])
            and not words.lower_words(segment)
            and after[:1].isupper()
        )
        is_publisher = "." not in last and words.names_publisher(segment)
        return (last == "J" and after[:2] != "J ") or not (named or numbered or is_publisher or len(segment) == 1)
    is_source = part_at(after, 0) or re.match(r"in\b|[a-z]+[A-Z]|p+\.|vol|doi|ed", after) or _LOWER_JOURNAL.match(after)
    return after[:1].islower() and not is_source


def _segment(text: str) -> str:
    match = _SEGMENT.match(text)
    return match[0] if match else ""


def _source_evidence(rest: str, part: str, kind: str) -> int:
    segment = _segment(rest)
    if part in ("edition", "editors", "thesis", "report", "pages") or (part == "volume" and rest[1:2] != "."):
        return 3
    if kind == "comma" and _WITHIN.match(rest) and (rest[2] == ":" or words.names_source(_segment(rest[3:]))):
        return 3
    if part == "number" and kind == "comma" and LOCATOR.match(f" {rest}", 1):
        return 0  # the volume: the journal came before it
    if part and part != "number":
        return 2 if kind != "comma" or part != "year" or re.match(r"[^,.]{4,20}(?:[,.)]|$)", rest) else 0
    if (words.starts_with_place(rest) and _IMPRINT.match(rest)) or _EDITORS.match(rest):
        return 3
    if re.match(r"(?:Part )?[IVX\d]{1,3}[.:] [A-Z]", rest):
        return 0
    if rest[:1] == '"' or (kind == "stop" and rest[:1] == "("):
        is_name = rest[1:2].isupper() or (has_cjk(rest[:2]) and _names_journal(segment))
        return 2 if is_name and words.lower_words(segment) < 2 else 0
    if _WITHIN.match(rest) and (kind != "comma" or not re.match(r"in (?:the )?[A-Z]\w+ [a-z]{4}", rest)):
        return 2
    if not (segment[:1].isupper() or segment[:1].isdigit() or has_cjk(segment) or re.match("[a-z]+[A-Z]|npj", rest)):
        return 0
    locator = LOCATOR.search(rest)
    name = rest[: locator.start()] if locator else segment
    lower = words.lower_words(segment)
    named = words.names_venue(segment) or words.names_publisher(segment) or words.is_abbreviated(segment)
    if (named and lower <= (1 if kind == "comma" else 4)) or (kind == "stop" and not lower and is_group(segment)):
        return 2
    if words.starts_with_place(rest) or rest.startswith(("Proc", "Journal", "J ", "J.", "Advances in")):
        return 2
    if kind == "comma":
        if re.match(r"[A-Z][a-z]+\. (?:[A-Z][a-z]*\.|\d)", rest) or (_IMPRINT.match(rest) and not lower):
            return 2
        return int(bool(locator) and len(name) > 1 and not re.search(r"[,.] \D", name))
    if locator and not re.search(r"[a-z][.?] \D", name):
        return 1
    if re.search(r"\b(?:vols|ed|edition|series)$", segment):
        return 1
    if lower:
        return int(bool(_IMPRINT.match(rest)) and lower < 2 and words.length(segment) < 3)
    return int(words.length(segment) <= 5 or not re.match(r"[.?] [A-Z]", rest[len(segment) :]))


def marked_title(styled: Styled, span: Span) -> tuple[int, int]:
    """The range of a span's words, without the quotation marks and punctuation at its edges."""
    text = styled.shape[span.start : span.end]
    inner = text.strip(" ,.;:")
    start = span.start + text.find(inner)
    if len(inner) > 2 and inner[0] == inner[-1] and inner[0] in "\"'":
        return marked_title(styled, span._replace(start=start + 1, end=start + len(inner) - 1))
    return start, start + len(inner)


def without_site(styled: Styled, start: int, end: int) -> tuple[int, int]:
    """The range of a page's title without what the site adds: "[2012.01847] Title - arXiv"."""
    prefix = _SITE_PREFIX.match(styled.shape, start, end)
    start = prefix.end() if prefix else start
    for _ in range(2):
        suffix = _SITE_SUFFIX.search(styled.shape, max(start, end - 80), end)
        end = suffix.start() if suffix else end
    return start, end


def clean_title(styled: Styled, start: int, end: int) -> tuple[str, str]:
    """The title in a range, and the edition if that was written into it."""
    if (bracket := styled.shape.rfind("(", start + 1, end)) > styled.shape.rfind(")", start, end):
        end = bracket  # an aside that holds the authors or the year
    trailer = _TRAILER.search(styled.shape, max(start, end - 60), end)
    if trailer:
        return styled.cut(start, trailer.start()), trailer["edition"] or ""
    return styled.cut(start, end), ""


def without_acronym(title: str) -> str:
    """Writers add "(TRPO)" to a title far more often than its authors do."""
    return re.sub(r"(?<=\w) ?[(（][A-Z][\w-]*[A-Z][a-z]{0,3}[)）]$", "", title)


def could_be_title(text: str) -> bool:
    """Whether words that something else marks as a title may be one."""
    starts_well = _TITLE_START.match(text)
    if _NAMES.match(text) or _NO_TITLE.fullmatch(text):
        return False
    code = _CODE.search(re.sub(r"\$[^$]*\$", "", text) if "$" in text else text)
    return (
        bool(starts_well) and not code and len(text) <= MAX_TITLE and words.length(text) > 0 and not words.is_talk(text)
    )


def looks_like_title(text: str, shortest: int = 3) -> bool:
    """Whether words read like a title by themselves, rather than a label, a method's name or a remark."""
    size = words.length(re.sub(r"\(\w+\)$", "", text))
    if not shortest <= size <= 35 or not could_be_title(text) or _LIKELY_NAMES.match(text):
        return False
    is_label = size < 6 and ":" not in text and _LABEL.search(text)
    return not (is_label or words.is_prose(text) or _OWNED.search(text) or _VENUE_FIRST.match(text))
