"""Finding plugins in folders and in installed packages."""

import shutil
import sys

import pytest

from stepwell import Engine, InvalidError
from tests.building import call, finish, pipeline


@pytest.fixture(autouse=True)
def forget_imports(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    before = set(sys.modules)
    yield
    for name in set(sys.modules) - before:
        if str(tmp_path) in str(getattr(sys.modules[name], "__file__", "")):
            del sys.modules[name]


def source(name, result="1", imports=""):
    return f"""{imports}
from stepwell import Plugin
{name} = Plugin("{name}")
{name}.function(lambda: {result}, name="f")
"""


def folder(path, **files):
    path.mkdir(exist_ok=True)
    for name, text in files.items():
        (path / f"{name}.py").write_text(text)
    return path


async def results(*plugins):
    """Call every function that was discovered, and return the results."""
    async with Engine(":memory:", plugins=plugins) as engine:
        steps = [call(target.partition("/")[0], target) for target in engine.targets]
        return (await finish(engine, pipeline(*steps))).output


async def test_each_python_file_of_a_folder_is_loaded_and_nothing_else(tmp_path):
    folder(tmp_path, one=source("a") + source("b"), **{"odd-name.v2": source("c"), ".hidden": "broken("})
    folder(tmp_path / "below", deeper=source("d"))
    (tmp_path / "notes.txt").write_text("broken(")
    assert await results(tmp_path) == {"a": 1, "b": 1, "c": 1}


async def test_a_single_file_may_be_given_by_a_relative_path(tmp_path, monkeypatch):
    monkeypatch.chdir(folder(tmp_path, one=source("a"), two=source("b")))
    assert await results("one.py") == {"a": 1}


async def test_a_file_that_its_neighbours_import_is_loaded_once(tmp_path):
    user = "from middle import shared"
    folder(tmp_path, first=source("a", "2", user), middle=source("shared"), zenith=source("z", "3", user))
    assert await results(tmp_path, tmp_path) == {"a": 2, "shared": 1, "z": 3}


async def test_a_file_already_imported_through_a_link_is_not_loaded_again(tmp_path):
    real = folder(tmp_path / "real", tools=source("a"))
    (tmp_path / "link").symlink_to(real)
    sys.path.insert(0, str(tmp_path / "link"))
    assert await results(__import__("tools").a, real) == {"a": 1}


@pytest.mark.parametrize("name", ["json", "colorsys", "time", "msgspec", "stepwell", "__main__"])
async def test_a_file_named_like_another_module_does_not_replace_it(tmp_path, name):
    imports = "import json, colorsys, time, msgspec, stepwell, __main__"
    folder(tmp_path, **{name: source("mine", f"hasattr({name}, 'mine')", imports)})
    assert await results(tmp_path) == {"mine": False}


async def test_two_folders_may_hold_the_same_file_name(tmp_path):
    one, two = folder(tmp_path / "one", tasks=source("a")), folder(tmp_path / "two", tasks=source("b", "2"))
    assert await results(one, two) == {"a": 1, "b": 2}


@pytest.mark.parametrize("statement", ["import prices", "from prices import RATE"])
def test_a_file_is_not_silently_given_another_folders_neighbour(tmp_path, statement):
    folders = [
        folder(tmp_path / name, prices="RATE = 1", tasks=source(name, "1", statement)) for name in "ab"
    ]
    with pytest.raises(InvalidError, match=r"'import prices' would give .*a.prices\.py, not .*b.prices\.py"):
        Engine(":memory:", plugins=folders)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("x = 1\ndef (", r"broken\.py: SyntaxError: .*line 2"),
        ("x = 1\n\nimport absent_package", r"broken\.py, line 3: ModuleNotFoundError: .*absent_package"),
        ("raise SystemExit(4)", r"broken\.py, line 1: SystemExit: 4"),
    ],
)
async def test_a_broken_file_is_named_with_its_line_and_loads_once_mended(tmp_path, text, error):
    with pytest.raises(InvalidError, match=error):
        Engine(":memory:", plugins=folder(tmp_path, broken=text))
    assert await results(folder(tmp_path, broken=source("a"))) == {"a": 1}


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(InvalidError, match="absent: it is not a folder"):
        Engine(":memory:", plugins=tmp_path / "absent")


def install(path, entry_point):
    folder(path, shop_plugins=source("a") + source("b") + "number = 1")
    metadata = folder(path / "shop-1.0.dist-info")
    (metadata / "METADATA").write_text("Name: shop\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(f"[stepwell.plugins]\nshop = {entry_point}\n")
    sys.path.append(str(path))


@pytest.mark.parametrize(("entry_point", "found"), [("shop_plugins:a", "a"), ("shop_plugins", "ab")])
async def test_an_entry_point_names_a_plugin_or_a_module_of_them(tmp_path, entry_point, found):
    install(tmp_path, entry_point)
    assert await results() == dict.fromkeys(found, 1)


async def test_an_entry_point_in_a_zip_on_the_path_is_found(tmp_path):
    install(tmp_path / "site", "shop_plugins:a")
    sys.path[-1] = shutil.make_archive(tmp_path / "app", "zip", tmp_path / "site")
    assert await results() == {"a": 1}


@pytest.mark.parametrize("entry_point", ["shop_plugins:absent", "shop_plugins:number", "absent_package"])
def test_a_broken_entry_point_is_named(tmp_path, entry_point):
    install(tmp_path, entry_point)
    with pytest.raises(InvalidError, match=f"installed plugin {entry_point}"):
        Engine(":memory:")
