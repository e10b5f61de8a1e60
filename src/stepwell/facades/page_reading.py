"""From a page's bytes to its title, text and links. It takes time, so call it from a thread.

trafilatura finds an article well, but takes a list of links for a menu and drops it. So a page that lists
things is kept whole, less what its markup says is menu or hidden.
"""

import copy
import re
import warnings
from collections import Counter
from datetime import UTC, datetime
from urllib.parse import urldefrag

from lxml import etree, html
from lxml.html import HtmlElement
from markdown_it import MarkdownIt

from stepwell.facades.extractor import Link, Page
from stepwell.facades.page_charsets import decode
from stepwell.facades.page_markdown import label_of, to_markdown, words_of
from stepwell.facades.urls import web_url

_MIN_ENTRIES = 3
_MAX_ARTICLE_ELEMENTS = 10_000  # Past this, trafilatura may take minutes, and a thread cannot be stopped.
_MAX_LABEL_LENGTH = 300
_UNSEEN_TAGS = {"head", "script", "style", "template", "svg", "iframe", "select", "textarea", "dialog"}
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_MENU_ROLES = {"navigation", "banner", "contentinfo", "search", "dialog"}
_MENU_NAMES = {"nav", "navbar", "sidebar", "breadcrumb", "breadcrumbs", "cookie-banner", "site-footer"}
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BARE_URL = re.compile(r"""https?://(?:[^\s<>"'`()\[\]|]|\([^\s()]{0,100}\))+""")
_FRONT_MATTER = re.compile(r"\A---\r?\n\w+:.{0,4000}?\n---\r?\n", re.S)


def read_page(url: str, body: bytes, media_type: str, charset: str | None = None) -> Page:
    """Raises `ValueError`, with the reason, if there is nothing to read."""
    document = _parse(body, media_type, charset)
    title, base = _title(document), _base(document, url)
    images = document.xpath("//meta[@property='og:image' or @name='twitter:image']/@content")
    image_url = next((found for image in images if image.strip() and (found := web_url(image, base))), None)
    content = _content(document)
    links = _resolve_links(content, base, url)
    is_article = "html" in media_type and not _lists_things(content)
    if not (text := (is_article and _article(content, links)) or to_markdown(content)):
        raise ValueError("it has no text; it may need JavaScript")
    return Page(url, title, text, datetime.now(UTC), links, image_url)


def title_and_words(body: bytes, media_type: str) -> tuple[str, str]:
    document = _parse(body, media_type, None)
    return _title(document), words_of(_content(document))


def _parse(body: bytes, media_type: str, charset: str | None) -> HtmlElement:
    text = decode(body, charset)
    if text.startswith("%PDF-") or text[:1024].count("\0") > 8:
        raise ValueError("it is not text")
    if "html" not in media_type:
        # A README is often served as plain text.
        renderer = MarkdownIt("commonmark", {"breaks": media_type == "text/plain"}).enable("table")
        text = f"<body>{renderer.render(_FRONT_MATTER.sub('', text))}"
    # Browsers carry on past these, and libxml2 does not.
    text = re.sub(r"</(?:body|html)\s*>", "", _CONTROLS.sub("", text), flags=re.I)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        document = html.document_fromstring(text.encode(), parser)
    except etree.LxmlError:
        raise ValueError("it is empty") from None
    for element in document.iter():  # Entities can spell what lxml then refuses to be handed.
        if element.text and _CONTROLS.search(element.text):
            element.text = _CONTROLS.sub("", element.text)
        if element.tail and _CONTROLS.search(element.tail):
            element.tail = _CONTROLS.sub("", element.tail)
    return document


def _title(document: HtmlElement) -> str:
    candidates = [*document.xpath("//title[not(ancestor::svg)]")[:1], *document.xpath("//h1")[:1]]
    return next(filter(None, map(words_of, candidates)), "")[:_MAX_LABEL_LENGTH]


def _base(document: HtmlElement, url: str) -> str:
    """A saved page may say where it came from. If it does not, its relative links lead nowhere."""
    source = web_url(url) or web_url(document.xpath("string(//link[@rel='canonical']/@href)")) or ""
    return web_url(document.xpath("string(//base/@href)"), source) or source


