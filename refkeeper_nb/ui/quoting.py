"""Splits a `%refs` line into words. Unlike a shell, it keeps backslashes, apostrophes and JSON as they were typed."""

import re

from refkeeper_nb.errors import UsageError

# A quote opens only where a value starts, and closes only where a word ends: "Alzheimer's" has none.
_WORD = re.compile(
    r"""(?P<name>[\w.-]+=)?
    (?: '(?P<quoted_json>\{\s*".*?\}|\[\s*\{.*?\])'
      | (?P<json>\{\s*".*\}|\[\s*\{.*\])
      | "(?P<escaped>(?:\\"|[^"])*+)"
      | "(?P<double>.*?)"
      | '(?P<single>.*?)'
      | “(?P<curly>.*?)”
      | (?P<bare>\S*)
    ) (?:\s+|$)""",
    re.VERBOSE | re.DOTALL,
)


def split(line: str) -> list[str]:
    words = []
    for match in _WORD.finditer(line.strip()):
        kind = str(match.lastgroup)
        name, value = match["name"] or "", match[kind]
        if kind == "bare" and not name and value in ("", "#"):
            break
        if kind == "bare" and value.startswith(("'", '"', "“")):
            raise UsageError(f"The quote in {name}{value[:40]} is never closed: close it at the end of the value")
        words.append(name + (value.replace('\\"', '"') if kind == "escaped" else value))
    return words
