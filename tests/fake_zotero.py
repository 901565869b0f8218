"""Zotero's local API as a handler for `Loopback`, with the ways in which versions 7 to 10 differ."""

import json
import re
from datetime import datetime, timedelta
from urllib.parse import parse_qs, urlsplit

from loopback import Reply

NOT_FOUND = Reply("Not found", 404)
_SCHEMA = {
    "itemTypes": [{"itemType": name, "localized": name} for name in ("book", "journalArticle", "preprint", "report")],
    "itemFields": [{"field": "title", "localized": "Title"}, {"field": "DOI", "localized": "DOI"}],
    "itemTypeFields": [{"field": "title", "localized": "Title"}],
    "itemTypeCreatorTypes": [{"creatorType": "author", "localized": "Author"}],
}


def authors(*names):
    return [dict(zip(("lastName", "firstName"), name.split(", "), strict=True), creatorType="author") for name in names]


class Library:
    def __init__(self, release):
        self.release, self.version, self.now = release, 1, datetime(2026, 1, 1)
        self.items, self.collections, self.searches = {}, {}, {}
        self.found_by_search, self.texts, self.files = {}, {}, {}

    def add(self, key, kind, tags=(), **data):
        self.items[key] = {"key": key, "version": 0, "itemType": kind, "tags": [{"tag": tag} for tag in tags]}
        self.edit(key, **data)
        self.items[key]["dateAdded"] = self.items[key]["dateModified"]

    def edit(self, key, seconds_later=1, **data):
        """Before Zotero 10, only a sync changes a version."""
        self.now += timedelta(seconds=seconds_later)
        self.items[key] |= data | {"dateModified": f"{self.now.isoformat()}Z"}
        if self.release >= 10:
            self.version += 1
            self.items[key]["version"] = self.version

    def collect(self, key, name, parent=False):
        self.collections[key] = {"key": key, "version": 0, "name": name, "parentCollection": parent}


class FakeZotero:
    def __init__(self, release=9):
        self.release, self.enabled, self.server_id = release, True, "first-install"
        self.own, self.groups = Library(release), {}

    def group(self, number, name):
        self.groups[str(number)] = (name, Library(self.release))
        return self.groups[str(number)][1]

    def __call__(self, request):
        assert request.method == "GET"
        assert not request.headers["User-Agent"].startswith("Mozilla") and not request.headers["Origin"]
        if not self.enabled:
            return Reply("Local API is not enabled", 403)
        query = parse_qs(urlsplit(request.target).query)
        reply = self._route(request.path.removeprefix("/api/"), query)
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        return Reply(
            reply.body,
            reply.status,
            reply.headers | ({"Zotero-Server-ID": self.server_id} if self.release >= 10 else {}),
        )

    def _route(self, path, query):
        if path in ("", *_SCHEMA):
            return _SCHEMA.get(path, "Nothing to see here.")
        if path == "users/0/groups":
            return [{"id": int(number), "data": {"name": name}} for number, (name, _) in self.groups.items()]
        match = re.fullmatch(r"(?:users/0|groups/(\d+))/(.+)", path)
        if not match or (match[1] and match[1] not in self.groups):
            return NOT_FOUND
        return _Reading(self.groups[match[1]][1] if match[1] else self.own, query).answer(match[2].split("/"))


