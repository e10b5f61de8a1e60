"""Resolves the many spellings of a category or a tag to one term."""

import re
from collections import Counter
from collections.abc import Iterable

from stepwell.directory.repository.model import Term
from stepwell.directory.repository.names import name_key, slugify, words

_ACRONYMS: dict[str, str] = {
    acronym.lower(): acronym
    for acronym in re.findall(
        r"\S+",
        "2D 3D AI ANN API AWS CD CI CLI CMS CPU CRM CSS CSV DB DevOps DNS ERP ETL FTP GIS GPU GraphQL gRPC "
        "GUI HNSW HTML HTTP HTTPS IDE iOS IoT IRC JSON LDAP LLM macOS ML MLOps NLP NoSQL OCR PDF PHP RAG "
        "RSS SaaS SDK SEO SMTP SQL SSH SSO TLS UI URL UX VPN XML XMPP YAML",
    )
}
_WORD = re.compile(r"(?<![\w.'\u2019])[^\W_]+")
_SMALL_WORDS = ("a", "and", "as", "by", "for", "in", "of", "on", "or", "the", "to", "with")
_NOT_PLURALS = ("news", "windows", "rails", "canvas", "postgres", "kubernetes", "series")


def term_key(spelling: str) -> str:
    """Return a key that ignores case, punctuation, `and` and plurals."""
    return name_key(" ".join(_singular(word) for word in words(spelling) if word != "and") or spelling)


def display_name(spelling: str) -> str:
    """Format a spelling as a heading. A word keeps its case unless it is lower case or a known acronym."""
    if re.fullmatch(r"[a-z0-9]+([-_][a-z0-9]+)+", spelling):
        spelling = re.sub("[-_]", " ", spelling)
    return with_acronyms(_WORD.sub(_capitalized, " ".join(spelling.split())))


def with_acronyms(name: str) -> str:
    """`Llm Sdks` becomes `LLM SDKs`."""
    return _WORD.sub(lambda word: _acronym(word[0]), name)


class Taxonomy:
    """Finds the term that a spelling means, and creates the term if it is new."""

    def __init__(self, terms: Iterable[Term] = (), spellings: Iterable[str] = ()) -> None:
        """A new term among `spellings` is named by the best of its variants, and not by the first."""
        self._by_key: dict[str, Term] = {}
        self._by_id: dict[str, Term] = {}
        for term in terms:
            self._by_id.setdefault(term.id, self._by_key.setdefault(term_key(term.name), term))
        for id, term in self._by_id.items():
            if id != re.sub("[+#]", "", term.name.lower()):  # `C` does not mean the C++ whose id is `c`.
                self._by_key.setdefault(term_key(id), term)
        counts = Counter(spelling for spelling in spellings if spelling.strip())
        for spelling in sorted(counts, key=lambda s: (s.islower(), -counts[s], s)):
            self.add(spelling)

    @property
    def terms(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(self._by_id.values()))

    def find(self, spelling: str) -> Term | None:
        return self._by_id.get(spelling) or self._by_key.get(term_key(spelling))

    def add(self, spelling: str) -> Term:
        if (term := self.find(spelling)) is None:
            term = Term(slugify(spelling, self._by_id), display_name(spelling))
            self._by_id[term.id] = self._by_key[term_key(spelling)] = term
        return term

    def ids(self, spellings: Iterable[str]) -> tuple[str, ...]:
        """Return the term ids for the spellings, without blanks or repeats."""
        return tuple(dict.fromkeys(self.add(spelling).id for spelling in spellings if spelling.strip()))


def _singular(word: str) -> str:
    if word in ("db", "dbs"):
        return "database"
    if word in _ACRONYMS or word in _NOT_PLURALS:
        return word
    if word.removesuffix("s") in _ACRONYMS:
        return word.removesuffix("s")
    if len(word) < 4:
        return word
    # The result is only a key, so `cookie` and `cookies` may both become `cooky`, and `cache` and `caches`
    # `cach`.
    word = re.sub("ies?$", "y", word)
    return re.sub("(?<=ch|sh|ss)es?$|(?<=x)es$|(?<![su])s$", "", word)


def _capitalized(match: re.Match[str]) -> str:
    word: str = match[0]
    if match.start() and word.lower() in _SMALL_WORDS:
        return word.lower() if len(word) > 1 and word.istitle() else word
    is_second_half = match.string[match.start() - 1 : match.start()] == "-"
    return word.capitalize() if word.islower() and not is_second_half else word


def _acronym(word: str) -> str:
    lower = word.lower()
    if not (word.islower() or word.istitle()):
        return word
    if lower not in _ACRONYMS and lower.removesuffix("s") in _ACRONYMS:
        return f"{_ACRONYMS[lower[:-1]]}s"
    return _ACRONYMS.get(lower, word)
