"""Finds what a page might be listing. A model only chooses among these, so it cannot invent an item.

An entry's name and description are the page's own words. Its URL is among the page's links, or its address.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from stepwell.directory.blocks import Span, TextBlock, as_span_url, blocks, text_of
from stepwell.directory.repository import name_key, normalize_url, url_problem
from stepwell.directory.wording import has_injection, quotable, sentences
from stepwell.facades.extractor import Page

_MAX_ENTRIES_OF_OWN_PAGE = 2
_PUNCTUATION = " \t\u00a0-|:,\u00b7\u2013\u2014"
_NUMBERING = re.compile(r"^(?:[^\w.]|\.(?!\w))*(?:\d{1,4}[.):]\s|\d{1,4} - )?[^\w.]*")
_SEPARATOR = re.compile(r"\s[-|\u00b7\u2013\u2014]\s|:\s")
_LINK_LABEL = re.compile(
    r"\W*((official|project|live|view|visit|our|the|on|their) )*"
    r"(web ?site|site|home ?page|home|source( code)?|code|repo(sitory)?|github|gitlab|demo|docs"
    r"|documentation|downloads?|clients|link|(click )?here|(read|learn|see) more|more|visit|pricing"
    r"|about( us)?|contact( us)?|(log|sign) ?(in|up)|privacy( policy)?|terms|licen[cs]e|blog|next|previous"
    r"|back( to top)?|edit|\d{1,2})\W*",
    re.I,
)
_HOME_LINK = re.compile(r"site|home|source|code|repo|git(hub|lab)|visit", re.I)
_HEADLINE = re.compile(r"^(the )?(\d+ )?(best|top|how to|why|what is) |^awesome[ -]| vs\.? ", re.I)
_CONTENTS = re.compile(r"\W*(table of )?contents\W*", re.I)
_ASIDE = re.compile(
    r"\W*(sponsor(s|ed.*)?|advertisements?|ads|comments|related (posts|articles|links)"
    r"|see also|further reading|references|external links|contribut\w+|licen[cs]e|share this.*)\W*",
    re.I,
)


class Entry(Struct, frozen=True, omit_defaults=True):
    name: str
    url: str
    quote: str
    description: str = ""
    headings: tuple[str, ...] = ()
    """The headings above the entry, the nearest last."""
    other_urls: tuple[str, ...] = ()
    """Related links, such as the source code, which may replace a dead link."""
    is_mention: bool = False
    """Whether the page names it only in passing, so that its description must come from its own page."""


def entries(page: Page) -> list[Entry]:
    listed = _listed(page, parsed := list(blocks(page.text)))
    names, paragraphs = _introduction(page, parsed)
    count = sum(not entry.is_mention for entry in listed)
    # Every page has a title. On a product's own page, the title is also the subject of the text or a part of
    # the URL.
    for name in filter(is_name, names):
        if _is_subject(name, paragraphs) or (not count and _is_brand(name, page.url)):
            own = _own(page, name, paragraphs)
            return [own, *listed] if count > _MAX_ENTRIES_OF_OWN_PAGE else [own]
    return listed


def own_entry(page: Page, name: str) -> Entry | None:
    """Return the page's description of `name` as an entry, if this is that item's own page."""
    names, paragraphs = _introduction(page, list(blocks(page.text)))
    return _own(page, name, paragraphs) if name_key(name) in map(name_key, names) else None


def is_name(text: str) -> bool:
    return bool(
        len(text) <= 60
        and len(text.split()) <= 7
        and any(character.isalnum() for character in text)
        and not re.search(r"[<>\[\]{}`\\]|\.\./", text)
        and quotable(text) == text
        and not _LINK_LABEL.fullmatch(text)
        and not _HEADLINE.search(text)
    )


def _listed(page: Page, parsed: list[TextBlock]) -> list[Entry]:
    here, urls = normalize_url(page.url), [link.url for link in page.links if not url_problem(link.url)]
    links = {as_span_url(url): _without_tracking(url) for url in urls if normalize_url(url) != here}
    parsed = [block._replace(spans=_linked(block.spans, links)) for block in parsed]
    found: dict[tuple[str, str], Entry] = {}
    above: dict[int, str] = {}
    for at, block in enumerate(parsed):
        if block.kind == "heading":
            # A table of contents has no sections, though the page's own may be set a level below it.
            above = {
                n: text for n, text in above.items() if n < block.level and not _CONTENTS.fullmatch(text)
            }
        if not any(_ASIDE.fullmatch(text) or _CONTENTS.fullmatch(text) for text in above.values()):
            below = list(takewhile(lambda b: b.kind != "heading", parsed[at + 1 : at + 6]))
            for entry in _in_block(block, below, tuple(above.values())):
                key = name_key(entry.name), normalize_url(entry.url)
                if key not in found or (entry.description and not found[key].description):
                    found[key] = entry
        if block.kind == "heading":
            above[block.level] = quotable(block.text, 80)
    return list(found.values())


def _without_tracking(url: str) -> str:
    """Remove `utm_` parameters, because the directory's readers do not come from the page's campaign."""
    parts = urlsplit(url)
    kept = [pair for pair in parts.query.split("&") if not pair.startswith("utm_")]
    return parts._replace(query="&".join(kept)).geturl() if "utm_" in parts.query else url


def _linked(spans: Sequence[Span], links: dict[str, str]) -> tuple[Span, ...]:
    """Clear each span's URL unless the page really has that link. Plain text can look like a link."""
    return tuple(span._replace(url=links.get(span.url, "")) for span in spans)


