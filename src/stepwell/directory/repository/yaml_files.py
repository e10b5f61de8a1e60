"""Reads YAML that people also edit, and changes it in place so that the rest keeps its bytes.

Every scalar is read as text, because an item may be called `015` or `No`; `typed` converts scalars to JSON's
types. If a key is repeated, its last value wins. An edit is read back, and is refused unless it changed only
what it should.
"""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import yaml

Path: TypeAlias = tuple[str | int, ...]

MAX_FILE_BYTES = 16 * 2**20
_MAX_DEPTH = 32
_MAX_GROWTH = 100_000
"""How many characters aliases may add."""
_WORDS = {
    spelling: value
    for word, value in {"": None, "~": None, "null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
_USUAL_CAUSES = {
    r"\A\s*```": "remove the Markdown fence (```) around it",
    r"(?m)^ *(\w+:|-)\xa0": "replace the non-breaking space after a colon or a dash with a plain one",
}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?")


class UnusableError(Exception):
    """Raised when a file cannot be read, or cannot be changed safely."""


class _Bare(str):
    """A scalar without quotes."""


@dataclass(slots=True)
class _Node:
    value: Any
    start: int
    end: int
    is_block: bool = False
    children: dict[str | int, "_Node"] = field(default_factory=dict)
    key_start: int = 0


class _RepositoryDumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def _bare(self, text: _Bare) -> yaml.ScalarNode:
        tag = self.resolve(yaml.ScalarNode, text, (True, False))
        return self.represent_scalar(tag, str(text))


_RepositoryDumper.add_representer(_Bare, _RepositoryDumper._bare)
# Strings that only YAML 1.2 reads as numbers must be quoted too.
_RepositoryDumper.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(0o)?[0-9.]+([eE][-+]?[0-9]+)?$"), list("-+.0123456789")
)


def decode(content: bytes) -> str:
    if len(content) > MAX_FILE_BYTES:
        raise UnusableError(f"it is larger than {MAX_FILE_BYTES // 2**20} MiB")
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UnusableError(f"line {line} is not UTF-8; save the file as UTF-8") from None


def encode_like(original: bytes, text: str) -> bytes:
    """Encode the text with the original's byte order mark and line endings."""
    text = text.replace("\n", "\r\n") if b"\r\n" in original else text
    return codecs.BOM_UTF8 * original.startswith(codecs.BOM_UTF8) + text.encode()


def load(content: bytes) -> Any:
    return _parse(decode(content)).value


def typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: typed(each) for key, each in value.items()}
    if isinstance(value, list):
        return [typed(each) for each in value]
    if not isinstance(value, _Bare):
        return value
    if _NUMBER.fullmatch(value):
        return float(value) if "." in value else int(value)
    return _WORDS.get(value, str(value))


def dump(value: object, *, flow: bool = False) -> str:
    return yaml.dump(
        value,
        Dumper=_RepositoryDumper,
        allow_unicode=True,
        sort_keys=False,
        width=2**30,
        default_flow_style=flow,
    )


def edit(content: bytes, values: Mapping[Path, object], appended: Sequence[object] = ()) -> bytes:
    """Set each path, and add entries to the list that the file holds."""
    if not values and not appended:
        return content
    text = decode(content)
    root = _parse(text)
    for path, value in values.items():
        text, root = _checked(_put(text, root, path, value), _with(root.value, path, value))
    if appended:
        whole = [*(root.value or ()), *appended]
        text = _add(text, root, list(appended)) if root.is_block else _replace_root(text, root, whole)
        text, root = _checked(text, whole)
    return encode_like(content, text)


def _checked(text: str, expected: object) -> tuple[str, _Node]:
    if typed((root := _parse(text)).value) != typed(expected):
        raise UnusableError("a change to it would alter other values, as through a YAML alias")
    return text, root


def _with(old: Any, path: Path, value: object) -> Any:
    if not path:
        return value
    if isinstance(old, list):
        return [_with(each, path[1:], value) if at == path[0] else each for at, each in enumerate(old)]
    if old and not isinstance(old, dict) and typed(old) is not None:
        raise UnusableError(f"it has text where the key '{path[0]}' belongs")
    old = old if isinstance(old, dict) else {}
    return old | {path[0]: _with(old.get(path[0]), path[1:], value)}


def _put(text: str, node: _Node, path: Path, value: object) -> str:
    if not node.is_block:
        return _replace_root(text, node, _with(node.value, path, value))
    key, rest = path[0], path[1:]
    if (child := node.children.get(key)) is None:
        return _add(text, node, {key: _with(None, rest, value)})
    if rest and child.is_block:
        return _put(text, child, rest, value)
    value = _with(child.value, rest, value)
    if isinstance(key, int):
        return _replace(text, child.start, child, dump(value, flow=True))
    return _replace(text, child.key_start, child, dump({key: value}))


