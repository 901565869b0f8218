"""What agents may ask for. A command or parameter that is not listed here is not offered, so a new one is safe."""

from dataclasses import replace

from refkeeper_nb.commands.schema import Command, Parameter

# Withheld on purpose:
# - remove, which can empty the library a key at a time; catalog and dir, which change what the user's commands do.
# - `catalog`, `manual`, `accept` and `use_published`: each settles on someone's word what a work is.
# - `include_quarantine` and `include_unverified`, which would put an invented work into a .bib.
# - zotero export's `out`, which would put unchecked records in place of an export or a catalog.
# - fix's `write` and bibliography's `insert`: an agent may only preview changes to the user's text.
# - `again`, `refresh`, `max_mb` and the like, which lift the bounds on what a call costs the user.
OFFERED = {
    "capture": "files text scope turns save dry_run include_tools chat",
    "verify": "files text doi arxiv isbn pmid title author year cited_only chat",
    "fix": "files ids use_published",
    "report": "files out cited_only",
    "claims": "files text full_text chat",
    "save": "reference",
    "list": "quarantine style limit offset",
    "edit": "id summary relevance evidence caveats",
    "annotate": "ids",
    "promote": "ids",
    "enrich": "ids quarantine",
    "export": "format last all ids out annotated escape_doi",
    "bibliography": "files style",
    "status": "",
    "ping": "",
    "search": "query source mode year sort limit offset save",
    "paper": "ids show source unlike pool limit offset save",
    "author": "who papers source limit offset save",
    "cite": "text file style year exclude save service at_least field venue",
    "read": "paper offset max_chars section",
    "download": "paper out",
    "summarize": "paper language out background",
    "translate": "paper to out background",
    "survey": "topic library ids source year limit full_text language save out background",
    "job": "number",
    "draw": "prompt action image out model size aspect style language vectorize_mode",
    "credits": "",
    "cited search": "query limit",
    "cited ask": "question",
    "zotero search": "query everything library collection saved_search publications type tag any_tag without_tag "
    "trashed sort direction limit offset save",
    "zotero browse": "kind match library collection items type limit offset",
    "zotero get": "item fields include save",
    "zotero children": "item include",
    "zotero retrieve": "item query source attachment limit",
    "zotero changes": "since library include",
    "zotero attachment": "item",
    "zotero export": "items format style locale",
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