def _in_block(block: TextBlock, below: list[TextBlock], headings: tuple[str, ...]) -> Iterator[Entry]:
    name, url, rest = _leading_name(block)
    body: list[TextBlock] = []
    if block.kind == "heading" or (block.kind == "paragraph" and not text_of(rest)):
        body = list(takewhile(lambda each: not _is_another(each, name), below))
    # Under a plain heading, a "Website" link could belong to anything, unless its URL has the name.
    is_entry = block.kind == "item" or bool(re.match(r"\W*\d+[.):]", block.text))
    pointers = [
        span.url for each in [block, *body] for span in each.spans if _points_to(name, span, is_entry)
    ]
    if not (urls := list(dict.fromkeys(filter(None, [url, *pointers])))):
        yield from _mentions(block, headings)
        return
    description, line = _description(rest), _NUMBERING.sub("", block.text)
    if body and body[0].kind == "paragraph" and (told := _description(body[0].spans)):
        description, line = told, body[0].text
    elif re.match(r"(,? [a-z])", "".join(span.text for span in rest)):  # The name begins a sentence.
        description = _description([Span(name), *rest])
    if not has_injection(" ".join(sentences(description)[:1])):
        headings = tuple(text for text in headings if text and not _is_titled(text, name))
        yield Entry(name, urls[0], quotable(line) or name, quotable(description), headings, tuple(urls[1:3]))


def _mentions(block: TextBlock, headings: tuple[str, ...]) -> Iterator[Entry]:
    linked = [(text_of([span]), span.url) for span in block.spans if span.url]
    said = sentences(block.text) if linked and not has_injection(block.text) else []
    for name, url in linked:
        if is_name(name) and (quote := next((each for each in said if name in each), "")):
            yield Entry(name, url, quotable(quote) or name, "", headings, is_mention=True)


def _leading_name(block: TextBlock) -> tuple[str, str, Sequence[Span]]:
    """Return the name that the block begins with, that name's link if it has one, and the spans after it."""
    first, *rest = block.spans
    if rest and not first.url and not _NUMBERING.sub("", first.text):
        first, *rest = rest
    text = first.text.strip() if first.url and block.kind != "heading" else _NUMBERING.sub("", first.text)
    is_whole = first.url and is_name(text) and _SEPARATOR.match(rest[0].text if rest else "")
    name, *tail = [text] if is_whole else _SEPARATOR.split(text, maxsplit=1)
    # Otherwise these words only label a link to some item's repository.
    is_forge = name in ("GitHub", "GitLab") and urlsplit(first.url).path == "/"
    is_set_off = first.url or tail or block.kind == "heading"
    if not (is_set_off and (is_name(name.strip()) or is_forge)):
        return "", "", ()
    return name.strip(), first.url, [Span(text[len(name) :]), *rest]


