"""An SVG that only draws. A saved figure may be opened in a browser, or put into the page by IPython's `SVG`."""

import re
from html import escape, unescape

from lxml import etree

_NAMESPACE = "http://www.w3.org/2000/svg"
_DRAWS = re.compile(
    r"svg|g|a|defs|symbol|use|switch|title|desc|style|path|rect|circle|ellipse|line|polyline|polygon|text|tspan|textPath"
    r"|image|marker|pattern|clipPath|mask|linearGradient|radialGradient|stop|filter|fe[A-Z][A-Za-z]+"
)
_OWN_CONTENT = re.compile(r"#|data:image/(?:png|jpeg|gif|webp)[;,]")
_LOADING_CSS = re.compile(r"""(?i)@import(?:[^;'"]|"[^"]*"|'[^']*')*;?|url\((?!\s*['"]?(?:#|data:))[^)]*\)""")
_MEANT_AS_TEXT = re.compile(rb"(<!\[CDATA\[.*?\]\]>)|&(?:#?\w+;)?|<(?![A-Za-z/!?])", re.DOTALL)


def inert(source: bytes) -> tuple[bytes, bool] | None:
    """The drawing, and whether anything had to be taken out; None if this is no SVG.

    A model wrote it, so it may stand in a code fence, lack its namespace, or say "R&D", "p < 1" or "&micro;m".
    """
    start, end = source.find(b"<svg"), source.rfind(b"</svg>")
    if not 0 <= start < end:
        return None
    markup = _MEANT_AS_TEXT.sub(
        lambda match: match[1] or escape(unescape(match[0].decode())).encode(), source[start : end + len(b"</svg>")]
    )
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        parsed = etree.fromstring(markup, parser)
    except etree.XMLSyntaxError:
        return None
    if parsed is None or _local(parsed.tag) != "svg":
        return None
    root = etree.Element(f"{{{_NAMESPACE}}}svg", nsmap={None: _NAMESPACE})
    changed = _copy(parsed, root) or bool(parser.error_log)
    return etree.tostring(root, encoding="utf-8"), changed


def _copy(source: etree._Element, target: etree._Element) -> bool:
    """Copy what draws, and say whether there was more."""
    changed = False
    for written, value in source.attrib.items():
        name = _local(written)
        if name.lower().startswith("on") or (name.lower() in ("href", "base") and not _OWN_CONTENT.match(value)):
            changed = True
        elif re.fullmatch(r"[A-Za-z][\w-]*", name):
            is_xml = written.startswith("{http://www.w3.org/XML/")
            target.set(written if is_xml else name, kept := _LOADING_CSS.sub("", value))
            changed |= kept != value
    target.text = _LOADING_CSS.sub("", source.text or "") if _local(source.tag) == "style" else source.text
    changed |= (target.text or "") != (source.text or "")
    for child in source:
        if _DRAWS.fullmatch(name := _local(child.tag)) and _local(source.tag) != "style":
            copy = etree.SubElement(target, f"{{{_NAMESPACE}}}{name}")
            changed |= _copy(child, copy)
            copy.tail = child.tail
            continue
        changed |= name != "metadata"
        if len(target):
            target[-1].tail = (target[-1].tail or "") + (child.tail or "")
        elif _local(source.tag) != "style":
            target.text = (target.text or "") + (child.tail or "")
    return changed


def _local(name: object) -> str:
    return re.split("[}:]", name)[-1] if isinstance(name, str) else ""
