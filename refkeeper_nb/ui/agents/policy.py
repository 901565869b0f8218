"""What agents may ask for. A command or parameter that is not listed here is not offered, so a new one is safe."""

from dataclasses import replace

from refkeeper_nb.commands.schema import Command, Parameter

# Withheld on purpose:
# - remove, which can empty the library a key at a time; catalog and dir, which change what the user's commands do.
# - `catalog`, `manual`, `accept` and `use_published`: each settles on someone's word what a work is.
# - `include_quarantine` and `include_unverified`, which would put an invented work into a .bib.
# - `again`, and annotate's `limit`: calls to the user's model beyond the first.
OFFERED = {
    "capture": "files text scope turns save dry_run include_tools chat",
    "verify": "files text doi arxiv isbn pmid title author year chat",
    "save": "reference",
    "list": "quarantine limit offset",
    "edit": "id summary relevance evidence caveats",
    "annotate": "ids",
    "promote": "ids",
    "enrich": "ids quarantine",
    "export": "format all ids out escape_doi",
    "status": "",
    "ping": "",
    "search": "query source mode year sort limit offset save",
}


def offered_parameters(command: Command, *, allow_credits: bool) -> list[Parameter] | None:
    """None if the command is no tool."""
    billed: dict[str, str] | None = None if allow_credits else getattr(command.function, "billed", None)
    if command.name not in OFFERED or billed == {}:
        return None
    offered = []
    for parameter in command.parameters:
        choice = (billed or {}).get(parameter.name)
        defaults = parameter.default or () if parameter.many else [parameter.default]
        if choice and choice in defaults:
            return None
        free = tuple(each for each in parameter.choices if each != choice)
        if parameter.name in OFFERED[command.name].split() and (free or not choice):
            offered.append(replace(parameter, choices=free))
        elif parameter.required:
            return None
    return offered
