"""Explains why a value does not fit its type, in words for a person who has never seen Python."""

import re

_KINDS = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
}
_BOUNDS = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than"}
_PLACE = re.compile(r" - at `(?:key` in `)?\$\.?([^`]*)`$")


def explain_mismatch(error: Exception) -> str:
    """Reword a msgspec error, or several from a union's members. Any other error keeps its text."""
    return "; or ".join(map(_reword, str(error).split("; or ")))


def _reword(text: str) -> str:
    path = ""
    if place := _PLACE.search(text):
        text, path = text[: place.start()], place[1].replace("[...]", ".*").removeprefix(".")
    subject = path or "it"
    if found := re.fullmatch(r"Object (missing required|contains unknown) field `(.*)`", text, re.DOTALL):
        field = f"{path}.{found[2]}" if path else found[2]
        return f"{field} is {'required' if found[1].startswith('missing') else 'not a known field'}"
    if found := re.fullmatch(r"Expected `([^`]+)`, got `([^`]+)`", text):
        return f"{subject} must be {_kinds(found[1])}, not {_kinds(found[2])}"
    if found := re.fullmatch(r"Expected `([^`]+)`( of length)? ([<>]=?) (\S+?)(\.0)?", text):
        kind = f"{_kinds(found[1])} {'with a length of' if found[2] else 'that is'}"
        return f"{subject} must be {kind} {_BOUNDS[found[3]]} {found[4]}"
    if found := re.fullmatch(r"Invalid (?:enum )?value (.*)", text, re.DOTALL):
        return f"{subject} cannot be {found[1]}"
    return f"{subject} is not valid: {text}" if path else text


def _kinds(union: str) -> str:
    """Name a union's members in plain words. Null is left out beside others: it only means "omitted"."""
    names = [name for name in union.split(" | ") if name != "null"] or ["null"]
    return " or ".join(_KINDS.get(name, name) for name in names)
