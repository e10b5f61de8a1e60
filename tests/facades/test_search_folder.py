import pytest

from stepwell import PipelineBuilder, Plugin, StepContext
from stepwell.errors import NonRetryableError
from stepwell.facades.extractor import Unread


@pytest.fixture
def folder(tmp_path):
    files = {
        "pages/lists/tea 100%.md": "---\ndraft: no\n---\n# Teas\n\n"
        "- [Sencha](https://sencha.test) - green\n- [Mine](../cake.html)",
        "pages/cake.html": "<title>Cake</title><script>oolong</script><p>It goes with the tea.",
        "pages/zh.md": "# 开源向量数据库列表",
        "pages/notes.txt": "password",
        "pages/.private/keys.md": "password",
        "outside/keys.md": "password",
    }
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    for link, target in {
        "link.md": "../outside/keys.md",
        "linked": "../outside",
        "loop.md": "loop.md",
    }.items():
        (tmp_path / "pages" / link).symlink_to(target)
    return tmp_path / "pages"


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("the best tea", ["Teas", "Cake"]),
        ('sencha" NOT (x* title:', ["Teas"]),
        ("向量数据库", ["开源向量数据库列表"]),
        ("the oolong", []),
        ("password draft", []),
        ("?! — \ud800", []),
    ],
)
async def test_pages_are_ranked_by_the_words_that_a_reader_sees(make, folder, query, titles):
    assert [found.title for found in await make("folder", path=str(folder)).search(query)] == titles


async def test_one_variable_lets_a_step_find_a_page_and_read_it_with_no_local_link(folder, monkeypatch):
    monkeypatch.setenv("STEPWELL_SEARCH_FOLDER", str(folder))
    monkeypatch.setenv("STEPWELL_SEARCH_PROVIDER", "folder")
    plugin = Plugin("reading")

    @plugin.pipeline
    async def read(query: str, ctx: StepContext) -> list[object]:
        [found] = await ctx.search.search(query, limit=1)
        page = await ctx.extractor.extract(found.url)
        return [page.url, page.is_on_the_web, page.text, [link.url for link in page.links]]

    result = await PipelineBuilder([plugin]).build().run("tea")

    text = "# Teas\n\n- [Sencha](https://sencha.test) - green\n- Mine"
    assert result.output == ["folder:lists/tea%20100%25.md", False, text, ["https://sencha.test"]]


async def test_the_extractor_reads_nothing_that_a_search_could_not_find(make, folder):
    extractor, outside = make("trafilatura", folder=str(folder)), folder.parent / "outside/keys.md"
    paths = [
        "../outside/keys.md",
        "%2E%2E/outside/keys.md",
        outside,
        folder / "cake.html",
        "link.md",
        "linked/keys.md",
    ]
    paths += ["loop.md", "notes.txt", ".private/keys.md", "lists", "", "a%00.md", "a" * 5000]

    for url in [*(f"folder:{path}" for path in paths), outside.as_uri(), (folder / "cake.html").as_uri()]:
        unread = await extractor.extract(url)
        assert isinstance(unread, Unread), url
        assert str(folder) not in unread.reason
    assert (await extractor.check("folder:cake.html")).health == "unknown"


async def test_a_folder_that_is_missing_empty_or_unknown_to_the_extractor_is_an_error(make, tmp_path):
    with pytest.raises(NonRetryableError, match="is not a folder"):
        make("folder", path=str(tmp_path / "none"))
    with pytest.raises(NonRetryableError, match="no HTML or Markdown"):
        await make("folder", path=str(tmp_path)).search("tea")
    with pytest.raises(NonRetryableError, match=r"trafilatura\.folder"):
        await make("trafilatura").extract("folder:cake.html")
