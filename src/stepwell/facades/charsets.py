"""Which charset a reply declares, and the Python codec that reads it."""

import codecs
import re

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_IN_XML = re.compile(rb"""\s*<\?xml[^<>]{0,80}?encoding\s*=\s*["']?([\w.:-]{1,40})""", re.IGNORECASE)
_IN_HTML = re.compile(rb"""<meta[^<>]{0,200}?charset\s*=\s*["']?([\w.:-]{1,40})""", re.IGNORECASE)


def marked_charset(body: bytes) -> str | None:
    """Return the charset of the byte order mark, if any. That codec decodes the mark too, as U+FEFF."""
    return next((charset for mark, charset in _MARKS.items() if body.startswith(mark)), None)


def declared_charset(body: bytes, *, is_html: bool) -> str | None:
    """Return the charset that the XML declaration or the page's `meta` tag names."""
    start = body[:8192]
    if not (found := _IN_XML.match(start) or (is_html and _IN_HTML.search(start))):
        return None
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return "utf-8" if (label := found[1].decode()).lower().startswith("utf-16") else label


def codec_of(label: str) -> str:
    """Return the codec that browsers use for a label, such as Windows-1252 for Latin-1.

    Raises `LookupError` if the label is unknown.
    """
    if label.lower() == "utf-8":
        return "utf-8"
    import webencodings

    known = webencodings.lookup(label)
    name: str = (known.codec_info if known else codecs.lookup(label)).name
    return "gb18030" if name == "gbk" else name