class _Reading:
    def __init__(self, library, query):
        self.library, self.query = library, query

    def one(self, name, default=""):
        return self.query.get(name, [default])[0]

    def answer(self, parts):
        library, is_old = self.library, self.library.release < 8
        match parts:
            case ["collections" | "searches" as kind]:
                return self.listing(list(getattr(library, kind).values()))
            case ["tags"]:
                return self.tags(library.items.values())
            case ["fulltext"] if not is_old:
                return {key: len(text["content"]) for key, text in library.texts.items() if self.one("since") == "0"}
            case ["items", key, "fulltext"] if not is_old:
                return library.texts.get(key, NOT_FOUND)
            case ["items", key, "file", "view", "url"]:
                return library.files[key].as_uri() if key in library.files else Reply("Not a file attachment", 400)
            case ["items", key] if key.isupper():
                return self.row(library.items[key]) if key in library.items else NOT_FOUND
            case [*scope, "tags"]:
                return self.tags(self.select(scope, self.one("itemQ")))
        return (
            self.listing(self.select(parts, self.one("q")))
            if "items" in parts and "fulltext" not in parts
            else NOT_FOUND
        )

    def select(self, parts, words):
        library, is_top = self.library, parts[-1] == "top"
        items = [item for item in library.items.values() if library.release >= 8 or item["itemType"] != "annotation"]
        if not self.one("includeTrashed"):
            items = [item for item in items if bool(item.get("deleted")) == ("trash" in parts)]
        found = items
        match parts:
            case ["collections", key, *_] if key in library.collections:  # an unknown key is no error
                found = [item for item in items if key in item.get("collections", ())]
            case ["searches", key, "items"]:
                found = [item for item in items if item["key"] in library.found_by_search[key]]
            case ["publications", *_]:
                found = [item for item in items if item.get("inPublications")]
            case ["items", key, "children"]:
                found = [item for item in items if item.get("parentItem") == key]
                found = [item for item in found if item["itemType"] != "annotation" or self.one("itemType")]
        if keys := set(filter(None, self.one("itemKey").split(","))):
            found = [item for item in found if {item["key"], item.get("parentItem")} & keys]
        found = [item for item in found if self.has(item, words) and not (is_top and item.get("parentItem"))]
        for name in ("itemType", "tag"):
            for condition in self.query.get(name, ()):
                within = {item["key"] for item in found}  # each filter also lets the children of its scope in
                found = [item for item in items if {item["key"], is_top and item.get("parentItem")} & within]
                found = [item for item in found if _meets(item, name, condition)]
        return found

    def has(self, item, words):
        if not words:
            return True
        seen = [item.get(name) for name in ("title", "creators", "date")]
        if self.one("qmode") == "everything":
            seen = [item, self.library.texts.get(item["key"])]
        return all(word in json.dumps(seen, ensure_ascii=False).lower() for word in words.lower().split())

    def listing(self, found):
        sort = self.one("sort", "dateModified")
        descending = self.one("direction", "desc" if sort.startswith("date") else "asc") == "desc"
        found = sorted(found, key=lambda each: each.get(sort, ""), reverse=descending)
        start, limit = int(self.one("start", 0)), int(self.one("limit", len(found)))
        headers = {"Total-Results": len(found), "Last-Modified-Version": self.library.version}
        page = found[start : start + limit]
        if self.one("style", "apa") != "apa":
            return Reply(f"Invalid style: {self.one('style')}", 400)
        match self.one("format", "json"):
            case "json":
                body = list(map(self.row, page))
            case "keys":
                body = "\n".join(each["key"] for each in page)
            case "versions":
                body = {each["key"]: each["version"] for each in page}
            case "bib":
                margin = '<div class="csl-entry">\n <div class="csl-left-margin">[{}]</div>'
                margin += '<div class="csl-right-inline">{} &amp; <i>co</i></div></div>'
                body = "".join(margin.format(number, each["title"]) for number, each in enumerate(page, 1))
            case other:
                body = "".join(f"\n@{other}{{{each['key']}}}\n" for each in page)
        return Reply(body, headers=headers)

    def row(self, data):
        row = {"key": data["key"], "version": data["version"], "links": {}, "meta": {}, "data": data}
        if best := data.get("bestAttachment"):
            row["links"]["attachment"] = {"href": f"http://localhost/api/users/0/items/{best}"}
        return row | ({"citation": f"<span>({data['date']})</span>"} if self.one("include") == "citation" else {})

    def tags(self, items):
        everywhere = [each["tag"] for item in self.library.items.values() for each in item["tags"]]
        names = {each["tag"] for item in items for each in item["tags"]}
        return [{"tag": name, "meta": {"type": 0, "numItems": everywhere.count(name)}} for name in names]


