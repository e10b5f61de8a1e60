"""Escapes untrusted text for Markdown, so that it stays text."""

import re
import unicodedata
from collections import Counter
from urllib.parse import quote

from stepwell.directory.repository.fields import one_line
from stepwell.directory.repository.names import url_problem

_MARKUP = re.compile(
    r"[\\`*\[\]|~${}]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # Inside a word, an underscore is not emphasis.
    r"|&(?=#?\w+;)"
    r"|:(?=//)|(?<=www)\."  # A bare address would become a link.
    r"|^[-+=#]|(?<= )#(?=#*$)|!$",
    re.IGNORECASE,
)


def escape(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", one_line(text))
    text = re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)
    # GitHub links an e-mail address even if it is escaped, but not across a word joiner.
    text = re.sub(r"(?<=\S)@(?=[\w\\-]+\.\w)", "@\u2060", text)
    return text.replace("<", "&lt;").replace(">", "&gt;")


def code(text: str) -> str:
    return f"`{re.sub(r'[`<>]', '', one_line(text)) or ' '}`"


def link(label: str, url: str) -> str:
    """Return a link, or only the label if the URL is not safe to publish."""
    if url_problem(url):
        return escape(label)
    target = re.sub(r"[()<>\"'`|{}]", lambda character: quote(character[0]), url)
    return f"[{escape(label)}]({re.sub(r'&(?=[#a-zA-Z0-9]+;)', '&amp;', target)})"


def address(url: str) -> str:
    return link(re.sub(r"^https?://(www\.)?|/$", "", url), url)


def local_link(label: str, path: str) -> str:
    return f"[{escape(label)}]({quote(path, errors='replace')})"


class Anchors:
    """Computes the anchors that GitHub gives to a page's headings. Add the headings in page order."""

    def __init__(self, above: str) -> None:
        self._uses: Counter[str] = Counter()
        unfenced = re.sub(r"^(```|~~~).*?^\1", "", above, flags=re.MULTILINE | re.DOTALL)
        for hashed, underlined in re.findall(r"^#{1,6} +(.+)|^(\S.*)\n(?:=+|-+) *$", unfenced, re.MULTILINE):
            self.add(re.sub(r"\]\([^)]*\)", "", hashed or underlined).rstrip("# "))

    def add(self, heading: str) -> str:
        kept = (c for c in one_line(heading).lower() if c in " -_" or unicodedata.category(c)[0] in "LNM")
        anchor = base = "".join(kept).replace(" ", "-")
        while anchor in self._uses:
            self._uses[base] += 1
            anchor = f"{base}-{self._uses[base]}"
        self._uses[anchor] = 0
        return anchor