def _replace_root(text: str, root: _Node, value: object) -> str:
    if root.start == root.end:
        return f"{text}{_newline(text)}{dump(value)}"
    return _replace(
        text, root.start, root, dump(value, flow=bool(root.value) or _column(text, root.start) > 0)
    )


def _replace(text: str, start: int, node: _Node, new: str) -> str:
    between, at = "", start
    for leaf in _leaves(node):
        between, at = between + text[at : leaf.start], leaf.end
    if re.search(r"(^|\s)#", between + text[at : node.end]):
        raise UnusableError("a change to it would lose a comment")
    return text[:start] + _indented(new, _column(text, start)) + text[node.end :]


def _add(text: str, node: _Node, entries: object) -> str:
    line_end = f"{text}\n".index("\n", node.end)
    column = _column(text, node.start)
    return f"{text[:line_end]}\n{' ' * column}{_indented(dump(entries), column)}{text[line_end:] or chr(10)}"


def _newline(text: str) -> str:
    return "\n" if text and not text.endswith("\n") else ""


def _column(text: str, index: int) -> int:
    return index - text.rfind("\n", 0, index) - 1


def _indented(block: str, column: int) -> str:
    return block.rstrip("\n").replace("\n", "\n" + " " * column)


def _leaves(node: _Node) -> Iterator[_Node]:
    if isinstance(node.value, str):
        yield node
    for child in node.children.values():
        yield from _leaves(child)


def _parse(text: str) -> _Node:
    events = yaml.parse(text, Loader=yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader)
    parser = _NodeBuilder(text, events)
    try:
        roots = [parser.node(next(events), 0) for e in events if isinstance(e, yaml.DocumentStartEvent)]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        causes = (cause for sign, cause in _USUAL_CAUSES.items() if re.search(sign, text))
        raise UnusableError(f"it is not valid YAML at line {line}: {next(causes, error.problem)}") from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise UnusableError(f"it is not valid YAML: {str(error).splitlines()[0]}") from None
    roots = [root for root in roots if root.start < root.end]
    if len(roots) > 1:
        raise UnusableError(f"it holds {len(roots)} YAML documents, and must hold one")
    return roots[0] if roots else _Node(None, 0, 0)


class _NodeBuilder:
    """Builds nodes from parser events, so that deep nesting and alias expansion are refused early."""

    def __init__(self, text: str, events: Iterator[Any]) -> None:
        self._text = text
        self._events = events
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._size = 0
        self._deepest = 0

    def node(self, event: Any, depth: int) -> _Node:
        start, end, size_before, deepest = (
            event.start_mark.index,
            event.end_mark.index,
            self._size,
            self._deepest,
        )
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise UnusableError(f"*{event.anchor} has no anchor; if it is text, put it in quotes")
            value, size, height = self._anchors[event.anchor]
            self._grow(size, depth + height)
            return _Node(value, start, end)
        self._deepest = depth
        if isinstance(event, yaml.ScalarEvent):
            self._size += len(event.value) + 1
            end = start + len(self._text[start:end].rstrip())
            node = _Node(event.value if event.style else _Bare(event.value), start, end)
        else:
            self._grow(1, depth + 1)
            node = self._collection(event, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = node.value, self._size - size_before, self._deepest - depth
        self._deepest = max(deepest, self._deepest)
        return node

    def _collection(self, first: Any, depth: int) -> _Node:
        node = _Node(None, first.start_mark.index, first.end_mark.index, not first.flow_style)
        is_list = isinstance(first, yaml.SequenceStartEvent)
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            key = None if is_list else self.node(event, depth)
            if key and not isinstance(key.value, str):
                raise UnusableError(f"the key on line {event.start_mark.line + 1} is not text")
            child = self.node(next(self._events) if key else event, depth)
            child.key_start, node.end = (key or child).start, child.end
            node.children[str(key.value) if key else len(node.children)] = child
        if not node.is_block:
            node.end = getattr(event.end_mark, "index", node.end)
        values = {key: child.value for key, child in node.children.items()}
        node.value = list(values.values()) if is_list else _merged(values)
        return node

    def _grow(self, size: int, depth: int) -> None:
        self._size, self._deepest = self._size + size, max(self._deepest, depth)
        if depth > _MAX_DEPTH:
            raise UnusableError(f"it is nested more than {_MAX_DEPTH} levels deep")
        if self._size > 2 * len(self._text) + _MAX_GROWTH:
            raise UnusableError("its YAML aliases make it too large")


def _merged(values: dict[str | int, Any]) -> dict[str | int, Any]:
    others = values.pop("<<", [])
    for other in others if isinstance(others, list) else [others]:
        values = other | values if isinstance(other, dict) else values
    return values
