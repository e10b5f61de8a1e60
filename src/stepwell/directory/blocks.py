"""A page's text as a flat list of headings, list items, table rows and paragraphs.

An extractor writes each block on its own line, in Markdown that need not be well formed.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll

# With HTML off, a tag stays in the text, where `quotable` sees it.
_PARSER = MarkdownIt("commonmark", {"html": False})
_MARK = re.compile(r"\s*(?:> )*(?:(?P<hashes>#{1,6}) |(?P<bullet>[-*+\u2022] |\d{1,4}[.)] )|(?P<row>\|))?")
_MAX_LINE_LENGTH = 4000


class Span(NamedTuple):
    text: str
    url: str = ""


class TextBlock(NamedTuple):
    kind: Literal["heading", "item", "paragraph"]
    """A table's row is an item."""
    spans: tuple[Span, ...]
    level: int = 0

    @property
    def text(self) -> str:
        return text_of(self.spans)


def text_of(spans: Sequence[Span]) -> str:
    return " ".join("".join(span.text for span in spans).split())


def as_span_url(url: str) -> str:
    """Return a URL as the Markdown parser normalizes it, so that it can be compared with `Span.url`."""
    return _PARSER.normalizeLink(unescapeAll(url))


def blocks(markdown: str) -> Iterator[TextBlock]:
    for line in markdown.splitlines():
        mark = _MARK.match(line)
        assert mark is not None
        line = line[mark.end() :][:_MAX_LINE_LENGTH]
        if mark["row"]:
            line = " - ".join(cell.strip() for cell in line.split("|") if cell.strip(" -:"))
        if spans := _spans(line.strip()):
            kind: Literal["item", "paragraph"] = "item" if mark["bullet"] or mark["row"] else "paragraph"
            yield (
                TextBlock("heading", spans, len(mark["hashes"])) if mark["hashes"] else TextBlock(kind, spans)
            )


def _spans(line: str) -> tuple[Span, ...]:
    spans: list[Span] = []
    url = ""
    for token in _PARSER.parseInline(line)[0].children or ():
        if token.type in ("link_open", "link_close"):
            url = str(token.attrs.get("href", ""))
        elif token.type in ("text", "code_inline") and token.content:
            before = spans.pop().text if spans and spans[-1].url == url else ""
            spans.append(Span(before + token.content, url))
    return tuple(spans)
