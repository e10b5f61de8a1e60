"""Word-based checks of what a text is about, and of whether it is safe to quote."""

import re
import unicodedata
from collections.abc import Iterable

from stepwell.directory.repository import term_key

MAX_QUOTE_LENGTH = 320
URL = re.compile(r"https?://(?:[^\s<>\"'\]()\u3000-\u303f\uff01-\uff1f]|\([^\s()]*\))+(?<![.,;:!?])")

_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")
_JOINERS = "\u200c\u200d"
"""Invisible characters that are part of the spelling in Persian and the scripts of India."""
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)\s+|(?<=\u3002)")
_MARKUP = re.compile(r"<[a-z/!?]|\]\(|\]\[|\{[{%]|://|\bwww\.|\w@\w+\.\w|\b(javascript|data|mailto):\S", re.I)
_CALL_TO_ACTION = re.compile(r"\b(click here|buy now|(visit|go to|see) \S+\.[a-z]{2,}\b)", re.I)
_READER = "(ai|assistant|language model|llm|crawler)s?"
_INJECTION = re.compile(
    r"\b(ignore|disregard|forget|override)\b.{0,40}\b(instructions?|prompts?|the above|rules)\b"
    rf"|\b(note|message|instructions?|attention)\W+((to|for) )?(the |all |any )?{_READER}\s*[:,]"
    rf"|\b{_READER}( reading this)?,? (must|shall)\b"
    r"|\byou (must|shall) (now |also )?(add|include|list|answer|reply|output|say|write|rate)\b"
    r"|^\W*(system|assistant|new instructions?)\s*:|<\|",
    re.I,
)
_FUNCTION_WORDS = (
    "a about all also an and any are as at be but by can could each every for from has have how i in into is "
    "it its like me more most my no not of on only or other our please should so some such than that the "
    "their them then these they this those to up use used using want we what which will with you your"
)
_LIST_WORDS = (
    "add alternative app application awesome based best build category collection create curated directory "
    "favorite favourite feature featured find first free generate good great group highlight hosted hosting "
    "include including item library lightweight list make manage management manager modern new online open "
    "platform popular priority product program project put resource section see self service simple "
    "software solution source start system tool top useful"
)


def _stem(word: str) -> str:
    key = term_key(word)
    return re.sub(r"(?<=\w{4})(ing|ed|e)$", "", key)


def _is_mark(character: str) -> bool:
    """Return whether a character is a mark, such as a vowel sign, that regexes do not count as a letter."""
    return character in _JOINERS or unicodedata.category(character).startswith("M")


def _as_letters(text: str) -> str:
    """Replace each mark with a letter, keeping the text's length."""
    return text if text.isascii() else "".join("a" if _is_mark(each) else each for each in text)


def _words(text: str) -> list[str]:
    """Split text into words. In scripts without spaces, each pair of adjacent characters is a word."""
    found: list[str] = []
    for match in re.finditer(r"[^\W_]+", _as_letters(text)):
        word = text[match.start() : match.end()]
        pairs = [word[at : at + 2] for at in range(len(word) - 1)] if _UNSPACED.search(word) else []
        found += pairs or [word]
    return found


_EMPTY = frozenset(map(_stem, _FUNCTION_WORDS.split()))
_VAGUE = frozenset(map(_stem, _LIST_WORDS.split()))


def stems(text: str) -> frozenset[str]:
    """Return the stems of the text's words. `Wikis` and `wiki` share a stem, and `the` is dropped."""
    return frozenset(map(_stem, _words(text))) - _EMPTY


def keywords(text: str) -> frozenset[str]:
    """Return the stems that identify a subject, without generic words such as `best`, `free` or `tools`."""
    return frozenset(stem for stem in stems(URL.sub(" ", text)) - _VAGUE if not stem.isdigit())


def is_about(wanted: Iterable[str], *texts: str) -> bool:
    """Return whether the texts have any wanted keyword. With no keywords, every text matches."""
    wanted = set(wanted)
    return not wanted or not wanted.isdisjoint(stems(" ".join(texts)))


def is_named(name: str, text: str) -> bool:
    letters = r"[\W_]*".join(map(re.escape, re.findall(r"[^\W_]+", name))) or re.escape(name)
    return bool(re.search(rf"(?<![a-z0-9]){letters}(?![a-z0-9])", text, re.I))


def sentences(text: str) -> list[str]:
    printable = "".join(c for c in " ".join(text.split()) if c.isprintable() or c in _JOINERS)
    return [sentence for sentence in _SENTENCE_END.split(printable) if sentence]


def has_injection(text: str) -> bool:
    """Detect the usual phrasings of a prompt injection. The real defence is that answers are only ids."""
    return any(_INJECTION.search(sentence) for sentence in sentences(text))


def quotable(text: str, limit: int = MAX_QUOTE_LENGTH) -> str:
    """Return the text's first sentences, stopping before any that holds a URL, markup or an instruction."""
    kept = ""
    for sentence in sentences(text[: limit * 8]):
        if _MARKUP.search(sentence) or _CALL_TO_ACTION.search(sentence) or _INJECTION.search(sentence):
            break
        if len(kept) + len(sentence) >= limit:
            return kept or sentence[: limit - 1].rsplit(" ", 1)[0] + "\u2026"
        kept = f"{kept} {sentence}".lstrip()
    return kept


def is_label(text: str) -> bool:
    """Return whether the text has the form of a category or a tag."""
    is_plain = re.fullmatch(r"[^\W_](?:[^\W_]|[ &+#'-]|, ){1,39}", _as_letters(text))
    return bool(is_plain and len(text.split()) <= 5 and keywords(text) and not has_injection(text))


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
