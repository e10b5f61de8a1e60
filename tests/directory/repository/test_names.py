import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stepwell.directory.repository import (
    Item,
    Taxonomy,
    Term,
    display_name,
    duplicates,
    find_duplicates,
    normalize_url,
    slugify,
    term_key,
    url_problem,
)
from tests.directory.repository.samples import needs_shared, real_products


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Café Über™", "cafe-uber"),
        ("C++", "c-plus-plus"),
        ("C#", "c-sharp"),
        ("../../.git/config", "git-config"),
        ("NUL", "nul-item"),
        ("向量数据库", "向量数据库"),
        ("Мой Чай", "мой-чай"),
        ("हिन्दी", "हिन्दी"),
    ],
)
def test_a_slug_is_readable_in_any_script(name, slug):
    assert slugify(name) == slug


@given(st.text(st.characters(), max_size=200))
def test_any_name_gets_a_unique_slug_that_is_safe_as_a_path(name):
    slug = slugify(name)
    assert 0 < len(slug.encode()) <= 70
    assert not re.search(r'[\s\x00-\x1f./\\:*?"<>|~]|--|^-', slug)
    assert slug == unicodedata.normalize("NFC", slug.casefold()) or not slug.isascii()
    assert slugify(name, {slug}) != slug


@pytest.mark.parametrize(
    ("a", "b", "are_one"),
    [
        ("http://WWW.a.example:80/x/?utm_source=y#top", "https://a.example/x", True),
        ("https://github.com/Ann/Tea.git", "https://github.com/ann/tea/tree/main", True),
        ("https://a.example/é?b=1&a=2", "https://a.example/%C3%A9?a=2&b=1", True),
        ("https://a.example/?id=1", "https://a.example/?id=2", False),
        ("https://a.example/#/one", "https://a.example/#/two", False),
        ("https://a.example:8080", "https://a.example", False),
        ("https://a.example/X", "https://a.example/x", False),
    ],
)
def test_addresses_of_one_page_have_one_key(a, b, are_one):
    assert (normalize_url(a) == normalize_url(b)) is are_one


@pytest.mark.parametrize(
    "url",
    ["", "javascript:x", "//a.example", "https://", "https://a@b.example", "http://a:x", "http://a/\nb"],
)
def test_an_unusable_url_is_given_a_reason(url):
    assert url_problem(url)


def test_only_the_same_name_at_the_same_url_is_certain():
    found = find_duplicates(
        [
            Item("Chroma", "https://chroma.example"),
            Item("chroma", "http://www.chroma.example/"),
            Item("ChromaDB", "https://chroma.example"),
            Item("Chroma", "https://paint.example"),
        ]
    )
    assert found.certain == ((0, 1),)
    assert found.doubtful[:2] == ((0, 2), (0, 3))


@pytest.mark.parametrize(
    "items",
    [
        [Item(name, "https://languages.example") for name in ("C", "C++", "C#", "F#", "F*")],
        [Item(name, "https://blog.example/ten-teas") for name in ("Sencha", "Matcha", "Matcha Latte")],
        [Item(name, f"https://github.com/a/all/tree/main/{name}") for name in ("kit", "kit-db", "kit-cli")],
        [Item(name, "https://models.example/list") for name in ("Model 1.1", "Model 11")],
        [Item(name, "https://emoji.example") for name in ("🍵", "☕")],
    ],
)
def test_languages_siblings_and_items_that_cite_one_article_stay_apart(items):
    found = find_duplicates(items)
    assert (found.certain, found.doubtful) == ((), ())


def test_no_two_published_items_are_possible_duplicates():
    items = [Item("Tea", f"https://{n}.example") for n in range(3)]
    assert find_duplicates(items, settled=2).doubtful == ((0, 2), (1, 2))


def test_ten_thousand_alike_items_take_a_few_comparisons_each(monkeypatch):
    compared = []
    monkeypatch.setattr(duplicates, "_likelihood", lambda a, b: compared.append(a) or 1)
    found = find_duplicates([Item(f"Tea (no. {n})", "https://tea.example") for n in range(10_000)])
    assert len(found.doubtful) == 50
    assert len(compared) < 30 * 10_000


@needs_shared
@pytest.mark.parametrize("key", ["website_url", "source_code_url"])
def test_no_two_real_products_are_merged(key):
    found = find_duplicates([Item(product["name"], product.get(key) or "") for product in real_products()])
    assert found.certain == ()
    assert len(found.doubtful) < 20


@pytest.mark.parametrize(
    "spellings",
    [
        ("SDKs & Libraries", "sdks-libraries", "SDK and library"),
        ("Vector DBs", "vector database"),
        ("Caches", "cache"),
        ("Cookies", "cookie"),
        ("Classes", "class"),
        ("E-mail", "Emails"),
    ],
)
def test_spellings_of_a_term_are_normalised_alike(spellings):
    assert len(set(map(term_key, spellings))) == 1


def test_terms_that_only_look_alike_stay_apart():
    spellings = [
        "C",
        "C++",
        "C#",
        "CSS",
        "CS",
        "News",
        "New",
        "HTTP",
        "HTTPS",
        "Text to Speech",
        "Speech to Text",
    ]
    assert len(Taxonomy([Term("c", "C++")]).ids(spellings)) == len(spellings)


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("llm-tools", "LLM Tools"),
        ("Sdks And Libraries", "SDKs and Libraries"),
        ("XYZ iPhone apps", "XYZ iPhone Apps"),
        ("children's node.js", "Children's Node.js"),
    ],
)
def test_acronyms_keep_their_case(spelling, name):
    assert display_name(spelling) == name