def _is_another(block: TextBlock, name: str) -> bool:
    other = _leading_name(block)[0]
    return bool(other) and name_key(other) != name_key(name) and any(span.url for span in block.spans)


def _points_to(name: str, span: Span, is_entry: bool) -> bool:
    if not (name and span.url):
        return False
    text = text_of([span])
    if name_key(re.sub("(?i)^(visit|try|get) ", "", text)) == name_key(name):
        return True
    if _LINK_LABEL.fullmatch(text):
        return bool(_HOME_LINK.search(text)) and (is_entry or _url_has_name(span.url, name))
    return "." in text and _url_has_name(span.url, name)


def _url_has_name(url: str, name: str) -> bool:
    """Return whether the URL contains the name. A short name must be a whole part, not inside a word."""
    key, parts = name_key(name), [name_key(part) for part in re.split(r"[/.]", unquote(url))[2:]]
    return key in parts or (len(key) > 3 and key.replace(" ", "") in "".join(parts).replace(" ", ""))


def _description(spans: Sequence[Span]) -> str:
    """Return the description in the spans, without the links and labels that lists put after it."""
    text = ""
    for span in spans:
        last = text.rstrip()[-1] if span.url and text.strip(_PUNCTUATION + "([") else " "
        if last in "([" or (last in ".!?|-" and _is_link_label(span)):
            break
        text += span.text
    said = sentences(text.lstrip(_PUNCTUATION).rstrip(_PUNCTUATION + "(["))
    if len(said) > 1 and said[-1][-1] not in ".!?\u3002" and len(said[-1].split()) <= 6:
        said.pop()
    return "" if _LINK_LABEL.fullmatch(description := " ".join(said)) else description


def _is_link_label(span: Span) -> bool:
    return bool(_LINK_LABEL.fullmatch(span.text) or "://" in span.text)


def _is_titled(title: str, name: str) -> bool:
    return name_key(name) in map(name_key, _title_parts(title))


def _title_parts(title: str) -> list[str]:
    """Split a title into possible names. A code host's title has the form `owner/name: description`."""
    parts = _SEPARATOR.split(_NUMBERING.sub("", title))
    return [re.sub(r"^[\w.-]+/", "", part.strip()) for part in parts]


def _introduction(page: Page, parsed: list[TextBlock]) -> tuple[list[str], list[str]]:
    """Return the page's possible names and first paragraphs, or nothing if it has no valid URL or prose."""
    titles = [page.title, *[block.text for block in parsed if block.kind == "heading"][:1]]
    prose = (quotable(_description(block.spans)) for block in parsed if block.kind == "paragraph")
    paragraphs = list(islice((text for text in prose if len(text) >= 20), 3))
    if url_problem(page.url) or not paragraphs:
        return [], []
    return [part for title in titles for part in _title_parts(title)], paragraphs


def _own(page: Page, name: str, paragraphs: list[str]) -> Entry:
    description = next((text for text in paragraphs if _is_subject(name, [text])), paragraphs[0])
    return Entry(name, page.url, description, description)


def _is_subject(name: str, paragraphs: list[str]) -> bool:
    subject = rf"{re.escape(name)},? (is|lets|helps|provides|offers|makes|gives|allows)\b"
    return any(re.match(subject, sentence) for text in paragraphs for sentence in sentences(text))


def _is_brand(name: str, url: str) -> bool:
    """Return whether the URL names a product. An article's URL repeats a long title, or is in a blog."""
    is_article = re.search(r"/(blog|posts?|articles?|news|wiki|docs?|tags?|category|\d{4})/", url)
    return len(name.split()) <= 3 and _url_has_name(url, name) and not is_article
