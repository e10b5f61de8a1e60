"""JSON as YAML that `yaml_reader` reads back as the same value."""

import yaml

from stepwell.documents.yaml_reader import scalar
from stepwell.kernel.values import Json


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        """The library follows YAML 1.1, in which `1e3` is text and so needs no quotes."""
        is_plain = data.isprintable() and type(scalar(data)) is str
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if is_plain else '"')


_Dumper.add_representer(str, _Dumper.represent_str)


def write_yaml(value: Json) -> str:
    return yaml.dump(
        value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110
    )