def _meets(item, name, condition):
    values = {each["tag"] for each in item["tags"]} if name == "tag" else {item["itemType"]}
    choices = {each.strip() for each in condition.removeprefix("-").removeprefix("\\").split("||")}
    return bool(values & choices) != condition.startswith("-")


def sample(release, folder):
    """A paper with a PDF, a snapshot, a note and annotations; two more works; and odds and ends."""
    zotero = FakeZotero(release)
    own = zotero.own
    own.collect("THESIS22", "Thesis")
    own.collect("METHODS2", "Methods", "THESIS22")
    own.collect("METHODS3", "Methods")
    deep = {"title": "Deep learning", "creators": authors("LeCun, Yann", "Bengio, Yoshua", "Hinton, Geoffrey")}
    deep |= {"date": "28 May 2015", "publicationTitle": "Nature", "DOI": "10.1038/nature14539", "volume": "521"}
    deep |= {"abstractNote": "Models with many layers learn representations.", "bestAttachment": "PDF22222"}
    own.add("DEEP2222", "journalArticle", ["ml", "to cite"], collections=["THESIS22"], **deep)
    stored = {"parentItem": "DEEP2222", "linkMode": "imported_file"}
    own.add("SNAP2222", "attachment", title="Snapshot", contentType="text/html", **stored)
    own.add("PDF22222", "attachment", title="Full Text PDF", contentType="application/pdf", **stored)
    own.add(
        "NOTE2222",
        "note",
        ["risk"],
        parentItem="DEEP2222",
        note="<div><h1>Doubts</h1><p>Is p &lt; 0.05 enough?</p></div>",
    )
    mark = {"parentItem": "PDF22222", "annotationType": "highlight", "annotationPageLabel": "438"}
    own.add("MARK2222", "annotation", annotationText="Gradients flow backwards", annotationSortIndex="1", **mark)
    own.add("MARK3333", "annotation", annotationText="Pooling merges features", annotationSortIndex="2", **mark)
    own.edit("MARK3333", annotationComment="Compare with chapter four")
    report = {"title": "Flood risk in the Wendle valley", "creators": authors("Okafor, Ada"), "date": "2019"}
    report |= {"institution": "Wendle Water Board", "abstractNote": "A private remark.", "inPublications": True}
    own.add("FLOOD222", "report", ["risk", "to cite", "-odd"], collections=["METHODS2"], **report)
    own.add(
        "LINK2222", "attachment", title="Site", parentItem="FLOOD222", linkMode="linked_url", url="https://example.org/"
    )
    own.add("BOOK2222", "book", ["Knight, Frank"], title="Risk, uncertainty and profit", date="1921")
    own.add("TRASH222", "book", title="Risk of ruin", date="1999", deleted=1)
    own.add("LOOSE222", "note", note="<p>A loose thought on risk</p>")
    own.searches["SEARCH22"] = {"key": "SEARCH22", "version": 0, "name": "Has a PDF"}
    own.found_by_search["SEARCH22"] = {"PDF22222"}
    pages = [
        "Layers compose. " * 90,
        "Convolutional networks share weights across an image. " + "Filler follows. " * 60,
    ]
    own.texts["PDF22222"] = {"content": "\f".join(pages), "indexedPages": 2, "totalPages": 9}
    own.texts["SNAP2222"] = {"content": "Subscribe to our newsletter."}
    for key, name in {"PDF22222": "LeCun 深度 #1 100%.pdf", "SNAP2222": "page.html"}.items():
        own.files[key] = folder / "storage" / key / name
        own.files[key].parent.mkdir(parents=True)
        own.files[key].write_bytes(b"content")
        own.files[key].with_name(".zotero-ft-cache").write_text(own.texts[key]["content"])
    zotero.group(77, "Lab").add("GROUP222", "book", title="Shared handbook", date="2001")
    return zotero
