"""URL templates, rendered only: nothing here is requested."""

import contextlib
from itertools import product
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stepwell.errors import InvalidError, StepwellError
from stepwell.graph.expressions.expression import reads_secret
from stepwell.graph.expressions.urls import Url, UrlTemplate
from tests.building import step
from tests.kernel.harness import compiled


def rendered(url, value=None, allow=(), secret=None):
    template = UrlTemplate(url, allow, lambda read: lambda _: secret if reads_secret(read) else value)
    return template.render(None)


@pytest.mark.parametrize(
    ("tail", "value", "target"),
    [
        ("", None, "/"),
        ("?q={{input}}", "a&b=c #", "/?q=a%26b%3Dc%20%23"),
        ("/{{input}}/x", "../é?", "/..%2F%C3%A9%3F/x"),
        ("/{{input}}", "%2e%2e", "/%252e%252e"),
        ("/{{input}}", 2.0, "/2"),
        ("/a?to={{input}}", "..", "/a?to=.."),
        ("/a b/100%/%2F#{{input}}", "x", "/a%20b/100%25/%2F"),
    ],
)
def test_data_is_percent_encoded_into_the_path_and_query(tail, value, target):
    assert rendered(f"https://a.test{tail}", value) == Url("https://a.test", target, named=True)


@given(st.text(min_size=1, max_size=12).filter(lambda text: text not in (".", "..")))
def test_any_text_arrives_as_one_segment_and_one_parameter(text):
    url = rendered("https://a.test/x/{{input}}?q={{input}}", text)
    parts = urlsplit(url.target)

    assert url.origin == "https://a.test"
    assert [unquote(segment) for segment in parts.path.split("/")] == ["", "x", text]
    assert parse_qs(parts.query) == {"q": [text]}


@pytest.mark.parametrize(("tail", "value"), [("{{input}}", "."), ("{{input}}/x", ".."), (".{{input}}", ".")])
def test_a_dot_segment_is_refused(tail, value):
    with pytest.raises(InvalidError, match="as a path segment"):
        rendered(f"https://a.test/{tail}", value)


@pytest.mark.parametrize("tail", ["{{input}}", "{{input}}/x", "{{input}}?all=1", "{{input}}{{input}}"])
def test_an_empty_value_cannot_turn_an_items_url_into_its_collections(tail):
    with pytest.raises(InvalidError, match="an empty value is a whole segment"):
        rendered(f"https://a.test/items/{tail}", "")


@pytest.mark.parametrize("tail", ["items{{input}}/", "items/?in=/{{input}}"])
def test_an_empty_value_may_stand_beside_text_or_in_the_query(tail):
    assert rendered(f"https://a.test/{tail}", "").target == "/" + tail.replace("{{input}}", "")


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("{{input}}", "allowHosts"),
        ("https://{{input}}/", "allowHosts"),
        ("https://a.test{{input}}", "allowHosts"),
        ("https://a.test:{{input}}/", "allowHosts"),
        ("{{secrets.BASE}}{{input}}", "allowHosts"),
        ("{{secrets.SCHEME}}://{{input}}/", "allowHosts"),
        ("a.test/x", "must start with http"),
        ("ftp://a.test/", "must start with http"),
        ("https:///x", "must start with http"),
        ("https://a.test:port/{{input}}", "bad host or port"),
        ("https://a.test:0", "bad host or port"),
        ("https://a.test/%2E%2e/x", "path segment"),
    ],
)
def test_a_url_that_could_never_be_sent_or_whose_host_is_data_is_invalid(url, advice):
    [issue] = compiled(step("a", "http", url=url)).issues

    assert issue.path == "steps[0].url"
    assert advice in issue.message


@pytest.mark.parametrize(
    ("url", "secret"),
    [
        ("{{secrets.S}}/{{input}}", "https://a.test:8443\n"),
        ("https://{{secrets.S}}/{{input}}", "a.test:8443"),
        ("{{secrets.S}}://a.test:8443/{{input}}", "https"),
    ],
)
def test_a_secret_may_name_the_origin(url, secret):
    assert rendered(url, "x", secret=secret) == Url("https://a.test:8443", "/x", named=True)


def test_a_secret_that_stops_short_of_the_host_does_not_leave_it_to_data():
    with pytest.raises(StepwellError, match="data cannot choose the host"):
        rendered("{{secrets.S}}//{{input}}/", "b.test", secret="https:")


@pytest.mark.parametrize(
    ("allow", "value", "named"),
    [
        (["A.test"], "https://a.TEST:81/x", True),
        (["[::1]"], "http://[::1]/", True),
        (["*.a.test"], "https://x.y.a.test/", False),
        (["*"], "https://b.test/", False),
        (["*", "a.test"], "https://a.test/", True),
    ],
)
def test_a_host_allowed_only_by_a_wildcard_does_not_count_as_named(allow, value, named):
    assert rendered("{{input}}", value, allow).named is named


@pytest.mark.parametrize(
    "value",
    [
        "https://b.test/",
        "https://xa.test/",
        "https://a.test.b.test/",
        "https://a.test@b.test/",
        "https://b.test#.a.test",
        "https://b.test\\@a.test/",
        "https://b.test\n.a.test/",
        "file://a.test/",
    ],
)
def test_a_host_outside_allow_hosts_is_refused(value):
    with pytest.raises(StepwellError):
        rendered("{{input}}", value, ["a.test", "*.a.test"])


def test_a_refusal_does_not_quote_a_secret():
    with pytest.raises(InvalidError) as caught:
        rendered("{{secrets.S}}", secret="https://a.test:hunter22/")

    assert "hunter22" not in str(caught.value)


@pytest.mark.parametrize("secret", ["http", "http:", "http:/", "http://a.test"])
@pytest.mark.parametrize("start", ["", "http://", "http://a.test", "{{secrets.S}}"])
def test_without_allow_hosts_data_never_changes_the_origin(start, secret):
    for pieces in product(["", "{{secrets.S}}", "a.test", "//", *":/?#@[]\\"], repeat=3):
        url = start + "".join(pieces) + "{{input}}"
        with contextlib.suppress(StepwellError):
            assert rendered(url, "1", secret=secret).origin == rendered(url, "2", secret=secret).origin