def _content(document: HtmlElement) -> HtmlElement:
    for element in [each for each in document.iterdescendants() if _is_unseen(each)]:
        element.drop_tree()
    mains = document.xpath("//main | //*[@role='main']")
    content = mains[0] if len(mains) == 1 and words_of(mains[0]) else document
    length = len(words_of(content))
    repeats = Counter(map(_kind, content.iter()))
    walk = etree.iterwalk(content, events=("start",))
    menus = []
    for _, element in walk:
        # One that repeats is part of a card, and one that is most of the page is what the page is for.
        if element is not content and _is_menu(element, repeats[_kind(element)] >= _MIN_ENTRIES):
            if len(words_of(element)) < length * 0.8:
                menus.append(element)
            walk.skip_subtree()
    for menu in menus:
        menu.drop_tree()
    return content


def _kind(element: HtmlElement) -> tuple[object, ...]:
    parent = element.getparent()
    return element.tag, element.get("class"), None if parent is None else parent.tag


def _is_unseen(element: HtmlElement) -> bool:
    is_hidden = element.get("hidden") is not None or bool(_UNSEEN_STYLE.search(element.get("style", "")))
    # Some pages hide their whole body until a script has run.
    return element.tag in _UNSEEN_TAGS or (is_hidden and element.tag != "body")


def _is_menu(element: HtmlElement, is_repeated: bool) -> bool:
    if element.tag == "nav" or element.get("role") in _MENU_ROLES:
        return element.find(".//h1") is None
    if element.tag in ("header", "footer", "aside"):
        is_of_an_entry = next(element.iterancestors("article", "section", "li", "main"), None) is not None
        return not (is_repeated or is_of_an_entry) and element.find(".//h1") is None
    names = [*element.get("class", "").split(), element.get("id")]
    return element.tag != "body" and not is_repeated and not _MENU_NAMES.isdisjoint(names)


def _resolve_links(content: HtmlElement, base: str, url: str) -> tuple[Link, ...]:
    """Makes each `href` absolute, or removes it. Addresses that are only written out count too."""
    labels: dict[str, str] = {}
    for anchor in content.iter("a"):
        reference = anchor.attrib.pop("href", "").strip()
        target = web_url(reference, base) if reference and not reference.startswith("#") else None
        if target and not ("#" in target and urldefrag(target).url == url):
            anchor.set("href", target := _CONTROLS.sub("", target))
            labels[target] = labels.get(target) or label_of(anchor)[:_MAX_LABEL_LENGTH]
    for text in content.xpath(".//text()[contains(., '://')][not(ancestor::a[@href])]"):
        for written in _BARE_URL.findall(text):
            if target := web_url(written.rstrip(".,;:!?")):
                labels.setdefault(target, "")
    return tuple(Link(target, label) for target, label in labels.items())


def _lists_things(content: HtmlElement) -> bool:
    """Whether some element has several children of one kind that each hold a link. Prose does not count."""
    holders: set[HtmlElement] = set()
    for element in content.xpath(".//a[@href]"):
        while element is not content and element not in holders:
            holders.add(element)
            element = element.getparent()
    entries = Counter(
        (parent, each.tag) for each in holders if "p" not in (each.tag, (parent := each.getparent()).tag)
    )
    return max(entries.values(), default=0) >= _MIN_ENTRIES


def _article(content: HtmlElement, links: tuple[Link, ...]) -> str | None:
    """None if trafilatura finds none, or loses more than the odd link."""
    # Its own downloader, which goes unused, warns on import that it lacks PySocks.
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")
    import trafilatura

    if content.xpath("count(.//*)") > _MAX_ARTICLE_ELEMENTS:
        return None
    document = copy.deepcopy(content)
    if document.tag != "html":
        document = html.Element("html")
        etree.SubElement(document, "body").append(copy.deepcopy(content))
    try:
        text = trafilatura.extract(
            document, output_format="markdown", include_links=True, include_comments=False, favor_recall=True
        )
    except RecursionError:
        return None
    if not text or sum(link.url not in text for link in links) >= _MIN_ENTRIES:
        return None
    # It often drops the heading, which may be the only place where a product is named.
    heading = next(map(words_of, content.iter("h1")), "")
    return text if heading in text else f"# {heading}\n\n{text}"
