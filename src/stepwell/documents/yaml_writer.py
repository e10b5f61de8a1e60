"""JSON as YAML that `yaml_reader` reads back as the same value."""

import yaml

from stepwell.documents.yaml_reader import scalar
from stepwell.graph.templates import as_text
from stepwell.kernel.values import Json


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        """The library follows YAML 1.1, in which `1e3` is text and so needs no quotes."""
        is_plain = data.isprintable() and type(scalar(data)) is str
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if is_plain else '"')

    def represent_float(self, data: float) -> yaml.ScalarNode:
        """As a template would write it, since the reader may send any other spelling as it stands."""
        tag = self.resolve(yaml.ScalarNode, text := as_text(data), (True, False))  # type: ignore[no-untyped-call]
        return self.represent_scalar(tag, text)


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(float, _Dumper.represent_float)


def write_yaml(value: Json) -> str:
    return yaml.dump(
        value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110
    )
