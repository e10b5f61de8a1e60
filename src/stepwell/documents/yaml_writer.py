"""Writes a JSON value as YAML that `yaml_reader` reads back as the same value."""

import contextlib

import yaml

from stepwell.core.limits import WIDEST
from stepwell.core.values import Json
from stepwell.documents.yaml_reader import parse_yaml, scalar
from stepwell.errors import InvalidError
from stepwell.graph.expressions.templates import as_text


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Quote whatever the reader would not take for text.

        PyYAML follows YAML 1.1, in which `1e3` is text, so it would leave that unquoted.
        """
        is_plain = data.isprintable() and type(scalar(data)) is str
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if is_plain else '"')


class _TemplateDumper(_Dumper):
    def represent_float(self, data: float) -> yaml.ScalarNode:
        """Write a float as a template would, since the reader may send any other spelling as text."""
        tag = self.resolve(yaml.ScalarNode, text := as_text(data), (True, False))
        return self.represent_scalar(tag, text)


_Dumper.add_representer(str, _Dumper.represent_str)
_TemplateDumper.add_representer(float, _TemplateDumper.represent_float)


def write_yaml(value: Json) -> str:
    """Floats such as `1.0` keep their spelling, unless the reader would take one for text or refuse it."""
    text = _dump(value, _Dumper)
    with contextlib.suppress(InvalidError):
        if parse_yaml(text, "the YAML", WIDEST, dict) == value:
            return text
    return _dump(value, _TemplateDumper)


def _dump(value: Json, dumper: type[_Dumper]) -> str:
    return yaml.dump(
        value, Dumper=dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110
    )
