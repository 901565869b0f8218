"""refs/annotated.md: each work with its verdict and annotation, for reading."""

from collections.abc import Sequence

from refkeeper_nb.records import Entry


def annotated_markdown(entries: Sequence[Entry]) -> str:
    sections = (f"### {e.work.title}\n\n- verification: **{e.status}** · `{e.key}`\n" for e in entries)
    return "\n".join(["# Annotated references\n", *sections])
