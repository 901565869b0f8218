"""Reading one personal or group name."""

import re

from refkeeper_nb.records import Name

PARTICLES = frozenset("van von der den de del della di da das dos do du la le ten ter al el bin ibn zu af av".split())  # noqa: SIM905

_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|2nd|3rd)\.?")
_GROUP = re.compile(
    r"(?i)\b(?:consortium|collaboration|group|team|committee|organi[sz]ation|association|society|institutes?|council"
    r"|agency|administration|university|department|network|project|initiative|investigators|commission|foundation"
    r"|collaborators|contributors|developers|ministry|bureau|office|panel|academ(?:y|ies)|cent(?:er|re)s?|nations|fund)\b"
    r"|委员会|研究院|研究所|课题组|学会|协会|统计局|国务院"
)


def parse_name(text: str) -> Name:
    """Read "Family, Given", "Family, Jr., Given", "Given van Family", "Family AB" or a group's name."""
    text = " ".join(text.split()).strip(" ,;")
    if is_group(text):
        return Name(literal=text)
    parts = [part.strip() for part in text.split(",") if part.strip()]
    suffix = next((part for part in parts[1:] if _SUFFIX.fullmatch(part)), "")
    parts = [part for part in parts if part != suffix]
    if len(parts) > 1:
        return Name(family=parts[0], given=" ".join(parts[1:]), suffix=suffix)
    words = parts[0].split() if parts else []
    if len(words) > 2 and _SUFFIX.fullmatch(words[-1]):
        suffix = words.pop()
    if len(words) > 1 and _is_initials(words[-1]) and not _is_initials(words[0]):
        start = next(index for index, word in enumerate(words) if _is_initials(word))
        return Name(family=" ".join(words[:start]), given=" ".join(words[start:]), suffix=suffix)
    start = next((index for index, word in enumerate(words[:-1]) if _is_particle(word, index)), len(words) - 1)
    return Name(family=" ".join(words[start:]), given=" ".join(words[:start]), suffix=suffix)


def is_group(text: str) -> bool:
    """Whether a word shows that this names an organisation."""
    return bool(_GROUP.search(text))


def _is_particle(word: str, place: int) -> bool:
    """Al, Bin, Di and Van are given names, too."""
    return word in PARTICLES or (place > 0 and word.istitle() and word.lower() in PARTICLES - {"bin"})


def _is_initials(word: str) -> bool:
    letters = re.sub(r"[.\-]", "", word)
    return letters.isupper() and len(letters) <= 3
