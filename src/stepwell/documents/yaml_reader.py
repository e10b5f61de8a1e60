"""Reads YAML as JSON values, from the events of PyYAML's parser.

Scalars follow YAML 1.2, so `on`, `no`, dates and `12:30` are text. So are keys, and digits with a leading
zero, which a number would lose. Reading events lets deep nesting and large aliases be refused early.
"""

import copy
import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

import yaml

from stepwell.core.limits import Limits
from stepwell.core.values import Json
from stepwell.documents.spellings import Spelling, resolve_spellings
from stepwell.errors import InvalidError
from stepwell.graph.expressions.templates import as_text

_MakeObject: TypeAlias = Callable[[list[tuple[str, Json]]], dict[str, Json]]

_WORDS: dict[str, Json] = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,4000})|0o[0-7]{1,64}|0x[0-9a-fA-F]{1,64}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|(0|[1-9][0-9]*)(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_TEXT_TAGS = ("!", "tag:yaml.org,2002:str")
_TAGS = (None, *_TEXT_TAGS, *(f"tag:yaml.org,2002:{name}" for name in ("map", "seq", "bool", "null")))
_PLAIN_SPACE = "replace the non-breaking space with a plain one, or put the text in quotes"
# Where a space was meant as syntax, YAML would quietly take this one for text.
_MISPLACED_NBSP = re.compile(r"\A(-|\S+:)?\xa0")
_QUOTE_IT = 'this value with {{ needs quotes, as in "{{input.name}}"'


def parse_yaml(text: str, name: str, limits: Limits, make_object: _MakeObject) -> Json:
    events = yaml.parse(text, Loader=yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader)
    reader = _Reader(events, limits, make_object)
    try:
        documents = [reader.read(next(events), 0) for e in events if isinstance(e, yaml.DocumentStartEvent)]
    except InvalidError as error:
        raise InvalidError(f"{name} is not valid YAML at {error}") from None
    except yaml.MarkedYAMLError as error:
        number = error.problem_mark.line if error.problem_mark else 0
        problem = _diagnose(text, number) or f"{error.problem} {error.context or ''}".strip()
        raise InvalidError(f"{name} is not valid YAML at line {number + 1}: {problem}") from None
    except yaml.YAMLError as error:
        raise InvalidError(f"{name} is not valid YAML: {str(error).splitlines()[0]}") from None
    documents = [document for document in documents if document is not None] or documents[:1]
    if len(documents) != 1:
        raise InvalidError(f"{name} holds {len(documents)} YAML documents; it must hold one")
    try:
        return resolve_spellings(documents[0]) if reader.has_spellings else documents[0]
    except InvalidError as error:
        raise InvalidError(f"{name} is ambiguous at {error}") from None


def _diagnose(text: str, number: int) -> str | None:
    """Recognise the common causes of a syntax error, which the parser's messages do not name."""
    *earlier, line = ["", *text.splitlines()[: number + 1]]
    if line.startswith("```"):
        return "remove the Markdown fence (```) around it"
    if line.lstrip(" ").startswith("\t"):
        return "YAML is indented with spaces, not tabs"
    if any(re.search(r"(^ *-?|:)\xa0", near) for near in [*earlier[-1:], line]):
        return f"on this line or the one above, {_PLAIN_SPACE}"
    if re.search(r"\{\{", re.sub(r"\"[^\"]*\"|'[^']*'", "", line)):
        return _QUOTE_IT
    if re.search(r'"[^"]*\\[^"\\/bfnrtu]', line):
        return "in double quotes a backslash starts an escape; put a Windows path in single quotes"
    return None


class _Reader:
    def __init__(self, events: Iterator[yaml.Event], limits: Limits, make_object: _MakeObject) -> None:
        self._events = events
        self._limits = limits
        self._make_object = make_object
        self._anchors: dict[str | None, tuple[Json, int]] = {}
        self._size = 0
        """The approximate size of the JSON so far, in bytes, with aliases expanded."""
        self.has_spellings = False

    def read(self, event: yaml.Event, depth: int, *, as_key: bool = False) -> Json:
        assert isinstance(event, yaml.NodeEvent)
        size_before = self._size
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _fault(
                    event, f"*{event.anchor} has no anchor before it; if it is text, put it in quotes"
                )
            value, size = self._anchors[event.anchor]
            self._grow(size, event)
            return copy.deepcopy(value) if self.has_spellings else value  # Uses resolve separately.
        assert isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent)
        if event.tag not in _TAGS:
            raise _fault(event, f"the tag {event.tag} is not supported; remove it, or put the text in quotes")
        if isinstance(event, yaml.ScalarEvent):
            if not event.style and _MISPLACED_NBSP.match(event.value):
                raise _fault(event, _PLAIN_SPACE)
            self._grow(len(event.value) + 1, event)
            value = event.value if as_key or event.style or event.tag in _TEXT_TAGS else self._scalar(event)
        elif depth >= self._limits.max_nesting:
            raise _fault(
                event, f"it is nested more than {self._limits.max_nesting} levels deep (max_nesting)"
            )
        else:
            self._grow(2, event)
            value = self._collection(event, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before
        return value

    def _scalar(self, event: yaml.ScalarEvent) -> Json:
        value = scalar(event.value)
        if value is None or type(value) is str or as_text(value) == event.value:
            return value
        self.has_spellings = True
        return Spelling(value, event.value, _line(event))

    def _collection(self, start: yaml.Event, depth: int) -> Json:
        items: list[Json] = []
        merged: dict[str, Json] = {}
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            if isinstance(start, yaml.SequenceStartEvent):
                items.append(self.read(event, depth))
                continue
            key, value = self.read(event, depth, as_key=True), self.read(next(self._events), depth)
            if type(key) is not str:
                raise _fault(event, _QUOTE_IT if type(key) is dict else "a key must be text")
            if key != "<<" or getattr(event, "style", None):
                items.append((key, value))
                continue
            for other in value if type(value) is list else [value]:
                if type(other) is not dict:
                    raise _fault(event, "<< merges only objects")
                merged.update({name: part for name, part in other.items() if name not in merged})
        if isinstance(start, yaml.SequenceStartEvent):
            return items
        own = dict(items)
        return self._make_object([pair for pair in merged.items() if pair[0] not in own] + items)

    def _grow(self, size: int, event: yaml.Event) -> None:
        self._size += size
        if self._size > self._limits.max_value_bytes:
            raise _fault(
                event, f"it grows past the limit of {self._limits.max_value_bytes:,} bytes (max_value_bytes)"
            )


def scalar(text: str) -> Json:
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.fullmatch(text):
        return int(text, 0)
    if _NOT_FINITE.fullmatch(text):
        return float(text.replace(".", ""))
    return float(text) if _FLOAT.fullmatch(text) else text


def _fault(event: yaml.Event, problem: str) -> InvalidError:
    return InvalidError(f"line {_line(event)}: {problem}")


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1
